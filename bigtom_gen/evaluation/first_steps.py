"""What `simtom` and `track` ask before the question, and the story that they make of the reply."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Literal

from bigtom_gen.models.calls import Reply, Request
from bigtom_gen.models.structured import Form, Unreadable, read_form, request_for
from bigtom_gen.prompts import render
from bigtom_gen.text import folded, one_line
from bigtom_gen.thinking import without_thinking
from bigtom_gen.timeline.tracker import Observation, belief


class FirstStep(ABC):
    """It is given neither options nor key. `prompts` are the files that word its request and its story."""

    prompts: tuple[str, ...]

    @abstractmethod
    def request(self, story: str, question: str) -> Request: ...

    @abstractmethod
    def story(self, reply: Reply, story: str, question: str) -> str | None:
        """What the question is then asked about, or None if the reply is of no use."""


class Perspective(FirstStep):
    """SimToM (Wilf et al., 2024): only what the character perceived is kept."""

    prompts = ("perspective", "perceived")

    def request(self, story: str, question: str) -> Request:
        return Request([{"role": "user", "content": render("perspective", story=story, question=question)}])

    def story(self, reply: Reply, story: str, question: str) -> str | None:
        kept = without_thinking(reply.text or "").strip()
        return render("perceived", kept=kept) if kept else None


class Happening(Form):
    fact: str
    value: str
    how: Literal["happens", "told", "lie"]
    speaker: str
    perceived_by: list[str]
    secretly_perceived_by: list[str]
    secretly_missed_by: list[str]

    def observation(self) -> Observation:
        groups = self.perceived_by, self.secretly_perceived_by, self.secretly_missed_by
        openly, secretly, missed = (frozenset(map(folded, names)) for names in groups)
        said, speaker = self.how != "happens", folded(self.speaker)
        audience = (openly - secretly) | missed | ({speaker} if said and speaker else set())
        liar = speaker if self.how == "lie" else None
        return Observation(
            folded(self.fact), one_line(self.value), (audience | secretly) - missed, audience, said, liar
        )


class Extraction(Form):
    people: list[str]
    events: list[Happening]


class Tracking(FirstStep):
    """The model does not see the question, so one reply serves all the questions about a story."""

    prompts = ("extraction", "tracked")

    def request(self, story: str, question: str) -> Request:
        return request_for(Extraction, render("extraction", story=story))

    def story(self, reply: Reply, story: str, question: str) -> str | None:
        try:
            found = read_form(Extraction, reply)
        except Unreadable:
            return None
        return render("tracked", story=story, facts=dict(_beliefs(found, question))) if found.events else None


def _beliefs(found: Extraction, question: str) -> Iterator[tuple[str, list[tuple[list[str], str | None]]]]:
    """For each fact: the truth, what each person believes, and the chains of names as the question has them."""
    observations = [event.observation() for event in found.events]
    people = {folded(person): one_line(person) for person in found.people if person.strip()}
    pattern = "|".join(map(re.escape, sorted(people, key=len, reverse=True)))
    named = re.findall(rf"(?<!\w)(?:{pattern})(?!\w)", folded(question)) if people else []
    chains = [[], *([person] for person in people), *(named[:end] for end in range(2, len(named) + 1))]
    for fact, shown in {folded(event.fact): one_line(event.fact) for event in found.events}.items():
        yield shown, [([people[person] for person in chain], belief(observations, chain, fact)) for chain in chains]
