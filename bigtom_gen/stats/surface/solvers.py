"""Surface solvers, each trained and tested on different scenarios."""

import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import prod
from statistics import fmean
from typing import Any

import numpy as np
from scipy.sparse import diags, hstack
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.stats.estimates import Counted, Estimate, by_unit, estimate
from bigtom_gen.stats.surface import features
from bigtom_gen.stats.surface.tokens import RULES, Surface, credit

FOLDS = 5
Signs = Callable[[Surface], set[str]]


@dataclass(frozen=True)
class Solver:
    matrix: Callable[[Sequence[Surface]], Any]
    learner: Callable[..., Any]


@dataclass(frozen=True)
class Score:
    accuracy: Estimate | None
    joint: float | None


_LINEAR = partial(LogisticRegression, fit_intercept=False, max_iter=60)
_TREES = partial(HistGradientBoostingClassifier, max_iter=150, min_samples_leaf=10, early_stopping=False)


def _matrix(featurise: features.Featurise, sparse: bool, surfaces: Sequence[Surface]) -> Any:
    rows = (row | {"": 0.0} for surface in surfaces for row in featurise(surface))
    return DictVectorizer(sparse=sparse).fit_transform(rows)


def _signs_matrix(signs: Signs, featurise: features.Featurise | None, surfaces: Sequence[Surface]) -> Any:
    """Let each sign in the story count for or against the pick of each rule.

    A sign of one scenario alone is left out, since it could tell nothing about the scenarios that are tested on.
    """
    found = [{"", *signs(surface)} for surface in surfaces]
    by_scenario = grouped(zip(surfaces, found, strict=True), lambda pair: pair[0].item.scenario_id).values()
    holders = Counter(sign for own in by_scenario for sign in set().union(*(each for _, each in own)))
    shared = sorted(sign for sign, count in holders.items() if count > 1)
    stories = CountVectorizer(analyzer=list, vocabulary=shared).transform(found)
    rows = stories[np.repeat(np.arange(len(surfaces)), [len(surface.options) for surface in surfaces])]
    leans = ([share - 1 / len(s.options) for s in surfaces for share in s.picks[rule]] for rule in RULES)
    own = [_matrix(featurise, True, surfaces)] if featurise else []
    return hstack([*own, *(diags(lean) @ rows for lean in leans)], format="csr")


def _linear(featurise: features.Featurise) -> Solver:
    return Solver(partial(_matrix, featurise, True), _LINEAR)


def _by_signs(signs: Signs, featurise: features.Featurise | None = None) -> Solver:
    return Solver(partial(_signs_matrix, signs, featurise), _LINEAR)


def _trees(featurise: features.Featurise) -> Solver:
    return Solver(partial(_matrix, featurise, False), _TREES)


SOLVERS = {
    "option position": _linear(features.position),
    "option length": _linear(features.length),
    "question and options alone": _linear(features.question_and_options),
    "negation": _by_signs(features.negation_signs, features.negated_options),
    "n-grams": _by_signs(features.story_ngrams, features.option_ngrams),
    "n-grams of the person's sentences": _by_signs(features.named_ngrams),
    "overlap": _trees(features.overlap),
    "overlap and name position": _trees(features.name_position),
    "overlap, length and negation": _trees(features.counts),
    "positions and lengths": _trees(features.places_and_lengths),
}


def encoder_solver(vectors: Mapping[str, Any]) -> Solver:
    featurise = features.encoded(vectors)
    return Solver(lambda surfaces: np.vstack([featurise(surface) for surface in surfaces]), _LINEAR)


def cross_validate(solver: Solver, surfaces: Sequence[Surface], seed: int, *, by_question: bool = False) -> Score:
    scenarios = shuffled(dict.fromkeys(surface.item.scenario_id for surface in surfaces), seed, "folds")
    fold_of = {scenario: index % FOLDS for index, scenario in enumerate(scenarios)}
    sizes = [len(surface.options) for surface in surfaces]
    folds = np.repeat([fold_of[surface.item.scenario_id] for surface in surfaces], sizes)
    keys = np.fromiter(chain(*(np.isin(np.arange(len(s.options)), s.item.keyed) for s in surfaces)), dtype=bool)
    matrix, scores = solver.matrix(surfaces), np.zeros(len(keys))
    # These problems are small enough that threads only wait on each other. A fit that stops early is fitting noise.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for fold in set(fold_of.values()):
            if len(set(keys[folds != fold])) < 2:
                continue
            learner = solver.learner(random_state=0).fit(matrix[folds != fold], keys[folds != fold])
            scores[folds == fold] = learner.decision_function(matrix[folds == fold])
    by_item = np.split(scores, np.cumsum(sizes)[:-1])
    credits = [(s.item, credit(row.tolist(), s.item.keyed)) for s, row in zip(surfaces, by_item, strict=True)]
    groups = grouped(credits, lambda pair: pair[0].group).values()
    whole = [prod(share for _, share in group) for group in groups if 1 < len(group) == group[0][0].group_size]
    outcomes = by_unit((item.scenario_id, share) for item, share in credits).values()
    return Score(estimate([*map(Counted, outcomes)] if by_question else outcomes), fmean(whole) if whole else None)
