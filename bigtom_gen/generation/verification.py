"""The verifier's work: a reading against the rubric, a blind solve, and a second reading after any miss."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, Literal

from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import Item
from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Request
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import draw, shuffled
from bigtom_gen.evaluation.answering import ANSWER_TOKENS, Candidate
from bigtom_gen.evaluation.methods.lookup import ZERO_SHOT
from bigtom_gen.families.kinds import KINDS
from bigtom_gen.generation.forms import Finding, verdict_form
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.models.client import Model
from bigtom_gen.models.concurrency import together
from bigtom_gen.models.forecast import Planned
from bigtom_gen.models.structured import Form, ask_for, request_for
from bigtom_gen.store.results import Result

Misses = Sequence[tuple[Item, Result]]
MAX_BLIND_ITEMS = 8
# What a dry run takes a verdict to be.
VERDICT_TOKENS = 200
WRONG_KEY = {"key_disputable": "For another reason, a careful reader could dispute the answer to some question."}


@dataclass(frozen=True)
class Verifier:
    recipe: Recipe
    model: Model
    blind_items: int

    async def check(self, slots: Mapping[str, str]) -> tuple[list[Finding], dict[str, Any]]:
        """Return the faults found, and the record of the blind solve. A miss alone is never a fault."""
        if findings := await self._read(slots, "rubric"):
            return findings, {}
        items = self._sample(slots)
        answers = await self._solve(items)
        misses = [(item, answer) for item, answer in zip(items, answers, strict=True) if not answer.correct]
        record = {"asked": len(items), "missed": [f"{item.suite}/{item.condition}" for item, _ in misses]}
        return (await self._read(slots, "reread", misses) if misses else []), record

    def rehearse(self, slots: Mapping[str, str]) -> Iterator[Planned]:
        yield Planned(self.model, request_for(*self._reading(slots)), VERDICT_TOKENS)
        for item in self._sample(slots):
            yield Planned(self.model, Request(ZERO_SHOT.messages(Question.of(item, KINDS[item.kind]))), ANSWER_TOKENS)

    @property
    def _solver(self) -> Candidate:
        return Candidate(self.model.label, self.model, ZERO_SHOT)

    def _reading(self, slots: Mapping[str, str], misses: Misses = ()) -> tuple[type[Form], str]:
        faults = self.recipe.faults | WRONG_KEY
        prompt = render("verify", recipe=self.recipe, slots=slots, faults=faults, misses=misses)
        return verdict_form(faults, self.recipe.slots), prompt

    async def _read(
        self, slots: Mapping[str, str], check: Literal["rubric", "reread"], misses: Misses = ()
    ) -> list[Finding]:
        form, prompt = self._reading(slots, misses)
        verdict = await ask_for(form, self.model, prompt)
        return [Finding(**finding, check=check) for finding in verdict.model_dump()["findings"]]

    def _sample(self, slots: Mapping[str, str]) -> list[Item]:
        """Draw distinct items, taking each suite's inferences in turn."""
        scenario, seed = Scenario(id="draft", slots=dict(slots)), draw(2**32, slots)
        kinds: dict[tuple[str, str], dict[tuple[str, str], Item]] = {}
        for suite in self.recipe.suites:
            for item in shuffled(
                (item for item in suite.expand([scenario], seed) if item.kind in ("choice", "multi")), seed
            ):
                kinds.setdefault((suite.name, item.inference), {})[item.story, item.question] = item
        turns = zip_longest(*(kind.values() for kind in shuffled(kinds.values(), seed)))
        return [item for item in chain.from_iterable(turns) if item][: self.blind_items]

    async def _solve(self, items: Sequence[Item]) -> list[Result]:
        return await together(self._solver.answer(item, item.orders[0]) for item in items)
