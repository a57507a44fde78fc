"""Putting one item to one model."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any, Protocol

from bigtom_gen.errors import InputError, unknown
from bigtom_gen.evaluation.methods import ANSWER, Method, lettered
from bigtom_gen.evaluation.replies import read_answer
from bigtom_gen.evaluation.results import Asked, Result, Scoring, StepTaken
from bigtom_gen.models.calls import LETTERS, Call, Reply, Request, Settings, bearing
from bigtom_gen.models.running import together
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.prompts import render, reworded
from bigtom_gen.records import Choice, Item, renumbered
from bigtom_gen.seeds import digest
from bigtom_gen.thinking import open_thought, without_thinking

# What a dry run takes a reply to be.
ANSWER_TOKENS, REASONED_TOKENS, FIRST_STEP_TOKENS = 5, 300, 400
UNFINISHED = {"length": "truncated", "refusal": "refused"}
Order = tuple[int, ...]


class Source(Protocol):
    """A model, or what a journal has of one."""

    @property
    def settings(self) -> Mapping[str, Any]: ...
    def call(self, request: Request) -> Call: ...
    def recall(self, call: Call) -> Reply | None: ...
    async def ask(self, request: Request) -> Reply: ...


@dataclass(frozen=True)
class Candidate:
    """A model under one method, as it is scored. If `rotated`, an answer is the mean over an item's orders."""

    label: str
    model: Source
    method: Method
    scoring: Scoring = "text"
    grader: Source | None = None
    grader_label: str | None = None
    rotated: bool = False

    @cached_property
    def asked(self) -> Asked:
        is_text = self.scoring == "text"
        changes = reworded("grader") if is_text and self.grader_label else []
        return Asked(
            model=self.label,
            method=self.method.name,
            scoring=self.scoring,
            settings=bearing(
                self.model.settings, on_text=is_text or bool(self.method.first_step), on_scores=not is_text
            ),
            prompt=digest(self.method.version, changes)[:8] if changes else self.method.version,
            grader=self.grader_label if is_text else None,
            rotated=self.rotated,
        )

    def requests(self, item: Item, order: Order, sample: int = 0) -> list[Request]:
        def request(shown: Order) -> Request:
            messages = self.method.messages(item.story, item.question, [item.options[i] for i in shown], item.kind)
            if self.scoring == "text":
                return Request(messages, sample=sample)
            letters = [f" {letter}" for letter in LETTERS[: len(shown)]]
            return Request(messages, prefill=ANSWER, choices=letters, scenario=item.scenario_id)

        return list(map(request, item.orders if self.rotated else [order]))

    def planned(self, item: Item, order: Order, sample: int = 0) -> Iterator[tuple[Request, int]]:
        """Each request, with the likely tokens of its reply."""
        written = 1 if self.scoring == "logprob" else REASONED_TOKENS if self.method.reasons else ANSWER_TOKENS
        if step := self.method.first_step:
            first = replace(step.request(item.story, item.question), sample=sample)
            yield first, FIRST_STEP_TOKENS
            if reply := self.model.recall(self.model.call(first)):
                if reply.finish != "stop" or not (story := step.story(reply, item.story, item.question)):
                    return
                item = replace(item, story=story)
        yield from ((request, written) for request in self.requests(item, order, sample))

    async def answer(self, item: Item, order: Order, sample: int = 0) -> Result:
        """Ask an item with its options shown in this order, or raise CallFailed."""
        if not (step := self.method.first_step):
            return await self._answer(item, order, sample)
        request = replace(step.request(item.story, item.question), sample=sample)
        reply = await self.model.ask(request)
        if reply.finish == "stop" and (story := step.story(reply, item.story, item.question)):
            result = await self._answer(replace(item, story=story), order, sample)
        else:
            result = self._result(item, order, sample, _unread(reply), None, Reply(reason=reply.reason))
        tokens = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
        result.first_step = StepTaken(call=self.model.call(request).id, reply=reply.text, **tokens)
        return result

    async def reread(self, item: Item, stored: Result) -> Result:
        """The same reply as this release reads it. What a grader has settled stays so."""
        if stored.reply is None or stored.graded or stored.status not in ("answered", "unparsed"):
            return stored
        read = await self._read(item, stored.order, stored.sample, Reply(text=stored.reply))
        return stored.model_copy(update=read.model_dump(include={"status", "choice", "correct", "rating", "graded"}))

    async def _answer(self, item: Item, order: Order, sample: int) -> Result:
        requests = self.requests(item, order, sample)
        if self.scoring == "text":
            return await self._read(item, order, sample, await self.model.ask(requests[0]))
        replies = await together(map(self.model.ask, requests))
        by_order = [
            [(reply.logprobs or [])[shown.index(option)] for option in range(len(order))]
            for reply, shown in zip(replies, item.orders if self.rotated else [order], strict=True)
        ]
        # Whatever a model adds to a letter or a position cancels in the mean.
        means = [fmean(column) for column in zip(*by_order, strict=True)]
        used = Reply(input_tokens=sum(reply.input_tokens or 0 for reply in replies), output_tokens=len(replies))
        position = max(range(len(order)), key=lambda place: means[order[place]])
        scores = {"logprobs": means, "by_order": by_order if self.rotated else None}
        return self._result(item, order, sample, "answered", position, used, **scores)

    async def _read(self, item: Item, order: Order, sample: int, reply: Reply) -> Result:
        shown = [item.options[index] for index in order]
        position = read_answer(reply.text or "", shown, item.kind, item.question) if reply.finish == "stop" else None
        status = _unread(reply) if position is None else "answered"
        if graded := status == "unparsed" and (position := await self._grade(reply, item, shown)) is not None:
            status = "answered"
        return self._result(item, order, sample, status, position, reply, graded=graded)

    async def _grade(self, reply: Reply, item: Item, shown: list[str]) -> Choice:
        """The grader sees neither story nor key, so it cannot answer in the model's place."""
        said = without_thinking(reply.text or "").strip()
        if not self.grader or not said:
            return None
        prompt = render(
            "grader", question=item.question, options=lettered(shown), reply=json.dumps(said), kind=item.kind
        )
        grade = await self.grader.ask(Request([{"role": "user", "content": prompt}]))
        return read_answer(grade.text or "", shown, item.kind, item.question) if grade.finish == "stop" else None

    def _result(
        self, item: Item, order: Order, sample: int, status: Any, position: Choice, reply: Reply, **more: Any
    ) -> Result:
        choice, is_rating = renumbered(position, order.__getitem__), item.kind == "rating"
        return Result(
            **self.asked.way,
            item_id=item.id,
            status=status,
            reply=reply.text,
            reasoning=reply.reasoning,
            reason=reply.reason,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            choice=None if is_rating else choice,
            correct=item.mark(choice),
            rating=choice + 1 if is_rating and isinstance(choice, int) else None,
            order=order,
            sample=sample,
            **more,
        )


def _unread(reply: Reply) -> str:
    """A reply that ends inside a thought was cut off, whatever its server says."""
    return UNFINISHED.get(reply.finish) or ("truncated" if open_thought(reply.text or "") else "unparsed")


def choose_scoring(spec: ModelSpec, method: Method, settings: Settings, wanted: str | None = None) -> Scoring:
    possible = spec.provider == "hf" and not method.reasons and settings.reasoning_effort in (None, "none")
    if wanted not in (None, "text", "logprob"):
        raise InputError(unknown("scoring", str(wanted), ["text", "logprob"]))
    if wanted == "logprob" and not possible:
        raise InputError(
            f"{spec.label}, {method.name}: logprob scoring needs an hf/ model that answers at once, so a method "
            "without -cot and no --reasoning-effort."
        )
    return "logprob" if possible and wanted != "text" else "text"
