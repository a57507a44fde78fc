"""A meeting's story read back into its events, and the trace of a belief through them."""

import re
from collections.abc import Iterator
from functools import cache

from bigtom_gen.core.ladders import MINDS
from bigtom_gen.core.text import listed
from bigtom_gen.families.puzzles.details import all_details
from bigtom_gen.families.timeline.plots import ROOM
from bigtom_gen.families.timeline.tracker import Event, belief, observe
from bigtom_gen.families.timeline.wording import meetings

_KINDS = ("leave", "arrive"), ("change",), ("watch", "distracted")


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    wording, details = meetings()[MINDS], all_details()
    names = "|".join(detail.name for detail in details)
    values = "|".join(re.escape(detail.said(n)) for detail in details for n in range(len(detail.values)))
    gaps = {"who": r"(?P<who>[A-Z][\w'-]*)", "name": f"(?P<fact>{names})", "value": f"(?P<value>{values})"}
    banks = [*wording.events.items(), *wording.for_training.items(), ("first", ["the {name} is {value}"])]
    return [
        (kind, re.compile(re.sub(r"\\\{(\w+)\\\}", lambda gap: gaps[gap[1]], re.escape(text)) + r"(?!\w)"))
        for kind, bank in banks
        for text in bank
    ]


def paragraphs(story: str) -> Iterator[list[Event]]:
    """The events of each, in the order in which they are told. The first has how things stand at the start."""
    for number, line in enumerate(story.split("\n")):
        patterns = (each for each in _patterns() if (each[0] == "first") == (number == 0))
        found = sorted((each.start(), kind, each.groupdict()) for kind, own in patterns for each in own.finditer(line))
        yield [Event(kind if number else "change", place=ROOM, **gaps) for _, kind, gaps in found]  # type: ignore[arg-type]


def trace(story: str, question: str) -> str:
    """For each decision: who is away, whether it reaches those who are asked about, and what they then believe."""
    chain = re.findall(r"(?:does|that) (.+?) (?:thinks?|believes?)\b", question)
    events, *later = paragraphs(story)
    facts, away = [event.fact for event in events], list[str]()
    lines = [f"About {', then '.join(chain)}. At first: {', '.join(event.value for event in events)}."]
    for own in later:
        moves, (change,), asides = ([e for e in own if e.kind in kinds] for kinds in _KINDS)
        away = [who for who in away if Event("arrive", who, ROOM) not in moves]
        away += [event.who for event in moves if event.kind == "leave"]
        events += [*moves, *asides, change]
        percepts = observe(dict.fromkeys(chain, ROOM), events)
        noted = "".join(f" {e.who} {'overhears' if e.kind == 'watch' else 'is distracted'}." for e in asides)
        # A small model compares names far better when they stand side by side.
        verdict = f"{listed(chain)} {'heard' if percepts[-1].reaches(chain) else 'missed'}"
        now = ", ".join(belief(percepts, chain, fact) or "" for fact in facts)
        lines.append(f"Away: {listed(away)}.{noted} {verdict} {change.value}, so {now}.")
    return "\n".join(lines)
