"""Putting a study's people beside a model, only where the two were asked the same."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bigtom_gen.core.items import LETTERED, indices
from bigtom_gen.families.suites import Layout
from bigtom_gen.reports.people import Sample
from bigtom_gen.reports.scores import keyed
from bigtom_gen.reports.series import Series
from bigtom_gen.reports.tables import Table, partition, tabulate
from bigtom_gen.store.frames import Frame


def table_with_humans(series: Series, layout: Layout, samples: Iterable[Sample]) -> tuple[Table, list[str]]:
    """The series' table, and notes on the people's answers that it leaves out."""
    studies = [each for each in samples if _is_of(series, each)]
    baseline = baseline_of(series, studies)
    table, notes = tabulate(series, layout, baseline), list(_left_out(series, studies, baseline))
    if not baseline:
        return table, notes
    ours, theirs = _conditions(series.answers, layout), _conditions(baseline.answers, layout)
    rows = []
    for row in table.rows:
        cells = {name: (row.inference, *row.factors.items(), name) for name in row.humans}
        alike = {name: row.humans[name] for name, cell in cells.items() if ours.get(cell) == theirs[cell]}
        rows.append(replace(row, humans=alike))
    if rows != table.rows:
        notes.append(
            f"Some cells of {series.run.path} have no humans, since {baseline.run.path} covers only a part of their "
            "conditions. The section `studies` has its own figures."
        )
    return replace(table, rows=rows), notes


def baseline_of(series: Series, studies: Iterable[Sample]) -> Sample | None:
    """One study, cut to the items that the series was asked: of the same revision if there is one, and the largest."""
    asked, revision = set(_wordings(keyed(series.answers))), series.run.manifest.split.revision
    cut = (
        replace(each, answers=each.answers.loc[[one in asked for one in _wordings(each.answers)]]) for each in studies
    )
    return max(
        (each for each in cut if len(each.answers)),
        key=lambda each: (each.run.manifest.split.revision == revision, len(each.answers)),
        default=None,
    )


def _is_of(series: Series, sample: Sample) -> bool:
    return (sample.mode, sample.run.manifest.suite) == ("answer", series.suite) and any(
        item.scenario_id in series.scenarios for item in sample.run.items
    )


def _wordings(answers: Frame) -> Iterator[tuple[object, ...]]:
    """An item's id would not do: another seed turns its options, which people see shuffled."""
    for row in answers.itertuples():
        key = frozenset(row.options[index] for index in (indices(row.answer) if row.kind in LETTERED else ()))
        yield row.scenario_id, row.condition, row.story, row.question, frozenset(row.options), key


def _conditions(answers: Frame, layout: Layout) -> dict[tuple[object, ...], set[str]]:
    """Those that each cell's figure rests on. A joint one has whole groups only."""

    def covered(own: Frame, joint: bool) -> set[str]:
        sizes = own.groupby("group")["item_id"].transform("nunique")
        return set((own[(sizes > 1) & (sizes == own["group_size"])] if joint else own)["condition"])

    rows = (row for row, _ in partition(keyed(answers), layout, covered))
    return {(row.inference, *row.factors.items(), name): own for row in rows for name, own in row.cells.items()}


def _left_out(series: Series, studies: Iterable[Sample], baseline: Sample | None) -> Iterator[str]:
    for each in studies:
        if not baseline or each.run is not baseline.run:
            why = (
                f"{baseline.run.path} is, and studies are not pooled."
                if baseline
                else "none of the answers that count is to an item that both were asked in the same words."
            )
            yield f"{each.run.path} is not the human baseline of {series.run.path}: {why}"
        elif len(baseline.answers) < (total := len(keyed(each.answers))):
            yield (
                f"The humans beside {series.run.path} are {len(baseline.answers)} of the {total} answers in "
                f"{each.run.path}: those to items that both were asked in the same words."
            )
