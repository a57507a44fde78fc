"""The bundled answer kinds whose answers are among lettered options."""

from functools import cached_property
from typing import Any

from bigtom_gen.core.interfaces import AnswerKind, Question
from bigtom_gen.core.items import LETTERS, MAX_OPTIONS, Choice, Item, indices, kind_of, renumbered
from bigtom_gen.core.prompts import if_reworded
from bigtom_gen.core.reading.replies import read_answer

ANSWER = "Answer:"


class Bundled(AnswerKind):
    """Its version follows its wording and not its code, so that mending how replies are read starts no new table."""

    @cached_property
    def version(self) -> str:
        return if_reworded(self.name, self.instruction(), self.instruction(reasons=True), self.note)


class Lettered(Bundled):
    form = '"Answer: X", where X is the letter of the best option'

    def read(self, reply: str, question: Question) -> Choice:
        shown = read_answer(reply, question.options, self.name, question.question)
        return renumbered(shown, question.order.__getitem__)

    def score(self, item: Item, answer: Choice) -> float | None:
        return float(answer == item.answer)

    def key(self, item: Item) -> str:
        return ", ".join(LETTERS[index] for index in item.keyed) or "none"

    def recorded(self, answer: Choice) -> dict[str, Any]:
        return {"choice": answer}

    def fault(self, item: Item) -> str | None:
        count, keys = len(item.options), item.answer if isinstance(item.answer, tuple) else [item.answer]
        if not 2 <= count <= MAX_OPTIONS or len({text.casefold() for text in item.options}) < count:
            return f"it needs 2 to {MAX_OPTIONS} options, all different, or else none and a text as its answer"
        if item.kind != kind_of(item.answer):
            return f"its answer is that of a {kind_of(item.answer)} item, and its kind is {item.kind}"
        if item.answer is not None and not all(type(key) is int and 0 <= key < count for key in keys):
            return f"its answer must count from 0 to {count - 1}, and is {item.answer!r}"
        return None if list(item.keyed) == sorted(set(item.keyed)) else "its answers must rise, each given once"


class OneOption(Lettered):
    name, picks_one = "choice", True


class SeveralOptions(Lettered):
    name = "multi"
    form = '"Answer: X, Y", with the letters of all the right options'
    note = 'Several options may be right. Give the letters of all that are, in the form "Answer: X, Y".'


class PointOnScale(Lettered):
    name, picks_one = "rating", True
    note = "No option is right or wrong. Give your own judgement."

    def score(self, item: Item, answer: Choice) -> None:
        return None

    def recorded(self, answer: Choice) -> dict[str, Any]:
        return {"rating": indices(answer)[0] + 1}
