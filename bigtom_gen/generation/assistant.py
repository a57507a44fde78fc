"""What a model does for a reviewer: rewriting one slot, and writing one more scenario."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bigtom_gen.core.errors import Incomplete, InputError, unknown
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Settings
from bigtom_gen.generation.attempts import Workshop
from bigtom_gen.generation.duplicates import Neighbours
from bigtom_gen.generation.editing import Editor, Entry, Stale
from bigtom_gen.generation.forms import Rewriting
from bigtom_gen.generation.ledger import scenario_of
from bigtom_gen.generation.steering import Steering
from bigtom_gen.generation.verification import MAX_BLIND_ITEMS, Verifier
from bigtom_gen.models.client import Model
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import open_pool
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.models.structured import fitting_replies
from bigtom_gen.store.splits import Role


@dataclass(frozen=True)
class Assistant:
    """Each task holds the split's lock while it runs, and goes through its journal, so asking again resumes it."""

    editor: Editor
    writer: ModelSpec
    verifier: ModelSpec
    settings: Settings
    dispatch: Dispatch

    @property
    def steering(self) -> Steering:
        made = self.editor.split.manifest.generation or {}
        return Steering(self.editor.recipe.template, made.get("seed", 0), made.get("topics", ()))

    async def rewrite(self, shown: Entry, typed: Mapping[str, str], slot: str, note: str) -> None:
        """Store what was typed and the rewritten slot, or neither. Other slots may be saved while the model writes."""
        recipe, name = self.editor.recipe, self.writer.label
        if slot not in recipe.template.spec.slots:
            raise InputError(
                unknown("slot", slot, recipe.template.spec.slots) if slot else "Choose the slot to rewrite."
            )
        if not note:
            raise InputError("Write a note that says what the model should change.")
        slots = shown.edited(typed).scenario.slots
        prompt = render("rewrite", recipe=recipe, slots=slots, faults=recipe.faults, slot=slot, note=note)
        async with self._models(self.writer) as (writer,):
            async for reply, is_new in fitting_replies(Rewriting, writer, prompt):
                now = self.editor.entry(shown.scenario.id)
                held = ((each, now.scenario.slots.get(each)) for each in (*typed, slot))
                if any(text not in (shown.scenario.slots.get(each), slots.get(each)) for each, text in held):
                    raise Stale(
                        f"{name} wrote {reply.text!r}, but the slots were changed meanwhile. Nothing was saved."
                    )
                try:
                    return self._store(now.edited(typed), slot, reply.text, note)
                except InputError as error:
                    # A reply from the journal has been refused before, so another is asked for.
                    if is_new:
                        raise InputError(f"{name} wrote {reply.text!r}, and nothing was saved: {error}") from None

    def _store(self, entry: Entry, slot: str, text: str, note: str) -> None:
        edited = entry.edited({slot: text}, model=self.writer.label, roles=_roles(writer=self.writer), note=note)
        if edited is entry:
            raise InputError(f"that is {slot} as it was. Try again, or with another note.")
        self.editor.store(edited)

    async def write(self, chosen: Mapping[str, str]) -> Entry:
        """Write, verify and revise a scenario as `generate` does, and store it as accepted or rejected."""
        recipe, made = self.editor.recipe, self.editor.split.manifest.generation or {}
        async with self._models(self.writer, self.verifier) as (writer, reader):
            entries = self.editor.entries().values()
            workshop = Workshop(
                recipe=recipe,
                steering=self.steering,
                neighbours=Neighbours(recipe, (entry.scenario for entry in entries if entry.accepted)),
                generator=writer,
                verifier=Verifier(recipe, reader, made.get("blind_items", MAX_BLIND_ITEMS)),
                reviser=writer,
                staged=made.get("staged", False),
                rounds=made.get("rounds", 2),
            )
            number = 1 + max([len(entries), *(entry.scenario.provenance.get("attempt", 0) for entry in entries)])
            attempt = await workshop.attempt(number, chosen)
            roles = {"generator": self.writer.label, "verifier": self.verifier.label, "reviser": self.writer.label}
            used = {role: model.settings for role, model in workshop.models.items()}
            scenario = scenario_of(attempt, roles | {"settings": used}, [each.scenario for each in entries])
            entry = Entry(scenario, attempt.findings)
            held = _roles(writer=self.writer, verifier=self.verifier)
            self.editor.store(entry := entry.noting("add", changes=entry.accepted, chosen=dict(chosen), roles=held))
        return entry

    @asynccontextmanager
    async def _models(self, *specs: ModelSpec) -> AsyncIterator[list[Model]]:
        async with open_pool(self.editor.split.path, self.dispatch) as pool:
            models = [pool.add(spec, self.settings) for spec in specs]
            self.editor.has_lock = True
            try:
                await pool.start()
                yield models
            except CallFailed as failure:
                pool.finish([failure])
                raise Incomplete(str(failure)) from None
            finally:
                self.editor.has_lock = False
            pool.finish([])


def _roles(**specs: ModelSpec) -> dict[str, dict[str, str]]:
    return {name: Role(label=spec.label, spec=spec.spec).model_dump() for name, spec in specs.items()}
