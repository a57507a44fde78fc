"""What a command would ask and cost, worked out without a call.

Calls in a batch that is still out count as not made. Each missing draft of `generate` counts as started afresh.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.printable import Printable
from bigtom_gen.core.requests import Request
from bigtom_gen.models.budget import CHARACTERS_A_TOKEN, guess_input
from bigtom_gen.models.client import Model

_AMOUNTS = ("calls", "journalled", "input_tokens", "output_tokens", "cost", "most")
GUESSES = (
    f"Tokens are guessed at {CHARACTERS_A_TOKEN} characters each. Hidden reasoning is not in the output, and can "
    "multiply it."
)


class Planned(NamedTuple):
    """A request and the likely tokens of its reply. `like` makes it stand for so many that are not known yet.

    It `is_done` if its answer is stored outside the journal.
    """

    model: Model
    request: Request
    output_tokens: int
    like: int | None = None
    is_done: bool = False


@dataclass
class Load:
    """One model's calls. `cost` is in dollars if the price is known, and `most` is that with every reply at its cap."""

    model: str
    calls: int = 0
    journalled: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    most: float | None = None
    price: str | None = None

    def __str__(self) -> str:
        done = f" ({self.journalled:,} more are in the journal)" if self.journalled else ""
        tokens = f"about {self.input_tokens:,} input and {self.output_tokens:,} output tokens"
        cost = "no price is known" if self.cost is None else f"about ${self.cost:,.4f} ({self.price})"
        most = "" if self.most is None else f", or ${self.most:,.4f} with every reply at the token cap"
        return f"{self.model}: {self.calls:,} calls{done}, {tokens}; {cost}{most}."


@dataclass(frozen=True)
class Forecast(Printable):
    """What a dry run returns. Print it, or read its `loads`."""

    loads: list[Load]
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join([*map(str, self.loads), *self.notes])


def forecast(planned: Iterable[Planned], notes: Sequence[str]) -> Forecast:
    loads: dict[Model, Load] = {}
    sizes: dict[Model, Counter[tuple[int, int]]] = {}
    seen = set()
    for model, request, written, like, is_done in planned:
        load, call = loads.setdefault(model, Load(model.label)), model.call(request)
        if like is None and (call.key, call.cap) in seen:
            continue
        seen.add((call.key, call.cap))
        if like is None and (is_done or model.recall(call)):
            load.journalled += 1
        else:
            size = guess_input(call), min(written, call.cap or written)
            sizes.setdefault(model, Counter())[size] += 1 if like is None else like
    for model, load in loads.items():
        _add_up(load, model, sizes.get(model, Counter()))
    return Forecast(list(loads.values()), [GUESSES, *notes])


def _add_up(load: Load, model: Model, sizes: Counter[tuple[int, int]]) -> None:
    load.calls = sizes.total()
    load.input_tokens, load.output_tokens = (sum(size[side] * n for size, n in sizes.items()) for side in (0, 1))
    if price := model.price:
        batched, cap = model.is_batched, model.settings.get("max_tokens")
        load.price = price.source + (", halved for a batch" if batched else "")
        load.cost = sum(n * price.cost(read, written, batched=batched) for (read, written), n in sizes.items())
        load.most = sum(n * price.cost(read, cap, batched=batched) for (read, _), n in sizes.items()) if cap else None


def combined(forecasts: Iterable[Forecast]) -> Forecast:
    """One line for each model, over several folders or settings."""
    forecasts = list(forecasts)
    by_model = grouped((load for each in forecasts for load in each.loads), lambda load: load.model)
    loads = [replace(own[0], **{name: _sum(own, name) for name in _AMOUNTS}) for own in by_model.values()]
    return Forecast(loads, list(dict.fromkeys(note for each in forecasts for note in each.notes)))


def _sum(loads: Sequence[Load], name: str) -> Any:
    amounts = [getattr(load, name) for load in loads]
    return None if None in amounts else sum(amounts)
