"""Drawing plots and their twins at random, and varying them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.timeline.plots import Plot, Step, cast, fault_in

TRIES = 2_000
# How often each kind of event is tried. Many of the tries are impossible at that point.
WEIGHTS = {"leave": 5, "arrive": 7, "change": 4, "tell": 2, "lie": 4, "watch": 2, "distracted": 1}
REACH = 4


class Pair(NamedTuple):
    """Two plots that differ in one event, and in their keys."""

    story: Plot
    twin: Plot


def draw_pair(dice: Dice, people: int, events: int, order: int, kinds: Sequence[str]) -> Pair:
    fixed = dice.pick([0, -1])
    for _ in range(TRIES):
        steps: list[Step] = []
        while len(steps) < events:
            step = _any_step(dice, people, kinds)
            steps += [] if fault_in(people, [*steps, step], finished=len(steps) + 1 == events) else [step]
        if pair := with_twin(dice, Plot(people, tuple(steps), _chain(dice, people, order)), fixed):
            return pair if dice.pick([True, False]) else Pair(pair.twin, pair.story)
    raise InputError(
        f"no story with a twin has {people} people, {events} events and order {order}, with only {', '.join(kinds)}. "
        "Allow more events, people or kinds of event."
    )


def with_twin(dice: Dice, plot: Plot, fixed: int | None = None) -> Pair | None:
    """The twin has one event in another place or, failing that, with another person in it.

    Beyond the first order, the chain's person at `fixed` believes the same in both, so their own belief is no answer.
    """
    if plot.invites_a_guess:
        return None
    same = [plot.ask[fixed]] if fixed is not None and len(plot.ask) > 1 else []
    for steps in chain(dice.shuffled(_moved(plot.steps)), dice.shuffled(_recast(plot))):
        twin = replace(plot, steps=steps)
        if twin.key == plot.key or twin.invites_a_guess or fault_in(plot.people, steps):
            continue
        if all(twin.belief(person) == plot.belief(person) for person in same) and _values(twin) == _values(plot):
            return Pair(plot, twin)
    return None


def vary(dice: Dice, plot: Plot, most: int, kinds: Sequence[str]) -> Pair | None:
    """Insert, drop, replace or move an event, or ask about other people. It stays within `most` events."""
    for _ in range(TRIES // 10):
        steps, place = list(plot.steps), dice.pick(range(len(plot.steps) + 1))
        new = [_any_step(dice, plot.people, kinds) for _ in range(dice.pick([0, 1, 1, 2]))]
        steps[place : place + dice.pick([0, 1, 2])] = new
        varied = replace(plot, steps=tuple(steps))
        varied = dice.pick([varied] * 4 + [replace(plot, ask=_chain(dice, plot.people, len(plot.ask)))])
        possible = varied != plot and 1 < len(varied.steps) <= most and not fault_in(plot.people, varied.steps)
        if possible and (pair := with_twin(dice, varied)):
            return pair
    return None


def _any_step(dice: Dice, people: int, kinds: Sequence[str]) -> Step:
    kind, who = dice.pick([kind for kind in kinds for _ in range(WEIGHTS[kind])]), dice.pick(cast(people))
    to = dice.pick([*cast(people).replace(who, ""), ""]) if kind in ("tell", "lie") else ""
    return Step(kind, "" if kind == "change" else who, to)


def _chain(dice: Dice, people: int, order: int) -> str:
    """Nobody comes twice until all have come."""
    ask = dice.shuffled(cast(people))[:order]
    while len(ask) < order:
        ask.append(dice.pick(cast(people).replace(ask[-1], "")))
    return "".join(ask)


def _moved(steps: tuple[Step, ...]) -> Iterator[tuple[Step, ...]]:
    for start, step in enumerate(steps):
        rest = steps[:start] + steps[start + 1 :]
        for end in range(max(0, start - REACH), min(len(steps), start + REACH + 1)) if step.who else ():
            if any(passed.kind == "change" for passed in steps[min(start, end) : max(start, end) + 1]):
                yield (*rest[:end], step, *rest[end:])


def _recast(plot: Plot) -> Iterator[tuple[Step, ...]]:
    for place, step in enumerate(plot.steps):
        for person in cast(plot.people) if step.to or step.kind in ("watch", "distracted") else "":
            new = step._replace(to=person) if step.to else step._replace(who=person)
            yield (*plot.steps[:place], new, *plot.steps[place + 1 :])


def _values(plot: Plot) -> Counter[tuple[str, str]]:
    """Moving what is said past a change would alter its words too."""
    return Counter((event.kind, event.value) for event in plot.events)
