"""Learning to score each option from some items' keys. A design has a row for each option of each item."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier


@dataclass(frozen=True)
class Crossed:
    """The options' `own` features, and each of an item's `signs` times each of an option's `leans`.

    The products are never written out, since they would take gigabytes. `sizes` counts each item's options.
    """

    own: Any
    signs: Any
    leans: Any
    sizes: list[int]

    def scores(self, weights: Any) -> Any:
        plain, crossed = np.split(weights.astype(np.float32), [self.own.shape[1]])
        by_item = self.signs @ crossed.reshape(self.signs.shape[1], self.leans.shape[1])
        return self.own @ plain + (self.leans * np.repeat(by_item, self.sizes, axis=0)).sum(axis=1)

    def gradient(self, errors: Any) -> Any:
        by_item = np.add.reduceat(self.leans * errors[:, None], np.cumsum([0, *self.sizes[:-1]]))
        return np.append(self.own.T @ errors.astype(np.float32), self.signs.T @ by_item.astype(np.float32))


def logistic(design: Crossed, keys: Any, is_trained: Any) -> Any:
    """Logistic regression with a unit ridge penalty and no intercept. A fit that takes more steps is fitting noise."""

    def loss(weights: Any) -> tuple[float, Any]:
        scores, count = design.scores(weights).astype(float), is_trained.sum()
        total = (np.logaddexp(0, scores) - keys * scores) @ is_trained + weights @ weights / 2
        return total / count, (design.gradient((expit(scores) - keys) * is_trained) + weights) / count

    start = np.zeros(design.own.shape[1] + design.signs.shape[1] * design.leans.shape[1])
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60, "gtol": 1e-4})
    return design.scores(fit.x)[~is_trained]


def trees(design: Any, keys: Any, is_trained: Any) -> Any:
    learner = HistGradientBoostingClassifier(max_iter=150, min_samples_leaf=10, early_stopping=False, random_state=0)
    return learner.fit(design[is_trained], keys[is_trained]).decision_function(design[~is_trained])
