"""The scores of one series, in the rows and columns of its suite's layout."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, Generic, TypeVar

from bigtom_gen.analysis import scores
from bigtom_gen.analysis.baselines import Figure, human_figures
from bigtom_gen.analysis.intervals import Estimate, Mean, estimate
from bigtom_gen.analysis.people import Sample, human_estimate
from bigtom_gen.analysis.scores import Answer, Outcomes, grouped
from bigtom_gen.analysis.series import Series
from bigtom_gen.records import Item
from bigtom_gen.suites import Layout

T = TypeVar("T")
ALL, JOINT = "all", "joint"
# The row of groups that span inferences.
ALL_RIGHT = "all_right"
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
    humans: dict[str, Figure | Estimate]
    statuses: dict[str, int]


@dataclass(frozen=True)
class Position:
    """Over answered items: how often A was picked and was the key, and how often all orders got the same option."""

    picked_first: Estimate | None
    key_first: float | None
    consistent: Estimate | None


@dataclass(frozen=True)
class Table:
    name: str
    run: str
    split: str
    suite: str
    item_set: str
    model: str
    method: str
    scoring: str
    settings: dict[str, Any]
    prompt: str | None
    grader: str | None
    rotated: bool
    complete: bool
    accuracy: Estimate | None
    accuracy_answered: Estimate | None
    statuses: dict[str, int]
    graded: int
    letters: dict[str, int]
    position: Position
    roles: list[str]
    flags: list[str]
    columns: list[str]
    rows: list[Row]
    ratings: dict[str, Mean]
    study: str | None


def tabulate(series: Series, layout: Layout, study: Sample | None = None) -> Table:
    """The humans are those of the study if there is one, and else the published ones."""
    answers = series.answers
    with_key = [answer for answer in answers if answer.item.kind != "rating"]
    rows = [_row(series.suite, part, own) for part, own in partition(with_key, layout, outcomes_of)]
    if study:
        measured = {
            (row.inference, *row.factors.items()): row.cells for row in human_rows(scores.keyed(study.answers), layout)
        }
        rows = [replace(row, humans={**measured.get((row.inference, *row.factors.items()), {})}) for row in rows]
    statuses, letters = scores.statuses(answers), scores.letters(answers)
    answered = [answer for answer in answers if answer.result.status == "answered"]
    return Table(
        name=series.name,
        run=str(series.run.path),
        split=series.run.manifest.split.name,
        suite=series.suite,
        item_set=series.item_set,
        **series.first.model_dump(include={"model", "method", "scoring", "settings", "prompt", "grader"}),
        rotated=series.first.rotated,
        complete=not statuses["error"],
        accuracy=scores.accuracy(answers),
        accuracy_answered=scores.accuracy(answered),
        statuses=statuses,
        graded=sum(answer.result.graded for answer in answers),
        letters=letters,
        position=_position([each for a in answered if a.item.kind == "choice" for each in scores.by_order(a)]),
        roles=series.roles,
        flags=list(_flags(statuses, {} if series.first.rotated else letters, series.roles)),
        columns=columns(rows, layout),
        rows=rows,
        ratings=scores.mean_ratings(answers, scores.over_scenarios),
        study=str(study.run.path) if study else None,
    )


def human_rows(answers: Iterable[Answer], layout: Layout) -> list[Cells[Estimate]]:
    parts = (part for part, _ in partition(answers, layout, human_estimate))
    return [
        Cells(p.inference, p.factors, p.label, {name: cell for name, cell in p.cells.items() if cell}) for p in parts
    ]


def outcomes_of(answers: list[Answer], joint: bool) -> Outcomes:
    return scores.joint_outcomes(answers) if joint else scores.outcomes(answers)


def partition(
    answers: Iterable[Answer], layout: Layout, measure: Callable[[list[Answer], bool], T]
) -> Iterator[tuple[Cells[T], list[Answer]]]:
    """Yield each row's cells, and its answers. `measure` takes a cell's answers, and whether it is the joint one."""

    def column(answer: Answer) -> str:
        level = answer.item.factors.get(layout.columns or "")
        return layout.words(layout.columns, level) if layout.columns and level else ALL

    answers = list(answers)
    groups = grouped(answers, lambda answer: answer.item.group).values()
    across = [answer for group in groups if len({each.item.inference for each in group}) > 1 for answer in group]
    for inference, of_inference in [
        *grouped(answers, lambda answer: answer.item.inference).items(),
        (ALL_RIGHT, across),
    ]:
        ordered = sorted(of_inference, key=lambda answer: _numbers(answer.item, [*layout.rows, layout.columns]))
        for pairs, of_row in grouped(ordered, lambda answer: row_levels(answer.item, layout)).items():
            cells = {name: measure(of_cell, False) for name, of_cell in grouped(of_row, column).items()}
            if layout.overall:
                cells[ALL] = measure(of_row, False)
            cells[JOINT] = measure(of_row, True)
            label = ", ".join(filter(None, (layout.words(*pair) for pair in pairs)))
            yield Cells(inference, dict(pairs), label, cells), of_row


def _numbers(item: Item, factors: Sequence[str | None]) -> list[int]:
    """Levels that are counts go in rising order. Others, 0 and 1 as no and yes among them, keep the suite's."""
    levels = (item.factors.get(factor or "", "") for factor in factors)
    return [max(1, int(level)) if level.isdecimal() and len(level) < 10 else 1 for level in levels]


def factors_of(item: Item) -> dict[str, str]:
    return item.factors | {"condition": item.condition}


def row_levels(item: Item, layout: Layout) -> tuple[tuple[str, str], ...]:
    factors = factors_of(item)
    return tuple((name, factors[name]) for name in layout.rows if name in factors)


def columns(rows: Sequence[Cells[Any]], layout: Layout) -> list[str]:
    found = dict.fromkeys(column for row in rows for column in row.cells if column not in (ALL, JOINT))
    order = dict.fromkeys([*layout.labels.get(layout.columns or "", {}).values(), *found, ALL, JOINT])
    return [column for column in order if any(column in row.cells for row in rows)]


def headline(rows: Sequence[Row], layout: Layout) -> list[Row]:
    """The rows that the suite puts first, or all if none of those was asked."""
    return [row for row in rows if layout.headline.items() <= row.factors.items()] or list(rows)


def _row(suite: str, part: Cells[Outcomes], answers: list[Answer]) -> Row:
    cells = {name: cell for name, outcomes in part.cells.items() if (cell := estimate(outcomes.values()))}
    humans = human_figures(suite, part.inference, part.factors)
    return Row(part.inference, part.factors, part.label, cells, {**humans}, scores.statuses(answers))


def _position(answered: list[Answer]) -> Position:
    def rate(outcomes: Iterable[tuple[Answer, bool]]) -> Estimate | None:
        by_scenario = grouped(outcomes, lambda pair: pair[0].item.scenario_id).values()
        return estimate([[float(outcome) for _, outcome in pairs] for pairs in by_scenario])

    both = (asked for asked in grouped(answered, lambda a: (a.item.id, a.result.sample)).values() if len(asked) > 1)
    return Position(
        picked_first=rate((answer, answer.result.choice == answer.result.order[0]) for answer in answered),
        key_first=fmean(item.answer == result.order[0] for item, result in answered) if answered else None,
        consistent=rate((asked[0], len({answer.result.choice for answer in asked}) == 1) for asked in both),
    )


def _flags(statuses: Mapping[str, int], letters: Mapping[str, int], roles: list[str]) -> Iterator[str]:
    if statuses["error"]:
        yield f"INCOMPLETE: {statuses['error']} answers are missing and not scored. Repeat the commands in run.json."
    total = sum(letters.values())
    for letter, count in letters.items():
        if total >= ONE_LETTER_MIN_ANSWERS and count >= ONE_LETTER_SHARE * total:
            yield f"The model picked {letter} in {count} of {total} answers: its scores mostly reflect position."
    if roles:
        yield f"This model was the split's {' and '.join(roles)}, which may favour it."
