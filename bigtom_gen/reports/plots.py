"""What a report plots. A plot holds one set of items, but for `suites`, which names both of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.text import slug, unused
from bigtom_gen.families.suites import Layout
from bigtom_gen.reports import charts, scores
from bigtom_gen.reports.charts import Climb, Panel
from bigtom_gen.reports.findings import Findings
from bigtom_gen.reports.games import title_of
from bigtom_gen.reports.grids import HUMAN_FIGURES, humans_note
from bigtom_gen.reports.horizons import Horizon
from bigtom_gen.reports.pictures import Picture
from bigtom_gen.reports.series import Series
from bigtom_gen.reports.tables import ALL, JOINT, Row, Table, headline
from bigtom_gen.reports.usage import Usage
from bigtom_gen.stats.estimates import Estimate
from bigtom_gen.stats.surface.shortcuts import best_solver
from bigtom_gen.store.frames import Frame
from bigtom_gen.store.plays import Measure

INTERVALS = "Lines through the dots are 95% intervals over scenarios."
HUMANS = "humans*"
# These keep their colours and places, whichever of them a plot has.
MEASURES = ("true belief", "false belief", JOINT, ALL)
EFFORTS = ("default", "none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class _Plotted:
    """`order` has the names of the report's models and series, and `measures` those of its tables' columns."""

    series: Series
    table: Table
    layout: Layout
    usage: Usage
    order: Sequence[str]
    measures: Sequence[str]

    @property
    def name(self) -> str:
        return self.table.name + ("" if self.table.complete else " (INCOMPLETE)")

    @property
    def rows(self) -> list[Row]:
        return [row for row in headline(self.table.rows, self.layout) if row.cells]

    @property
    def where(self) -> str:
        return f"the suite {self.table.suite} of {self.table.split} ({len(self.series.scenarios)} scenarios)"

    def headline_answers(self) -> dict[str, Frame]:
        answers, wanted = scores.scored(self.series.answers), self.layout.headline.items()
        return dict(scores.parts(answers.loc[[wanted <= own.items() for own in answers["factors"]]], "inference"))

    def chances(self, row: Row, columns: Sequence[str]) -> set[float]:
        answers = self.series.answers
        answers = answers[answers["inference"] == row.inference]
        answers = answers.loc[[row.factors.items() <= own.items() for own in answers["factors"]]]
        found = (scores.chance(answers, joint) for joint in {name == JOINT for name in columns if name in row.cells})
        return {each for each in found if each}


def draw_plots(report: Findings) -> dict[str, Picture]:
    order = [*(table.model for table in report.tables), *(table.name for table in report.tables)]
    measures = [*MEASURES, *(name for table in report.tables for name in table.columns)]
    measures += (name for study in report.studies for name in study.columns)
    parts = zip(report.layouts, report.tables, report.layouts.values(), report.usage, strict=True)
    found = (_Plotted(*each, order, measures) for each in parts)
    shown = (each for each in found if each.rows and not each.series.run.manifest.horizon)
    sets, plots = list(grouped(shown, lambda each: each.table.item_set).values()), dict[str, Picture]()
    for plotted in sets:
        for kind, draw in _OF_ONE_SET.items():
            for picture in draw(plotted):
                plots[unused(f"{kind}-{slug(plotted[0].table.suite)}", plots)] = picture
    for paper, robust in product(sets, sets):
        same_split = paper[0].series.scenarios & robust[0].series.scenarios
        if same_split and (paper[0].table.suite, robust[0].table.suite) == ("paper", "robust"):
            for picture in _suites(paper, robust, report.seed):
                plots[unused("suites", plots)] = picture
    for ladder, own in grouped(report.horizons, lambda each: each.ladder).items():
        plots[unused(f"horizon-{slug(own[0].suite)}", plots)] = _horizons(ladder, own, order)
    for study in report.studies:
        if panels := [Panel(row.title, {"humans": {**row.cells}}) for row in study.rows if row.cells]:
            who = f"{study.participants['counted']} participants on the suite {study.suite} of {study.split}"
            chart = partial(charts.bar_chart, panels=panels, order=measures)
            plots[unused(f"study-{slug(study.suite)}", plots)] = Picture(f"Accuracy of {who}. {HUMAN_FIGURES}", chart)
    for play in report.plays:
        for measure in play.measures:
            if measure.axes:
                name = unused(slug(f"{play.manifest.game} {measure.title}"), plots)
                plots[name] = _measure(f"{measure.title} in {title_of(play)}.", measure, measure.axes)
    return plots


def _horizons(ladder: str, horizons: Sequence[Horizon], order: Sequence[str]) -> Picture:
    climbs = {}
    for each in horizons:
        curve, levels = each.curve, np.geomspace(each.levels[0].level, each.levels[-1].level, 60).tolist()
        half, ends = each.half, (each.levels[0].level, each.levels[-1].level)
        climbs[each.series + ("" if each.complete else " (INCOMPLETE)")] = Climb(
            [(step.level, step.solved / step.asked, step.asked) for step in each.levels],
            [(level, curve.rate(level)) for level in levels],
            (half.level, half.low or ends[0], half.high or ends[1]) if half.level else None,
        )
    note = "A larger dot is more items. A diamond is the horizon, where half are solved, with its 95% interval."
    chart = partial(charts.ladder_chart, climbs=climbs, order=order)
    return Picture(f"Items solved at each level of {ladder}. {note}", chart)


def _measure(title: str, measure: Measure, axes: tuple[str, str]) -> Picture:
    if measure.points:
        chart = partial(charts.scatter_plot, panels=measure.points, names=axes)
        return Picture(f"{title} A larger dot is more proposals. The line is equal value.", chart)
    panels: dict[str, dict[str, list[tuple[float, ...]]]] = {}
    # A turn that one episode alone reached has no interval, and beside others would look the most certain.
    fewest = min(2, max(cell.episodes or 0 for row in measure.rows for cell in row.cells.values()))
    for row in measure.rows:
        for name, cell in (pair for pair in row.cells.items() if (pair[1].episodes or 0) >= fewest):
            values = (cell.value if each is None else each for each in (cell.value, cell.low, cell.high))
            point = float(row.label), *(each * (100 if cell.form == "share" else 1) for each in values)
            panels.setdefault(row.player, {}).setdefault(name, []).append(point)
    chart = partial(charts.line_chart, panels=panels, names=axes)
    return Picture(f"{title} Bands are 95% intervals over episodes.", chart)


def _inferences(plotted: Sequence[_Plotted]) -> Iterator[Picture]:
    first, panels = plotted[0], dict[str, Panel]()
    for each in plotted:
        for row in each.rows:
            if row.title not in panels:
                panels[row.title] = Panel(row.title, chances=each.chances(row, each.table.columns))
            panels[row.title].bars[each.name] = {c: row.cells[c] for c in each.table.columns if c in row.cells}
    notes = [f"Accuracy on {first.where}.", INTERVALS]
    if JOINT in first.table.columns:
        notes.append("Joint is how often every item of a group is right, and has the lower line of chance.")
    if with_humans := [row for row in first.rows if row.humans]:
        published = "* Gandhi et al. (2023), on the authors' items; their false belief alone was not published."
        notes.append(humans_note(first.table) if first.table.study else published)
    for row in with_humans:
        panels[row.title].bars[HUMANS] = dict(row.humans)
    yield Picture(" ".join(notes), partial(charts.bar_chart, panels=list(panels.values()), order=first.measures))


def _conditions(plotted: Sequence[_Plotted]) -> Iterator[Picture]:
    def accuracies(each: _Plotted) -> dict[str, float]:
        by_condition = scores.parts(each.series.answers, "condition")
        return {name: found.value for name, own in by_condition if (found := scores.accuracy(own))}

    chart = partial(charts.heat_map, columns={each.name: accuracies(each) for each in plotted})
    yield Picture(f"Accuracy in each condition of {plotted[0].where}.", chart)


def _methods(plotted: Sequence[_Plotted]) -> Iterator[Picture]:
    if len({each.table.method for each in plotted}) < 2:
        return
    panels: dict[str, Panel] = {}
    for each in plotted:
        model = each.name.replace(f"{each.table.model}, {each.table.method}", each.table.model, 1)
        for row in each.rows:
            column = next(column for column in (JOINT, ALL, *row.cells) if column in row.cells)
            if row.title not in panels:
                panels[row.title] = Panel(f"{row.title}: {column}", chances=each.chances(row, [column]))
            panels[row.title].bars.setdefault(each.table.method, {})[model] = row.cells[column]
    chart = partial(charts.bar_chart, panels=list(panels.values()), order=plotted[0].order)
    yield Picture(f"Accuracy under each method, on {plotted[0].where}. {INTERVALS}", chart)


def _sweeps(plotted: Sequence[_Plotted]) -> Iterator[Picture]:
    """A line joins the series that differ in nothing but one setting."""
    flat = [(each, {**each.table.settings, **each.table.settings.get("extra", {})}) for each in plotted]
    several_methods = len({each.table.method for each in plotted}) > 1
    for name in dict.fromkeys(name for _, own in flat for name in own if name != "extra"):
        lines: dict[str, dict[str, Estimate]] = {}
        for each, own in flat:
            table, others = each.table, {k: v for k, v in own.items() if k not in (name, "extra")}
            rivals = [theirs for other, theirs in flat if other.table.model == table.model]
            # A back end's own cap follows from the effort.
            differing = [k for k, v in others.items() if any(theirs.get(k) != v for theirs in rivals)]
            differing = [k for k in differing if (name, k) != ("reasoning_effort", "max_tokens")]
            label = [table.model, *([table.method] if several_methods else []), *(f"{k}={own[k]}" for k in differing)]
            level, line = str(own.get(name, "default")), ", ".join(label)
            line = each.name if level in lines.get(line, {}) or not table.complete else line
            lines.setdefault(line, {}).update({level: table.accuracy} if table.accuracy else {})
        if lines := {line: own for line, own in lines.items() if len(own) > 1}:
            ticks = sorted({level for own in lines.values() for level in own}, key=_setting_rank)
            placed = {line: {float(ticks.index(k)): v for k, v in own.items()} for line, own in lines.items()}
            yield _against(name.replace("_", " "), plotted[0], placed, ticks)


def _setting_rank(level: str) -> tuple[Any, ...]:
    try:
        return 1, float(level)
    except ValueError:
        return (0, EFFORTS.index(level)) if level in EFFORTS else (2, level)


def _costs(plotted: Sequence[_Plotted]) -> Iterator[Picture]:
    priced = {
        each.name: {1000 * each.usage.cost / len(each.series.questions): each.table.accuracy}
        for each in plotted
        if each.usage.cost and each.table.accuracy
    }
    yield from [_against("dollars for 1,000 questions", plotted[0], priced)] if len(priced) > 1 else []


def _against(name: str, first: _Plotted, lines: dict[str, dict[float, Estimate]], ticks: Sequence[str] = ()) -> Picture:
    chance = scores.chance(first.series.answers)
    chart = partial(charts.accuracy_chart, scores=lines, name=name, order=first.order, chance=chance, ticks=ticks)
    return Picture(f"Accuracy against {name}, on {first.where}. {INTERVALS}", chart)


def _suites(paper: Sequence[_Plotted], robust: Sequence[_Plotted], seed: int) -> Iterator[Picture]:
    ours, theirs = paper[0].headline_answers(), robust[0].headline_answers()
    panels = {name: Panel(name.replace("_", " "), chances={0.5}) for name in ours if name in theirs}
    for plotted, asked in [(paper, ours), (robust, theirs)] if panels else []:
        suite = plotted[0].table.suite
        for each in plotted:
            for inference, answers in each.headline_answers().items():
                if inference in panels and (accuracy := scores.accuracy(answers)):
                    panels[inference].bars.setdefault(each.name, {})[suite] = accuracy
        for inference, panel in panels.items():
            ids = set(asked[inference]["item_id"])
            best = best_solver([item for item in plotted[0].series.run.items if item.id in ids], seed)
            panel.lines.update({} if best is None else {suite: best})
    where = f"{paper[0].where}, with the initial belief stated, and on {robust[0].where}"
    # The suites take colours that no measure has.
    chart = partial(charts.bar_chart, panels=list(panels.values()), order=MEASURES, line_label="best surface solver")
    yield from [Picture(f"Accuracy on true and false beliefs in {where}. {INTERVALS}", chart)] if panels else []


_OF_ONE_SET: dict[str, Callable[[Sequence[_Plotted]], Iterator[Picture]]] = {
    "inferences": _inferences,
    "methods": _methods,
    "sweep": _sweeps,
    "cost": _costs,
    "conditions": _conditions,
}
