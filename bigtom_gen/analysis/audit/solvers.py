"""Surface solvers, each trained and tested on different scenarios."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import prod
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from bigtom_gen.analysis.audit import features
from bigtom_gen.analysis.audit.surface import Surface, shares
from bigtom_gen.analysis.intervals import Estimate, estimate
from bigtom_gen.analysis.scores import grouped
from bigtom_gen.seeds import shuffled

FOLDS = 5


@dataclass(frozen=True)
class Solver:
    matrix: Callable[[Sequence[Surface]], Any]
    learner: Callable[..., Any]


@dataclass(frozen=True)
class Score:
    accuracy: Estimate | None
    joint: float | None


_LINEAR = partial(LogisticRegression, solver="liblinear", fit_intercept=False)
_TREES = partial(HistGradientBoostingClassifier, max_iter=150, min_samples_leaf=10, early_stopping=False)


def _matrix(featurise: features.Featurise, sparse: bool, surfaces: Sequence[Surface]) -> Any:
    rows = (row | {"": 0.0} for surface in surfaces for row in featurise(surface))
    matrix = DictVectorizer(sparse=sparse).fit_transform(rows)
    if sparse:
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix


def _linear(featurise: features.Featurise) -> Solver:
    return Solver(partial(_matrix, featurise, True), _LINEAR)


def _trees(featurise: features.Featurise) -> Solver:
    return Solver(partial(_matrix, featurise, False), _TREES)


SOLVERS = {
    "option position": _linear(features.position),
    "option length": _linear(features.length),
    "question and options alone": _linear(features.question_and_options),
    "negation": _linear(features.negation),
    "n-grams": _linear(features.story_ngrams),
    "n-grams of the person's sentences": _linear(features.named_ngrams),
    "overlap": _trees(features.overlap),
    "overlap and name position": _trees(features.name_position),
    "overlap, length and negation": _trees(features.counts),
}


def encoder_solver(vectors: Mapping[str, Any]) -> Solver:
    featurise = features.encoded(vectors)
    return Solver(lambda surfaces: np.vstack([featurise(surface) for surface in surfaces]), _LINEAR)


def cross_validate(solver: Solver, surfaces: Sequence[Surface], seed: int) -> Score:
    scenarios = shuffled(dict.fromkeys(surface.item.scenario_id for surface in surfaces), seed, "folds")
    fold_of = {scenario: index % FOLDS for index, scenario in enumerate(scenarios)}
    sizes = [len(surface.options) for surface in surfaces]
    folds = np.repeat([fold_of[surface.item.scenario_id] for surface in surfaces], sizes)
    keys = np.fromiter(chain(*(np.arange(len(s.options)) == s.item.answer for s in surfaces)), dtype=bool)
    matrix, scores = solver.matrix(surfaces), np.zeros(len(keys))
    # These problems are small enough that threads only wait on each other.
    with threadpool_limits(1):
        for fold in set(fold_of.values()):
            learner = solver.learner(random_state=0).fit(matrix[folds != fold], keys[folds != fold])
            scores[folds == fold] = learner.decision_function(matrix[folds == fold])
    by_item = np.split(scores, np.cumsum(sizes)[:-1])
    credits = [(s.item, shares(row.tolist())[s.item.answer]) for s, row in zip(surfaces, by_item, strict=True)]
    by_scenario = grouped(credits, lambda pair: pair[0].scenario_id).values()
    groups = grouped(credits, lambda pair: pair[0].group).values()
    whole = [prod(credit for _, credit in group) for group in groups if 1 < len(group) == group[0][0].group_size]
    return Score(estimate([[credit for _, credit in pairs] for pairs in by_scenario]), fmean(whole) if whole else None)
