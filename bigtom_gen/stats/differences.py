"""Paired differences, resampled by scenario."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

from bigtom_gen.core.seeds import draw
from bigtom_gen.stats.estimates import ALPHA, Estimate, Outcomes, evened, weights_of

RESAMPLES = 4_000
# Enough that a p of 1 in 100,000 survives the correction for thousands of tests.
PERMUTATIONS = 100_000


def difference(first: Outcomes, second: Outcomes, seed: int) -> Estimate | None:
    """The first minus the second. It is significant only if both the resamples and the test find it so."""
    if not (shared := {scenario: own for scenario, own in first.items() if scenario in second}):
        return None
    gaps, weights = [fmean(own) - fmean(second[name]) for name, own in shared.items()], weights_of(shared.values())
    random, mean = np.random.default_rng(draw(2**63, seed)), fmean(gaps, weights)
    low, high, by_resamples = _bootstrap(*_tallied(evened(gaps, weights)), random)
    p = _sign_flip(*_tallied(np.multiply(gaps, weights).tolist()), random)
    low, high = min(low, mean), max(high, mean)
    if p >= ALPHA:
        low, high = min(low, 0), max(high, 0)
    elif low <= 0 <= high:
        p = max(ALPHA, by_resamples)
    return Estimate(mean, low, high, len(gaps), "difference", p, p)


def correct(family: Iterable[Estimate]) -> None:
    """Holm's correction, which holds however the tests depend on each other."""
    ordered, highest = sorted(family, key=lambda tested: tested.p), 0.0
    for rank, tested in enumerate(ordered):
        tested.p_holm = highest = min(1.0, max(highest, tested.p * (len(ordered) - rank)))


def _tallied(gaps: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """Gaps take few values, so drawing how often each value comes up is resampling them, at no cost in n."""
    return np.unique(np.round(gaps, 12), return_counts=True)


def _bootstrap(values: np.ndarray, counts: np.ndarray, random: np.random.Generator) -> tuple[float, float, float]:
    """The bounds, and the level at which one would be zero.

    Half a scenario at the widest gap each way keeps the interval open where the two sides nearly always agree.
    """
    # SciPy is slow to load, and the table after `eval` does without.
    from scipy.special import ndtr, ndtri, stdtr, stdtrit

    widest, total = np.abs(values).max() or 1.0, counts.sum()
    drawn = random.multinomial(total + 1, np.append(counts, [0.5, 0.5]) / (total + 1), RESAMPLES)
    # Hesterberg's wider percentiles, without which few scenarios give too narrow an interval.
    widening, means = np.sqrt((total + 1) / total), drawn @ np.append(values, [-widest, widest]) / (total + 1)
    tail, beyond = ndtr(stdtrit(total, ALPHA / 2) * widening), min((means <= 0).mean(), (means >= 0).mean())
    low, high = np.quantile(means, [tail, 1 - tail])
    return float(low), float(high), min(1.0, float(2 * stdtr(total, ndtri(beyond) / widening)))


def _sign_flip(values: np.ndarray, counts: np.ndarray, random: np.random.Generator) -> float:
    """The chance of so large a sum if each scenario's gap could as well have had the other sign."""
    observed, beyond, drawn = abs(values @ counts) - 1e-9, 0, 0
    # Only a small p needs all the draws (Besag and Clifford, 1991).
    while beyond < 200 and drawn < PERMUTATIONS:
        sums = (2 * random.binomial(counts, 0.5, (RESAMPLES, len(counts))) - counts) @ values
        beyond, drawn = beyond + int((np.abs(sums) >= observed).sum()), drawn + RESAMPLES
    return (beyond + 1) / (drawn + 1)
