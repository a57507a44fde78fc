"""The levels of `nested`: a meeting that people leave and rejoin, at which details change many times."""

from collections.abc import Iterator, Sequence

from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import MINDS, TWIN, VERSION, Ladder
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.families.puzzles.cast import introduced, people_of
from bigtom_gen.families.puzzles.checking import Listing
from bigtom_gen.families.puzzles.details import (
    Detail,
    Size,
    all_values,
    belief_key,
    belief_question,
    draw_details,
    key_version,
    names_of,
)
from bigtom_gen.families.timeline.minutes import trace
from bigtom_gen.families.timeline.plots import ROOM
from bigtom_gen.families.timeline.tracker import Event, belief, observe
from bigtom_gen.families.timeline.wording import Meeting, meetings


class Meetings(Ladder):
    name, tasks, has_twins = "nested", ("belief",), True

    def make(self, scenario: Scenario, level: int, task: str, dice: Dice) -> list[Item]:
        size = Size.of(level)
        details, chain = draw_details(dice, size.details), dice.some(range(size.people), size.order)
        events = list(_events(dice, level, size, len(details), chain))
        first = [Event("change", "", ROOM, str(detail), "0") for detail in range(len(details))]
        percepts = observe({str(person): ROOM for person in range(size.people)}, [*first, *events])
        key = belief_key(
            dice, details, size.changes, lambda own, n: int(belief(percepts, [*map(str, own)], str(n)) or 0), chain
        )
        people = dice.shuffled(people_of(scenario, dice, size.people, all_values()))
        devices, wording, seed = [f"N{n + 1}" for n in range(size.people)], meetings(), dice.random()
        head, *rest = (devices[person] for person in chain)
        among = f" that lists {listed(rest)}" if rest else ""
        stories = (
            _story(
                Dice(seed),
                wording[MINDS].of(scenario),
                introduced(scenario, people, "together in a room, planning a party"),
                people,
                details,
                events,
                level,
            ),
            _story(
                Dice(seed), wording[TWIN], f"The devices {listed(devices)} keep logs.", devices, details, events, level
            ),
        )
        where = f"the last entry about it in {head}'s log{among}"
        questions = (
            belief_question([people[person] for person in chain], details),
            f"What is the value of {names_of(details)}? For each, go by {where}.",
        )
        return [
            Item.of(story=s, question=q, answer=key, kind=Listing.name) for s, q in zip(stories, questions, strict=True)
        ]

    def reasoning(self, item: Item) -> str:
        return trace(item.story, item.question) if item.factors.get(VERSION) == MINDS else ""


def _events(dice: Dice, level: int, size: Size, details: int, chain: Sequence[int]) -> Iterator[Event]:
    """Each change after the one that gives the key fails the chain at just one link."""
    keys, versions = [key_version(dice, level, size.changes) for _ in range(details)], [0] * details
    everyone, first = set(range(size.people)), chain[0]
    here = set(everyone)
    for detail in dice.shuffled([*range(details)] * size.changes):
        versions[detail] = version = versions[detail] + 1
        missing = chain[-((detail + 1) % 2)] if version == size.changes else dice.pick(chain)
        is_whole = version == keys[detail] or (version < keys[detail] and dice.chance(0.5))
        outside = sorted(everyone - {*chain})
        # Whoever is missing, as many are away, and someone may be watching or distracted.
        away = {dice.pick(outside) if is_whole else missing}
        away |= {dice.pick(outside)} if level > 2 else set()
        aside = []
        if level > 2 and dice.chance(0.5):
            # The first of the chain counts by what they perceive, and the others by what they seem to.
            who = dice.pick(chain) if is_whole else missing
            watches = (who == first) == is_whole
            away = away | {who} if watches else away - {who}
            aside = [Event("watch" if watches else "distracted", str(who), ROOM)]
        yield from (Event("arrive", str(person), ROOM) for person in sorted(everyone - away - here))
        yield from (Event("leave", str(person), ROOM) for person in sorted(here & away))
        here = everyone - away
        yield from (*aside, Event("change", "", ROOM, str(detail), str(version)))


def _story(
    dice: Dice, wording: Meeting, opening: str, names: list[str], details: list[Detail], events: list[Event], level: int
) -> str:
    """Watching and distraction are told after their change."""
    first = wording.first.format(plan=listed([detail.stated(0) for detail in details]))
    paragraphs = [" ".join([opening, *wording.rules[: 1 if level < 3 else None], first])]
    moves, waiting = list[str](), list[str]()
    for event in events:
        values = {"who": names[int(event.who)]} if event.who else {}
        if event.kind == "change":
            values = {"name": details[int(event.fact)].name, "value": details[int(event.fact)].said(int(event.value))}
        sentence = dice.pick(wording.events[event.kind]).format(**values)
        if event.kind in ("watch", "distracted"):
            waiting = [sentence]
        elif event.kind == "change":
            paragraphs.append(" ".join([*moves, sentence, *waiting]))
            moves, waiting = [], []
        else:
            moves.append(sentence)
    return "\n".join(paragraphs)
