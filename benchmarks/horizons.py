"""Simulates `bigtom horizon` on models whose curves are known, beside grids of levels that are fixed beforehand."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from math import exp, log

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtr

from bigtom_gen.stats.horizons import HALF, MOST, Curve, next_round, ratio

CALLS, TOP, GRID = 120, 64, 16
Model = Callable[[float], float]
# The share that is solved at x times some level. Only the first two are among the curves that are fitted.
CURVES: dict[str, Model] = {
    "logistic": lambda x: expit(-3 * log(x)),
    "logistic, steep": lambda x: expit(-8 * log(x)),
    "normal": lambda x: ndtr(-2 * log(x)),
    "a constant risk at each step": lambda x: exp(-0.7 * x),
    "a straight line": lambda x: max(0.0, 1 - x / 2),
    "misses 12% at any level": lambda x: 0.88 * expit(-4 * log(x)),
    "guesses 10% at any level": lambda x: 0.1 + 0.9 * expit(-4 * log(x)),
    "three tasks, each twice as hard": lambda x: sum(expit(-6 * log(x * each)) for each in (0.5, 1, 2)) / 3,
}


def asked(tally: dict[int, tuple[int, int]], model: Model, levels: Iterable[int], random: np.random.Generator) -> Curve:
    for level, count in Counter(levels).items():
        solved, before = tally.get(level, (0, 0))
        tally[level] = solved + int(random.binomial(count, model(level))), before + count
    return Curve(tally)


def adaptive(model: Model, random: np.random.Generator) -> Curve:
    tally: dict[int, tuple[int, int]] = {}
    while levels := next_round(tally, TOP)[: CALLS - sum(count for _, count in tally.values())]:
        asked(tally, model, levels, random)
    return Curve(tally)


def width(curve: Curve) -> float:
    found = curve.crossing(HALF)
    return log(found.high / found.low)


def simulate(shape: Model, runs: int, random: np.random.Generator) -> list[float]:
    """Each run has another horizon, from 3 to 30. A grid gets three times the calls."""
    grids = [np.rint(space(1, TOP, GRID)).astype(int).tolist() for space in (np.linspace, np.geomspace)]
    rows, unit = [], {share: brentq(lambda x, share=share: shape(x) - share, 1e-3, 9) for share in (HALF, MOST)}
    for _ in range(runs):
        scale = exp(random.uniform(log(3), log(30))) / unit[HALF]

        def model(level: float, scale: float = scale) -> float:
            return shape(level / scale)

        curve = adaptive(model, random)
        covered = [(each := curve.crossing(share)).low <= scale * unit[share] <= each.high for share in (HALF, MOST)]
        fixed = [asked({}, model, (grid * CALLS)[: 3 * CALLS], random) for grid in grids]
        rows.append([*covered, ratio(curve, adaptive(model, random)).p < 0.05, *map(width, [curve, *fixed])])
    return np.mean(rows, axis=0).tolist()


def main() -> None:
    runs, random = int(sys.argv[1]) if sys.argv[1:] else 600, np.random.default_rng(0)
    print(
        "curve | covers 50% | covers 80% | equal models differ | high / low: adaptive | even grid | even in logarithms"
    )
    for name, shape in CURVES.items():
        found = simulate(shape, runs, random)
        print(
            name,
            *(f"{100 * each:.1f}" for each in found[:3]),
            *(f"{exp(each):.2f}" for each in found[3:]),
            sep=" | ",
            flush=True,
        )
    for rate in (0, 0.1, 0.25):
        curves = [adaptive(lambda level, rate=rate: rate / level, random) for _ in range(runs)]
        calls = [sum(count for _, count in curve.tally.values()) for curve in curves]
        placed = sum(curve.crossing(HALF).value < 1 for curve in curves)
        print(
            f"guesses {rate:.0%} at level 1: below level 1 in {placed} of {runs}; "
            f"calls: median {np.median(calls):.0f}, most {max(calls)}"
        )


if __name__ == "__main__":
    main()
