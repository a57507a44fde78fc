"""Paired comparisons: of two series on the same questions, and of two levels of a factor within one series."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.families.suites import Layout
from bigtom_gen.reports import scores
from bigtom_gen.reports.series import Series
from bigtom_gen.reports.tables import Cells, columns, partition
from bigtom_gen.stats.differences import correct, difference
from bigtom_gen.stats.estimates import Estimate, Outcomes
from bigtom_gen.store.frames import Frame

_Side = tuple[Outcomes, list[Cells[Outcomes]]]


@dataclass(frozen=True)
class Comparison:
    """`first` minus `second`. They name two series, or two levels of a factor `within` one series."""

    first: str
    second: str
    within: str | None
    split: str
    suite: str
    item_set: str
    overall: Estimate
    columns: list[str]
    rows: list[Cells[Estimate]]


def compare_series(layouts: dict[Series, Layout], baseline: str | None, seed: int) -> list[Comparison]:
    found = []
    pairs = list(_pairs(list(layouts), baseline))
    # Each item set is laid out as its first series is, so that rows match.
    shared = {series.item_set: layout for series, layout in reversed(layouts.items())}
    sides = {each: _side(each.answers, shared[each.item_set]) for each in {each for pair in pairs for each in pair}}
    for first, second in pairs:
        names = (first.name, second.name, None)
        found += _compare(first, names, sides[first], sides[second], shared[first.item_set], seed)
    return _corrected(found)


def compare_levels(layouts: dict[Series, Layout], seed: int) -> list[Comparison]:
    found = []
    for series, layout in layouts.items():
        for factor, levels in layout.effects.items():
            without = layout.model_copy(update={"rows": [name for name in layout.rows if name != factor]})
            first, second = (_side(answers, without) for answers in matched(series.answers, factor, levels))
            names = (layout.words(factor, levels[0]), layout.words(factor, levels[1]), series.name)
            found += _compare(series, names, first, second, without, seed)
    return _corrected(found)


def _pairs(series: Sequence[Series], baseline: str | None) -> Iterator[tuple[Series, Series]]:
    """Pairs on the same questions that share the model or the method, or that have the baseline on one side."""
    names = {each: (each.name, each.way.model, each.way.method) for each in series}
    if baseline and not any(baseline in own for own in names.values()):
        raise InputError(unknown("baseline", baseline, dict.fromkeys(name for own in names.values() for name in own)))
    for earlier, later in combinations(series, 2):
        alike = earlier.way.model == later.way.model or earlier.way.method == later.way.method
        if earlier.item_set != later.item_set:
            continue
        if not baseline:
            yield from [(later, earlier)] if alike else []
        elif (baseline in names[earlier]) != (baseline in names[later]):
            other, base = (later, earlier) if baseline in names[earlier] else (earlier, later)
            yield from [(other, base)] if alike or baseline == base.name else []


def matched(answers: Frame, factor: str, levels: tuple[str, str]) -> Iterator[Frame]:
    """Each level's answers that have a counterpart at the other."""
    answers = scores.keyed(answers)
    others = (frozenset(pair for pair in own.items() if pair[0] != factor) for own in answers["factors"])
    keys = zip(answers["scenario_id"], answers["inference"], answers["order"], others, strict=True)
    rest = np.fromiter(map(hash, keys), np.int64)
    first, second = (np.array([own.get(factor) == level for own in answers["factors"]], bool) for level in levels)
    return (answers[one & np.isin(rest, rest[other])] for one, other in ((first, second), (second, first)))


def _side(answers: Frame, layout: Layout) -> _Side:
    return scores.outcomes(answers), [part for part, _ in partition(answers, layout, scores.outcomes)]


def _compare(
    series: Series, names: tuple[str, str, str | None], first: _Side, second: _Side, layout: Layout, seed: int
) -> list[Comparison]:
    if not (overall := difference(first[0], second[0], seed)):
        return []
    theirs, rows = {(part.inference, *part.factors.items()): part.cells for part in second[1]}, []
    for part in first[1]:
        other = theirs.get((part.inference, *part.factors.items()), {})
        gaps = {name: gap for name, own in part.cells.items() if (gap := difference(own, other.get(name, {}), seed))}
        rows += [Cells(part.inference, part.factors, part.label, gaps)] if gaps else []
    where = (series.run.manifest.split.name, series.suite, series.item_set)
    return [Comparison(*names, *where, overall, columns(rows, layout), rows)]


def _corrected(comparisons: list[Comparison]) -> list[Comparison]:
    correct(comparison.overall for comparison in comparisons)
    correct(cell for comparison in comparisons for row in comparison.rows for cell in row.cells.values())
    return comparisons
