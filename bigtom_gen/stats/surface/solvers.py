"""Surface solvers, each trained and tested on different scenarios."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from threadpoolctl import threadpool_limits

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.stats.estimates import Counted, Estimate, by_unit, estimate
from bigtom_gen.stats.surface import features
from bigtom_gen.stats.surface.learners import Crossed, logistic, trees
from bigtom_gen.stats.surface.signs import Signs, shared_signs
from bigtom_gen.stats.surface.tokens import RULES, Surface, credit

FOLDS = 5


@dataclass(frozen=True)
class Solver:
    design: Callable[[Sequence[Surface]], Any]
    learn: Callable[[Any, Any, Any], Any]


@dataclass(frozen=True)
class Score:
    accuracy: Estimate | None
    joint: float | None


def _matrix(featurise: features.Featurise, sparse: bool, surfaces: Sequence[Surface]) -> Any:
    rows = (row | {"": 0.0} for surface in surfaces for row in featurise(surface))
    return DictVectorizer(dtype=np.float32, sparse=sparse).fit_transform(rows)


def _crossed(featurise: features.Featurise, signs: Signs | None, surfaces: Sequence[Surface]) -> Crossed:
    """Let each sign in the story count for or against the pick of each rule.

    A sign of one scenario alone is left out, since it could tell nothing about the scenarios that are tested on.
    """
    shared, _ = shared_signs(lambda surface: {"", *signs(surface)} if signs else (), surfaces, 2)
    leans = [[share - 1 / len(s.options) for s in surfaces for share in s.picks[rule]] for rule in RULES]
    return Crossed(_matrix(featurise, True, surfaces), shared, np.array(leans).T, [len(s.options) for s in surfaces])


def _encoded(vectors: Mapping[str, Any], surfaces: Sequence[Surface]) -> Crossed:
    own, contexts, leans = zip(*(features.encoded(vectors, surface) for surface in surfaces), strict=True)
    return Crossed(np.vstack(own), np.vstack(contexts), np.vstack(leans), list(map(len, own)))


def _linear(featurise: features.Featurise, signs: Signs | None = None) -> Solver:
    return Solver(partial(_crossed, featurise, signs), logistic)


def _trees(featurise: features.Featurise) -> Solver:
    return Solver(partial(_matrix, featurise, False), trees)


SOLVERS = {
    "option position": _linear(features.position),
    "option length": _linear(features.length),
    "question and options alone": _linear(features.question_and_options),
    "negation": _linear(features.negated_options, features.negation_signs),
    "n-grams": _linear(features.option_ngrams, features.story_ngrams),
    "n-grams of the person's sentences": _linear(lambda s: [{}] * len(s.options), features.named_ngrams),
    "overlap": _trees(features.overlap),
    "overlap and name position": _trees(features.name_position),
    "overlap, length and negation": _trees(features.counts),
    "positions and lengths": _trees(features.places_and_lengths),
}


def encoder_solver(vectors: Mapping[str, Any]) -> Solver:
    return Solver(partial(_encoded, vectors), logistic)


def cross_validate(solver: Solver, surfaces: Sequence[Surface], seed: int, *, by_question: bool = False) -> Score:
    scenarios = shuffled(dict.fromkeys(surface.item.scenario_id for surface in surfaces), seed, "folds")
    fold_of = {scenario: index % FOLDS for index, scenario in enumerate(scenarios)}
    sizes = [len(surface.options) for surface in surfaces]
    folds = np.repeat([fold_of[surface.item.scenario_id] for surface in surfaces], sizes)
    keys = np.array([index in s.item.keyed for s in surfaces for index in range(len(s.options))])
    design, scores = solver.design(surfaces), np.zeros(len(keys))
    # These problems are small enough that threads only wait on each other.
    with threadpool_limits(1):
        for fold in set(fold_of.values()):
            if len(set(keys[folds != fold])) > 1:
                scores[folds == fold] = solver.learn(design, keys, folds != fold)
    by_item = np.split(scores, np.cumsum(sizes)[:-1])
    credits = [(s.item, credit(row.tolist(), s.item.keyed)) for s, row in zip(surfaces, by_item, strict=True)]
    groups = grouped(credits, lambda pair: pair[0].group).values()
    whole = [prod(share for _, share in group) for group in groups if 1 < len(group) == group[0][0].group_size]
    outcomes = by_unit((item.scenario_id, share) for item, share in credits).values()
    return Score(estimate([*map(Counted, outcomes)] if by_question else outcomes), fmean(whole) if whole else None)
