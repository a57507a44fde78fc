"""The notes that a model takes of a story for `track-lines`, and the beliefs that follow from them.

evals/notes.yaml shows the model both notations. Other lines are passed over, since models add remarks.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

from bigtom_gen.core.text import folded, one_line
from bigtom_gen.families.mail.record import Mail, view
from bigtom_gen.families.timeline.plots import ROOM
from bigtom_gen.families.timeline.tracker import Event, belief, observe

_DEEDS = {"leaves": "leave", "arrives": "arrive", "watches": "watch", "misses": "distracted"}
# Small models keep the story's own verbs.
_DEEDS |= dict.fromkeys(("returns", "rejoins", "comes back", "goes back"), "arrive")
_DEEDS |= dict.fromkeys(("goes", "steps out", "is called away"), "leave")
_DEED = re.compile(rf"(?P<who>.+?) (?P<deed>{'|'.join(_DEEDS)})\b[^=]*", re.IGNORECASE)
_SAID = re.compile(r"(?P<who>[^=]+?) (?P<verb>tells|lies to) (?P<to>[^=:]+):(?P<rest>.+)", re.IGNORECASE)
_FIELD = re.compile(r"(mail|from|to|cc|bcc|quotes)\b:? *([^=]*)", re.IGNORECASE)


@dataclass
class Notes:
    """`people` and `facts` have each as first written, by its folded form. An empty chain `believes` the truth."""

    people: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    believes: Callable[[Sequence[str], str], str | None] = lambda chain, fact: None

    def named(self, text: str) -> list[str]:
        names = [one_line(name) for name in re.split(r",|\band\b", text)]
        names = [name for name in names if folded(name) not in ("", "all", "none")]
        self.people |= {folded(name): name for name in names if folded(name) not in self.people}
        return list(map(folded, names))

    def stated(self, text: str) -> Iterator[tuple[str, str]]:
        for part in text.split(";"):
            fact, _, value = map(one_line, part.partition("="))
            if fact and value:
                fact = re.sub("(?i)^the ", "", fact)
                self.facts.setdefault(key := folded(fact), fact)
                yield key, value


def named_in(question: str, people: Collection[str]) -> list[str]:
    """Those of the people, whose names are folded, in the order in which the question has them."""
    pattern = "|".join(map(re.escape, sorted(people, key=len, reverse=True)))
    return re.findall(rf"(?<!\w)(?:{pattern})(?!\w)", folded(question)) if people else []


def _lines(text: str) -> list[str]:
    return [line.strip(" \t-*`.") for line in text.splitlines()]


def of_events(text: str) -> Notes:
    """All know the facts that come first. Then those are in the room whose first move is not to arrive."""
    notes, events = Notes(), list[Event]()
    for line in _lines(text):
        if folded(line).startswith("people:"):
            notes.named(line.partition(":")[2])
        elif said := _SAID.fullmatch(line):
            kind, to = "tell" if folded(said["verb"]) == "tells" else "lie", tuple(notes.named(said["to"]))
            for who in notes.named(said["who"])[:1]:
                events += [Event(kind, who, "", *each, to) for each in notes.stated(said["rest"])]  # type: ignore[arg-type]
        elif done := _DEED.fullmatch(line):
            kind, told = _DEEDS[folded(done["deed"])], [n for n, event in enumerate(events) if event.fact]
            # A story tells of watching or missing after the event, and the tracker takes it before.
            place = told[-1] if told and kind in ("watch", "distracted") else len(events)
            events[place:place] = [Event(kind, who, ROOM) for who in notes.named(done["who"])]  # type: ignore[arg-type]
        else:
            events += [Event("change", "", ROOM, *each) for each in notes.stated(line)]
    first = {event.who: event.kind for event in reversed(events) if event.kind in ("leave", "arrive")}
    start = next((n for n, e in enumerate(events) if not e.fact or e.fact in [x.fact for x in events[:n]]), len(events))
    events[start:start] = [Event("leave", who) for who, kind in first.items() if kind == "arrive"]
    percepts = observe(dict.fromkeys(notes.people, ROOM), events)
    notes.believes = lambda chain, fact: belief(percepts, chain, fact)
    return notes


def of_mails(text: str) -> Notes:
    notes, mails, news, places = Notes(), list[Mail](), list[dict[str, str]](), dict[str, int]()

    def numbers(names: str) -> list[int]:
        return [[*notes.people].index(person) for person in notes.named(names)]

    for line in _lines(text):
        found = (_FIELD.fullmatch(part.strip()) for part in line.split(";"))
        fields = {folded(each[1]): each[2].strip() for each in found if each}
        if sender := numbers(fields.get("from", "")):
            to, cc, bcc = (numbers(fields.get(name, "")) for name in ("to", "cc", "bcc"))
            quoted = places.get(re.sub(r"\D", "", fields.get("quotes", "")))
            places[re.sub(r"\D", "", fields.get("mail", "")) or str(len(mails) + 1)] = len(mails)
            mails.append(Mail(sender[0], to, cc, bcc, quoted))
            news.append(dict(notes.stated(line)))

    def believes(chain: Sequence[str], fact: str) -> str | None:
        seen = sorted(view(mails, [[*notes.people].index(person) for person in chain]), reverse=True)
        return next((news[number][fact] for number in seen if fact in news[number]), None)

    notes.believes = believes
    return notes
