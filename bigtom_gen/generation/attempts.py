"""One attempt at a scenario: write, check, and revise until it passes or the rounds run out.

An attempt keeps no state of its own. Run again, it replays from the journal to where it stopped.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from bigtom_gen.core.prompts import render
from bigtom_gen.core.text import one_line
from bigtom_gen.families.causal.template import Slot
from bigtom_gen.generation.duplicates import Neighbours
from bigtom_gen.generation.forms import Finding, draft_form, revision_form
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.generation.rules import check_rules
from bigtom_gen.generation.steering import Steering
from bigtom_gen.generation.stored_drafts import draw_in, stored_drafts
from bigtom_gen.generation.verification import WRONG_KEY, Verifier
from bigtom_gen.models.budget import guess_tokens
from bigtom_gen.models.client import Model
from bigtom_gen.models.forecast import Planned
from bigtom_gen.models.structured import Form, Unreadable, ask_for, request_for


@dataclass
class Attempt:
    number: int
    steering: dict[str, str]
    slots: dict[str, str]
    findings: list[Finding] = field(default_factory=list)
    revisions: list[dict[str, Any]] = field(default_factory=list)
    blind: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Workshop:
    recipe: Recipe
    steering: Steering
    neighbours: Neighbours
    generator: Model
    verifier: Verifier
    reviser: Model
    staged: bool
    rounds: int

    @cached_property
    def _stored(self) -> dict[str, dict[str, str]]:
        return stored_drafts(self.generator, self.recipe)

    @property
    def models(self) -> dict[str, Model]:
        return {"generator": self.generator, "verifier": self.verifier.model, "reviser": self.reviser}

    def rehearse(self) -> Iterator[Planned]:
        """The requests of a draft that passes at once, with the template's examples for what a model would write."""
        attempt = self._start(1)
        for form, prompt, wanted in self._writing(attempt):
            draft = {name: slot.example or f"{name}: {slot.about}" for name, slot in wanted.items()}
            yield Planned(self.generator, request_for(form, prompt), guess_tokens(json.dumps(draft)))
            attempt.slots |= draft
        yield from self.verifier.rehearse(attempt.slots)

    async def attempt(self, number: int, chosen: Mapping[str, str] | None = None) -> Attempt:
        """Return the attempt, which passed if it has no findings, or raise CallFailed. `chosen` is for the steering."""
        attempt = self._start(number, chosen)
        try:
            await self._write(attempt)
        except Unreadable as failure:
            attempt.findings = [Finding(fault="unreadable", slot="", detail=str(failure), check="format")]
            return attempt
        while True:
            attempt.findings = self.neighbours.check(attempt.slots)
            if attempt.findings:
                return attempt
            attempt.findings = check_rules(self.recipe, attempt.slots)
            if not attempt.findings:
                attempt.findings, attempt.blind = await self.verifier.check(attempt.slots)
            if not attempt.findings or len(attempt.revisions) >= self.rounds or not await self._revise(attempt):
                return attempt

    def _start(self, number: int, chosen: Mapping[str, str] | None = None) -> Attempt:
        drawn = self.steering.draw(number - 1, chosen)
        return Attempt(number, drawn, {name: drawn[name] for name, slot in self.recipe.slots.items() if slot.steered})

    def _writing(self, attempt: Attempt) -> Iterator[tuple[type[Form], str, dict[str, Slot]]]:
        """Each prompt shows the slots that the attempt has by then."""
        names = list(self.recipe.stages)
        for stages in [[name] for name in names] if self.staged else [names]:
            if wanted := self.recipe.written(stages):
                prompt = self._prompt("write", attempt, wanted=wanted, stages=[self.recipe.stages[s] for s in stages])
                yield draft_form(wanted), prompt, wanted

    async def _write(self, attempt: Attempt) -> None:
        for form, prompt, _ in self._writing(attempt):
            if stored := self._stored.get(draw_in(prompt)):
                attempt.slots |= stored
                return
            draft = await ask_for(form, self.generator, prompt)
            attempt.slots |= {name: one_line(text) for name, text in draft.model_dump(by_alias=True).items()}

    async def _revise(self, attempt: Attempt) -> bool:
        """Have the findings mended, and return whether anything changed."""
        prompt = self._prompt("revise", attempt, faults=self.recipe.faults | WRONG_KEY)
        try:
            revision = await ask_for(revision_form(self.recipe.written()), self.reviser, prompt)
        except Unreadable:
            return False
        changes = {change["slot"]: one_line(change["text"]) for change in revision.model_dump()["changes"]}
        before = {name: attempt.slots[name] for name, text in changes.items() if text != attempt.slots[name]}
        if before:
            attempt.revisions.append({"findings": [f.model_dump() for f in attempt.findings], "before": before})
            attempt.slots |= changes
        return bool(before)

    def _prompt(self, name: str, attempt: Attempt, **more: object) -> str:
        steering = {self.steering.dimensions[key].about: value for key, value in attempt.steering.items()}
        return render(name, recipe=self.recipe, attempt=attempt, slots=attempt.slots, steering=steering, **more)
