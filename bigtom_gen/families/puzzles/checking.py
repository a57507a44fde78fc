"""Answers that a checker scores. An item's key has what that needs, a `solution`, and `simple` strategies' tries."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import Item
from bigtom_gen.core.kinds import Bundled
from bigtom_gen.core.reading.open_answers import labelled_text
from bigtom_gen.core.text import one_line, words

_DENIAL = re.compile(
    r"\b(?:not|n t|no longer|instead of|rather than|except|nor|previously|formerly|originally)"
    r"(?: (?:the|an?|in|at|on|by|be|dr|going|to|now))* $"
)


class Checked(Bundled):
    form = '"Answer: …"'

    @abstractmethod
    def checks(self, key: Mapping[str, Any], answer: Any) -> list[bool]:
        """An answer is right only if it passes every one."""

    def read(self, reply: str, question: Question) -> Any:
        """The paragraph that holds the answer. An explanation may follow it."""
        text, is_labelled = labelled_text(reply)
        text = re.split(r"(?<!:)\n\s*\n", text)[0] if is_labelled else text
        return text if words(text) else None

    def score(self, item: Item, answer: Any) -> float:
        return float(all(self.checks(item.answer, answer)))

    def credit(self, item: Item, answer: Any) -> float:
        return fmean(self.checks(item.answer, answer))

    def key(self, item: Item) -> str:
        return str(item.answer["solution"])

    def fault(self, item: Item) -> str | None:
        is_made = isinstance(item.answer, dict) and "solution" in item.answer
        return None if is_made else f"only a bundled ladder makes items of the kind {self.name}"


class Listing(Checked):
    """Each of the key's `parts` has the words that are `right`, `among` others. Other words do not count."""

    name = "list"

    def checks(self, key: Mapping[str, Any], answer: str) -> list[bool]:
        return [asserted(answer, part["among"]) == {*part["right"]} for part in key["parts"]]


def mentioned(text: str, vocabulary: Collection[str]) -> Iterator[tuple[str, bool]]:
    """Each of these words that a text has, in the singular or plural, and whether it is denied there."""
    known, tokens = {word.casefold(): word for word in vocabulary}, words(one_line(text))
    for place, token in enumerate(tokens):
        if word := known.get(token) or known.get(token.removesuffix("s")):
            yield word, bool(_DENIAL.search(" ".join(tokens[max(0, place - 6) : place]) + " "))


def asserted(text: str, vocabulary: Collection[str]) -> set[str]:
    return {word for word, is_denied in mentioned(text, vocabulary) if not is_denied}


def listing(
    parts: Sequence[tuple[Sequence[str], Sequence[str]]], simple: Mapping[str, Sequence[str]]
) -> dict[str, Any]:
    """The key of a `Listing`, from each part's right words and all its words."""
    return {
        "parts": [{"right": [*right], "among": sorted(among)} for right, among in parts],
        "solution": ", ".join(word for right, _ in parts for word in right),
        "simple": {name: ", ".join(own) or "none" for name, own in simple.items()},
    }
