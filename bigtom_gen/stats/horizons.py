"""The level at which a model solves a given share of the items, and which levels to ask next.

Success falls with the logarithm of the level. The fit is Bayesian, over a grid of curves, since that stays valid
however the levels were chosen and however few items there are. Beside logistic curves, the grid has lopsided ones, and
ones that never reach 100% or 0%.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from math import exp, log

import numpy as np

from bigtom_gen.stats.estimates import ALPHA, Estimate

# By level: the items that were solved, and those that were asked.
Tally = Mapping[int, tuple[int, int]]
HALF, MOST = 0.5, 0.8
_STEP = 0.025
# The logarithms of the levels at which half are solved, from 1/8 to about 2,000. Each is as likely beforehand.
_PLACES = np.arange(-2.1, 7.6, _STEP)
_SLOPES = np.geomspace(0.9, 30, 11)
# With their prior weights: the skew of the curve, the share that is missed however low the level, and the share that is
# solved however high.
_SKEWS, _LAPSES, _FLOORS = {0.4: 0.25, 1: 0.5, 4: 0.25}, {0: 0.45, 0.06: 0.25, 0.14: 0.3}, {0: 0.7, 0.2: 0.3}
# The shares solved at which items are aimed, in turn. Those at 30% balance those at 80%, which pins the slope.
_AIMS = (HALF, MOST, 0.3, HALF, 0.3)
FIRST_LEVELS, LEAST_ROUND, GROWTH = (1, 2, 4), 12, 3


@cache
def _shapes() -> tuple[np.ndarray, ...]:
    """Each curve's slope, skew, lapse, floor and prior weight, as columns."""
    rows = [
        (s, k, a, f, _SKEWS[k] * _LAPSES[a] * _FLOORS[f]) for s, k, a, f in product(_SLOPES, _SKEWS, _LAPSES, _FLOORS)
    ]
    return tuple(np.array(rows).T[:, :, None])


def _logit_at(share: float) -> np.ndarray:
    _, skew, lapse, floor, _ = _shapes()
    return np.asarray(-np.log(((share - floor) / (1 - lapse - floor)) ** (-1 / skew) - 1))


def _rates(level: float) -> np.ndarray:
    """By shape and place."""
    slope, skew, lapse, floor, _ = _shapes()
    logit = _logit_at(HALF) - slope * (log(level) - _PLACES)
    return np.asarray(np.clip(floor + (1 - lapse - floor) * np.exp(-skew * np.logaddexp(0, -logit)), 1e-4, 1 - 1e-4))


@lru_cache(maxsize=128)
def _logs(level: int) -> tuple[np.ndarray, np.ndarray]:
    return np.log(rates := _rates(level)).astype(np.float32), np.log1p(-rates).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Curve:
    tally: Tally

    @cached_property
    def _weights(self) -> np.ndarray:
        total = np.log(_shapes()[-1]).astype(np.float32) + np.zeros(len(_PLACES), np.float32)
        for level, (solved, asked) in self.tally.items():
            right, wrong = _logs(level)
            total += solved * right + (asked - solved) * wrong
        weights = np.exp(total - total.max()).astype(float)
        return np.asarray(weights / weights.sum())

    def spread(self, share: float) -> np.ndarray:
        """The chance that each place is where this share is solved. What lies below all of them counts as the first."""
        shifts = np.rint((_logit_at(share) - _logit_at(HALF)) / _shapes()[0] / _STEP).astype(int)
        places = np.clip(np.arange(len(_PLACES)) - shifts, 0, len(_PLACES) - 1)
        return np.bincount(places.ravel(), self._weights.ravel(), len(_PLACES))

    def crossing(self, share: float) -> Estimate:
        median, low, high = _quantiles(self.spread(share), _PLACES, [0.5, ALPHA / 2, 1 - ALPHA / 2])
        return Estimate(median, low, high, measure="level")

    def rate(self, level: float) -> float:
        return float((self._weights * _rates(level)).sum())


def _quantiles(chances: np.ndarray, places: np.ndarray, shares: list[float]) -> list[float]:
    """As levels. Each place's chance is spread over the step around it."""
    return [
        exp(each)
        for each in np.interp(shares, np.cumsum([0, *chances]), [places[0] - _STEP / 2, *(places + _STEP / 2)])
    ]


def ratio(first: Curve, second: Curve) -> Estimate:
    """Of two horizons. Its p is twice the chance that they are in the other order."""
    chances = np.correlate(first.spread(HALF), second.spread(HALF), "full")
    gaps, middle = _STEP * (np.arange(len(chances)) - len(_PLACES) + 1), len(_PLACES) - 1
    p = min(1.0, 2 * min(chances[:middle].sum(), chances[middle + 1 :].sum()) + chances[middle])
    median, low, high = _quantiles(chances, gaps, [0.5, ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(median, low, high, measure="ratio", p=float(p), p_holm=float(p))


def next_round(tally: Tally, top: int) -> list[int]:
    """The levels to ask next, or none once the horizon is surely below level 1 or above `top`.

    They are spread as widely as the places aimed at are in doubt, and stay near what has been tried, since high levels
    cost more. Any start of the list is a fair sample of it.
    """
    if not tally:
        return [min(top, level) for level in FIRST_LEVELS] * (LEAST_ROUND // len(FIRST_LEVELS))
    curve, asked = Curve(tally), sum(count for _, count in tally.values())
    half = curve.crossing(HALF)
    if any(
        tally.get(edge, (0, 0))[1] >= LEAST_ROUND and beyond
        for edge, beyond in [(1, half.high < 1), (top, half.low > top)]
    ):
        return []
    # Steps of the golden ratio spread evenly however many are taken.
    shares = [0.2 + 0.6 * ((0.5 + n * 0.618034) % 1) for n in range(max(LEAST_ROUND, asked // 3))]
    aimed = {aim: _quantiles(curve.spread(aim), _PLACES, shares) for aim in dict.fromkeys(_AIMS)}
    wanted = (aimed[_AIMS[n % len(_AIMS)]][n] for n in range(len(shares)))
    return [max(1, min(round(level), top, GROWTH * max(tally))) for level in wanted]
