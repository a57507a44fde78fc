"""Putting a study's people beside a model, only where the two were asked the same."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bigtom_gen.analysis.people import Sample
from bigtom_gen.analysis.reports.tables import Table, partition, tabulate
from bigtom_gen.analysis.scores import Answer, grouped, keyed
from bigtom_gen.analysis.series import Series
from bigtom_gen.records import Item
from bigtom_gen.suites import Layout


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
    asked, revision = {_wording(answer.item) for answer in keyed(series.answers)}, series.run.manifest.split.revision
    cut = (replace(each, answers=[a for a in each.answers if _wording(a.item) in asked]) for each in studies)
    return max(
        (each for each in cut if each.answers),
        key=lambda each: (each.run.manifest.split.revision == revision, len(each.answers)),
        default=None,
    )


def _is_of(series: Series, sample: Sample) -> bool:
    return (sample.mode, sample.run.manifest.suite) == ("answer", series.suite) and any(
        item.scenario_id in series.scenarios for item in sample.run.items
    )


def _wording(item: Item) -> tuple[object, ...]:
    """An item's id would not do: another seed turns its options, which people see shuffled."""
    key = frozenset(item.options[index] for index in item.keyed)
    return item.scenario_id, item.condition, item.story, item.question, frozenset(item.options), key


def _conditions(answers: Iterable[Answer], layout: Layout) -> dict[tuple[object, ...], set[str]]:
    """Those that each cell's figure rests on. A joint one has whole groups only."""

    def covered(own: list[Answer], joint: bool) -> set[str]:
        groups = grouped({answer.item.id: answer.item for answer in own}.values(), lambda item: item.group).values()
        return {item.condition for group in groups for item in group if not joint or 1 < len(group) == item.group_size}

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
        elif len(baseline.answers) < (total := len(list(keyed(each.answers)))):
            yield (
                f"The humans beside {series.run.path} are {len(baseline.answers)} of the {total} answers in "
                f"{each.run.path}: those to items that both were asked in the same words."
            )
