"""What may make a plot hard, and a guess at how often a model fails one, learned from all the plots tried."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

import numpy as np

from bigtom_gen.families.timeline.plots import FACT, FORMS, Plot
from bigtom_gen.families.timeline.tracker import source

RIDGE = 4.0


def traits(plot: Plot) -> list[float]:
    """Each is from 0 to about 1. `later` is the news that comes after the key's, and does not reach the whole chain."""
    percepts, chain = plot.percepts, plot.ask
    settling = source(percepts, chain, FACT)
    later = percepts[1 + max(n for n, each in enumerate(percepts) if each is settling or not n) :]
    simpler = ("", chain[0], chain[-1], chain[1:], chain[:-1])
    return [
        *(len(later) >= count for count in (1, 2, 3, 4)),
        *(plot.belief(each) != plot.key for each in simpler),
        *(any(step.kind == kind for step in plot.steps) for kind in FORMS),
        settling is percepts[0],
        bool(settling and settling.said),
        bool(settling and settling.witnesses != settling.audience),
        any(each.said for each in later),
        any(each.witnesses != each.audience for each in later),
        sum(len({*chain} - each.audience) == 1 for each in later) / 3,
        len(chain) / 4,
        len(plot.steps) / 24,
    ]


def expected_failure(failures: Mapping[Plot, Sequence[float]]) -> Callable[[Plot], float]:
    """Ridge regression. It is rounded, so that every machine chooses the same plots."""
    x, y = np.array(list(map(traits, failures)), dtype=float), np.array(list(map(fmean, failures.values())))
    centre, usual = x.mean(axis=0), y.mean()
    x -= centre
    weights = np.linalg.solve(x.T @ x + RIDGE * np.eye(x.shape[1]), x.T @ (y - usual))
    return lambda plot: round(float(usual + (traits(plot) - centre) @ weights), 6)
