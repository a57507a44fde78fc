"""Reports: one table for each model, method and settings of each run. Nothing is pooled across those."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from bigtom_gen.analysis import scores
from bigtom_gen.analysis.baselines import Figure, human_figures
from bigtom_gen.analysis.intervals import Estimate
from bigtom_gen.analysis.scores import Answer, grouped
from bigtom_gen.errors import InputError, unknown
from bigtom_gen.evaluation.runs import Run, load_run
from bigtom_gen.files import StrPath, as_list
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.records import Item
from bigtom_gen.suites import Layout

ALL, JOINT = "all", "joint"
ONE_LETTER_SHARE = 0.9
ONE_LETTER_MIN_ANSWERS = 20


@dataclass(frozen=True)
class Row:
    inference: str
    factors: dict[str, str]
    label: str
    cells: dict[str, Estimate]
    humans: dict[str, Figure]
    statuses: dict[str, int]


@dataclass(frozen=True)
class Table:
    run: str
    split: str
    suite: str
    model: str
    method: str
    scoring: str
    settings: dict[str, Any]
    prompt: str | None
    grader: str | None
    complete: bool
    accuracy: Estimate | None
    accuracy_answered: Estimate | None
    statuses: dict[str, int]
    graded: int
    letters: dict[str, int]
    roles: list[str]
    flags: list[str]
    columns: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Report:
    """Print it for the tables, or read `tables` for the figures, which are fractions."""

    tables: list[Table]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2, default=Figure.model_dump)

    def __str__(self) -> str:
        from bigtom_gen.analysis.terminal import as_text

        return as_text(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def report(runs: StrPath | Run | Sequence[StrPath | Run], *, by: str | Sequence[str] = ()) -> Report:
    """Score one run or several. `by` names the factors to break each inference down by, or `condition`."""
    loaded, factors, tables = [load_run(run) for run in as_list(runs)], as_list(by), []
    known = dict.fromkeys(factor for run in loaded for item in run.items for factor in _factors(item))
    for factor in factors:
        if factor not in known:
            raise InputError(unknown("factor", factor, known))
    for run in loaded:
        layout = run.manifest.table
        layout = layout.model_copy(update={"rows": factors, "overall": True}) if factors else layout
        if not run.results:
            raise InputError(f"{run.path} has no results yet. Run its `bigtom eval` command again.")
        items = {item.id: item for item in run.items}
        place = {item.id: index for index, item in enumerate(run.items)}
        for results in grouped(run.results, lambda result: result.series).values():
            ordered = sorted(results, key=lambda result: place[result.item_id])
            tables.append(_table(run, layout, [Answer(items[result.item_id], result) for result in ordered]))
    return Report(tables)


def _table(run: Run, layout: Layout, answers: list[Answer]) -> Table:
    first, manifest = answers[0].result, run.manifest
    rows = list(_rows(answers, manifest.suite, layout))
    statuses, letters, roles = scores.statuses(answers), scores.letters(answers), _roles(run, first.model)
    return Table(
        run=str(run.path),
        split=manifest.split.name,
        suite=manifest.suite,
        **first.model_dump(include={"model", "method", "scoring", "settings", "prompt", "grader"}),
        complete=not statuses["error"],
        accuracy=scores.accuracy(answers),
        accuracy_answered=scores.accuracy(answer for answer in answers if answer.result.status == "answered"),
        statuses=statuses,
        graded=sum(answer.result.graded for answer in answers),
        letters=letters,
        roles=roles,
        flags=list(_flags(statuses, letters, roles)),
        columns=_columns(rows, layout),
        rows=rows,
    )


def _rows(answers: list[Answer], suite: str, layout: Layout) -> Iterator[Row]:
    def words(factor: str, level: str) -> str:
        return layout.labels.get(factor, {}).get(level, level if factor == "condition" else f"{factor} {level}")

    def column(answer: Answer) -> str:
        level = answer.item.factors.get(layout.columns or "")
        return words(layout.columns, level) if layout.columns and level else ALL

    def levels(answer: Answer) -> tuple[tuple[str, str], ...]:
        factors = _factors(answer.item)
        return tuple((name, factors[name]) for name in layout.rows if name in factors)

    for inference, of_inference in grouped(answers, lambda answer: answer.item.inference).items():
        for pairs, of_row in grouped(of_inference, levels).items():
            cells = {name: scores.accuracy(of_cell) for name, of_cell in grouped(of_row, column).items()}
            if layout.overall:
                cells[ALL] = scores.accuracy(of_row)
            cells[JOINT] = scores.joint_accuracy(of_row)
            yield Row(
                inference=inference,
                factors=dict(pairs),
                label=", ".join(filter(None, (words(*pair) for pair in pairs))),
                cells={name: cell for name, cell in cells.items() if cell},
                humans=human_figures(suite, inference, dict(pairs)),
                statuses=scores.statuses(of_row),
            )


def _factors(item: Item) -> dict[str, str]:
    return item.factors | {"condition": item.condition}


def _columns(rows: list[Row], layout: Layout) -> list[str]:
    found = dict.fromkeys(column for row in rows for column in row.cells if column not in (ALL, JOINT))
    order = dict.fromkeys([*layout.labels.get(layout.columns or "", {}).values(), *found, ALL, JOINT])
    return [column for column in order if any(column in row.cells for row in rows)]


def _roles(run: Run, label: str) -> list[str]:
    used = run.manifest.models.get(label)
    model = ModelSpec.parse(used.spec).labelled(label) if used else None
    return [name for name, role in run.manifest.split.roles.items() if model and model.is_same(role.label, role.spec)]


def _flags(statuses: dict[str, int], letters: dict[str, int], roles: list[str]) -> Iterator[str]:
    if statuses["error"]:
        yield f"INCOMPLETE: {statuses['error']} answers are missing and not scored. Repeat the commands in run.json."
    total = sum(letters.values())
    for letter, count in letters.items():
        if total >= ONE_LETTER_MIN_ANSWERS and count >= ONE_LETTER_SHARE * total:
            yield f"The model picked {letter} in {count} of {total} answers: its scores mostly reflect position."
    if roles:
        yield f"This model was the split's {' and '.join(roles)}, which may favour it."
