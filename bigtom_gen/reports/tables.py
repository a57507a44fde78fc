"""The scores of one series, in the rows and columns of its suite's layout."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, Generic, TypeVar

from bigtom_gen.core.grouping import shared
from bigtom_gen.core.items import OPEN
from bigtom_gen.core.open_items import keys_of
from bigtom_gen.core.reading.open_answers import mentions, normalised
from bigtom_gen.families.suites import Layout
from bigtom_gen.reports import scores
from bigtom_gen.reports.baselines import human_figures
from bigtom_gen.reports.people import Sample, human_estimate
from bigtom_gen.reports.position import Position, measure_position
from bigtom_gen.reports.series import Series
from bigtom_gen.stats.estimates import Estimate, Outcomes, estimate
from bigtom_gen.store.frames import BY_QUESTION, Frame

T = TypeVar("T")
ALL, JOINT = "all", "joint"
# The row of groups that span inferences.
ALL_RIGHT = "all_right"
_MEASURED = ["scenario_id", "group", "group_size", "item_id", "inference", "condition", "kind"]
_MEASURED += ["participant", "order", "sample", "status", "score", BY_QUESTION]
ONE_LETTER_SHARE = 0.9
ONE_LETTER_MIN_ANSWERS = 20


@dataclass(frozen=True)
class Cells(Generic[T]):
    """One inference at one level of each row factor, with something for each column."""

    inference: str
    factors: dict[str, str]
    label: str
    cells: dict[str, T]

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.inference.replace("_", " "), self.label)))


@dataclass(frozen=True)
class Row(Cells[Estimate]):
    humans: dict[str, Estimate]
    statuses: dict[str, int]


@dataclass(frozen=True)
class Table:
    name: str
    run: str
    split: str
    suite: str
    suite_version: int
    item_set: str
    model: str
    method: str
    scoring: str
    settings: dict[str, Any]
    prompt: str | None
    system: str | None
    grader: str | None
    rotated: bool
    complete: bool
    accuracy: Estimate | None
    accuracy_answered: Estimate | None
    # Over the samples of each question, if there are several.
    majority: Estimate | None
    consistency: Estimate | None
    statuses: dict[str, int]
    graded: int
    letters: dict[str, int]
    position: Position
    roles: list[str]
    flags: list[str]
    columns: list[str]
    rows: list[Row]
    ratings: dict[str, Estimate]
    study: str | None


def tabulate(series: Series, layout: Layout, study: Sample | None = None) -> Table:
    """The humans are those of the study if there is one, and else the published ones."""
    answers = series.answers
    with_key = scores.where(answers, answers["kind"] != "rating")
    rows = [_row(series.suite, part, own) for part, own in partition(with_key, layout, scores.outcomes)]
    if study:
        measured = {
            (row.inference, *row.factors.items()): row.cells for row in human_rows(scores.keyed(study.answers), layout)
        }
        rows = [replace(row, humans={**measured.get((row.inference, *row.factors.items()), {})}) for row in rows]
    statuses, letters = scores.statuses(answers), scores.letters(answers)
    answered, (majority, consistency) = scores.answered(answers), scores.across_samples(answers)
    return Table(
        name=series.name,
        run=str(series.run.path),
        split=series.run.manifest.split.name,
        suite=series.suite,
        suite_version=series.run.manifest.suite_version,
        item_set=series.item_set,
        **series.way.way,
        complete=not statuses["error"],
        accuracy=scores.accuracy(answers),
        accuracy_answered=scores.accuracy(answered),
        majority=majority,
        consistency=consistency,
        statuses=statuses,
        graded=int(answers["graded"].sum()),
        letters=letters,
        position=measure_position(answered),
        roles=series.roles,
        flags=[*_flags(statuses, {} if series.way.rotated else letters, series.roles), *_near_misses(answered)],
        columns=columns(rows, layout),
        rows=rows,
        ratings=scores.mean_ratings(answers, scores.over_scenarios),
        study=str(study.run.path) if study else None,
    )


def human_rows(answers: Frame, layout: Layout) -> list[Cells[Estimate]]:
    parts = (part for part, _ in partition(answers, layout, human_estimate))
    return [
        Cells(p.inference, p.factors, p.label, {name: cell for name, cell in p.cells.items() if cell}) for p in parts
    ]


def partition(answers: Frame, layout: Layout, measure: Callable[[Frame, bool], T]) -> Iterator[tuple[Cells[T], Frame]]:
    """Yield each row's cells, and its answers. `measure` takes a cell's answers, and whether it is the joint one."""
    placed = map(partial(_place, layout), answers["factors"], answers["condition"])
    rows, cells_of, ranks = zip(*placed, strict=True) if len(answers) else ((), (), ())
    answers = answers.filter(items=_MEASURED).assign(_row=list(rows), _column=list(cells_of), _rank=list(ranks))
    across = answers[answers.groupby("group")["inference"].transform("nunique") > 1]
    for inference, of_inference in chain(scores.parts(answers, "inference"), [(ALL_RIGHT, across)]):
        for pairs, of_row in scores.parts(of_inference.sort_values("_rank", kind="stable"), "_row"):
            cells = {name: measure(of_cell, False) for name, of_cell in scores.parts(of_row, "_column")}
            if layout.overall:
                cells[ALL] = measure(of_row, False)
            cells[JOINT] = measure(of_row, True)
            label = ", ".join(filter(None, (layout.words(*pair) for pair in pairs)))
            yield Cells(inference, dict(pairs), label, cells), of_row


def _place(layout: Layout, factors: dict[str, str], condition: str) -> tuple[Any, ...]:
    """An answer's row, column and rank."""
    own = factors_of(factors, condition)
    column = layout.words(layout.columns, level) if layout.columns and (level := own.get(layout.columns)) else ALL
    return shared((row_levels(own, layout), column, _numbers(own, [*layout.rows, layout.columns])))


def _numbers(factors: Mapping[str, str], names: Sequence[str | None]) -> tuple[int, ...]:
    """Levels that are counts go in rising order. Others, 0 and 1 as no and yes among them, keep the suite's."""
    levels = (factors.get(name or "", "") for name in names)
    return tuple(max(1, int(level)) if level.isdecimal() and len(level) < 10 else 1 for level in levels)


def factors_of(factors: dict[str, str], condition: str) -> dict[str, str]:
    return factors | {"condition": condition}


def row_levels(factors: Mapping[str, str], layout: Layout) -> tuple[tuple[str, str], ...]:
    return tuple((name, factors[name]) for name in layout.rows if name in factors)


def columns(rows: Sequence[Cells[Any]], layout: Layout) -> list[str]:
    found = dict.fromkeys(column for row in rows for column in row.cells if column not in (ALL, JOINT))
    order = dict.fromkeys([*layout.labels.get(layout.columns or "", {}).values(), *found, ALL, JOINT])
    return [column for column in order if any(column in row.cells for row in rows)]


def headline(rows: Sequence[Row], layout: Layout) -> list[Row]:
    """The rows that the suite puts first, or all if none of those was asked."""
    return [row for row in rows if layout.headline.items() <= row.factors.items()] or list(rows)


def _row(suite: str, part: Cells[Outcomes], answers: Frame) -> Row:
    cells = {name: cell for name, outcomes in part.cells.items() if (cell := estimate(outcomes.values()))}
    humans = human_figures(suite, part.inference, part.factors)
    return Row(part.inference, part.factors, part.label, cells, {**humans}, scores.statuses(answers))


def _flags(statuses: Mapping[str, int], letters: Mapping[str, int], roles: list[str]) -> Iterator[str]:
    if statuses["error"]:
        yield f"INCOMPLETE: {statuses['error']} answers are missing and not scored. Repeat the command that asked."
    total = sum(letters.values())
    for letter, count in letters.items():
        if total >= ONE_LETTER_MIN_ANSWERS and count >= ONE_LETTER_SHARE * total:
            yield f"The model picked {letter} in {count} of {total} answers: its scores mostly reflect position."
    if roles:
        yield f"This model was the split's {' and '.join(roles)}, which may favour it."


def _near_misses(answered: Frame) -> Iterator[str]:
    """A model that answers in sentences can lose points to the exact match, which a reader must know."""
    wrong = answered[(answered["kind"] == OPEN) & (answered["score"] == 0) & ~answered["graded"]]
    pairs = zip(map(normalised, wrong["parsed"].fillna("")), map(keys_of, wrong["answer"]), strict=True)
    if count := sum(any(mentions(answer, key) for key in keys) for answer, keys in pairs):
        yield (f"{count} open answers have the key among other words, and count as wrong. See --section failures.")
