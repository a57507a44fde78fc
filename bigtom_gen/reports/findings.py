"""What a report finds in its runs, before it is put in any form."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from bigtom_gen.families.suites import Layout
from bigtom_gen.models.prices import Prices
from bigtom_gen.reports.benchmarks import Benchmarks, compare_benchmarks
from bigtom_gen.reports.comparisons import Comparison, compare_levels, compare_series
from bigtom_gen.reports.distances import Distance, measure_distances
from bigtom_gen.reports.failures import Failure, find_failures
from bigtom_gen.reports.horizons import Horizon, HorizonRatio, compare_horizons, find_horizons
from bigtom_gen.reports.humans import table_with_humans
from bigtom_gen.reports.people import Sample
from bigtom_gen.reports.series import Series, rivals_of
from bigtom_gen.reports.studies import Study, summarise
from bigtom_gen.reports.tables import Table
from bigtom_gen.reports.usage import Usage, measure_usage
from bigtom_gen.store.plays import Play


class Findings:
    """The figures, which are fractions. Each is worked out on first use."""

    def __init__(
        self,
        layouts: dict[Series, Layout],
        samples: dict[Sample, Layout],
        plays: list[Play],
        notes: list[str],
        unbegun: list[Path],
        baseline: str | None,
        prices: Prices,
        seed: int,
        by: Sequence[str] = (),
    ) -> None:
        self.layouts, self.samples, self.plays, self.seed = layouts, samples, plays, seed
        self._baseline, self._prices, self._unbegun = baseline, prices, unbegun
        tabled = [table_with_humans(series, layout, samples) for series, layout in layouts.items()]
        self.tables: list[Table] = [
            replace(table, flags=[*table.flags, *_mixed(series), *_fuller(series, layouts)])
            for series, (table, _) in zip(layouts, tabled, strict=True)
        ]
        self.notes = [*notes, *dict.fromkeys(note for _, own in tabled for note in own)]
        self.studies: list[Study] = [summarise(sample, layout, by) for sample, layout in samples.items()]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return compare_series(self.layouts, self._baseline, self.seed)

    @cached_property
    def effects(self) -> list[Comparison]:
        return compare_levels(self.layouts, self.seed)

    @cached_property
    def benchmarks(self) -> Benchmarks | None:
        return compare_benchmarks([each for each in self.layouts if not each.run.manifest.horizon], self.seed)

    @cached_property
    def horizons(self) -> list[Horizon]:
        return find_horizons(list(self.layouts), self._prices, self.seed)

    @cached_property
    def horizon_ratios(self) -> list[HorizonRatio]:
        return compare_horizons(self.horizons)

    @cached_property
    def distances(self) -> list[Distance]:
        return [distance for table in self.tables for distance in measure_distances(table)]

    @cached_property
    def usage(self) -> list[Usage]:
        return [measure_usage(series, self._prices) for series in self.layouts]

    @property
    def complete(self) -> bool:
        """Whether every answer and episode that was asked for, of those reported, is there."""
        lacks = self._unbegun or any(play.missing for play in self.plays)
        return all(table.complete for table in self.tables) and not lacks

    @property
    def warnings(self) -> list[str]:
        """The notes and every table's flags: what a reader must know, whichever figures they look at."""
        return [
            *self.notes,
            *(f"! {table.name} ({table.run}): {flag}" for table in self.tables for flag in table.flags),
        ]

    def failures(self) -> Iterator[Failure]:
        return (failure for series in self.layouts for failure in find_failures(series))


def _mixed(series: Series) -> Iterator[str]:
    used = series.run.manifest.models.get(series.way.model)
    if used and used.mended:
        yield "Its code was changed after it had failed, and the answers from before stand here too."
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
