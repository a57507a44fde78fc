"""Rows of figures as rows of texts, and the notes that go under them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bigtom_gen.core.grouping import grouped
from bigtom_gen.reports.baselines import baselines
from bigtom_gen.reports.sheets import Sheet, scaled
from bigtom_gen.reports.tables import Cells, Row, Table
from bigtom_gen.stats.estimates import Estimate

HUMAN_FIGURES = "95% intervals are over participants and scenarios. Joint is an estimate from each scenario's rates."


def humans_note(table: Table) -> str:
    return f"* Humans are from the study {table.study}. {HUMAN_FIGURES}" if table.study else f"* {baselines().note}"


def rating_sheets(who: str, ratings: Mapping[str, Estimate]) -> list[Sheet]:
    grid = [
        ["condition", "mean", "scenarios"],
        *([name, scaled(mean), str(mean.scenarios)] for name, mean in ratings.items()),
    ]
    note = "These have no key. The first option is 1. Replies that gave no rating are left out."
    return [Sheet(f"{who}: ratings", [note], grid)] if ratings else []


def grid_of(rows: Sequence[Cells[Any]], columns: Sequence[str], show: Callable[[Any], str]) -> list[list[str]]:
    def cells(figures: Mapping[str, Any]) -> list[str]:
        return [show(figures[column]) if column in figures else "" for column in columns]

    grid = [["inference", *columns, "scenarios"]]
    for inference, own in grouped(rows, lambda row: row.inference).items():
        title = inference.replace("_", " ")
        grid += [[title]] if any(row.label for row in own) else []
        for row in own:
            counts = sorted({cell.scenarios for cell in row.cells.values()} or {0})
            count = "–".join(map(str, dict.fromkeys([counts[0], counts[-1]])))
            grid.append([f"  {row.label}" if row.label else title, *cells(row.cells), count])
            grid += [["    humans*", *cells(row.humans)]] if isinstance(row, Row) and row.humans else []
    return grid if columns else []
