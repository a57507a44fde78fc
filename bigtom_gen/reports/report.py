"""Reports over any number of runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.text import column_name
from bigtom_gen.evaluation.recovery import load_run
from bigtom_gen.evaluation.selection import matching
from bigtom_gen.models.prices import Prices, check_labels
from bigtom_gen.reports.csv_rows import as_csv
from bigtom_gen.reports.findings import Findings
from bigtom_gen.reports.forms import Forms, Record, Sections
from bigtom_gen.reports.people import load_sample
from bigtom_gen.reports.revisions import outdated
from bigtom_gen.reports.sections import build_sections
from bigtom_gen.reports.series import Series, by_split, mixed_versions, on_common_questions, series_of
from bigtom_gen.reports.sheets import Sheet
from bigtom_gen.reports.tables import factors_of
from bigtom_gen.store.experiments import experiment_runs, runs_in
from bigtom_gen.store.frames import Frame, answers_frame, flattened
from bigtom_gen.store.logs import load_log, logs_in
from bigtom_gen.store.plays import Play, load_play
from bigtom_gen.store.runs import Run, run_kind

if TYPE_CHECKING:
    from bigtom_gen.reports.pictures import Picture


class Report(Findings, Forms):
    """Print it, write it in another form, or read its figures, which are fractions.

    The sections are scores, overview, horizons, benchmarks, studies, games, saying, comparisons, effects, position,
    distances and usage, and on request failures and transcripts.
    """

    def to_pandas(self) -> Frame:
        """A row for each answer that is reported, with its run and the name of its series."""
        import pandas as pd

        frames = [each.answers.assign(run=str(each.run.path), series=each.name) for each in self.layouts]
        frames += [each.answers.assign(run=str(each.run.path), series="humans") for each in self.samples]
        return flattened(pd.concat(frames or [answers_frame([], [])], ignore_index=True))

    def to_record(self) -> Record:
        parts = (
            "tables",
            "studies",
            "comparisons",
            "effects",
            "distances",
            "usage",
            "benchmarks",
            "horizons",
            "horizon_ratios",
        )
        games = [
            {"run": str(play.path), "complete": not play.missing, **dict(play.manifest), "measures": play.measures}
            for play in self.plays
        ]
        return {name: getattr(self, name) for name in parts} | {"games": games, "notes": self.notes}

    def sheets(self, sections: Sections = ()) -> list[Sheet]:
        return [sheet for section in build_sections(self, as_list(sections)).values() for sheet in section]

    def to_csv(self) -> str:
        return as_csv(self)

    def to_html(self) -> str:
        from bigtom_gen.reports.html_page import report_page

        return report_page(self, self.pictures)

    def draw(self) -> dict[str, "Picture"]:
        from bigtom_gen.reports.plots import draw_plots

        return draw_plots(self)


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

    A run may also be a log of Inspect or lm-eval on one of our tasks, or a folder of such logs.
    `by` names the factors to break each inference down by, or `condition`. `baseline` is the model or method that the
    others are compared with. `common` cuts the runs of a split and suite down to the items that all of them answered.
    `prices` gives a model's dollars for a million input and output tokens, by its label.
    """
    factors, globs = as_list(by), as_list(conditions)
    opened = (_opened(run) for given in runs_in(as_list(runs)) for run in logs_in(given) or [given])
    if not (distinct := {run.path.resolve(): run for run in opened}.values()):
        raise InputError("no run is given.")
    loaded, plays = (
        [run for run in distinct if isinstance(run, Run)],
        [run for run in distinct if isinstance(run, Play)],
    )
    wanted = {item.id for item in matching([item for run in loaded for item in run.items], globs)}
    series = series_of([run for run in loaded if run.manifest.kind == "eval"], wanted)
    samples = [load_sample(run, wanted) for run in loaded if run.manifest.kind == "study"]
    unbegun = [path for each in as_list(runs) for path in experiment_runs(each) if not (path / "run.json").exists()]
    notes = [*outdated(loaded), *(f"! INCOMPLETE: {path} has not been begun. Repeat `bigtom run`." for path in unbegun)]
    notes += (
        f"! INCOMPLETE: {play.path} lacks {play.missing} episodes, and short ones finish first. Repeat its command."
        for play in plays
        if play.missing
    )
    known = dict.fromkeys(
        factor for run in loaded for item in run.items for factor in factors_of(item.factors, item.condition)
    )
    factors = [factor if factor in known else column_name(factor) for factor in factors]
    for factor in factors:
        if factor not in known:
            raise InputError(unknown("factor", factor, known))
    check_labels("price", prices or {}, [each.way.model for each in series])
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
    notes += [*mixed_versions(series), *_item_sets(series)]
    return Report(layouts, studied, plays, notes, unbegun, baseline, prices or {}, seed, factors)


def _opened(run: StrPath | Run | Play) -> Run | Play:
    if isinstance(run, Run | Play):
        return run
    if Path(run).is_file():
        return load_log(Path(run))
    return load_play(run) if run_kind(run) == "play" else load_run(run)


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
    sets = grouped((each for each in series if not each.run.manifest.horizon), lambda each: each.item_set)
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
