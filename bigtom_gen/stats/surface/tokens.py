"""An item as a solver that counts words sees it."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from math import comb

from bigtom_gen.core.items import Item
from bigtom_gen.core.text import NEGATIONS, STOP_WORDS, sentences, words

PERSON, NAME = "PERSON", "NAME"


def ngrams(tokens: Sequence[str], longest: int = 2) -> set[str]:
    runs = (zip(*(tokens[start:] for start in range(size)), strict=False) for size in range(2, longest + 1))
    return set(tokens).union(*(map(" ".join, own) for own in runs))


def negations(tokens: Sequence[str]) -> int:
    return sum(token in NEGATIONS for token in tokens)


def person_asked_about(item: Item) -> str | None:
    """The first capitalised word of the question, its opening aside, that the story has too."""
    return next((word for word in _capitalised(item.question[1:]) if word in _capitalised(item.story)), None)


def _capitalised(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if word[0].isupper() and word.lower() not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|es|e|s)$", "", word)


class Surface:
    """Names are masked, so that what is learnt about the person asked about carries over to other scenarios."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.texts = list(map(sys.intern, sentences(item.story)))
        person = (person_asked_about(item) or "").casefold()
        names = {word.casefold() for word, count in Counter(_capitalised(item.story)).items() if count > 1}

        def masked(text: str) -> list[str]:
            return [PERSON if word == person else NAME if word in names else sys.intern(word) for word in words(text)]

        self.sentences = [masked(text) for text in self.texts]
        self.named = [index for index, sentence in enumerate(self.sentences) if PERSON in sentence]
        self.options = [masked(option) for option in item.options]
        stems = [set(map(_stem, words(option))) for option in item.options]
        own = [mine.difference(*(other for other in stems if other is not mine)) for mine in stems]
        self._own = [(mine - STOP_WORDS) or mine for mine in own]

    @property
    def story(self) -> list[str]:
        return [token for sentence in self.sentences for token in sentence]

    def overlap(self, text: str) -> list[float]:
        """For each option, the share of the words that set it apart which the text has."""
        stems = set(map(_stem, words(text)))
        return [len(own & stems) / max(1, len(own)) for own in self._own]

    @cached_property
    def overlaps(self) -> list[list[float]]:
        """By option, then by sentence."""
        return [list(row) for row in zip(*map(self.overlap, self.texts), strict=True)]

    def first_mentions(self, text: str) -> list[int]:
        stems = list(map(_stem, words(text)))
        return [next((i for i, stem in enumerate(stems) if stem in own), len(stems)) for own in self._own]

    @cached_property
    def picks(self) -> dict[str, list[float]]:
        """For each rule, the chance that it picks each option."""
        return {name: shares(rule(self)) for name, rule in RULES.items()}


def shares(scores: Sequence[float]) -> list[float]:
    """Divide one pick evenly among the best scores, so that a tie of two counts as half."""
    best = [score >= max(scores) - 1e-9 for score in scores]
    return [chosen / sum(best) for chosen in best]


def credit(scores: Sequence[float], keys: Sequence[int]) -> float:
    """The chance that the best options are the keys. A solver is told how many there are, and draws lots in a tie."""
    if not keys:
        return 1.0
    lowest = min(scores[key] for key in keys)
    if any(score > lowest + 1e-9 for index, score in enumerate(scores) if index not in keys):
        return 0.0
    tied = [index for index, score in enumerate(scores) if abs(score - lowest) <= 1e-9]
    return 1 / comb(len(tied), len(set(tied) & set(keys)))


def _last_peak(overlaps: list[float]) -> float:
    return max(range(len(overlaps)), key=lambda index: (overlaps[index], index)) if any(overlaps) else -1


# Ways to single an option out. A story is the same for all options, so it can only count for or against these.
RULES: dict[str, Callable[[Surface], Sequence[float]]] = {
    "the first option": lambda s: [-index for index in range(len(s.options))],
    "the longest option": lambda s: [len(option) for option in s.item.options],
    "the option that the story mentions first": lambda s: [-place for place in s.first_mentions(s.item.story)],
    "the option that the story echoes last": lambda s: [_last_peak(row) for row in s.overlaps],
    "the option that the story echoes most": lambda s: [sum(row) for row in s.overlaps],
    "the option that the last sentence echoes": lambda s: [row[-1] for row in s.overlaps],
    "the option that the person's sentences echo": lambda s: [sum(row[i] for i in s.named) for row in s.overlaps],
}
