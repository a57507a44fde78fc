"""A report's sections as sheets, which the text, Markdown, LaTeX and HTML forms share."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import LETTERS, indices
from bigtom_gen.core.text import quoted
from bigtom_gen.reports.benchmarks import benchmark_sheets
from bigtom_gen.reports.comparisons import Comparison
from bigtom_gen.reports.failures import Shown
from bigtom_gen.reports.findings import Findings
from bigtom_gen.reports.games import game_sheets, saying_sheets, transcript_sheets
from bigtom_gen.reports.grids import grid_of, humans_note, rating_sheets
from bigtom_gen.reports.horizons import horizon_sheets
from bigtom_gen.reports.series import settings_of, system_of
from bigtom_gen.reports.sheets import Sheet, percent, points
from bigtom_gen.reports.study_sheets import study_sheets
from bigtom_gen.reports.tables import JOINT, Row, Table, headline
from bigtom_gen.stats.estimates import ALPHA, Estimate

SCORES = (
    "Percent right, with 95% intervals over scenarios. Joint: every item of a group is right. Unparsed, "
    "truncated and refused replies count as wrong."
)
DIFFERENCES = (
    "Differences in points, paired and resampled by scenario, with 95% intervals that are not corrected. * marks p < "
    f"{ALPHA} after Holm's correction, which is over the {{}} overall tests, and apart over the {{}} tests of cells."
)
DISTANCES = (
    "Points above the figures of Gandhi et al. (2023), with the initial belief stated. Those were measured on the "
    "authors' items and prompts, 0-shot, so these are rough and unpaired. Mean is of the gaps without their signs."
)
ADAPTED = "The levels were chosen to suit this model, so compare horizons, and not these accuracies."
ON_REQUEST = ("failures", "transcripts")
USAGE = "Tokens are as each model reported them, a grader's aside. Costs are without discounts for batches or caches."


def build_sections(report: Findings, names: Sequence[str] = ()) -> dict[str, list[Sheet]]:
    """What the report says of its runs always comes first, whichever sections are chosen."""
    for name in names:
        if name.lower() not in SECTIONS:
            raise InputError(unknown("section", name, SECTIONS))
    chosen = [name.lower() for name in names] or [name for name in SECTIONS if name not in ON_REQUEST]
    notes = report.notes if "scores" in chosen else report.warnings
    built = {"notes": [Sheet(notes=notes)] if notes else []}
    built |= {name: list(SECTIONS[name](report)) for name in chosen}
    return {name: found for name, found in built.items() if found}


def _where(report: Findings, record: Any) -> str:
    several = len({table.item_set for table in report.tables}) > 1
    return f"{record.split}, {record.suite}" + (f", set {record.item_set}" if several else "")


def _scores(report: Findings) -> Iterator[Sheet]:
    for table, series in zip(report.tables, report.layouts, strict=True):
        system = [system_of(table.system)] if table.system else []
        grader = [f"{table.graded} replies settled by {table.grader}"] if table.grader else []
        version = f" (version {table.suite_version})" if table.suite_version > 1 else ""
        notes = [
            f"Split {table.split}, suite {table.suite}{version}, run {table.run}",
            f"Accuracy {percent(table.accuracy) or '-'}; over answered items {percent(table.accuracy_answered) or '-'}",
            *_samples(table),
            *([ADAPTED] if series.run.manifest.horizon else []),
            ", ".join(f"{count} {status}" for status, count in table.statuses.items()),
            *(f"! {flag}" for flag in table.flags),
        ]
        scoring = f"scored by {table.scoring}" + (" at every position" if table.rotated else "")
        title = ", ".join([table.model, table.method, scoring, *settings_of(table.settings), *system, *grader])
        yield Sheet(title, notes, grid_of(table.rows, table.columns, percent))
        yield from rating_sheets(table.name, table.ratings)
    humans = (humans_note(table) for table in report.tables if any(row.humans for row in table.rows))
    yield from [Sheet(notes=[SCORES, *dict.fromkeys(humans)])] if report.tables else []


def _samples(table: Table) -> Iterator[str]:
    if table.consistency:
        majority = percent(table.majority) or "-"
        yield f"Majority vote {majority}; consistency (two samples agree) {percent(table.consistency)}"


def _overview(report: Findings) -> Iterator[Sheet]:
    def line(table: Table, rows: list[Row]) -> list[str]:
        own = {row.title: row.cells.get(JOINT) for row in table.rows}
        lost = sum(count for status, count in table.statuses.items() if status != "answered")
        accuracies = [percent(table.accuracy), percent(table.accuracy_answered), str(lost)]
        return [table.name, *(percent(own.get(row.title)) for row in rows), *accuracies]

    for found in grouped(zip(report.tables, report.layouts.values(), strict=True), lambda p: p[0].item_set).values():
        tables, layout = [table for table, _ in found], found[0][1]
        if len(tables) > 1:
            rows = [row for row in headline(tables[0].rows, layout) if JOINT in row.cells]
            labels, inferences = {row.label for row in rows}, {row.inference for row in rows}
            names = [r.inference if len(labels) == 1 else r.label if len(inferences) == 1 else r.title for r in rows]
            grid = [["model", *(name.replace("_", " ") for name in names), "all items", "answered items", "unanswered"]]
            grid += [line(table, rows) for table in tables]
            measures = ["", *["joint accuracy"] * len(rows), "accuracy", "accuracy", "count"]
            of = f" It is of the rows {quoted(min(labels))}." if len(labels) == 1 and any(labels) else ""
            notes = [f"Percent, with 95% intervals. Joint accuracy needs every item of a group right.{of}"]
            if any(row.humans for row in rows):
                grid.append(["humans*", *(percent(row.humans.get(JOINT)) for row in rows)])
                notes.append(humans_note(tables[0]))
            yield Sheet(f"Overview: {_where(report, tables[0])}", notes if rows else [], grid, measures)


def _gap(gap: Estimate) -> str:
    return points(gap.value, gap.low, gap.high) + ("*" if gap.p_holm < ALPHA else " ")


def _differences(report: Findings, comparisons: list[Comparison]) -> Iterator[Sheet]:
    for each in comparisons:
        title = f"{each.within + ': ' if each.within else ''}{each.first} minus {each.second}"
        tests = f"p = {each.overall.p:.2g}, corrected {each.overall.p_holm:.2g}"
        notes = [f"On {_where(report, each)}. Overall {_gap(each.overall).strip()}, {tests}"]
        yield Sheet(title, notes, grid_of(each.rows, each.columns, _gap))
    if comparisons:
        cells = sum(len(row.cells) for each in comparisons for row in each.rows)
        yield Sheet(notes=[DIFFERENCES.format(len(comparisons), cells)])


def _position(report: Findings) -> Iterator[Sheet]:
    for tables in grouped(report.tables, lambda table: table.item_set).values():
        if not any(table.position.picked_first for table in tables):
            continue
        grid = [["model", "picked A", "key was A", "same option in every order"]]
        for table in tables:
            key = "" if table.position.key_first is None else f"{100 * table.position.key_first:.1f}"
            grid.append([table.name, percent(table.position.picked_first), key, percent(table.position.consistent)])
        grid = grid if any(row[-1] for row in grid[1:]) else [row[:-1] for row in grid]
        yield Sheet(
            f"Position bias: {_where(report, tables[0])}",
            ["Percent of answered items, with each order taken by itself."],
            grid,
        )


def _distances(report: Findings) -> Iterator[Sheet]:
    for distances in grouped(report.distances, lambda each: (each.item_set, each.series)).values():
        grid = [["inference", *(each.reference for each in distances)]]
        for rows in zip(*(each.rows for each in distances), strict=True):
            grid.append([rows[0].inference.replace("_", " ")])
            grid += [
                [f"  {name}", *(points(row.cells[name].value, *row.cells[name].bounds) for row in rows)]
                for name in rows[0].cells
            ]
        grid.append(["mean", *(f"{100 * each.mean_absolute:.1f}" for each in distances)])
        yield Sheet(f"{distances[0].series} minus the published figures", [f"On {_where(report, distances[0])}"], grid)
    yield from [Sheet(notes=[DISTANCES])] if report.distances else []


def _usage(report: Findings) -> Iterator[Sheet]:
    for found in grouped(report.usage, lambda each: each.item_set).values():
        grid = [["model", "calls", "input tokens", "output tokens", "cost"]]
        for each in found:
            counts = ("unknown" if n is None else f"{n:,}" for n in (each.calls, each.input_tokens, each.output_tokens))
            grid.append([each.series, *counts, "unknown" if each.cost is None else f"${each.cost:,.4f} ({each.price})"])
        yield Sheet(f"Tokens and cost: {_where(report, found[0])}", [USAGE], grid)


def _failures(report: Findings) -> Iterator[Sheet]:
    def lines(heading: str, item: Shown) -> Iterator[str]:
        story = (f"[[{text}]]" if index in item.marked else text for index, text in enumerate(item.sentences))
        yield f"{heading} ({item.condition}): {' '.join(story)}"
        for name, choice, text in [("Key", item.key, item.expected), ("Answer", item.choice, item.parsed)]:
            picked = ", ".join(f"{LETTERS[index]}) {item.options[index]}" for index in indices(choice))
            yield f"{name}: {text or item.status if choice is None else picked or 'none'}"
        yield from (f"{name}: {text}" for name, text in [("Reasoning", item.reasoning), ("Reply", item.reply)] if text)

    for each in report.failures():
        matched = lines("Matched item", each.matched) if each.matched else ()
        yield Sheet(f"{each.series} failed {each.item_id}", [*lines("Item", each.failed), *matched])


SECTIONS: dict[str, Callable[[Findings], Iterator[Sheet]]] = {
    "scores": _scores,
    "overview": _overview,
    "horizons": lambda report: horizon_sheets(report.horizons, report.horizon_ratios),
    "benchmarks": lambda report: benchmark_sheets(report.benchmarks),
    "studies": lambda report: (sheet for study in report.studies for sheet in study_sheets(study)),
    "games": lambda report: (sheet for play in report.plays for sheet in game_sheets(play)),
    "saying": lambda report: saying_sheets(report.layouts, report.tables, report.plays),
    "comparisons": lambda report: _differences(report, report.comparisons),
    "effects": lambda report: _differences(report, report.effects),
    "position": _position,
    "distances": _distances,
    "usage": _usage,
    "failures": _failures,
    "transcripts": lambda report: (sheet for play in report.plays for sheet in transcript_sheets(play)),
}
