"""Reports over any number of runs."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from bigtom_gen.analysis import sheets
from bigtom_gen.analysis.people import Sample, load_sample
from bigtom_gen.analysis.reports.distances import Distance, measure_distances
from bigtom_gen.analysis.reports.failures import Failure, find_failures
from bigtom_gen.analysis.reports.humans import table_with_humans
from bigtom_gen.analysis.reports.studies import Study, summarise
from bigtom_gen.analysis.reports.tables import Table, factors_of
from bigtom_gen.analysis.reports.usage import Usage, measure_usage
from bigtom_gen.analysis.revisions import outdated
from bigtom_gen.analysis.scores import grouped
from bigtom_gen.analysis.series import Series, by_split, on_common_questions, rivals_of, series_of
from bigtom_gen.errors import InputError, unknown
from bigtom_gen.evaluation.plays import Play, load_play
from bigtom_gen.evaluation.recovery import load_run
from bigtom_gen.evaluation.runs import Run, run_kind
from bigtom_gen.evaluation.selection import matching
from bigtom_gen.files import StrPath, as_list
from bigtom_gen.models.prices import Prices, check_labels
from bigtom_gen.printable import Printable
from bigtom_gen.suites import Layout

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Plot

    from bigtom_gen.analysis.reports.comparisons import Comparison

Sections = str | Sequence[str]


class Report(Printable):
    """Print it, write it in another form, or read its figures, which are fractions. Each is worked out on first use.

    The sections are scores, overview, studies, games, saying, comparisons, effects, position, distances and usage,
    and on request failures and transcripts.
    """

    def __init__(
        self,
        layouts: dict[Series, Layout],
        samples: dict[Sample, Layout],
        plays: list[Play],
        notes: list[str],
        baseline: str | None,
        prices: Prices,
        seed: int,
    ) -> None:
        self.layouts, self.samples, self.plays, self.seed = layouts, samples, plays, seed
        self._baseline, self._prices = baseline, prices
        tabled = [table_with_humans(series, layout, samples) for series, layout in layouts.items()]
        self.tables: list[Table] = [
            replace(table, flags=[*table.flags, *_mixed(series), *_fuller(series, layouts)])
            for series, (table, _) in zip(layouts, tabled, strict=True)
        ]
        self.notes = [*notes, *dict.fromkeys(note for _, own in tabled for note in own)]
        self.studies: list[Study] = [summarise(sample, layout) for sample, layout in samples.items()]

    @cached_property
    def comparisons(self) -> list["Comparison"]:
        from bigtom_gen.analysis.reports.comparisons import compare_series

        return compare_series(self.layouts, self._baseline, self.seed)

    @cached_property
    def effects(self) -> list["Comparison"]:
        from bigtom_gen.analysis.reports.comparisons import compare_levels

        return compare_levels(self.layouts, self.seed)

    @cached_property
    def distances(self) -> list[Distance]:
        return [distance for table in self.tables for distance in measure_distances(table)]

    @cached_property
    def usage(self) -> list[Usage]:
        return [measure_usage(series, self._prices) for series in self.layouts]

    @property
    def complete(self) -> bool:
        """Whether every answer and episode that was asked for, of those reported, is there."""
        return all(table.complete for table in self.tables) and not any(play.missing for play in self.plays)

    @property
    def warnings(self) -> list[str]:
        """The notes and every table's flags: what a reader must know, whichever figures they look at."""
        return [
            *self.notes,
            *(f"! {table.name} ({table.run}): {flag}" for table in self.tables for flag in table.flags),
        ]

    def failures(self) -> Iterator[Failure]:
        return (failure for series in self.layouts for failure in find_failures(series))

    def to_json(self) -> str:
        parts = ("tables", "studies", "comparisons", "effects", "distances", "usage")
        figures = {name: list(map(asdict, getattr(self, name))) for name in parts}
        games = [
            {"run": str(play.path), "complete": not play.missing, **dict(play.manifest), "measures": play.measures}
            for play in self.plays
        ]
        return json.dumps(figures | {"games": games, "notes": self.notes}, indent=2, default=BaseModel.model_dump)

    def to_text(self, sections: Sections = ()) -> str:
        return sheets.as_text(self._sheets(sections))

    def to_markdown(self, sections: Sections = ()) -> str:
        return sheets.as_markdown(self._sheets(sections))

    def to_latex(self, sections: Sections = ()) -> str:
        return sheets.as_latex(self._sheets(sections))

    def to_csv(self) -> str:
        """One figure a row."""
        from bigtom_gen.analysis.reports.tidy import as_csv

        return as_csv(self)

    def to_html(self) -> str:
        """One page that needs no other file, with the plots and the failures."""
        from bigtom_gen.analysis.reports.page import as_page

        return as_page(self)

    @cached_property
    def plots(self) -> dict[str, "Plot"]:
        """Matplotlib figures, by name."""
        from bigtom_gen.analysis.reports.plots import draw_plots

        return draw_plots(self)

    def save_plots(self, folder: StrPath, formats: str | Sequence[str] = "pdf") -> list[Path]:
        """Write each plot as pdf, svg or png."""
        from bigtom_gen.analysis.reports.charts import save_plots

        return save_plots(lambda: self.plots, Path(folder), as_list(formats))

    def __str__(self) -> str:
        return self.to_text()

    def _sheets(self, sections: Sections) -> list[sheets.Sheet]:
        from bigtom_gen.analysis.reports.sections import build_sections

        return [sheet for section in build_sections(self, as_list(sections)).values() for sheet in section]


def report(
    runs: StrPath | Run | Play | Sequence[StrPath | Run | Play],
    *,
    by: str | Sequence[str] = (),
    conditions: str | Sequence[str] = (),
    baseline: str | None = None,
    common: bool = False,
    prices: Prices | None = None,
    seed: int = 0,
) -> Report:
    """Score one run or several. A study among them is the human baseline of the others on its split and suite.

    `by` names the factors to break each inference down by, or `condition`. `baseline` is the model or method that the
    others are compared with. `common` cuts the runs of a split and suite down to the items that all of them answered.
    `prices` gives a model's dollars for a million input and output tokens, by its label.
    """
    factors, globs = as_list(by), as_list(conditions)
    opened = (
        load_play(run) if isinstance(run, Play) or run_kind(run) == "play" else load_run(run) for run in as_list(runs)
    )
    if not (distinct := {run.path.resolve(): run for run in opened}.values()):
        raise InputError("no run is given.")
    loaded, plays = (
        [run for run in distinct if isinstance(run, Run)],
        [run for run in distinct if isinstance(run, Play)],
    )
    wanted = {item.id for item in matching([item for run in loaded for item in run.items], globs)}
    series = series_of([run for run in loaded if run.manifest.kind == "eval"], wanted)
    samples = [load_sample(run, wanted) for run in loaded if run.manifest.kind == "study"]
    notes = list(outdated(loaded))
    notes += (
        f"! INCOMPLETE: {play.path} lacks {play.missing} episodes, and short ones finish first. Repeat its command."
        for play in plays
        if play.missing
    )
    known = dict.fromkeys(factor for run in loaded for item in run.items for factor in factors_of(item))
    for factor in factors:
        if factor not in known:
            raise InputError(unknown("factor", factor, known))
    check_labels("price", prices or {}, [each.first.model for each in series])
    if conditions:
        notes.append(f"Only the conditions {', '.join(as_list(conditions))} are reported.")
    notes += (
        f"! {run.path / 'results.jsonl'} has {run.damaged} damaged lines. Repeating `bigtom eval` writes it anew."
        for run in loaded
        if run.damaged
    )
    if common:
        series = _cut(series, notes)
    changes = {"rows": factors, "overall": True} if factors else {}
    layouts = {each: each.run.manifest.table.model_copy(update=changes) for each in series}
    studied = {each: each.run.manifest.table.model_copy(update=changes) for each in samples}
    return Report(layouts, studied, plays, [*notes, *_item_sets(series)], baseline, prices or {}, seed)


def _mixed(series: Series) -> Iterator[str]:
    used = series.run.manifest.models.get(series.first.model)
    if used and len(used.served_by) > 1:
        yield f"MIXED: the server answered as {' and as '.join(used.served_by)}. Evaluate each under its own label."


def _fuller(series: Series, among: Iterable[Series]) -> Iterator[str]:
    fullest, *others = rivals_of(series, among)
    ours, most = series.fullness[0], fullest.fullness[0]
    if series is not fullest and ours < most:
        yield f"A FULLER table of this model and method has {most} answered, and this one {ours}: {fullest.name}."
    elif series is fullest and others and others[0].fullness[0] < ours:
        yield f"This is the fullest of {len(others) + 1} tables of this model and method, with {ours} answered."
    elif others:
        yield f"{len(others) + 1} tables of this model and method stand side by side. This is {series.name}."


def _cut(series: list[Series], notes: list[str]) -> list[Series]:
    cut: dict[Series, Series] = {}
    for split in by_split(series):
        for alike in grouped(split, lambda each: each.suite).values():
            cut |= zip(alike, on_common_questions(alike), strict=True)
    notes += (
        f"{whole.name} ({whole.run.path}) is cut from {len(whole.questions)} to the {len(part.questions)} questions "
        "that all answered."
        for whole, part in cut.items()
        if whole.questions != part.questions
    )
    return [cut[each] for each in series]


def _item_sets(series: list[Series]) -> Iterator[str]:
    sets = grouped(series, lambda each: each.item_set)
    if len(sets) > 1:
        yield (
            f"These runs answered {len(sets)} different sets of items. Nothing is pooled or tested across sets. "
            "--common cuts the runs of one split and suite down to the items that they share."
        )
        for name, (first, *others) in sets.items():
            yield (
                f"Set {name}: {first.run.manifest.split.name}, {first.suite}, {len(first.questions)} questions of "
                f"{len(first.scenarios)} scenarios: {'; '.join(each.name for each in (first, *others))}."
            )
