"""Collaborative Rational Speech Acts, for the game of letters and digits.

A hand is a number whose bits, from the highest, say which cards have an A, or a 1. Axes are the speaker's hand s, the
listener's hand l, the target y (0 for none) and the utterance u.
"""

from functools import cache, lru_cache
from itertools import count, product
from typing import NamedTuple

import numpy as np

# Utterances have no cost. Iteration stops once the objective changes by less than TOLERANCE of itself.
ALPHA, TOLERANCE, MAX_ITERATIONS = 2.5, 0.001, 200
# A true utterance stays possible however unlikely, since a model may make it.
TINY = 1e-60
History = tuple[int | None, ...]


class Turn(NamedTuple):
    speaker: np.ndarray  # S(u|s), by s and u
    listener: np.ndarray  # L(y|u,l), by u, l and y
    beliefs: tuple[np.ndarray, np.ndarray]  # B_S and B_L


@cache
def marks(cards: int) -> np.ndarray:
    """For each hand, which cards have the mark."""
    return np.array(list(product([False, True], repeat=cards)))


@cache
def prior(cards: int) -> np.ndarray:
    both = marks(cards)[:, None] & marks(cards)
    deals = np.concatenate([~both.any(axis=2, keepdims=True), both], axis=2) & (both.sum(axis=2, keepdims=True) <= 1)
    return np.asarray(deals / deals.sum())


@cache
def lexicon(cards: int) -> np.ndarray:
    return np.asarray(marks(cards) | ~marks(cards).any(axis=1, keepdims=True))


@lru_cache(maxsize=4096)
def turn(cards: int, history: History, iterations: int | None = None) -> Turn:
    """The model of the turn after these utterances, of which None is a pass."""
    own = other = np.ones(2**cards)
    if history:
        speaker, _, (other, own) = turn(cards, history[:-1], iterations)
        other = other if history[-1] is None else _normal(other * speaker[:, history[-1]])
    known = own[:, None, None] * prior(cards)
    expected = _normal((other[None, :, None] * prior(cards)).reshape(len(own), -1))
    hands = _normal((known * other[None, :, None]).sum(axis=(1, 2)))
    listener, gain = _normal(np.tensordot(lexicon(cards).T, known, 1)), np.inf
    for done in count(1):
        scores = np.where(lexicon(cards), ALPHA * expected @ _log(listener).reshape(cards, -1).T, -np.inf)
        speaker = np.maximum(_normal(np.exp(scores - scores.max(axis=1, keepdims=True))), TINY * lexicon(cards))
        listener = _normal(np.tensordot(speaker.T, known, 1))
        values = ALPHA * expected @ _log(listener).reshape(cards, -1).T - _log(speaker)
        before, gain = gain, hands @ (speaker * values).sum(axis=1)
        if done == (iterations or MAX_ITERATIONS) or (not iterations and abs(gain - before) <= TOLERANCE * abs(gain)):
            break
    return Turn(speaker, listener, (own, other))


def _normal(weights: np.ndarray) -> np.ndarray:
    total = weights.sum(axis=-1, keepdims=True)
    return np.asarray(np.divide(weights, total, out=np.zeros(weights.shape), where=total > 0))


def _log(chances: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(np.maximum(chances, 1e-300)))
