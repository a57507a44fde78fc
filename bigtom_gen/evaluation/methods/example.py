"""The worked example of the one-shot methods."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import bundled
from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import LETTERS, Item
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.prompts import render
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.text import one_line, sentences
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.families.causal.template import load_template
from bigtom_gen.families.kinds import KINDS
from bigtom_gen.families.suites import Suite, WorkedExample, load_suite


class _File(Strict):
    default: str
    slots: dict[str, str]


@dataclass(frozen=True)
class Example:
    """The key stands last, so that two examples differ in their condition and not in their letter."""

    condition: str
    question: Question
    reasoning: str

    @classmethod
    def of(cls, item: Item, reasoning: str) -> "Example":
        order = tuple(sorted(item.orders[0], key=item.keyed.__contains__))
        return cls(item.condition, Question.of(item, KINDS[item.kind], order), one_line(reasoning))

    def reply(self, *, reasons: bool) -> str:
        answer = f"{ANSWER} {LETTERS[len(self.question.options) - 1]}"
        return f"{self.reasoning}\n{answer}" if reasons else answer


def example(condition: str | None = None, suite: Suite | None = None) -> Example:
    """One of the suite's template. For `tom`, and for items without a template, it is a condition of `paper`."""
    if not suite or suite.template.spec.name == "tom":
        return _of_paper(condition)
    template = suite.template
    suite = suite if suite.conditions else load_suite(None, template)
    slots = {name: slot.example for name, slot in template.spec.slots.items() if slot.example}
    if not (
        items := [item for item in suite.family.items(Scenario(id="example", slots=slots), 0) if item.kind == "choice"]
    ):
        raise InputError(
            f"the one-shot methods make their example from the `example` of each slot, which {template.path} lacks "
            f"for: {', '.join(sorted(suite.slots - slots.keys()))}. Add those, or use 0shot."
        )
    given = suite.example or WorkedExample(condition=items[0].condition)
    item = _chosen(items, given.condition if condition is None else condition, suite.name)
    written = given.reasoning if item.condition == given.condition else ""
    return Example.of(item, written or render("restated", facts=sentences(item.story), key=item.worded(item.answer)))


@cache
def _of_paper(condition: str | None) -> Example:
    file = load_yaml(bundled("evals") / "example.yaml", _File)
    items = load_suite("paper", load_template("tom")).expand([Scenario(id="example", slots=file.slots)])
    item = _chosen(list(items), file.default if condition is None else condition, "paper")
    return Example.of(item, render("reasoning", **item.factors | {"inference": item.inference}))


def _chosen(items: Sequence[Item], condition: str, suite: str) -> Item:
    known = {item.condition.lower(): item for item in items}
    if condition.lower() not in known:
        raise InputError(
            f"the example is a condition of `{suite}` with one key: {unknown('condition', condition, known)}"
        )
    return known[condition.lower()]
