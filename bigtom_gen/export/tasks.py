"""Tasks for other harnesses: each item with the prompt that `bigtom eval` sends, and the measures that it reports."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import LETTERS, Item, indices
from bigtom_gen.core.kinds import KINDS
from bigtom_gen.core.reading.replies import read_answer
from bigtom_gen.core.text import slug
from bigtom_gen.evaluation.methods.lookup import MethodLike, one_prompt
from bigtom_gen.export.contents import of_kinds
from bigtom_gen.families.suites import Suite
from bigtom_gen.reports.tables import factors_of, row_levels

Record = dict[str, Any]


class Mark(NamedTuple):
    """One answer, with what it takes to score it among the others."""

    scenario: str
    group: str
    group_size: int
    correct: bool

    @classmethod
    def of(cls, record: Mapping[str, Any], correct: bool) -> "Mark":
        return cls(record["scenario_id"], record["group"], record["group_size"], correct)


def task_records(suite: Suite, items: Iterable[Item], given: MethodLike) -> list[Record]:
    """`row` names the row of the report's table that an item counts in."""
    method = one_prompt(given, suite, "a task sends one. Run it with `bigtom eval`.")
    records = []
    for item in of_kinds(list(items), "choice", "multi"):
        labels = (
            suite.layout.words(*pair) for pair in row_levels(factors_of(item.factors, item.condition), suite.layout)
        )
        row = slug(" ".join([item.inference, *labels])).replace("-", "_")
        messages = method.messages(Question.of(item, KINDS[item.kind]))
        target = ", ".join(LETTERS[key] for key in item.keyed)
        records.append(vars(item) | {"options": list(item.options), "target": target, "row": row, "messages": messages})
    return records


def letters_chosen(reply: str, record: Mapping[str, Any]) -> str | None:
    """As a record's `target` spells its key."""
    choice = read_answer(reply, record["options"], record["kind"], record["question"])
    return None if choice is None else ", ".join(LETTERS[index] for index in indices(choice))


def accuracy(marks: Sequence[Mark]) -> float:
    """The mean of the scenarios' rates, as in a report."""
    return _by_scenario((mark.scenario, mark.correct) for mark in marks)


def joint(marks: Sequence[Mark]) -> float:
    """Over the groups that were asked whole."""
    groups = grouped(marks, lambda mark: mark.group).values()
    whole = (group for group in groups if 1 < len(group) == group[0].group_size)
    return _by_scenario((group[0].scenario, all(mark.correct for mark in group)) for group in whole)


def _by_scenario(outcomes: Iterable[tuple[str, bool]]) -> float:
    rates = [fmean(right for _, right in own) for own in grouped(outcomes, lambda pair: pair[0]).values()]
    return fmean(rates) if rates else float("nan")
