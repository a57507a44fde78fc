"""What a report plots. A plot holds one set of items, but for `suites`, which names both of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from matplotlib.figure import Figure

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.text import slug, unused
from bigtom_gen.families.suites import Layout
from bigtom_gen.reports import scores
from bigtom_gen.reports.charts import Climb, Panel, bar_chart, heat_map, ladder_chart, line_chart, scatter_plot
from bigtom_gen.reports.findings import Findings
from bigtom_gen.reports.games import title_of
from bigtom_gen.reports.grids import HUMAN_FIGURES, humans_note
from bigtom_gen.reports.horizons import Horizon
from bigtom_gen.reports.series import Series
from bigtom_gen.reports.tables import ALL, JOINT, Row, Table, headline
from bigtom_gen.stats.surface.shortcuts import best_solver
from bigtom_gen.store.frames import Frame
from bigtom_gen.store.plays import Measure

INTERVALS = "Bars have 95% intervals over scenarios."
HUMANS = "humans*"


@dataclass(frozen=True)
class _Plotted:
    series: Series
    table: Table
    layout: Layout

    @property
    def name(self) -> str:
        return self.table.name + ("" if self.table.complete else " (INCOMPLETE)")

    @property
    def rows(self) -> list[Row]:
        return [row for row in headline(self.table.rows, self.layout) if row.cells]

    @property
    def where(self) -> str:
        return f"{self.table.split}, {self.table.suite}, {len(self.series.scenarios)} scenarios"

    def headline_answers(self) -> dict[str, Frame]:
        answers, wanted = scores.scored(self.series.answers), self.layout.headline.items()
        return dict(scores.parts(answers.loc[[wanted <= own.items() for own in answers["factors"]]], "inference"))


def draw_plots(report: Findings) -> dict[str, Figure]:
    found = map(_Plotted, report.layouts, report.tables, report.layouts.values())
    sets = list(
        grouped(
            (each for each in found if each.rows and not each.series.run.manifest.horizon),
            lambda each: each.table.item_set,
        ).values()
    )
    plots: dict[str, Figure] = {}
    for plotted in sets:
        for kind, draw in _OF_ONE_SET.items():
            for figure in draw(plotted):
                plots[unused(f"{kind}-{slug(plotted[0].table.suite)}", plots)] = figure
    for paper, robust in product(sets, sets):
        same_split = paper[0].series.scenarios & robust[0].series.scenarios
        if same_split and (paper[0].table.suite, robust[0].table.suite) == ("paper", "robust"):
            for figure in _suites(paper, robust, report.seed):
                plots[unused("suites", plots)] = figure
    for ladder, own in grouped(report.horizons, lambda each: each.ladder).items():
        plots[unused(f"horizon-{slug(own[0].suite)}", plots)] = _horizons(ladder, own)
    for study in report.studies:
        if panels := [Panel(row.title, {"humans": {**row.cells}}) for row in study.rows if row.cells]:
            title = f"{study.split}, {study.suite}, {study.participants['counted']} participants"
            plots[unused(f"study-{slug(study.suite)}", plots)] = bar_chart(title, panels, HUMAN_FIGURES)
    for play in report.plays:
        for measure in play.measures:
            if measure.axes:
                name = unused(slug(f"{play.manifest.game} {measure.title}"), plots)
                plots[name] = _measure(f"{title_of(play)}: {measure.title}", measure, measure.axes)
    return plots


def _horizons(ladder: str, horizons: Sequence[Horizon]) -> Figure:
    climbs = {}
    for each in horizons:
        curve, levels = each.curve, np.geomspace(each.levels[0].level, each.levels[-1].level, 60).tolist()
        half, ends = each.half, (each.levels[0].level, each.levels[-1].level)
        climbs[each.series + ("" if each.complete else " (INCOMPLETE)")] = Climb(
            [(step.level, step.solved / step.asked, step.asked) for step in each.levels],
            [(level, curve.rate(level)) for level in levels],
            (half.level, half.low or ends[0], half.high or ends[1]) if half.level else None,
        )
    return ladder_chart(ladder, climbs, "A larger dot is more items. The bar is the horizon with its 95% interval.")


def _measure(title: str, measure: Measure, axes: tuple[str, str]) -> Figure:
    if measure.points:
        return scatter_plot(title, measure.points, axes, "A larger dot is more proposals. The line is equal value.")
    panels: dict[str, dict[str, list[tuple[float, ...]]]] = {}
    # A turn that one episode alone reached has no interval, and beside others would look the most certain.
    fewest = min(2, max(cell.episodes or 0 for row in measure.rows for cell in row.cells.values()))
    for row in measure.rows:
        for name, cell in (pair for pair in row.cells.items() if (pair[1].episodes or 0) >= fewest):
            values = (cell.value if each is None else each for each in (cell.value, cell.low, cell.high))
            point = float(row.label), *(each * (100 if cell.form == "share" else 1) for each in values)
            panels.setdefault(row.player, {}).setdefault(name, []).append(point)
    return line_chart(title, panels, axes, "Bands are 95% intervals over episodes.")


def _inferences(plotted: Sequence[_Plotted]) -> Iterator[Figure]:
    panels: dict[str, Panel] = {}
    for each in plotted:
        for row in each.rows:
            bars = {column: row.cells[column] for column in each.table.columns if column in row.cells}
            panels.setdefault(row.title, Panel(row.title)).bars[each.name] = dict(bars)
    with_humans = [row for row in plotted[0].rows if row.humans]
    for row in with_humans:
        panels[row.title].bars[HUMANS] = dict(row.humans)
    note = " *Gandhi et al. (2023), on the authors' items; their false belief alone was not published."
    note = f" {humans_note(plotted[0].table)}" if plotted[0].table.study else note
    yield bar_chart(plotted[0].where, list(panels.values()), INTERVALS + (note if with_humans else ""))


def _conditions(plotted: Sequence[_Plotted]) -> Iterator[Figure]:
    def accuracies(each: _Plotted) -> dict[str, float]:
        by_condition = scores.parts(each.series.answers, "condition")
        return {name: found.value for name, own in by_condition if (found := scores.accuracy(own))}

    yield heat_map(plotted[0].where, {each.name: accuracies(each) for each in plotted}, "Accuracy in each condition.")


def _methods(plotted: Sequence[_Plotted]) -> Iterator[Figure]:
    if len({each.table.method for each in plotted}) < 2:
        return
    panels: dict[str, Panel] = {}
    for each in plotted:
        model = each.name.replace(f"{each.table.model}, {each.table.method}", each.table.model, 1)
        for row in each.rows:
            column = next(column for column in (JOINT, ALL, *row.cells) if column in row.cells)
            panel = panels.setdefault(row.title, Panel(f"{row.title}: {column}"))
            panel.bars.setdefault(each.table.method, {})[model] = row.cells[column]
    yield bar_chart(plotted[0].where, list(panels.values()), INTERVALS)


def _suites(paper: Sequence[_Plotted], robust: Sequence[_Plotted], seed: int) -> Iterator[Figure]:
    ours, theirs = paper[0].headline_answers(), robust[0].headline_answers()
    panels = {inference: Panel(inference.replace("_", " ")) for inference in ours if inference in theirs}
    for plotted, asked in [(paper, ours), (robust, theirs)] if panels else []:
        suite = f"{plotted[0].table.suite} ({len(plotted[0].series.scenarios)} scenarios)"
        for each in plotted:
            for inference, answers in each.headline_answers().items():
                if inference in panels and (accuracy := scores.accuracy(answers)):
                    panels[inference].bars.setdefault(each.name, {})[suite] = accuracy
        for inference, panel in panels.items():
            ids = set(asked[inference]["item_id"])
            if (
                best := best_solver([item for item in plotted[0].series.run.items if item.id in ids], seed)
            ) is not None:
                panel.lines[suite] = best
    note = f"Accuracy on true and false beliefs; paper is with the initial belief. Chance is 50%. {INTERVALS}"
    if panels:
        title = f"{paper[0].table.split}: the different items of paper and robust"
        yield bar_chart(title, list(panels.values()), note, "best surface solver on those items")


_OF_ONE_SET: dict[str, Callable[[Sequence[_Plotted]], Iterator[Figure]]] = {
    "inferences": _inferences,
    "conditions": _conditions,
    "methods": _methods,
}
