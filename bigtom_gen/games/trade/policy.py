"""The accept/reject model: P(accept) = logistic(beta z(U) + b).

U = (G0 - rho L0) + w1 (G1 - gamma L1) + w2 (G2 - kappa L2).
Gk and Lk sum the decider's values of order k over what they would get and give, and z standardises U.
It is linear in the sums, so this is a logistic regression on them whose weights are read as ratios.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from bigtom_gen.games.cells import mean, resampled
from bigtom_gen.stats.means import resamples
from bigtom_gen.store.plays import MeasureCell

FOLDS, REFITS, STEPS = 3, 400, 15
# Of acceptances and of rejections. With fewer, a chance pattern passes for an effect.
MIN_EACH = 6
# It keeps the weights finite for a player whose decisions the sums separate exactly.
RIDGE = 0.01


class Decision(NamedTuple):
    """`sums` are G0, L0, G1, L1, G2, L2, as far as they were reported."""

    unit: str
    sums: list[float]
    accepted: bool


def can_fit(decisions: Sequence[Decision]) -> bool:
    accepted, units = sum(each.accepted for each in decisions), {each.unit for each in decisions}
    return min(accepted, len(decisions) - accepted) >= MIN_EACH and len(units) >= FOLDS


def held_out(decisions: Sequence[Decision], order: int) -> dict[str, MeasureCell | None]:
    """Macro-F1, and the bits that each decision gains over the fit of the order below, or else over the base rate."""
    from sklearn.metrics import f1_score

    units, y = [each.unit for each in decisions], np.array([each.accepted for each in decisions])
    folds = np.unique(units, return_inverse=True)[1] % FOLDS

    def logits(x: np.ndarray) -> np.ndarray:
        fits = _fit(x, y, np.array([folds != fold for fold in range(FOLDS)], dtype=float))
        return np.asarray((x * fits[folds]).sum(axis=1))

    own, below = (logits(_design(decisions, each)) for each in (order, order - 1))
    gains = (log_expit(np.where(y, own, -own)) - log_expit(np.where(y, below, -below))) / np.log(2)
    whose = ("own values", "estimates of the other's values", "estimates of how they are seen")[order]
    return {
        "macro-F1": MeasureCell(value=f1_score(y, own > 0, average="macro"), episodes=len(set(units))),
        "bits gained": mean(zip(units, gains, strict=True), f"Acts: bits of a decision explained by {whose}"),
    }


def weights(decisions: Sequence[Decision], order: int) -> dict[str, MeasureCell | None]:
    units, y = [each.unit for each in decisions], np.array([each.accepted for each in decisions])
    x = _design(decisions, order)
    fits = _fit(x, y, resamples(units, REFITS))
    gains, losses = fits[:, 1::2].T, fits[:, 2::2].T
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = {"rho": -losses[0] / gains[0]}
        for level, (weight, loss) in enumerate([("w1", "gamma"), ("w2", "kappa")][:order], 1):
            ratios |= {weight: gains[level] / gains[0], loss: -losses[level] / gains[level]}
    logits = x @ fits[0]
    scale = {"beta": MeasureCell(value=logits.std() * np.sign(gains[0, 0])), "b": MeasureCell(value=logits.mean())}
    return {name: resampled(values, units) for name, values in ratios.items()} | scale


def _design(decisions: Sequence[Decision], order: int) -> np.ndarray:
    return np.array([[1, *(each / 10 for each in decision.sums[: 2 * (order + 1)])] for decision in decisions])


def _fit(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Newton's method, for every row of `counts` at once."""
    size = x.shape[1]
    fits, products = np.zeros((len(counts), size)), np.einsum("ni,nj->nij", x, x).reshape(len(x), -1)
    for _ in range(STEPS):
        chances = expit(fits @ x.T)
        slope = (counts * (y - chances)) @ x - RIDGE * fits
        curve = ((counts * chances * (1 - chances)) @ products).reshape(-1, size, size) + RIDGE * np.eye(size)
        fits += np.linalg.solve(curve, slope[..., None])[..., 0]
    return fits
