"""What is to be written: the part of a template that the chosen suites need."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.families.causal.banks import Words, fill
from bigtom_gen.families.causal.conditions import Condition
from bigtom_gen.families.causal.template import Slot, Stage, Template
from bigtom_gen.families.suites import Suite, load_suites


@dataclass(frozen=True)
class Recipe:
    template: Template
    suites: list[Suite]
    stages: dict[str, Stage]
    slots: dict[str, Slot]

    @classmethod
    def of(cls, template: Template, suites: list[Suite] | None = None) -> "Recipe":
        """Keep each stage that has a required slot, or one that a suite uses. The suites default to the template's."""
        spec, suites = template.spec, load_suites((), template) if suites is None else suites
        used = set().union(*(suite.slots for suite in suites))
        needed = {slot.stage for name, slot in spec.slots.items() if not slot.optional or name in used}
        stages = {name: stage for name, stage in spec.stages.items() if name in needed}
        slots = {name: slot for stage in stages for name, slot in spec.slots.items() if slot.stage == stage}
        return cls(template, suites, stages, slots)

    @property
    def faults(self) -> dict[str, str]:
        return {name: about for stage in self.stages.values() for name, about in stage.faults.items()}

    def written(self, stages: Sequence[str] | None = None) -> dict[str, Slot]:
        """The slots that a model writes, as against those that steering fills."""
        return {n: slot for n, slot in self.slots.items() if not slot.steered and slot.stage in (stages or self.stages)}

    def showcase(self, wanted: Iterable[str], slots: Mapping[str, str] | None = None) -> list[Condition]:
        """A few conditions that show how the wanted phrases are put into sentences, since no slot's text can.

        They are filled with `slots` or, without, have each slot's name in braces.
        """
        texts = {name: f"{{{name}}}" for name in self.slots} if slots is None else slots
        unseen = {name for name in wanted if self.slots[name].form == "phrase" or self.slots[name].may_be_empty}
        usable = [c for suite in self.suites for c in suite.conditions if all(texts.get(slot) for slot in c.slots)]
        shown = []

        def new_in(condition: Condition) -> set[str]:
            return unseen & (condition.slots | condition.optional_slots)

        while usable and new_in(best := max(usable, key=lambda condition: len(new_in(condition)))):
            unseen -= new_in(best)
            words = Words(Scenario(id="example", slots=dict(texts)), best.banks)
            story, question, *options = (fill(text, words) for text in (best.story, best.question, *best.options))
            shown.append(replace(best, story=story, question=question, options=tuple(options)))
        return shown
