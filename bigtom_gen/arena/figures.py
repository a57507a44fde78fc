"""Figures with intervals over episodes, and the table of moves that every game has."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev

import numpy as np
from scipy.special import stdtrit

from bigtom_gen.analysis.intervals import ALPHA, estimate
from bigtom_gen.analysis.scores import grouped
from bigtom_gen.evaluation.plays import Episode, Figure, Measure, MeasureRow

# Each value with the unit of its episode. A unit's values are averaged first.
Values = Iterable[tuple[str, float]]
RESAMPLES = 2_000


def share(values: Values, beside: str = "") -> Figure | None:
    if not (found := estimate(by_unit(values))):
        return None
    return Figure(
        value=found.accuracy, low=found.low, high=found.high, episodes=found.scenarios, form="share", beside=beside
    )


def mean(values: Values, beside: str = "") -> Figure | None:
    """With Student's 95% interval."""
    if not (means := list(map(fmean, by_unit(values)))):
        return None
    figure = Figure(value=fmean(means), episodes=len(means), beside=beside)
    if len(means) > 1:
        margin = float(stdtrit(len(means) - 1, 1 - ALPHA / 2)) * stdev(means) / len(means) ** 0.5
        figure.low, figure.high = figure.value - margin, figure.value + margin
    return figure


def count(value: int) -> Figure:
    return Figure(value=value, form="count")


def resamples(units: Sequence[str], times: int = RESAMPLES) -> np.ndarray:
    """A weight for each value: 1 in the first row, and in the others how often its unit is drawn."""
    names, places = np.unique(units, return_inverse=True)
    drawn = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), times)
    return np.vstack([np.ones(len(names)), drawn])[:, places]


def resampled(values: np.ndarray, units: Sequence[str], level: float = 0.95) -> Figure | None:
    """From a statistic's value under each row of `resamples`. Under five episodes give no interval."""
    if not np.isfinite(values[0]):
        return None
    figure = Figure(value=float(values[0]), episodes=len(set(units)))
    if len(set(units)) >= 5:
        figure.low, figure.high = map(
            float, np.quantile(values[np.isfinite(values)], [(1 - level) / 2, (1 + level) / 2])
        )
    return figure


def line_through(units: Sequence[str], points: Sequence[tuple[float, float]]) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's r and the slope of y on x, under each resample. Without spread they are NaN."""
    weights, (x, y) = resamples(units), np.array(points).T
    mx, my, xx, yy, xy = (weights @ np.column_stack([x, y, x * x, y * y, x * y]) / weights.sum(1, keepdims=True)).T
    vx, vy = (np.where(each > 1e-9, each, np.nan) for each in (xx - mx**2, yy - my**2))
    return (xy - mx * my) / np.sqrt(vx * vy), (xy - mx * my) / vx


def row(player: str, label: object, cells: Mapping[str, Figure | None]) -> MeasureRow:
    return MeasureRow(player=player, label=str(label), cells={name: cell for name, cell in cells.items() if cell})


def moves_measure(episodes: Sequence[Episode]) -> Measure:
    made = [(each.players[move.seat], each.unit, move) for each in episodes for move in each.moves if move.attempts]
    rows = []
    for player, own in grouped(made, lambda each: each[0]).items():
        kinds = grouped(own, lambda each: each[2].kind.split("_", 1)[-1])
        for kind, moves in (kinds | {"all": own}).items():
            cells: dict[str, Figure | None] = {"moves": count(len(moves))}
            for status in ("illegal", "unreadable"):
                cells[status] = share((unit, move.attempts[0].status == status) for _, unit, move in moves)
            cells["passes"] = share((unit, move.made is None) for _, unit, move in moves)
            rows.append(row(player, kind, cells))
    note = "Percent of moves whose first try was illegal or unreadable, and of those that failed twice and so passed."
    return Measure(title="Illegal moves", note=note, rows=rows)


def by_unit(values: Values) -> list[list[float]]:
    return [[float(value) for _, value in own] for own in grouped(values, lambda pair: pair[0]).values()]
