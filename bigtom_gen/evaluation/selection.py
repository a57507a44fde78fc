"""Choosing which of a suite's items to use."""

from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.items import Item
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.store.results import Trial


def matching(items: list[Item], patterns: Sequence[str]) -> list[Item]:
    """The items whose condition matches one of the glob patterns, or all if there is none."""
    wanted = matching_names(list(dict.fromkeys(item.condition for item in items)), patterns)
    return [item for item in items if item.condition in wanted]


def matching_names(names: Sequence[str], patterns: Sequence[str]) -> set[str]:
    wanted = set() if patterns else set(names)
    for pattern in patterns:
        if not (matched := {name for name in names if fnmatchcase(name.lower(), pattern.lower())}):
            raise InputError(f"{unknown('condition', pattern, names)} A * matches any part of a name.")
        wanted |= matched
    return wanted


def questions_of(items: list[Item], both_orders: bool, samples: int) -> list[Trial]:
    orders = ((item.id, order) for item in items for order in item.orders[: None if both_orders else 1])
    return [(item_id, order, sample) for item_id, order in orders for sample in range(samples)]


def sampled(items: list[Item], per_scenario: int, seed: int) -> list[Item]:
    """Draw so many items of each scenario, each time from the conditions that were drawn least so far."""
    by_scenario: dict[str, list[Item]] = {}
    for item in items:
        by_scenario.setdefault(item.scenario_id, []).append(item)
    drawn: Counter[str] = Counter()
    chosen = set()
    for scenario, own in by_scenario.items():
        for item in sorted(shuffled(own, seed, scenario), key=lambda item: drawn[item.condition])[:per_scenario]:
            drawn[item.condition] += 1
            chosen.add(item.id)
    return [item for item in items if item.id in chosen]
