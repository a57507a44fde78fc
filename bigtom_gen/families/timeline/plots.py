"""A plot: a story's events without its words, about people A, B, … in one room and one fact with two values.

All begin in the room, knowing the fact. A change turns it to its other value.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

from bigtom_gen.families.timeline.tracker import Event, Percept, belief, observe, source

FACT, ROOM, FIRST, SECOND = "fact", "room", "first", "second"
MOVES = ("leave", "arrive")
FORMS = {
    "leave": "{who} leaves",
    "arrive": "{who} arrives",
    "change": "change",
    "tell": "{who} tells {to}",
    "lie": "{who} lies to {to}",
    "watch": "{who} watches",
    "distracted": "{who} is distracted",
}


class Step(NamedTuple):
    """Without `to`, what is said is said to all in the room."""

    kind: str
    who: str = ""
    to: str = ""

    def __str__(self) -> str:
        return FORMS[self.kind].format(who=self.who, to=self.to or "all")

    @classmethod
    def parse(cls, text: str) -> "Step | None":
        for kind, form in FORMS.items():
            pattern = form.format(who="(?P<who>[a-z])", to="(?:all|(?P<to>[a-z]))")
            if found := re.fullmatch(pattern, " ".join(text.lower().split())):
                return cls(kind, *((found.groupdict().get(name) or "").upper() for name in ("who", "to")))
        return None


def cast(people: int) -> str:
    return ascii_uppercase[:people]


def other(value: str) -> str:
    return SECOND if value == FIRST else FIRST


@dataclass(frozen=True)
class Plot:
    """`ask` is the chain: AB is what A thinks that B believes."""

    people: int
    steps: tuple[Step, ...]
    ask: str

    @cached_property
    def events(self) -> list[Event]:
        events, value = [], FIRST
        for kind, who, to in self.steps:
            value = other(value) if kind == "change" else value
            said = other(value) if kind == "lie" else value if kind in ("change", "tell") else ""
            events.append(Event(kind, who, ROOM, FACT, said, (*to,)))  # type: ignore[arg-type]
        return events

    @cached_property
    def percepts(self) -> list[Percept]:
        return observe(dict.fromkeys(cast(self.people), ROOM), [Event("change", "", ROOM, FACT, FIRST), *self.events])

    def belief(self, chain: str) -> str:
        return belief(self.percepts, chain, FACT) or FIRST

    @property
    def key(self) -> str:
        return self.belief(self.ask)

    @property
    def invites_a_guess(self) -> bool:
        """Whether someone who was only told of a change might suppose that the next in the chain saw it happen."""
        told = (source(self.percepts, self.ask[:end], FACT) for end in range(1, len(self.ask)))
        return any(each and each.said and each.value != self.key for each in told)


def fault_in(people: int, steps: Sequence[Step], *, finished: bool = True) -> str | None:
    """Say why these steps make no sense, or would leave a key open to dispute."""
    everyone = set(cast(people))
    # Those who saw how things stand and have not left since speak with authority, and nobody would lie to them.
    here, sure, doubting, aside = set(everyone), set(everyone), set(everyone), None
    for number, step in enumerate(steps, 1):
        kind, who, to = step
        if not {*who, *to} <= everyone or (to and to == who):
            problem = f"needs {'two of ' if to else ''}the people {', '.join(cast(people))}"
        elif aside and kind != "change":
            problem = f"should be the change during which {aside}"
        elif kind != "change" and (who in here) == (kind in ("arrive", "watch")):
            problem = f"needs {who} to be {'away' if who in here else 'in the room'}"
        elif (kind == "leave" or (kind in ("tell", "lie") and not to)) and len(here) == 1:
            problem = "needs somebody else in the room"
        elif kind in ("tell", "lie") and who not in sure:
            problem = f"needs {who} to have seen the last change, and stayed"
        elif kind == "lie" and doubting & ({to} if to else here - {who}):
            problem = "lies to someone who has been in the room since the last change"
        else:
            problem = ""
        if problem:
            return f"event {number} ({step}) {problem}"
        if kind == "change":
            sure, doubting = here - {aside.who if aside else ""}, set(here)
        elif kind == "leave":
            here, sure, doubting = here - {who}, sure - {who}, doubting - {who}
        here |= {who} if kind == "arrive" else set()
        aside = step if kind in ("watch", "distracted") else None
    return f"the last event ({aside}) needs a change after it" if aside and finished else None
