"""Checking a template before any model is paid to fill it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import fill

from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.items import Item, indices
from bigtom_gen.core.printable import Printable
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.families.causal.drawing import draw_graph
from bigtom_gen.families.causal.template import load_template
from bigtom_gen.families.suites import load_suites
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.generation.rules import check_slots
from bigtom_gen.generation.steering import Steering


@dataclass(frozen=True)
class TemplateCheck(Printable):
    """Print it, or read its fields. `items` are made of the slots' examples."""

    name: str
    causes: dict[str, list[str]]
    items: list[Item]
    warnings: list[str]
    svg: str

    def __str__(self) -> str:
        lines = [f"The template {self.name} is valid.", ""]
        lines += [f"  {name} <- {', '.join(causes)}" for name, causes in self.causes.items()]
        inferences: dict[tuple[str, str], list[Item]] = {}
        for item in self.items:
            inferences.setdefault((item.suite, item.inference), []).append(item)
        for (suite, inference), (first, *others) in inferences.items():
            text = fill(f"{first.story} {first.question}", 100, initial_indent="  ", subsequent_indent="  ")
            lines += ["", f"{suite}, {inference}: {1 + len(others)} conditions, such as {first.condition}", text]
            lines += [f"  {'key' if n in first.keyed else '   '} - {option}" for n, option in enumerate(first.options)]
        return "\n".join([*lines, *([""] if self.warnings else []), *(f"! {warning}" for warning in self.warnings)])


def check_template(template: StrPath, *, suites: StrPath | Sequence[StrPath] = ()) -> TemplateCheck:
    """Load a template with its steering and suites, and fill it with its examples, or raise InputError."""
    loaded = load_template(template)
    recipe, drawn = Recipe.of(loaded, load_suites(as_list(suites), loaded)), Steering(loaded, 0).draw(0)
    slots = {n: slot.example or (drawn[n] if slot.steered else f"[{n}]") for n, slot in loaded.spec.slots.items()}
    items = [item for suite in recipe.suites for item in suite.expand([Scenario(id="example", slots=slots)])]
    parents = {name: own for name, own in loaded.graph.causes.items() if own}
    return TemplateCheck(loaded.spec.name, parents, items, list(_warnings(recipe)), draw_graph(loaded.graph))


def _warnings(recipe: Recipe) -> Iterator[str]:
    examples = {name: slot.example for name, slot in recipe.slots.items() if slot.example}
    if not recipe.suites:
        yield "It names no suite, so no condition was checked. List one under `suites`, or give --suite."
    if bare := [name for name in recipe.written() if name not in examples]:
        yield f"These slots have no example for the generator: {', '.join(bare)}."
    for finding in check_slots(recipe, examples):
        yield f"The example of {finding.slot} breaks a rule ({finding.fault}): {finding.detail}"
    for suite in recipe.suites:
        keys: dict[str, list[str]] = {}
        for condition in suite.conditions:
            keys.setdefault(condition.inference, []).extend(condition.options[n] for n in indices(condition.answer))
        for inference in (name for name, own in keys.items() if len(own) > 1 and len(set(own)) == 1):
            yield f"Every {inference} condition of {suite.name} has the same option as its key, so it needs no story."
