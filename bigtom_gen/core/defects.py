"""Items that repeat each other, with the same key or with another."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import LETTERED, OPEN, Item
from bigtom_gen.core.open_items import keys_of
from bigtom_gen.core.reading.open_answers import normalised
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import folded


@dataclass(frozen=True)
class Repeats:
    """`repeated` counts the items that ask what an earlier one asks. Each of `conflicts` has the ids of items that ask
    the same and differ in their keys. Whoever answers those alike gets at least `unanswerable` items wrong.
    """

    repeated: int
    conflicts: list[list[str]]
    unanswerable: int


def content(item: Item) -> str:
    """What an item asks, whatever its spacing, letter case and order of options."""
    return digest(folded(item.story), folded(item.question), sorted(map(folded, item.options)))


def find_repeats(items: Iterable[Item]) -> Repeats:
    twins = [own for own in grouped(items, content).values() if len(own) > 1]
    counts = [(own, keys) for own in twins if len(keys := Counter(map(_key, own))) > 1]
    return Repeats(
        sum(len(own) - 1 for own in twins),
        [[item.id for item in own] for own, _ in counts],
        sum(len(own) - max(keys.values()) for own, keys in counts),
    )


def _key(item: Item) -> Hashable:
    if item.kind in LETTERED:
        return frozenset(folded(item.options[index]) for index in item.keyed)
    return frozenset(map(normalised, keys_of(item.answer))) if item.kind == OPEN else digest(item.answer)
