"""Figures with 95% intervals over scenarios, which are the independent units."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import hypot, isnan, nan, sqrt
from statistics import NormalDist, fmean
from typing import TYPE_CHECKING, TypeVar

Unit = TypeVar("Unit")
ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


# By scenario.
Outcomes = Mapping[str, Sequence[float]]


class Counted(list[float]):
    """The outcomes of a scenario that weighs as much as it has outcomes. Any other scenario weighs 1."""


@dataclass
class Estimate:
    """A figure and its interval, over so many `scenarios`. What is not known is NaN, or 0 scenarios.

    `measure` says what the value is, which is also its name in JSON and as an attribute: accuracy, mean, difference.
    A difference that was tested has a `p`, and `p_holm` is that corrected for the other tests of its family.
    """

    value: float
    low: float = nan
    high: float = nan
    scenarios: int = 0
    measure: str = "accuracy"
    p: float = nan
    p_holm: float = nan

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> float:
            if name != vars(self).get("measure"):
                raise AttributeError(name)
            return self.value

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        return (None, None) if isnan(self.low) else (self.low, self.high)

    @property
    def sign(self) -> int:
        """The side of zero on which the whole interval lies, or 0."""
        return (self.low > 0) - (self.high < 0)

    def on_scale(self, points: int) -> "Estimate":
        """A share, as a mean on a scale from 1."""
        mean, low, high = (1 + (points - 1) * each for each in (self.value, self.low, self.high))
        return Estimate(mean, low, high, self.scenarios, "mean")

    def to_record(self) -> dict[str, float | None]:
        record = dict(zip((self.measure, "low", "high"), (self.value, *self.bounds), strict=True))
        record |= {"scenarios": self.scenarios} if self.scenarios else {}
        return record | ({} if isnan(self.p) else {"p": self.p, "p_holm": self.p_holm})


def by_unit(values: Iterable[tuple[Unit, float]]) -> dict[Unit, list[float]]:
    found: dict[Unit, list[float]] = {}
    for unit, value in values:
        found.setdefault(unit, []).append(float(value))
    return found


def estimate(outcomes: Collection[Sequence[float]]) -> Estimate | None:
    """Average each scenario's outcomes, then the scenarios. Both intervals keep their width near 0 and 1."""
    if not outcomes:
        return None
    rates = evened([fmean(scenario) for scenario in outcomes], weights_of(outcomes))
    accuracy = min(1.0, max(0.0, fmean(rates)))
    single = all(len(scenario) == 1 and scenario[0] in (0, 1) for scenario in outcomes)
    centre, margin = _wilson(accuracy, len(rates)) if single else _adjusted_normal(rates)
    low, high = min(accuracy, centre - margin), max(accuracy, centre + margin)
    return Estimate(accuracy, max(0.0, low), min(1.0, high), len(rates))


def weights_of(outcomes: Collection[Sequence[float]]) -> list[float]:
    """Their mean is 1."""
    sizes = [len(scenario) if isinstance(scenario, Counted) else 1 for scenario in outcomes]
    mean = fmean(sizes)
    return [size / mean for size in sizes]


def evened(values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """Values of equal weight whose mean is the weighted one, and whose variance is its cluster-robust variance."""
    mean = fmean(values, weights)
    return [
        value if weight == 1 else mean + weight * (value - mean) for value, weight in zip(values, weights, strict=True)
    ]


def share_of(values: Iterable[tuple[str, float]]) -> Estimate | None:
    """Of outcomes that each come with their scenario."""
    return estimate(by_unit(values).values())


def gap_between(ours: Estimate, theirs: Estimate) -> Estimate:
    """Of two independent figures, with Newcombe's way to combine their intervals if both have one."""
    gap = ours.value - theirs.value
    below = hypot(ours.value - ours.low, theirs.high - theirs.value)
    above = hypot(ours.high - ours.value, theirs.value - theirs.low)
    return Estimate(gap, gap - below, gap + above, measure="difference")


def _wilson(accuracy: float, count: int) -> tuple[float, float]:
    total = count + Z**2
    return (count * accuracy + Z**2 / 2) / total, Z * sqrt(count * accuracy * (1 - accuracy) + Z**2 / 4) / total


def _adjusted_normal(rates: Sequence[float]) -> tuple[float, float]:
    """Agresti and Coull's device, for rates: add about two scenarios that fail wholly and two that pass wholly."""
    total = len(rates) + Z**2
    centre = (sum(rates) + Z**2 / 2) / total
    variance = (sum(rate**2 for rate in rates) + Z**2 / 2) / total - centre**2
    return centre, Z * sqrt(variance / total)
