"""Filling conditions with scenarios."""

from collections.abc import Sequence
from functools import lru_cache

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import Item, renumbered
from bigtom_gen.core.scenarios import Scenario, Turn
from bigtom_gen.core.seeds import draw
from bigtom_gen.families.causal.banks import Banks, Words, fill
from bigtom_gen.families.causal.conditions import Condition


class AmbiguousScenario(InputError):
    """A scenario whose slots repeat each other, so that an item has no single right answer."""


class Causal(Family):
    def __init__(self, name: str, patterns: Sequence[Condition], banks: Banks, rules: str) -> None:
        self.name, self.patterns, self._banks, self._rules = name, patterns, banks, rules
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
        words = Words(scenario, self._banks)
        items = [self._item(scenario, words, each, turns[each.group]) for each in self.patterns if each.group in turns]
        _refuse_ambiguity(items)
        return items

    def _item(self, scenario: Scenario, words: Words, condition: Condition, turn: int) -> Item:
        count, turn = len(condition.options), 0 if condition.answer is None else turn
        return Item.of(
            scenario_id=scenario.id,
            suite=self.name,
            condition=condition.name,
            inference=condition.inference,
            group=condition.group,
            group_size=len(self._groups[condition.group]),
            story=fill(condition.story, words),
            question=fill(condition.question, words),
            options=tuple(fill(condition.options[(place + turn) % count], words) for place in range(count)),
            answer=renumbered(condition.answer, lambda index: (index - turn) % count),
            factors=condition.factors,
            rules=self._rules,
        )


@lru_cache(maxsize=4096)
def _first_turn(seed: int, suite: str, group: str) -> int:
    return draw(2**32, seed, suite, group)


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
