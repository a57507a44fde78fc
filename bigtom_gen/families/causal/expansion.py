"""Filling conditions with scenarios."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import Item, renumbered
from bigtom_gen.core.scenarios import Scenario, Turn
from bigtom_gen.core.seeds import draw
from bigtom_gen.families.causal.conditions import Condition


class AmbiguousScenario(InputError):
    """A scenario whose slots repeat each other, so that an item has no single right answer."""


class Causal(Family):
    def __init__(self, name: str, patterns: Sequence[Condition]) -> None:
        self.name, self.patterns = name, patterns
        self.conditions = [pattern.name for pattern in patterns]
        self.factors = list(dict.fromkeys(factor for pattern in patterns for factor in pattern.factors))
        self.slots = frozenset[str]().union(*(pattern.slots for pattern in patterns))
        self._groups = grouped(patterns, lambda pattern: pattern.group)
        self._used = {group: set[str]().union(*(each.slots for each in own)) for group, own in self._groups.items()}

    def items(self, scenario: Scenario, seed: int) -> list[Item]:
        """A scenario with an empty slot gives no items for the groups that use it."""
        filled, turn = {slot for slot, text in scenario.slots.items() if text.strip()}, scenario.turn or Turn(number=0)
        turns = {
            group: _first_turn(seed, self.name, group) + turn.using(used)
            for group, used in self._used.items()
            if used <= filled
        }
        items = [
            _item(scenario, self.name, condition, len(self._groups[condition.group]), turns[condition.group])
            for condition in self.patterns
            if condition.group in turns
        ]
        _refuse_ambiguity(items)
        return items


@lru_cache(maxsize=4096)
def _first_turn(seed: int, suite: str, group: str) -> int:
    return draw(2**32, seed, suite, group)


def _item(scenario: Scenario, suite: str, condition: Condition, group_size: int, turn: int) -> Item:
    count, turn = len(condition.options), 0 if condition.answer is None else turn
    story, question = fill(condition.story, scenario.slots), fill(condition.question, scenario.slots)
    options = tuple(fill(condition.options[(place + turn) % count], scenario.slots) for place in range(count))
    answer = renumbered(condition.answer, lambda index: (index - turn) % count)
    return Item.of(
        scenario_id=scenario.id,
        suite=suite,
        condition=condition.name,
        inference=condition.inference,
        group=condition.group,
        group_size=group_size,
        story=story,
        question=question,
        options=options,
        answer=answer,
        factors=condition.factors,
    )


@cache
def _pieces(pattern: str) -> list[str]:
    return re.split(r"\$\{(\w+)\}", pattern)


def fill(pattern: str, slots: Mapping[str, str]) -> str:
    pieces = _pieces(pattern).copy()
    pieces[1::2] = [slots[name] for name in pieces[1::2]]
    return "".join(pieces)


def _refuse_ambiguity(items: Sequence[Item]) -> None:
    seen: dict[tuple[str, str], Item] = {}
    for item in items:
        if len({option.casefold() for option in item.options}) < len(item.options):
            raise AmbiguousScenario(
                f"scenario {item.scenario_id}: {item.condition} offers the same option twice "
                f"({max(item.options, key=item.options.count)!r}). Make them differ."
            )
        twin = seen.setdefault((item.story, item.question), item)
        if {twin.options[key] for key in twin.keyed} != {item.options[key] for key in item.keyed}:
            raise AmbiguousScenario(
                f"scenario {item.scenario_id}: {twin.condition} and {item.condition} have the same story but "
                "different keys. Make the slots that tell them apart differ."
            )
