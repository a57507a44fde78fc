"""How far a series is from the published humans and models. Those had other items, so nothing is paired."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import hypot
from statistics import fmean

from bigtom_gen.analysis.baselines import Figure, baselines, human_figures
from bigtom_gen.analysis.intervals import Estimate
from bigtom_gen.analysis.reports.tables import Cells, Row, Table

HUMANS = "humans"


@dataclass(frozen=True)
class Gap:
    """Ours minus theirs. The published models have no interval, so their gaps have none."""

    difference: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Distance:
    series: str
    split: str
    suite: str
    item_set: str
    reference: str
    mean_absolute: float
    rows: list[Cells[Gap]]


def measure_distances(table: Table) -> Iterator[Distance]:
    published = (replace(row, humans={**human_figures(table.suite, row.inference, row.factors)}) for row in table.rows)
    measured = [row for row in published if row.humans.keys() & row.cells.keys()]
    for reference in (HUMANS, *baselines().models) if measured else ():
        rows = [Cells(row.inference, row.factors, row.label, _gaps(row, reference)) for row in measured]
        mean = fmean(abs(gap.difference) for row in rows for gap in row.cells.values())
        yield Distance(table.name, table.split, table.suite, table.item_set, reference, mean, rows)


def _gaps(row: Row, reference: str) -> dict[str, Gap]:
    shared = [column for column in row.humans if column in row.cells]
    if reference == HUMANS:
        return {column: _with_interval(row.cells[column], row.humans[column]) for column in shared}
    theirs = baselines().models[reference][row.inference]
    return {column: Gap(row.cells[column].accuracy - theirs[column]) for column in shared}


def _with_interval(ours: Estimate, theirs: Figure | Estimate) -> Gap:
    """Newcombe's way to combine two independent intervals."""
    gap = ours.accuracy - theirs.accuracy
    below = hypot(ours.accuracy - ours.low, theirs.high - theirs.accuracy)
    above = hypot(ours.high - ours.accuracy, theirs.accuracy - theirs.low)
    return Gap(gap, gap - below, gap + above)
