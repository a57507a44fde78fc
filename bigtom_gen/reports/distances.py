"""How far a series is from the published humans and models. Those had other items, so nothing is paired."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from bigtom_gen.reports.baselines import baselines, human_figures
from bigtom_gen.reports.tables import Cells, Row, Table
from bigtom_gen.stats.estimates import Estimate, gap_between

HUMANS = "humans"


@dataclass(frozen=True)
class Distance:
    """Ours minus theirs. The published models have no interval, so their gaps have none."""

    series: str
    split: str
    suite: str
    item_set: str
    reference: str
    mean_absolute: float
    rows: list[Cells[Estimate]]


def measure_distances(table: Table) -> Iterator[Distance]:
    published = (replace(row, humans={**human_figures(table.suite, row.inference, row.factors)}) for row in table.rows)
    measured = [row for row in published if row.humans.keys() & row.cells.keys()]
    for reference in (HUMANS, *baselines().models) if measured else ():
        rows = [Cells(row.inference, row.factors, row.label, _gaps(row, reference)) for row in measured]
        mean = fmean(abs(gap.value) for row in rows for gap in row.cells.values())
        yield Distance(table.name, table.split, table.suite, table.item_set, reference, mean, rows)


def _gaps(row: Row, reference: str) -> dict[str, Estimate]:
    shared = [column for column in row.humans if column in row.cells]
    if reference == HUMANS:
        return {column: gap_between(row.cells[column], row.humans[column]) for column in shared}
    theirs = baselines().models[reference][row.inference]
    return {column: gap_between(row.cells[column], Estimate(theirs[column])) for column in shared}
