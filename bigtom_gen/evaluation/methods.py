"""The prompting methods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bigtom_gen.errors import InputError, unknown
from bigtom_gen.evaluation.example import example
from bigtom_gen.evaluation.first_steps import FirstStep, Perspective, Tracking
from bigtom_gen.models.calls import LETTERS, Message
from bigtom_gen.prompts import render, reworded
from bigtom_gen.records import Kind
from bigtom_gen.seeds import digest

ANSWER = "Answer:"
# Stored hashes of a first step's prompt have these fields too.
_SHAPE: dict[str, object] = {"prefill": "", "choices": (), "sample": 0, "scenario": ""}


def lettered(options: Sequence[str]) -> list[tuple[str, str]]:
    return list(zip(LETTERS, options, strict=False))


@dataclass(frozen=True)
class Method:
    name: str
    has_example: bool
    reasons: bool
    example_condition: str | None = None
    first_step: FirstStep | None = None

    def messages(self, story: str, question: str, options: Sequence[str], kind: Kind = "choice") -> list[Message]:
        """The instructions open the first user turn, since some chat templates have no system role."""
        if not self.has_example:
            return [self._turn(story, question, options, kind, opening=True)]
        shot = example(self.example_condition)
        answer = f"{ANSWER} {LETTERS[shot.answer]}"
        return [
            self._turn(shot.story, shot.question, shot.options, "choice", opening=True),
            {"role": "assistant", "content": f"{shot.reasoning}\n{answer}" if self.reasons else answer},
            self._turn(story, question, options, kind, opening=False),
        ]

    @cached_property
    def version(self) -> str:
        """A hash of the prompt's wording, which keeps rows of different prompts apart."""
        step = self.first_step
        before = (
            [_SHAPE | {"messages": (first := step.request("", "")).messages, "schema": first.schema}] if step else []
        )
        return digest(self.messages("", "", [""]), *before, *reworded("question", *(step.prompts if step else ())))[:8]

    def _turn(self, story: str, question: str, options: Sequence[str], kind: Kind, *, opening: bool) -> Message:
        content = render(
            "question",
            opening=opening,
            reasons=self.reasons,
            story=story,
            question=question,
            options=lettered(options),
            kind=kind,
        )
        return {"role": "user", "content": content}


METHODS = {
    method.name: method
    for method in (
        Method("0shot", has_example=False, reasons=False),
        Method("0shot-cot", has_example=False, reasons=True),
        Method("1shot", has_example=True, reasons=False),
        Method("1shot-cot", has_example=True, reasons=True),
        Method("simtom", has_example=False, reasons=False, first_step=Perspective()),
        Method("track", has_example=False, reasons=False, first_step=Tracking()),
    )
}


def find_method(name: str) -> Method:
    """Read METHOD or METHOD@CONDITION, which shows the worked example under that condition."""
    base, at, condition = (part.strip() for part in name.lower().partition("@"))
    if base not in METHODS:
        raise InputError(unknown("method", base, METHODS))
    if at and not METHODS[base].has_example:
        raise InputError(f"{name}: {base} has no example. Use 1shot@{condition} or 1shot-cot@{condition}.")
    if not at or example(condition) == example():
        return METHODS[base]
    return replace(METHODS[base], name=f"{base}@{condition}", example_condition=condition)
