"""The scripted player, which goes by the cosines of all-MiniLM-L6-v2."""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from bigtom_gen.core.extras import missing_extra
from bigtom_gen.core.seeds import Dice

NEAREST = 16


class Space:
    """Vectors of length one. `words` are those that it may give as hints."""

    def __init__(self) -> None:
        try:
            from bigtom_gen.models import encoder
        except ModuleNotFoundError:
            raise missing_extra("the scripted player of decrypto", "local") from None
        self._known, self._encode = encoder.common_words(), encoder.encode
        self.words = list(self._known)
        self.matrix = self.vectors(self.words)

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in texts if text not in self._known]:
            self._known |= self._encode(new)
        return np.array([self._known[text] for text in texts])


@cache
def space() -> Space:
    return Space()


def hint(keywords: Sequence[str], digit: int, used: Collection[str], dice: Dice) -> str:
    """An unused word among the keyword's nearest, which is nearer to it than to the others. Failing that, the next."""
    cosines, words = space().matrix @ space().vectors(keywords).T, space().words
    ranked = (n for n in np.argsort(-cosines[:, digit]) if not any(_akin(words[n], keyword) for keyword in keywords))
    fitting: list[str] = []
    for rank, n in enumerate(ranked):
        if rank >= NEAREST and fitting:
            break
        fitting += [words[n]] if cosines[n].argmax() == digit and words[n] not in used else []
    return dice.pick(fitting)


def decoded(hints: Sequence[str], keywords: Sequence[str]) -> list[int]:
    return _matched(space().vectors(hints) @ space().vectors(keywords).T)


def intercepted(hints: Sequence[str], past: Sequence[Sequence[str]], dice: Dice) -> list[int]:
    """`past` has each digit's hints. The noise settles ties between digits that have none."""
    noise = 1e-6 * np.array([[dice.random() for _ in past] for _ in hints])
    return _matched(space().vectors(hints) @ _centres(past).T + noise)


def keywords_behind(past: Sequence[Sequence[str]]) -> list[str]:
    """A hint is never a keyword."""
    given = {each for hints in past for each in hints}
    ranks = np.argsort(-_centres(past) @ space().matrix.T)
    return [next(word for n in rank if (word := space().words[n]) not in given) for rank in ranks]


def _centres(past: Sequence[Sequence[str]]) -> np.ndarray:
    means = np.array([space().vectors(hints).mean(axis=0) if hints else 0 * space().matrix[0] for hints in past])
    return np.asarray(means / np.maximum(np.linalg.norm(means, axis=1, keepdims=True), 1e-9))


def _matched(cosines: np.ndarray) -> list[int]:
    return [int(digit) for digit in linear_sum_assignment(cosines, maximize=True)[1]]


def _akin(word: str, keyword: str) -> bool:
    return keyword in word or word[:4] == keyword[:4]
