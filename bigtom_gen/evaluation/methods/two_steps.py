"""`simtom` and `track`, which have the model rework the story before they ask the question."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from bigtom_gen.core.interfaces import Ask, Method, Question
from bigtom_gen.core.prompts import render, reworded
from bigtom_gen.core.requests import Reply
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import folded, one_line
from bigtom_gen.core.thinking import without_thinking
from bigtom_gen.evaluation.methods.note_taking import NoteTaking, is_mail
from bigtom_gen.evaluation.methods.notes import named_in
from bigtom_gen.evaluation.methods.prompting import BLANK
from bigtom_gen.families.timeline.tracker import Percept, belief
from bigtom_gen.models.structured import Form, Unreadable, read_form


class TwoSteps(Method):
    """The first call is given neither options nor key. `prompts` are the files that word it, and the new story."""

    calls, reasons = 2, False
    prompts: tuple[str, ...]
    schema: dict[str, Any] | None = None

    @abstractmethod
    def first_prompt(self, story: str, question: str) -> str: ...

    @abstractmethod
    def story(self, reply: Reply, story: str, question: str) -> str | None:
        """What the question is then asked about, or None if the reply is of no use."""

    async def __call__(self, question: Question, ask: Ask) -> Reply:
        first = await ask(self.first_prompt(question.story, question.question), schema=self.schema)
        if first.finish == "stop" and (story := self.story(first, question.story, question.question)):
            return await ask(replace(question, story=story).prompt(), final=True)
        return Reply(finish=first.ending, reason=first.reason)

    @cached_property
    def version(self) -> str:
        """Stored hashes rest on exactly these fields."""
        first, second = ([{"role": "user", "content": text}] for text in (self.first_prompt("", ""), BLANK.prompt()))
        step = {"messages": first, "schema": self.schema, "prefill": "", "choices": (), "sample": 0, "scenario": ""}
        return digest(second, step, *reworded("question", *self.prompts))[:8]


class Perspective(TwoSteps):
    """SimToM (Wilf et al., 2024): only what the character perceived is kept."""

    name = "simtom"
    prompts = ("perspective", "perceived")

    def first_prompt(self, story: str, question: str) -> str:
        return render("perspective", story=story, question=question)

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

    def percept(self) -> Percept:
        groups = self.perceived_by, self.secretly_perceived_by, self.secretly_missed_by
        openly, secretly, missed = (frozenset(map(folded, names)) for names in groups)
        said, speaker = self.how != "happens", folded(self.speaker)
        audience = (openly - secretly) | missed | ({speaker} if said and speaker else set())
        liar = speaker if self.how == "lie" else None
        return Percept(folded(self.fact), one_line(self.value), (audience | secretly) - missed, audience, said, liar)


class Extraction(Form):
    people: list[str]
    events: list[Happening]


class Tracking(TwoSteps):
    """The model does not see the question, so one reply serves all the questions about a story."""

    name, schema = "track", Extraction.model_json_schema()
    prompts = ("extraction", "tracked")

    async def __call__(self, question: Question, ask: Ask) -> Reply:
        """What mail shows to whom cannot be told as a list of events."""
        return await (NoteTaking() if is_mail(question.story) else super().__call__)(question, ask)

    def first_prompt(self, story: str, question: str) -> str:
        return render("extraction", story=story)

    def story(self, reply: Reply, story: str, question: str) -> str | None:
        try:
            found = read_form(Extraction, reply)
        except Unreadable:
            return None
        return render("tracked", story=story, facts=dict(_beliefs(found, question))) if found.events else None


def _beliefs(found: Extraction, question: str) -> Iterator[tuple[str, list[tuple[list[str], str | None]]]]:
    """For each fact: the truth, what each person believes, and the chains of names as the question has them."""
    percepts = [event.percept() for event in found.events]
    people = {folded(person): one_line(person) for person in found.people if person.strip()}
    named = named_in(question, people)
    chains = [[], *([person] for person in people), *(named[:end] for end in range(2, len(named) + 1))]
    for fact, shown in {folded(event.fact): one_line(event.fact) for event in found.events}.items():
        yield shown, [([people[person] for person in chain], belief(percepts, chain, fact)) for chain in chains]
