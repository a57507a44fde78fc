"""Drawing plots and their twins at random, and varying them."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, takewhile
from typing import NamedTuple

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.timeline.plots import MOVES, Plot, Step, cast, fault_in

TRIES = 2_000
# How often each kind of event is tried. Many of the tries are impossible at that point.
WEIGHTS = {"leave": 5, "arrive": 7, "change": 4, "tell": 2, "lie": 1, "watch": 1, "distracted": 1}
# The kinds of event in which a twin is to differ. Where a few tries find no such twin, a move will do.
DECISIVE, FEW = [MOVES, MOVES, ("tell", "lie"), ("tell", "lie"), ("watch",), ("distracted",)], 5
REACH = 4
PATIENCE = 100


class Pair(NamedTuple):
    """Two plots that differ in one event, and in their keys."""

    story: Plot
    twin: Plot


def draw_pair(dice: Dice, people: int, events: int, order: int, kinds: Sequence[str]) -> Pair:
    """Where the dials allow no likely story, or no such twin, it asks for less and less."""
    fixed, wanted = dice.pick([0, -1]), [kind for kind in dice.pick(DECISIVE) if kind in kinds]
    for tries in range(TRIES):
        decisive = wanted if wanted and tries < FEW else MOVES if tries < PATIENCE else kinds
        likely, steps = [*kinds, *(kind for kind in decisive if kind not in MOVES for _ in range(3))], list[Step]()
        while len(steps) < events:
            steps.append(_next_step(dice, people, steps, events, likely))
        plot = Plot(people, tuple(steps), _chain(dice, people, order))
        if pair := with_twin(dice, plot, fixed, decisive, tries // PATIENCE):
            return pair if dice.pick([True, False]) else Pair(pair.twin, pair.story)
    raise InputError(
        f"no story with a twin has {people} people, {events} events and order {order}, with only {', '.join(kinds)}. "
        "Allow more events, people or kinds of event."
    )


def _next_step(dice: Dice, people: int, steps: list[Step], events: int, kinds: Sequence[str]) -> Step:
    """People tend to move together. An odd step is taken only where no other turns up."""
    follows = steps and steps[-1].kind in MOVES and dice.chance(events / (events + 8))
    for tries in count():
        longer = [*steps, _any_step(dice, people, [steps[-1].kind] if follows and tries < people else kinds)]
        is_apt = tries > (3 * FEW if longer[-1].kind in MOVES else PATIENCE) or not _is_odd(longer, len(steps), events)
        if is_apt and not fault_in(people, longer, finished=len(longer) == events):
            break
    return longer[-1]


def _is_odd(steps: Sequence[Step], place: int, events: int) -> bool:
    """Whether a story would not have this event: it comes too soon after its like, or tells nobody anything."""
    (kind, who, to), before = steps[place], steps[:place]
    if kind in MOVES:
        run = takewhile(lambda step: step.kind in MOVES, reversed(before))
        return sum(step.who == who for step in run) > (events > 6)
    if kind not in ("tell", "lie"):
        changes = [number for number, step in enumerate(before) if step.kind == "change"]
        most = max(1 + (events > 6), events // 12)
        return len(changes) >= most or any(place - number <= 1 + events // 6 for number in changes)
    away, missed = set[str](), set[str]()
    for step in before:
        if step.kind == kind:
            return True
        away ^= {step.who} if step.kind in MOVES else set()
        missed = set(away) if step.kind == "change" else missed
    return not (missed & away & {to} if to else missed - away)


def _oddities(steps: Sequence[Step]) -> int:
    return sum(_is_odd(steps, place, len(steps)) for place in range(len(steps)))


def with_twin(
    dice: Dice, plot: Plot, fixed: int | None = None, kinds: Container[str] = WEIGHTS, lenience: int = 0
) -> Pair | None:
    """The twin has one event of these `kinds` in another place or, failing that, with another person in it.

    Beyond the first order, the chain's person at `fixed` believes the same in both, so their own belief is no answer.
    """
    if plot.invites_a_guess:
        return None
    same = [plot.ask[fixed]] if fixed is not None and len(plot.ask) > 1 else []
    places = [n for n, step in enumerate(plot.steps) if step.kind in kinds]
    for steps in chain(dice.shuffled(_moved(plot, places)), dice.shuffled(_recast(plot, places))):
        twin = replace(plot, steps=steps)
        if fault_in(plot.people, steps) or twin.key == plot.key or twin.invites_a_guess:
            continue
        is_like = all(twin.belief(person) == plot.belief(person) for person in same) and _values(twin) == _values(plot)
        if is_like and _oddities(steps) <= _oddities(plot.steps) + lenience:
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


def _moved(plot: Plot, places: Sequence[int]) -> Iterator[tuple[Step, ...]]:
    steps = plot.steps
    for start in places:
        step, rest = steps[start], steps[:start] + steps[start + 1 :]
        if step.who and (step.kind not in MOVES or step.who in plot.ask):
            for end in range(max(0, start - REACH), min(len(steps), start + REACH + 1)):
                if any(passed.kind == "change" for passed in steps[min(start, end) : max(start, end) + 1]):
                    yield (*rest[:end], step, *rest[end:])


def _recast(plot: Plot, places: Sequence[int]) -> Iterator[tuple[Step, ...]]:
    for place in places:
        step = plot.steps[place]
        for person in cast(plot.people) if step.to or step.kind in ("watch", "distracted") else "":
            new = step._replace(to=person) if step.to else step._replace(who=person)
            yield (*plot.steps[:place], new, *plot.steps[place + 1 :])


def _values(plot: Plot) -> Counter[tuple[str, str]]:
    """Moving what is said past a change would alter its words too."""
    return Counter((event.kind, event.value) for event in plot.events)
