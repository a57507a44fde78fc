"""How far two benchmarks put the same models in the same order."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from bigtom_gen.core.seeds import draw
from bigtom_gen.stats.estimates import ALPHA, Estimate, Outcomes, weights_of

RESAMPLES = 1_000


def rank_agreement(first: Sequence[Outcomes], second: Sequence[Outcomes], seed: int) -> Estimate | None:
    """Kendall's tau-b, given each model's outcomes on each benchmark, or None if one of them ties all the models.

    The interval is from resampling each benchmark's scenarios. It is of these models, and not of models at large.
    """
    random = np.random.default_rng(draw(2**63, seed))
    ours, theirs = (_orders(each, random) for each in (first, second))
    untied = np.sqrt(np.abs(ours).sum(axis=1) * np.abs(theirs).sum(axis=1))
    if not untied[0]:
        return None
    tau, *resampled = (ours * theirs).sum(axis=1) / np.maximum(untied, 1)
    low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(float(tau), float(min(low, tau)), float(max(high, tau)), measure="tau")


def _orders(models: Sequence[Outcomes], random: np.random.Generator) -> np.ndarray:
    """The sign of each pair's gap: as measured in the first row, and resampled in the others."""
    scenarios = list(models[0])
    rates = np.array([[fmean(model[name]) for name in scenarios] for model in models])
    rates, count = rates * weights_of(models[0].values()), len(scenarios)
    drawn = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    totals = np.array([rates.sum(axis=1), *(rates @ counts for counts in drawn)])
    gaps = [totals[:, a] - totals[:, b] for a, b in combinations(range(len(models)), 2)]
    return np.asarray(np.sign(np.round(np.transpose(gaps), 9)))
