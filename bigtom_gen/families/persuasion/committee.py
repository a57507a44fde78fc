"""A committee without its words. Plan 0 is the one that it is to choose."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple

from bigtom_gen.core.seeds import Dice

ASPECTS, CANDIDATES = 6, 24
# A weight for each aspect. Its sign says which way the aspect is liked.
Taste = tuple[int, ...]
# A constant and a term for each fact. With the terms of the facts that are told, the sum must be above zero.
Sum = tuple[int, list[int]]


class Fact(NamedTuple):
    plan: int
    aspect: int
    size: int


class Member(NamedTuple):
    taste: Taste
    heard: frozenset[int]


@dataclass(frozen=True)
class Committee:
    plans: int
    facts: list[Fact]
    members: list[Member]
    planted: frozenset[int]

    def scores(self, taste: Taste, known: Iterable[int]) -> list[int]:
        totals = [0] * self.plans
        for plan, aspect, size in map(self.facts.__getitem__, known):
            totals[plan] += taste[aspect] * size
        return totals

    def favourite(self, taste: Taste, known: Iterable[int]) -> int | None:
        """None for a tie."""
        scores = self.scores(taste, known)
        return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None

    def sums(self, members: Iterable[Member]) -> list[Sum]:
        """By how much each member puts plan 0 above each other plan. A fact that they have heard adds nothing."""
        found = []
        for taste, heard in members:
            for rival in range(1, self.plans):
                terms = [taste[aspect] * size * ((plan == 0) - (plan == rival)) for plan, aspect, size in self.facts]
                found.append((sum(terms[n] for n in heard), [term * (n not in heard) for n, term in enumerate(terms)]))
        return found


def aspects_at(level: int) -> int:
    return min(ASPECTS, 1 + (level + 1) // 2 - (level == 1))


def draw_taste(dice: Dice, level: int) -> Taste:
    aspects = aspects_at(level)
    cared = dice.some(range(aspects), min(aspects, 1 + (level - 1) // 2))
    weights = [-1, 1] if level < 3 else [-3, -2, -1, 1, 2, 3]
    return tuple(dice.pick(weights) if aspect in cared else 0 for aspect in range(ASPECTS))


def draw_committee(dice: Dice, level: int, tastes: Sequence[Taste] = ()) -> Committee | None:
    """A set of facts is planted, and members are chosen whom it wins, but who give no hint of it.

    Every fact then bears on every member who lacks it, and none is plainly good. Members who rule out the most sets
    would make it easier, since each would fix a few facts by themselves.
    """
    count, plans = 2 * level + 1, 2 if level < 3 else 3
    sizes, aspects = [-1, 1] if level == 1 else [-3, -2, -1, 1, 2, 3], range(aspects_at(level))
    facts = [Fact(dice.pick([0, *range(plans)]), dice.pick(aspects), dice.pick(sizes)) for _ in range(count)]
    committee = Committee(plans, facts, [], frozenset(dice.some(range(count), dice.pick([level, level + (level > 1)]))))
    for _ in range(level + level // 3):
        if not (candidates := _won(dice, committee, level, tastes)):
            return None
        committee.members.append(min(candidates, key=lambda member: _hint(committee, member)))
    return committee


def _won(dice: Dice, committee: Committee, level: int, tastes: Sequence[Taste]) -> list[Member]:
    """New members whom the planted facts win narrowly."""
    found: list[Member] = []
    for _ in range((5 + level) * CANDIDATES):
        heard = frozenset(n for n in range(len(committee.facts)) if dice.chance(0.3))
        member = Member(dice.pick(tastes) if tastes else draw_taste(dice, level), heard)
        ours, *others = committee.scores(member.taste, heard | committee.planted)
        if 0 < ours - max(others) <= 3 and member not in committee.members:
            found.append(member)
        if len(found) == CANDIDATES:
            break
    return found


def _hint(committee: Committee, member: Member) -> int:
    """How far a member is from undecided, under the planted facts and under half of all, for the size of their terms.

    It is in whole numbers, so that every machine makes the same choice.
    """
    total = 0
    for constant, terms in committee.sums([member]):
        lead = constant + sum(terms[n] for n in committee.planted)
        total += 1000 * (2 * lead + abs(2 * constant + sum(terms))) // (1 + isqrt(sum(term**2 for term in terms)))
    return total
