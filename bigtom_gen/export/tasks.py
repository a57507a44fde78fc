"""Tasks for other harnesses: each item with the prompt that `bigtom eval` sends, and the measures that it reports."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from statistics import fmean
from typing import Any, NamedTuple

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import LETTERED, LETTERS, Item, indices
from bigtom_gen.core.open_items import needs_grader
from bigtom_gen.core.text import slug
from bigtom_gen.evaluation.methods.lookup import MethodLike, one_prompt
from bigtom_gen.export.contents import of_kinds
from bigtom_gen.families.kinds import KINDS, in_one_turn, read_and_score
from bigtom_gen.families.suites import Suite
from bigtom_gen.reports.tables import factors_of, row_levels
from bigtom_gen.store.logs import Task, item_in, task_in
from bigtom_gen.store.splits import Split

log = logging.getLogger(__name__)

Record = dict[str, Any]


class Mark(NamedTuple):
    """One answer, with what it takes to score it among the others. Every `unit` weighs the same."""

    unit: str
    group: str
    group_size: int
    score: float

    @classmethod
    def of(cls, record: Mapping[str, Any], score: float) -> "Mark":
        unit = record["id" if task_in(record).table.by_question else "scenario_id"]
        return cls(unit, record["group"], record["group_size"], score)


def task_records(split: Split, suite: Suite, items: Iterable[Item], given: MethodLike, seed: int) -> list[Record]:
    """`row` names the row of the report's table that an item counts in. `task` lets a log be reported as a run."""
    method = one_prompt(given, suite, "a task sends one. Run it with `bigtom eval`.")
    task = Task(
        split=split.path.resolve().name,
        method=method.name,
        prompt=method.version,
        seed=seed,
        suite_version=suite.family.version,
        table=suite.layout,
    )
    about, records = task.model_dump_json(exclude_defaults=True), []
    keyed = in_one_turn(of_kinds(list(items), *(name for name in KINDS if name != "rating")))
    if long := sum(map(needs_grader, keyed)):
        log.warning("%s: %d open items need a grader, and are left out. Run them with `bigtom eval`.", suite.name, long)
    for item in filterfalse(needs_grader, keyed):
        labels = (
            suite.layout.words(*pair) for pair in row_levels(factors_of(item.factors, item.condition), suite.layout)
        )
        row = slug(" ".join([item.inference, *labels])).replace("-", "_")
        messages, target = method.messages(Question.of(item, KINDS[item.kind])), KINDS[item.kind].key(item)
        more = {"options": list(item.options), "target": target, "row": row, "task": about, "messages": messages}
        records.append(vars(item) | more)
    if not records:
        raise InputError(f"{suite.name} has no item that another harness can score. Export it with --to hf.")
    return records


def marked(reply: str, record: Mapping[str, Any]) -> tuple[str | None, float]:
    """The answer, spelt as a record's `target` spells a choice, and its score."""
    item = item_in(record)
    answer, score = read_and_score(item, reply)
    if answer is None:
        return None, score
    return ", ".join(LETTERS[index] for index in indices(answer)) if item.kind in LETTERED else str(answer), score


def accuracy(marks: Sequence[Mark]) -> float:
    """The mean of the units' rates, as in a report."""
    return _by_unit((mark.unit, mark.score) for mark in marks)


def joint(marks: Sequence[Mark]) -> float:
    """Over the groups that were asked whole."""
    groups = grouped(marks, lambda mark: mark.group).values()
    whole = (group for group in groups if 1 < len(group) == group[0].group_size)
    return _by_unit((group[0].unit, all(mark.score == 1 for mark in group)) for group in whole)


def _by_unit(outcomes: Iterable[tuple[str, float]]) -> float:
    rates = [fmean(right for _, right in own) for own in grouped(outcomes, lambda pair: pair[0]).values()]
    return fmean(rates) if rates else float("nan")
