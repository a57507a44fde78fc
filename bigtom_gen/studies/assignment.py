"""Choosing what a participant sees next. It is chosen page by page, so someone who leaves has reserved nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bigtom_gen.core.items import Item
from bigtom_gen.core.seeds import draw, shuffled
from bigtom_gen.store.participants import MIXED, scenario_of


class Dealer:
    def __init__(self, items: Iterable[Item], per_item: int, seed: int) -> None:
        self._per_item, self._seed = per_item, seed
        self._conditions: dict[tuple[str, str], list[Item]] = {}
        for item in shuffled(items, seed):
            self._conditions.setdefault(_condition(item), []).append(item)

    def deal(self, own: Sequence[Item], taken: Sequence[Item], *salt: object) -> Item:
        """`own` is what this person has seen, and `taken` what has gone to anyone whose answers may yet count.

        The condition is the emptiest of those that the person has had least. Its item is one that is short of its
        people, or else one that completes a group, since agreement and joint accuracy need those.
        """
        seen, had = set(map(scenario_of, own)), Counter(map(_condition, own))
        conditions, items = Counter(map(_condition, taken)), Counter(item.id for item in taken)
        groups, scenarios = Counter(item.group for item in taken), Counter(map(scenario_of, taken))

        def need(item: Item) -> tuple[int, ...]:
            rounds, begun = divmod(items[item.id], self._per_item)
            return rounds, -begun, items[item.id] - groups[item.group], scenarios[scenario_of(item)]

        in_turn = sorted(shuffled(self._conditions, self._seed, *salt), key=lambda name: (had[name], conditions[name]))
        unseen = ([item for item in self._conditions[name] if scenario_of(item) not in seen] for name in in_turn)
        return min(next(filter(None, unseen)), key=need)


def check_steps(checks: int, steps: int, *salt: object) -> list[int]:
    """The pages, from 0, that are attention checks: one in each equal stretch."""
    edges = [number * steps // checks for number in range(checks + 1)] if checks else []
    return [edges[number] + draw(edges[number + 1] - edges[number], *salt, number) for number in range(checks)]


def _condition(item: Item) -> tuple[str, str]:
    return item.scenario_id.rpartition(MIXED)[0], item.condition
