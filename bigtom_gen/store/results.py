"""The rows of a run: what was asked, and what was answered."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic.dataclasses import dataclass

from bigtom_gen.core.files import adapter_of
from bigtom_gen.core.grouping import shared
from bigtom_gen.core.items import Choice

Scoring = Literal["text", "logprob"]
Status = Literal["answered", "unparsed", "truncated", "refused", "overflow", "error"]
# The status of a reply without an answer, by how it ended.
UNREAD: dict[str, Status] = {"length": "truncated", "refusal": "refused", "stop": "unparsed"}
# One asking of an item: its id, the order of its options, and the sample.
Trial = tuple[str, tuple[int, ...], int]
# Rows that have equal settings hold them once.
_SETTINGS: dict[str, dict[str, Any]] = {}


def if_given() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class StepTaken(BaseModel):
    """A call that a method made on the way to its answer. Rows that have the same `call` share it."""

    call: str
    reply: str | None
    input_tokens: int | None
    output_tokens: int | None


# A run may have a million rows, and a pydantic model takes six times the memory.
@dataclass(slots=True, kw_only=True)
class Way:
    """How a model was asked: what answers must share to be pooled. `rotated` scores each option at every position."""

    model: str
    method: str
    scoring: Scoring
    settings: dict[str, Any] = Field(default_factory=dict)
    prompt: str | None = None
    system: str | None = if_given()
    grader: str | None = None
    rotated: bool = Field(default=False, exclude_if=lambda rotated: not rotated)

    @property
    def way(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Way)}

    @property
    def series(self) -> tuple[Any, ...]:
        return shared((*self.measure, self.settings.get("max_tokens"), self.prompt, self.grader, self.rotated))

    @property
    def measure(self) -> tuple[Any, ...]:
        """What series share if one was meant to better the other, by its cap, grader, prompt or positions."""
        settings = tuple(sorted((name, repr(value)) for name, value in self.settings.items() if name != "max_tokens"))
        return self.model, self.method, self.scoring, settings, self.system

    def to_json(self) -> str:
        return adapter_of(type(self)).dump_json(self).decode()


@dataclass(slots=True, kw_only=True)
class Asked(Way):
    """A row of asked.jsonl: all that commands have asked of one series."""

    questions: list[Trial] = Field(default_factory=list)

    def sharing(self, ids: Mapping[str, str]) -> "Asked":
        """Hold the items' own ids, and no copies."""
        self.questions = [(ids.get(name, name), shared(order), sample) for name, order, sample in self.questions]
        return self

    def unanswered(self, question: Trial, error: str) -> "Result":
        item_id, order, sample = question
        blank: dict[str, Any] = {"status": "error", "choice": None, "correct": None, "error": error}
        return Result(**self.way, item_id=item_id, order=order, sample=sample, **blank)

    def overflowed(self, question: Trial, why: str) -> "Result":
        unanswered = self.unanswered(question, why)
        return replace(unanswered, status="overflow", correct=False, score=0.0, error=None, reason=why)


@dataclass(slots=True, kw_only=True)
class Result(Way):
    """A row of results.jsonl. `choice` and `logprobs` follow the item's own options, and `order` is as shown.

    Where options were `rotated`, `logprobs` are the means of `by_order`. `parsed` is an answer that is no choice.
    """

    item_id: str
    status: Status
    reply: str | None = None
    reasoning: str | None = None
    choice: Choice
    parsed: Any = if_given()
    correct: bool | None
    # It is stored only where `correct` does not tell it.
    score: float | None = Field(default=None, ge=0, le=1, exclude_if=lambda score: score in (None, 0, 1))
    order: tuple[int, ...]
    sample: int
    logprobs: list[float] | None = None
    by_order: list[list[float]] | None = if_given()
    graded: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str | None = None
    # What the provider gave for a refusal.
    reason: str | None = if_given()
    first_step: StepTaken | None = if_given()
    later_steps: list[StepTaken] | None = if_given()
    # The point of a rating item's scale, from 1.
    rating: int | None = if_given()
    # Of a study: who answered, how long they took, and what they made of an item that they rated.
    participant: str | None = if_given()
    seconds: float | None = if_given()
    quality: dict[str, int] | None = if_given()

    def __post_init__(self) -> None:
        self.order, self.reply = shared(self.order), shared(self.reply)
        if _SETTINGS.get(key := repr(self.settings)) != self.settings:
            _SETTINGS[key] = self.settings
        self.settings = _SETTINGS[key]
        if self.score is None and self.correct is not None:
            self.score = 1.0 if self.correct else 0.0

    def sharing(self, ids: Mapping[str, str]) -> "Result":
        self.item_id = ids.get(self.item_id, self.item_id)
        return self

    def keys(self) -> Iterable[str]:
        return RESULT_FIELDS

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    @property
    def question(self) -> Trial:
        return self.item_id, self.order, self.sample

    @property
    def place(self) -> tuple[Any, ...]:
        """What no two rows share."""
        return self.series, self.question, self.participant


RESULT_FIELDS = [field.name for field in fields(Result)]
# So that pandas takes a list of results for rows with named columns.
Mapping.register(Result)
