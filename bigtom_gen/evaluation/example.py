"""The worked example of the one-shot methods, under any condition of `paper`."""

from dataclasses import dataclass
from functools import cache

from bigtom_gen.causal.template import load_template
from bigtom_gen.documents import Strict, load_yaml
from bigtom_gen.errors import InputError, unknown
from bigtom_gen.files import bundled
from bigtom_gen.prompts import render
from bigtom_gen.records import Scenario
from bigtom_gen.suites import load_suite
from bigtom_gen.text import one_line


class _File(Strict):
    default: str
    slots: dict[str, str]


@dataclass(frozen=True)
class Example:
    condition: str
    story: str
    question: str
    options: tuple[str, ...]
    answer: int
    reasoning: str


@cache
def example(condition: str | None = None) -> Example:
    """The key always stands last, so that two examples differ in their condition and not in their letter."""
    file = load_yaml(bundled("evals") / "example.yaml", _File)
    paper = load_suite("paper", load_template("tom"))
    items = {item.condition: item for item in paper.expand([Scenario(id="example", slots=file.slots)])}
    if (item := items.get(file.default if condition is None else condition)) is None:
        raise InputError(
            f"the example after @ is a condition of `paper`: {unknown('condition', str(condition), items)}"
        )
    options = tuple(sorted(item.options, key=item.worded(item.answer).__eq__))
    reasoning = one_line(render("reasoning", **item.factors | {"inference": item.inference}))
    return Example(item.condition, item.story, item.question, options, len(options) - 1, reasoning)
