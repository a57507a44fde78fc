"""What is to be written: the part of a template that the chosen suites need."""

from collections.abc import Sequence
from dataclasses import dataclass

from bigtom_gen.causal.template import Slot, Stage, Template
from bigtom_gen.files import StrPath
from bigtom_gen.suites import Suite, load_suite


@dataclass(frozen=True)
class Recipe:
    template: Template
    suites: list[Suite]
    stages: dict[str, Stage]
    slots: dict[str, Slot]

    @classmethod
    def of(cls, template: Template, suite_names: Sequence[StrPath] = ()) -> "Recipe":
        """Keep each stage that has a required slot, or one that a suite uses."""
        spec = template.spec
        suites = [load_suite(name, template) for name in suite_names]
        suites = suites or [load_suite(name, template, template.path.parent) for name in spec.suites]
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
