"""Ladders: families whose items have a level, from 1 up."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice, digest

LEVEL, VERSION, MINDS, TWIN = "level", "version", "minds", "twin"
Levels = int | Sequence[int]
# How a report lays out items with twins.
TWINNED = {
    "rows": [LEVEL],
    "columns": VERSION,
    "effects": {VERSION: (MINDS, TWIN)},
    "labels": {VERSION: {MINDS: MINDS, TWIN: TWIN}},
}
# Long before this, no model's context holds an item. It only keeps a mistyped level from filling the memory.
MAX_LEVEL = 500


class Ladder(Family):
    """Makes an item for each of its `tasks` at each level. `levels` are those that are asked if none are named."""

    tasks: Sequence[str] = ("question",)
    levels: Sequence[int] = (1, 2, 3, 5)
    has_twins = False

    @abstractmethod
    def make(self, scenario: Scenario, level: int, task: str, dice: Dice) -> Sequence[Item]:
        """The item and, if it `has_twins`, its twin without minds. Only their texts, kinds and keys are used."""

    def at(self, levels: Iterable[int]) -> Self:
        chosen = copy(self)
        chosen.levels = list(dict.fromkeys(levels))
        for level in chosen.levels:
            if type(level) is not int or not 1 <= level <= MAX_LEVEL:
                raise InputError(f"a level is a whole number from 1 to {MAX_LEVEL}, not {level!r}.")
        chosen.levels.sort()
        versions = (MINDS, TWIN)[: 1 + self.has_twins]
        chosen.factors = (LEVEL, VERSION)
        chosen.conditions = [_condition(t, n, v) for t in self.tasks for n in chosen.levels for v in versions]
        chosen.table = TWINNED if self.has_twins else {"rows": [LEVEL]}
        return chosen

    def items(self, scenario: Scenario, seed: int) -> Iterator[Item]:
        return (item for task in self.tasks for n in self.levels for item in self.drawn(scenario, n, task, seed))

    def drawn(self, scenario: Scenario, level: int, task: str, seed: int) -> Iterator[Item]:
        """An item does not depend on which other levels are asked."""
        made = self.make(scenario, level, task, Dice(seed, self.name, scenario.id, level, task))
        for version, item in zip((MINDS, TWIN), made, strict=False):
            condition = _condition(task, level, version)
            name = f"{scenario.id}/{condition}/{digest(item.story, item.question, item.options, item.answer)[:10]}"
            yield replace(
                item,
                id=name,
                group=name,
                scenario_id=scenario.id,
                suite=self.name,
                condition=condition,
                inference=f"{self.name}_{task}",
                group_size=1,
                factors={LEVEL: str(level), VERSION: version},
            )


def _condition(task: str, level: int, version: str) -> str:
    return f"{task}_level{level}_{version}"


def level_of(item: Item) -> int | None:
    """None for an item of no ladder. An imported set may have a column of this name too."""
    level = item.factors.get(LEVEL, "")
    return (
        int(level)
        if level.isdecimal() and item.condition.endswith(f"_level{level}_{item.factors.get(VERSION)}")
        else None
    )
