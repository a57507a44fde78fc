"""Putting one item to one model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any, Protocol, cast

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.failures import CallFailed, Pending
from bigtom_gen.core.files import as_stored
from bigtom_gen.core.interfaces import Method, Question
from bigtom_gen.core.items import LETTERED, LETTERS, Item, Order
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.open_items import needs_grader
from bigtom_gen.core.prompts import reworded
from bigtom_gen.core.requests import Message, Reply, Request, Settings
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.thinking import without_thinking
from bigtom_gen.evaluation.grading import PROMPTS, means_the_key, option_meant
from bigtom_gen.families.kinds import KINDS, Kinds
from bigtom_gen.models.calls import Call, bearing
from bigtom_gen.models.concurrency import together
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.store.results import UNREAD, Asked, Result, Scoring, StepTaken

# What a dry run takes a reply to be.
ANSWER_TOKENS, REASONED_TOKENS, STEP_TOKENS = 5, 300, 400
# A request that a method repeats is a new sample, with a number that no run's samples reach.
REPEAT = 10**6


class Source(Protocol):
    """A model, or what a journal has of one."""

    @property
    def settings(self) -> Mapping[str, Any]: ...

    def call(self, request: Request) -> Call: ...

    def recall(self, call: Call) -> Reply | None: ...

    async def ask(self, request: Request) -> Reply: ...


@dataclass(frozen=True)
class Candidate:
    """A model under one method, as it is scored. If `rotated`, an answer is the mean over an item's orders.

    If `in_turn`, a scenario's requests go one after another, so that a server finds most of each in its cache.
    """

    label: str
    model: Source
    method: Method
    scoring: Scoring = "text"
    grader: Source | None = None
    grader_label: str | None = None
    rotated: bool = False
    system: str | None = None
    kinds: Kinds = field(default_factory=KINDS.copy)
    in_turn: bool = False

    @cached_property
    def asked(self) -> Asked:
        is_text = self.scoring == "text"
        changes = reworded(*PROMPTS) if is_text and self.grader_label else []
        changes = [*changes, *sorted(kind.version for kind in self.kinds.values() if kind.version)]
        return Asked(
            model=self.label,
            method=self.method.name,
            scoring=self.scoring,
            settings=bearing(self.model.settings, on_text=is_text or self.method.calls > 1, on_scores=not is_text),
            prompt=digest(self.method.version, changes)[:8] if changes else self.method.version,
            system=self.system,
            grader=self.grader_label if is_text else None,
            rotated=self.rotated,
        )

    async def answer(self, item: Item, order: Order, sample: int = 0) -> Result:
        """Ask an item with its options shown in this order, or raise CallFailed."""
        talks = self._talks(item, order, sample)
        runs = (talk.run() for talk in talks)
        replies = await together(runs) if self.rotated and not self.in_turn else [await run for run in runs]
        if self.scoring == "logprob" and all(reply.logprobs for reply in replies):
            fields = self._likeliest(item, order, talks, replies)
        elif self.scoring == "logprob" and replies[0].text:
            raise InputError(
                f"{self.method.name} must return the reply to a call with final=True, or be scored as text."
            )
        else:
            fields = await self._read(item, talks[0].question, replies[0])
        steps = {step.call: step for talk in talks for step in talk.steps}
        first, *later = steps.values() or [None]
        return Result(
            **self.asked.way | fields,
            item_id=item.id,
            order=order,
            sample=sample,
            first_step=first,
            later_steps=list(filter(None, later)) or None,
        )

    async def planned(self, item: Item, order: Order, sample: int = 0) -> list[tuple[Request, int]]:
        """Each request that `answer` would make, with the likely tokens of its reply. No call is made."""
        talks = self._talks(item, order, sample, is_rehearsal=True)
        for talk in talks:
            try:
                await talk.run()
            except Pending:
                # What follows rests on a reply that is not there, so the plain question stands in for it.
                for _ in range(self.method.calls - len(talk.requests)):
                    talk.request(talk.question.prompt(), None, final=True)
        return [each for talk in talks for each in talk.requests]

    async def reread(self, item: Item, stored: Result) -> Result:
        """The same reply as this release reads it. What a grader has settled stays so."""
        if stored.reply is None or stored.graded or stored.status not in ("answered", "unparsed"):
            return stored
        read = await self._read(item, Question.of(item, self.kinds[item.kind], stored.order), Reply(text=stored.reply))
        names = ("status", "choice", "parsed", "rating", "correct", "score", "graded")
        changes: dict[str, Any] = {name: read.get(name) for name in names}
        return replace(stored, **changes)

    def _talks(self, item: Item, order: Order, sample: int, *, is_rehearsal: bool = False) -> list["_Talk"]:
        questions = (
            Question.of(item, self.kinds[item.kind], each) for each in (item.orders if self.rotated else [order])
        )
        return [_Talk(self, question, item, sample, is_rehearsal) for question in questions]

    def _likeliest(self, item: Item, order: Order, talks: list["_Talk"], replies: list[Reply]) -> dict[str, Any]:
        by_order = [
            [(reply.logprobs or [])[talk.question.order.index(option)] for option in range(len(order))]
            for reply, talk in zip(replies, talks, strict=True)
        ]
        # Whatever a model adds to a letter or a position cancels in the mean.
        means = [fmean(column) for column in zip(*by_order, strict=True)]
        tokens = {"input_tokens": sum(reply.input_tokens or 0 for reply in replies), "output_tokens": len(replies)}
        scores = {"logprobs": means, "by_order": by_order if self.rotated else None}
        return self._scored(item, max(order, key=means.__getitem__)) | tokens | scores

    async def _read(self, item: Item, question: Question, reply: Reply) -> dict[str, Any]:
        said = without_thinking(reply.text or "") if reply.finish == "stop" else ""
        answer, graded = question.kind.read(said, question) if said.strip() else None, False
        if answer is None and said.strip() and reply.ending == "stop" and self.grader and item.kind in LETTERED:
            graded = (answer := await option_meant(self.grader.ask, said.strip(), question)) is not None
        fields = self._scored(item, answer)
        if answer is not None and not fields["correct"] and self.grader and needs_grader(item):
            graded, is_right = True, await means_the_key(self.grader.ask, said.strip(), item)
            fields |= {"correct": is_right, "score": float(is_right)}
        kept = {name: getattr(reply, name) for name in ("reasoning", "reason", "input_tokens", "output_tokens")}
        unread = {"status": UNREAD[reply.ending]} if answer is None else {}
        return fields | kept | unread | {"reply": reply.text, "graded": graded}

    def _scored(self, item: Item, answer: Any) -> dict[str, Any]:
        """No answer scores 0. A rating has no key."""
        kind = self.kinds[item.kind]
        score = None if item.kind == "rating" else 0.0 if answer is None else kind.score(item, answer)
        if item.kind != "rating" and (score is None or not 0 <= score <= 1):
            raise InputError(f"the answer kind {kind.name} gave the score {score!r}, and a score is from 0 to 1.")
        fields: dict[str, Any] = {"status": "answered", "choice": None} | (
            {} if answer is None else kind.recorded(answer)
        )
        fields |= {"parsed": as_stored(fields["parsed"])} if "parsed" in fields else {}
        return fields | ({"correct": None} if score is None else {"correct": bool(score == 1), "score": float(score)})


@dataclass
class _Talk:
    """One go of a method at one question: the `ask` that it is given, and the record of its calls."""

    candidate: Candidate
    question: Question
    item: Item
    sample: int
    is_rehearsal: bool
    requests: list[tuple[Request, int]] = field(default_factory=list)
    steps: list[StepTaken] = field(default_factory=list)
    _replies: list[tuple[Request, Reply]] = field(default_factory=list)
    _finals: list[Reply] = field(default_factory=list)
    _failure: CallFailed | None = None

    async def run(self) -> Reply:
        """Every call but the one whose reply is returned is a step."""
        method, model = self.candidate.method, self.candidate.model
        returned = await method(self.question, self)
        # What a method makes of a failed call is not the model's answer.
        if self._failure:
            raise self._failure
        if not isinstance(returned, Reply | str):
            raise InputError(f"the method {method.name} returned {returned!r:.60}. Return a reply, or a text.")
        found = (pair for pair in reversed(self._replies) if pair[1] is returned or pair[1].text == returned)
        last = next(found, None)
        for request, reply in (pair for pair in self._replies if pair is not last):
            tokens = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
            self.steps.append(StepTaken(call=model.call(request).id, reply=reply.text, **tokens))
        if last or isinstance(returned, Reply):
            return last[1] if last else cast(Reply, returned)
        # A text is no better than the replies to the final calls, or else to the last prompt, that it was made from.
        samples = [reply for request, reply in self._replies if request.messages == self._replies[-1][0].messages]
        endings = [reply.ending for reply in self._finals or samples]
        return Reply(text=returned, finish="stop" if "stop" in endings or not endings else endings[-1])

    async def __call__(
        self, prompt: str | Sequence[Message], *, schema: dict[str, Any] | None = None, final: bool = False
    ) -> Reply:
        """Where an answer takes several turns, a final call goes through them all, and gives the last reply."""
        messages: list[Message] = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else list(prompt)
        reply, said = await self._call(messages, schema, final=final), list[str]()
        while final and self.question.kind.has_turns and reply.ending == "stop":
            said.append(without_thinking(reply.text or "").strip())
            if (response := self.question.kind.respond(self.item, said)) is None:
                break
            messages = [*messages, {"role": "assistant", "content": said[-1]}, {"role": "user", "content": response}]
            reply = await self._call(messages, schema, final=final)
        self._finals += [reply] if final else []
        return reply

    async def _call(self, messages: Sequence[Message], schema: dict[str, Any] | None, *, final: bool) -> Reply:
        model, request = self.candidate.model, self.request(messages, schema, final=final)
        try:
            if not (reply := model.recall(model.call(request)) if self.is_rehearsal else await model.ask(request)):
                raise Pending("not asked in a dry run")
        except CallFailed as failure:
            self._failure = failure
            raise
        self._replies.append((request, reply))
        return reply

    def request(self, prompt: str | Sequence[Message], schema: dict[str, Any] | None, *, final: bool) -> Request:
        candidate = self.candidate
        messages: list[Message] = [{"role": "system", "content": candidate.system}] if candidate.system else []
        messages += [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        if not all(isinstance(each, dict) and isinstance(each.get("content"), str) for each in messages):
            raise InputError(f'{candidate.method.name}: `ask` takes a text, or a list of {{"role", "content"}}.')
        if final and candidate.scoring == "logprob":
            letters = [f" {letter}" for letter in LETTERS[: len(self.question.options)]]
            request, tokens = Request(messages, prefill=ANSWER, choices=letters, scenario=self.item.scenario_id), 1
        else:
            repeats = sum(each.messages == messages for each, _ in self.requests)
            request = Request(messages, schema, sample=self.sample + REPEAT * repeats)
            tokens = (
                STEP_TOKENS if not final else ANSWER_TOKENS if candidate.method.reasons is False else REASONED_TOKENS
            )
        self.requests.append((request, tokens))
        return request


def choose_scoring(spec: ModelSpec, method: Method, settings: Settings, wanted: str | None = None) -> Scoring:
    """A server, or a prompt that may ask for reasoning, is scored by letters only if the user says so."""
    has_scores = spec.provider == "hf" or (spec.provider == "openai" and bool(spec.url))
    possible = has_scores and not method.reasons and settings.reasoning_effort in (None, "none")
    if wanted not in (None, "text", "logprob"):
        raise InputError(unknown("scoring", str(wanted), ["text", "logprob"]))
    if wanted == "logprob" and not possible:
        raise InputError(
            f"{spec.label}, {method.name}: logprob scoring needs an hf/ or openai/NAME@URL model that answers at once, "
            "so a method without -cot and no --reasoning-effort."
        )
    is_default = possible and not wanted and spec.provider == "hf" and method.reasons is False
    return "logprob" if wanted == "logprob" or is_default else "text"
