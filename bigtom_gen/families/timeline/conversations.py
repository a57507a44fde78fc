"""One conversation: its lines and its events, which are written together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle

from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.families.causal.banks import fill
from bigtom_gen.families.timeline.tracker import Event
from bigtom_gen.families.timeline.wording import Phrasebook, talk

ROOM, FACT, BEFORE, AFTER = "room", "fact", "before", "after"


@dataclass
class Conversation:
    """The scenario's two people stay, and their `friends` come and go. `slots` has `before` and `after`."""

    dice: Dice
    book: Phrasebook
    slots: Mapping[str, str]
    friends: Sequence[str]
    lines: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    _here: Sequence[str] = ()
    _moves: int = 0

    @property
    def people(self) -> list[str]:
        return [self.slots["name"], self.slots["other"], *self.friends]

    def begin(self, here: Sequence[str]) -> None:
        self.events.append(Event("change", "", ROOM, FACT, BEFORE))
        self._seat(here)
        setting = self.book.nth(talk().settings)[0 if len(here) == len(self.friends) else 1 if here else 2]
        self.lines.append(self._worded(f"${{scene}} {self.book.nth(talk().earlier)} {setting}"))

    def move(self, people: Iterable[str]) -> None:
        for who in people:
            deed, words = self.book.nth(talk().departures if who in self._here else talk().arrivals, self._moves)
            self._say(f"{who} ({deed})", words)
            self._moves += 1
            self._seat([each for each in self.friends if (each in self._here) != (each == who)])

    def chat(self, *, is_first: bool) -> None:
        first, second, _ = self.book.nth(talk().tales)
        for who, text in zip(cycle(self.people[:2]), first if is_first else second, strict=False):
            self._say(who, text)

    def update(self) -> None:
        for who, text in zip(self.people, self.book.nth(talk().updates), strict=False):
            self._say(who, text)
        self.events.append(Event("tell", self.people[0], fact=FACT, value=AFTER))

    def end(self, here: Sequence[str], *, with_first: bool, relays: bool) -> None:
        self._seat(here)
        self.events += [] if with_first else [Event("leave", self.people[0])]
        self.lines.append(f"({self._worded(self.book.nth(talk().endings)[with_first])})")
        self._say(self.people[1], self.book.nth(talk().relays) if relays else self.book.nth(talk().tales)[2])
        self.events += [Event("tell", self.people[1], fact=FACT, value=AFTER)] if relays else []

    def _seat(self, here: Sequence[str]) -> None:
        self.events += [Event("arrive" if each in here else "leave", each, ROOM) for each in self.friends]
        self._here = [each for each in self.friends if each in here]

    def _say(self, who: str, text: str) -> None:
        if self.lines[-1].startswith(f"{who}: "):
            self.lines[-1] += f" {self._worded(text)}"
        else:
            self.lines.append(f"{who}: {self._worded(text)}")

    def _worded(self, text: str) -> str:
        away = [each for each in self.friends if each not in self._here]
        groups = {"friends": self.friends, "here": self._here, "away": away, "absent": [self.people[0], *away]}
        return fill(text, {**self.slots, **{name: listed([*group]) for name, group in groups.items() if group}})
