"""Suites of finished items, which are read from a file."""

import logging
from collections.abc import Set
from pathlib import Path

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import stream_records
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.families.kinds import KINDS, first_fault

log = logging.getLogger(__name__)


class Fixed(Family):
    def __init__(self, name: str, path: Path) -> None:
        found = list(stream_records(path, Item))
        items = [item for _, item in found]
        if fault := first_fault(items, KINDS):
            raise InputError(f"{found[fault[0]][0]}: {fault[1]}.")
        self.name, self._places = name, {item.id: place for place, item in found}
        self._items = grouped(items, lambda item: item.scenario_id)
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

    def items(self, scenario: Scenario, seed: int) -> list[Item]:
        return self._items.get(scenario.id, [])
