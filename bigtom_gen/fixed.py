"""Suites of finished items, which are checked as those of a graph need not be."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from bigtom_gen.errors import InputError
from bigtom_gen.files import stream_records
from bigtom_gen.records import Item, Scenario

log = logging.getLogger(__name__)


class Fixed:
    slots = frozenset[str]()

    def __init__(self, path: Path) -> None:
        self._items: dict[str, list[Item]] = {}
        self._places: dict[str, str] = {}
        items = []
        for place, item in stream_records(path, Item):
            if item.id in self._places:
                raise InputError(f"{place}: an earlier item has the id {item.id!r} too. Give each its own.")
            if item.fault:
                raise InputError(f"{place}: {item.fault}.")
            self._places[item.id] = place
            self._items.setdefault(item.scenario_id, []).append(item)
            items.append(item)
        self._check_groups(items)
        self.conditions = list(dict.fromkeys(item.condition for item in items))
        self.factors = list(dict.fromkeys(factor for item in items for factor in item.factors))

    def require_scenarios(self, accepted: Set[str], rejected: Set[str], split: str) -> None:
        for scenario, (first, *_) in self._items.items():
            if scenario not in accepted and scenario not in rejected:
                raise InputError(
                    f"{self._places[first.id]}: {split} has no scenario {scenario!r}. Give the split that these items "
                    "were made from, or delete the items."
                )
        if left_out := sum(len(own) for scenario, own in self._items.items() if scenario not in accepted):
            log.warning("%d of the suite's items are left out, since their scenarios were rejected.", left_out)

    def expand(self, scenarios: Iterable[Scenario], seed: int) -> Iterator[Item]:
        return (item for scenario in scenarios for item in self._items.get(scenario.id, ()))

    def _check_groups(self, items: list[Item]) -> None:
        """A group of another size than it states would drop out of the joint accuracy."""
        sizes, scenarios = Counter(item.group for item in items), dict[str, str]()
        for item in items:
            if scenarios.setdefault(item.group, item.scenario_id) != item.scenario_id:
                raise InputError(f"{self._places[item.id]}: another scenario has the group {item.group!r}. Rename one.")
            if item.group_size != sizes[item.group]:
                raise InputError(
                    f"{self._places[item.id]}: group_size is {item.group_size}, and the group {item.group!r} has "
                    f"{sizes[item.group]} items. Make the two agree."
                )
