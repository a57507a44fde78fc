"""Nested beliefs, to any order. docs/timelines.md states the assumptions.

An event that bears on a fact has witnesses, and an audience: those who seem to perceive it. What A thinks B thinks C
believes is set by the last such event that A witnessed with B and C in its audience.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple


class Event(NamedTuple):
    """`who` arrives at a `place`, leaves, watches a place unseen or is distracted, the last two for one event.

    A change sets a `fact` to a `value` at a place. `who` tells it, or lies, `to` some people, or else to all around.
    """

    kind: Literal["arrive", "leave", "change", "tell", "lie", "watch", "distracted"]
    who: str = ""
    place: str = ""
    fact: str = ""
    value: str = ""
    to: tuple[str, ...] = ()


class Percept(NamedTuple):
    """`said` is for what was only told, and a `liar` does not believe it."""

    fact: str
    value: str
    witnesses: frozenset[str]
    audience: frozenset[str]
    said: bool = False
    liar: str | None = None

    def reaches(self, chain: Sequence[str]) -> bool:
        if not chain:
            return not self.said
        return chain[0] in self.witnesses and self.audience.issuperset(chain[1:]) and [*chain] != [self.liar]


def observe(start: Mapping[str, str], events: Iterable[Event]) -> list[Percept]:
    """`start` gives the place of each person who is anywhere."""
    places, watching, distracted, found = dict(start), dict[str, str](), set[str](), []
    for kind, who, place, fact, value, to in events:
        if kind in ("arrive", "leave"):
            places[who] = place if kind == "arrive" else ""
        elif kind == "watch":
            watching[who] = place
        elif kind == "distracted":
            distracted.add(who)
        else:
            where = "" if to else place if kind == "change" else places.get(who, "")
            speaker = {who} if kind != "change" else set()
            audience = frozenset(speaker.union(to, (person for person, at in places.items() if where and at == where)))
            watchers = (person for person, at in watching.items() if where and at == where)
            witnesses = audience.union(watchers) - distracted | speaker
            found.append(Percept(fact, value, witnesses, audience, kind != "change", who if kind == "lie" else None))
            watching, distracted = {}, set()
    return found


def source(percepts: Sequence[Percept], chain: Sequence[str], fact: str) -> Percept | None:
    """People know their own minds, so "A thinks that A believes" is "A believes"."""
    chain = [person for place, person in enumerate(chain) if not place or person != chain[place - 1]]
    return next((each for each in reversed(percepts) if each.fact == fact and each.reaches(chain)), None)


def belief(percepts: Sequence[Percept], chain: Sequence[str], fact: str) -> str | None:
    """What the first of the chain thinks the second thinks … the last believes. The empty chain gives the truth."""
    found = source(percepts, chain, fact)
    return found.value if found else None
