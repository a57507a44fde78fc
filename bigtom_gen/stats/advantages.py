"""The own-split advantage: what is left in a model's own cells once each split's difficulty and each model's skill are
taken out.

Scores need not add up on any one scale. Near the ceiling, a strong model gains fewer points than a weak one from an
easy split, which looks like an advantage in points and not in log-odds. So both are fitted, and must agree.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import logit, stdtrit

from bigtom_gen.stats.estimates import ALPHA, Estimate

POWER = 0.8
MIN_SCENARIOS = 10
MIN_FOR_POOLED, MIN_FOR_OWN = 2, 3
# "None" is said only by data that could have shown an advantage of this size.
TELLING = 0.1

Verdict = Literal["advantage", "disadvantage", "scales disagree", "none", "too little data"]
# By split, then by evaluator: the accuracy on each scenario, in one order throughout a split.
Rates = Mapping[str, Mapping[str, Sequence[float]]]
Place = tuple[str, str]


@dataclass(frozen=True)
class Advantage:
    """Of one model, or pooled. `points` is a fraction, as is `detectable`: what would be found 80% of the time."""

    model: str | None
    points: Estimate
    log_odds: Estimate
    detectable: float
    verdict: Verdict


def fit_advantages(rates: Rates, own: Collection[Place]) -> list[Advantage]:
    """The pooled advantage and then each model's, as far as the cells allow. The intervals hold jointly at 95%."""
    places = [(split, model) for split, row in rates.items() for model in row]
    authors = list(dict.fromkeys(model for split, model in places if (split, model) in own and len(rates[split]) > 1))
    if len(authors) < MIN_FOR_POOLED:
        return []
    (pooled,) = _contrasts(places, [[place in own for place in places]])
    if pooled is None:
        return []
    contrasts: dict[str | None, np.ndarray] = {None: pooled}
    if len(authors) >= MIN_FOR_OWN:
        terms = [[place in own and place[1] == author for place in places] for author in authors]
        contrasts |= {
            a: found for a, found in zip(authors, _contrasts(places, terms), strict=True) if found is not None
        }
    means, smoothed, covariance = _moments(rates)
    scenarios = min(len(values) for row in rates.values() for values in row.values())
    critical, beyond = stdtrit(max(1, scenarios - 1), [1 - ALPHA / 2 / len(contrasts), POWER])
    slope, found = smoothed * (1 - smoothed), []
    for model, weights in contrasts.items():
        errors = [float(np.sqrt(w @ covariance @ w)) for w in (weights, weights / slope)]
        points, log_odds = (
            Estimate(float(value), float(value - critical * error), float(value + critical * error), measure="value")
            for value, error in zip((weights @ means, weights @ logit(smoothed)), errors, strict=True)
        )
        mine = [place in own and model in (None, place[1]) for place in places]
        detectable = float((critical + beyond) * max(errors[0], errors[1] * slope[mine].mean()))
        found.append(Advantage(model, points, log_odds, detectable, _verdict(points, log_odds, detectable, scenarios)))
    return found


def overall_verdict(advantages: Sequence[Advantage]) -> Verdict:
    """A finding for the pool or for any one model counts. Failing that, the pool says whether the data sufficed."""
    verdicts: list[Verdict] = [advantage.verdict for advantage in advantages] or ["too little data"]
    findings: list[Verdict] = ["advantage", "disadvantage", "scales disagree"]
    return next((finding for finding in findings if finding in verdicts), verdicts[0])


def _contrasts(places: Sequence[Place], terms: Sequence[Sequence[bool]]) -> list[np.ndarray | None]:
    """Each term's least-squares weights over the cells, or None where difficulty and skill could explain it as well."""
    levels = [(side, name) for side in (0, 1) for name in dict.fromkeys(place[side] for place in places)]
    design = np.array([*terms, *([place[side] == name for place in places] for side, name in levels)], dtype=float).T
    inverse = np.linalg.pinv(design, rtol=1e-9)
    recovered = np.diag(inverse @ design)
    return [inverse[index] if np.isclose(recovered[index], 1) else None for index in range(len(terms))]


def _moments(rates: Rates) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cells' means, those with half an outcome added each way, and their covariance over scenarios.

    An outcome weighs as much as the data show it to: a whole scenario if its items fail together, and less if not.
    """
    blocks = [np.array(list(row.values()), dtype=float) for row in rates.values()]
    means = np.concatenate([block.mean(axis=1) for block in blocks])
    counts = np.concatenate([np.full(len(block), block.shape[1]) for block in blocks])
    spread = sum(block.var(axis=1).sum() for block in blocks)
    weight = spread / (means * (1 - means)).sum() if spread > 1e-12 else 1.0
    covariance, start = np.diag((weight / counts) ** 2 / 2), 0
    for block in blocks:
        centred, size = block - block.mean(axis=1, keepdims=True), block.shape[1]
        covariance[start : start + len(block), start : start + len(block)] += (
            centred @ centred.T / size / max(1, size - 1)
        )
        start += len(block)
    return means, (counts * means + weight / 2) / (counts + weight), covariance


def _verdict(points: Estimate, log_odds: Estimate, detectable: float, scenarios: int) -> Verdict:
    if scenarios < MIN_SCENARIOS:
        return "too little data"
    if points.sign != log_odds.sign:
        return "scales disagree"
    if points.sign:
        return "advantage" if points.sign > 0 else "disadvantage"
    return "none" if detectable <= TELLING else "too little data"
