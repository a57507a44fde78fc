"""Filling conditions with scenarios."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from bigtom_gen.causal.conditions import Condition
from bigtom_gen.errors import InputError
from bigtom_gen.records import Item, Scenario, Turn, renumbered
from bigtom_gen.seeds import draw


class AmbiguousScenario(InputError):
    """A scenario whose slots repeat each other, so that an item has no single right answer."""


class Causal:
    def __init__(self, suite: str, patterns: Sequence[Condition]) -> None:
        self.suite, self.patterns = suite, patterns
        self.conditions = [pattern.name for pattern in patterns]
        self.factors = list(dict.fromkeys(factor for pattern in patterns for factor in pattern.factors))
        self.slots = frozenset[str]().union(*(pattern.slots for pattern in patterns))

    def expand(self, scenarios: Iterable[Scenario], seed: int) -> Iterator[Item]:
        """A scenario with an empty slot gives no items for the groups that use it."""
        sizes = Counter(condition.group for condition in self.patterns)
        starts = {group: draw(2**32, seed, self.suite, group) for group in sizes}
        slots: dict[str, set[str]] = {group: set() for group in sizes}
        for condition in self.patterns:
            slots[condition.group] |= condition.slots
        for scenario in scenarios:
            filled, turn = (
                {slot for slot, text in scenario.slots.items() if text.strip()},
                scenario.turn or Turn(number=0),
            )
            turns = {group: starts[group] + turn.using(used) for group, used in slots.items() if used <= filled}
            items = [
                _item(scenario, self.suite, condition, sizes[condition.group], turns[condition.group])
                for condition in self.patterns
                if condition.group in turns
            ]
            _refuse_ambiguity(items)
            yield from items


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
        factors=dict(condition.factors),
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
