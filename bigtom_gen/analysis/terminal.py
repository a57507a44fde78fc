"""A report as plain text, which reads the same in a terminal, a log and a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

from bigtom_gen.analysis.baselines import Figure, humans
from bigtom_gen.analysis.intervals import Estimate
from bigtom_gen.analysis.scores import grouped

if TYPE_CHECKING:
    from bigtom_gen.analysis.report import Report, Table

WIDTH = 100
LEGEND = (
    "Percent right, with 95% intervals over n scenarios. Joint: every item of a group is right. Unparsed, "
    "truncated and refused replies count as wrong."
)


def as_text(report: "Report") -> str:
    notes = [LEGEND]
    if any(row.humans for table in report.tables for row in table.rows):
        notes.append(f"* {humans().note}")
    parts = ["\n".join(_lines(table)) for table in report.tables]
    return "\n\n".join([*parts, "\n".join(fill(note, WIDTH) for note in notes)])


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Lay out rows of cells: the first column to the left, and the others to the right."""
    widths = [max(len(row[index]) for row in rows if index < len(row)) for index in range(len(rows[0]))]
    for first, *others in rows:
        cells = (cell.rjust(width) for cell, width in zip(others, widths[1:], strict=False))
        yield "  ".join([first.ljust(widths[0]), *cells]).rstrip()


def _lines(table: "Table") -> Iterator[str]:
    settings = [f"{name}={value}" for name, value in table.settings.items()]
    grader = [f"{table.graded} replies settled by {table.grader}"] if table.grader else []
    yield ", ".join([table.model, table.method, f"scored by {table.scoring}", *settings, *grader])
    yield f"Split {table.split}, suite {table.suite}, run {table.run}"
    yield f"Accuracy {percent(table.accuracy) or '-'}; over answered items {percent(table.accuracy_answered) or '-'}"
    yield ", ".join(f"{count} {status}" for status, count in table.statuses.items())
    yield from (f"! {flag}" for flag in table.flags)
    if table.columns:
        yield ""
        yield from aligned([["", *table.columns, "n"], *_rows(table)])


def _rows(table: "Table") -> Iterator[list[str]]:
    def cells(figures: Mapping[str, Estimate | Figure]) -> list[str]:
        return [percent(figures.get(column)) for column in table.columns]

    for inference, rows in grouped(table.rows, lambda row: row.inference).items():
        title = inference.replace("_", " ")
        if any(row.label for row in rows):
            yield [title]
        for row in rows:
            counts = sorted({cell.scenarios for cell in row.cells.values()} or {0})
            count = "–".join(map(str, dict.fromkeys([counts[0], counts[-1]])))
            yield [f"  {row.label}" if row.label else title, *cells(row.cells), count]
            if row.humans:
                yield ["    humans*", *cells(row.humans)]


def percent(figure: Estimate | Figure | None) -> str:
    return f"{100 * figure.accuracy:.1f} [{100 * figure.low:.0f}, {100 * figure.high:.0f}]" if figure else ""
