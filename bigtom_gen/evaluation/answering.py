"""Putting one item to one model."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bigtom_gen.errors import InputError, unknown
from bigtom_gen.evaluation.methods import ANSWER, Method, lettered
from bigtom_gen.evaluation.replies import read_answer
from bigtom_gen.evaluation.runs import Result, Scoring, StepTaken
from bigtom_gen.models.calls import LETTERS, CallFailed, Reply, Request
from bigtom_gen.models.forecast import Planned
from bigtom_gen.models.model import Model
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.prompts import render
from bigtom_gen.records import Choice, Item, renumbered
from bigtom_gen.text import without_thinking

# What a dry run takes a reply to be.
ANSWER_TOKENS, REASONED_TOKENS, FIRST_STEP_TOKENS = 5, 300, 400
UNFINISHED = {"length": "truncated", "refusal": "refused"}


@dataclass(frozen=True)
class Candidate:
    """A model under one method, as it is scored."""

    label: str
    model: Model
    method: Method
    scoring: Scoring = "text"
    grader: Model | None = None
    grader_label: str | None = None

    def request(self, item: Item, order: tuple[int, ...], sample: int = 0) -> Request:
        messages = self.method.messages(item.story, item.question, [item.options[index] for index in order], item.kind)
        if self.scoring == "text":
            return Request(messages, sample=sample)
        letters = [f" {letter}" for letter in LETTERS[: len(order)]]
        return Request(messages, prefill=ANSWER, choices=letters, scenario=item.scenario_id)

    def planned(self, item: Item, order: tuple[int, ...], sample: int = 0) -> Iterator[Planned]:
        written = 1 if self.scoring == "logprob" else REASONED_TOKENS if self.method.reasons else ANSWER_TOKENS
        if step := self.method.first_step:
            first = replace(step.request(item.story, item.question), sample=sample)
            yield Planned(self.model, first, FIRST_STEP_TOKENS)
            if reply := self.model.recall(self.model.call(first)):
                if reply.finish != "stop" or not (story := step.story(reply, item.story, item.question)):
                    return
                item = replace(item, story=story)
        yield Planned(self.model, self.request(item, order, sample), written)

    async def answer(self, item: Item, order: tuple[int, ...], sample: int = 0) -> Result:
        """Ask an item with its options shown in this order, or raise CallFailed."""
        if not (step := self.method.first_step):
            return await self._answer(item, order, sample)
        request = replace(step.request(item.story, item.question), sample=sample)
        reply = await self.model.ask(request)
        if reply.finish == "stop" and (story := step.story(reply, item.story, item.question)):
            result = await self._answer(replace(item, story=story), order, sample)
        else:
            result = self._result(item, order, sample, UNFINISHED.get(reply.finish, "unparsed"), None, Reply())
        tokens = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
        result.first_step = StepTaken(call=self.model.call(request).id, reply=reply.text, **tokens)
        return result

    async def _answer(self, item: Item, order: tuple[int, ...], sample: int) -> Result:
        shown = [item.options[index] for index in order]
        reply = await self.model.ask(self.request(item, order, sample))
        if self.scoring == "logprob":
            scores = reply.logprobs or []
            by_option = [scores[order.index(index)] for index in range(len(order))]
            return self._result(item, order, sample, "answered", scores.index(max(scores)), reply, logprobs=by_option)
        if reply.finish != "stop":
            return self._result(item, order, sample, UNFINISHED[reply.finish], None, reply)
        position = read_answer(reply.text or "", shown, item.kind)
        graded = position is None and (position := await self._grade(reply, item, shown)) is not None
        status_read = "unparsed" if position is None else "answered"
        return self._result(item, order, sample, status_read, position, reply, graded=graded)

    def failed(self, item: Item, order: tuple[int, ...], sample: int, failure: CallFailed) -> Result:
        return self._result(item, order, sample, "error", None, Reply(), error=str(failure))

    async def _grade(self, reply: Reply, item: Item, shown: list[str]) -> Choice:
        """The grader sees neither story nor key, so it cannot answer in the model's place."""
        said = without_thinking(reply.text or "").strip()
        if not self.grader or not said:
            return None
        prompt = render(
            "grader", question=item.question, options=lettered(shown), reply=json.dumps(said), kind=item.kind
        )
        grade = await self.grader.ask(Request([{"role": "user", "content": prompt}]))
        return read_answer(grade.text or "", shown, item.kind) if grade.finish == "stop" else None

    def _result(
        self,
        item: Item,
        order: tuple[int, ...],
        sample: int,
        status: Any,
        position: Choice,
        reply: Reply,
        **more: Any,
    ) -> Result:
        choice, is_rating = renumbered(position, order.__getitem__), item.kind == "rating"
        return Result(
            item_id=item.id,
            model=self.label,
            method=self.method.name,
            status=status,
            reply=reply.text,
            reasoning=reply.reasoning,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            choice=None if is_rating else choice,
            correct=None if status == "error" else item.mark(choice),
            rating=choice + 1 if is_rating and isinstance(choice, int) else None,
            order=order,
            sample=sample,
            scoring=self.scoring,
            settings=self.model.settings(scoring=self.scoring == "logprob" and not self.method.first_step).given(),
            prompt=self.method.version,
            grader=self.grader_label if self.scoring == "text" else None,
            **more,
        )


def choose_scoring(spec: ModelSpec, method: Method, wanted: str | None = None) -> Scoring:
    possible = spec.provider == "hf" and not method.reasons
    if wanted not in (None, "text", "logprob"):
        raise InputError(unknown("scoring", str(wanted), ["text", "logprob"]))
    if wanted == "logprob" and not possible:
        raise InputError(f"{spec.label}, {method.name}: logprob scoring needs an hf/ model and a method without -cot.")
    return "logprob" if possible and wanted != "text" else "text"


def both_ways(item: Item) -> list[tuple[int, ...]]:
    order = tuple(range(len(item.options)))
    return [order, order[::-1]]
