"""How far raters agree with each other."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import ne
from typing import Any

Distance = Callable[[Any, Any], float]


@dataclass(frozen=True)
class Agreement:
    """Over the `items` with several raters: how often two gave the same, and Krippendorff's alpha if any differ."""

    items: int
    same: float
    alpha: float | None


def agreement(items: Iterable[Sequence[Any]], *, interval: bool = False) -> Agreement | None:
    if not (rated := [values for values in items if len(values) > 1]):
        return None
    distance: Distance = (lambda first, second: (first - second) ** 2) if interval else ne
    pooled = [value for values in rated for value in values]
    observed, unequal = (sum(_apart(values, how) for values in rated) for how in (distance, ne))
    expected = _apart(pooled, distance)
    return Agreement(len(rated), 1 - unequal / len(pooled), 1 - observed / expected if expected else None)


def _apart(values: Sequence[Any], distance: Distance) -> float:
    """The sum, over the values, of each one's mean distance from the others."""
    counts = Counter(values).items()
    return sum(m * n * distance(first, second) for first, m in counts for second, n in counts) / (len(values) - 1)
