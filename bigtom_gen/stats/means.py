"""Means and other statistics of values that come in units, such as episodes."""

from collections.abc import Iterable, Sequence
from math import nan
from statistics import fmean, stdev

import numpy as np
from scipy.special import stdtrit

from bigtom_gen.stats.estimates import ALPHA, Estimate, by_unit

RESAMPLES = 2_000


def resamples(units: Sequence[str], times: int = RESAMPLES) -> np.ndarray:
    """A weight for each value: 1 in the first row, and in the others how often its unit is drawn."""
    names, places = np.unique(units, return_inverse=True)
    drawn = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), times)
    return np.vstack([np.ones(len(names)), drawn])[:, places]


def line_through(units: Sequence[str], points: Sequence[tuple[float, float]]) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's r and the slope of y on x, under each resample. Without spread they are NaN."""
    weights, (x, y) = resamples(units), np.array(points).T
    mx, my, xx, yy, xy = (weights @ np.column_stack([x, y, x * x, y * y, x * y]) / weights.sum(1, keepdims=True)).T
    vx, vy = (np.where(each > 1e-9, each, np.nan) for each in (xx - mx**2, yy - my**2))
    return (xy - mx * my) / np.sqrt(vx * vy), (xy - mx * my) / vx


def mean_of(values: Iterable[tuple[str, float]]) -> Estimate | None:
    """A unit's values are averaged first. The interval is Student's."""
    if not (means := list(map(fmean, by_unit(values).values()))):
        return None
    centre, count = fmean(means), len(means)
    margin = float(stdtrit(count - 1, 1 - ALPHA / 2)) * stdev(means) / count**0.5 if count > 1 else nan
    return Estimate(centre, centre - margin, centre + margin, count, "mean")


def from_resamples(values: np.ndarray, units: Sequence[str], level: float = 0.95) -> Estimate | None:
    """From a statistic's value under each row of `resamples`. Under five units give no interval."""
    if not np.isfinite(values[0]):
        return None
    tails, count = [(1 - level) / 2, (1 + level) / 2], len(set(units))
    low, high = np.quantile(values[np.isfinite(values)], tails) if count >= 5 else (nan, nan)
    return Estimate(float(values[0]), float(low), float(high), count, "value")
