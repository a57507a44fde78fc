"""Items that are answered in words."""

from dataclasses import replace
from typing import Any

from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import OPEN, Item
from bigtom_gen.core.kinds import Bundled
from bigtom_gen.core.reading.open_answers import is_short, matches, normalised, read_words


class OpenAnswer(Bundled):
    """The key is a text, a list of texts that are each right, or {"right": [...], "wrong": [...]}."""

    name, form = OPEN, '"Answer: …", with your answer in as few words as will do'

    def read(self, reply: str, question: Question) -> str | None:
        return read_words(reply)

    def score(self, item: Item, answer: str) -> float:
        return float(any(matches(answer, key, item.question) for key in keys_of(item.answer)))

    def key(self, item: Item) -> str:
        return keys_of(item.answer)[0]

    def fault(self, item: Item) -> str | None:
        if item.options:
            return "an open item has no options"
        keys = keys_of(item.answer)
        is_sound = keys and all(isinstance(key, str) and normalised(key) for key in keys)
        return None if is_sound else f"its answer must be a word or more, and is {item.answer!r}"


def keys_of(answer: Any) -> list[str]:
    right: Any = answer.get("right") if isinstance(answer, dict) else answer
    return list(right) if isinstance(right, list | tuple) else [right]


def needs_grader(item: Item) -> bool:
    return item.kind == OPEN and not all(map(is_short, keys_of(item.answer)))


def without_options(item: Item) -> Item:
    """A choice as an open item. The grader is shown the other options as wrong answers."""
    wrong = [option for index, option in enumerate(item.options) if index != item.answer]
    key = {"right": [item.options[item.answer]], "wrong": sorted(wrong)}
    return replace(item, id=f"{item.id}-{OPEN}", kind=OPEN, options=(), answer=key)
