"""The bundled answer kinds, and those of them whose answers are among lettered options."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.interfaces import AnswerKind, Question
from bigtom_gen.core.items import LETTERED, LETTERS, MAX_OPTIONS, Choice, Item, indices, kind_of, renumbered, worded
from bigtom_gen.core.open_items import OpenAnswer
from bigtom_gen.core.own_code import part_of
from bigtom_gen.core.prompts import if_reworded
from bigtom_gen.core.reading.replies import read_answer
from bigtom_gen.core.thinking import without_thinking

ANSWER = "Answer:"


class Lettered(AnswerKind):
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

    @cached_property
    def version(self) -> str:
        return if_reworded(self.name, self.instruction(), self.instruction(reasons=True), self.note)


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


Kinds = Mapping[str, AnswerKind]
KINDS: dict[str, AnswerKind] = {
    kind.name: kind for kind in (OneOption(), SeveralOptions(), PointOnScale(), OpenAnswer())
}


def with_kinds(own: Iterable[object]) -> Kinds:
    kinds = dict(KINDS)
    for kind in (part_of(AnswerKind, each, "name", "form") for each in own):
        if type(kinds.setdefault(kind.name, kind)) is not type(kind):
            raise InputError(f"two answer kinds are named {kind.name!r}. Rename yours.")
    return kinds


def first_fault(items: Sequence[Item], kinds: Kinds, *, whole: bool = True) -> tuple[int, str] | None:
    """The place of an item that cannot be asked or scored, and why. `whole` wants every item of each group."""
    sizes, scenarios, ids = Counter(item.group for item in items), dict[str, str](), set[str]()
    for place, item in enumerate(items):
        if fault := _fault(item, kinds):
            return place, fault
        if item.id in ids:
            return place, f"an earlier item has the id {item.id!r} too. Give each its own, or another condition"
        ids.add(item.id)
    for place, item in enumerate(items):
        if scenarios.setdefault(item.group, item.scenario_id) != item.scenario_id:
            return place, f"another scenario has the group {item.group!r}. Rename one"
        # A group of another size than it states would drop out of the joint accuracy.
        if (size := sizes[item.group]) > item.group_size or (whole and size < item.group_size):
            return place, (
                f"group_size is {item.group_size}, and the group {item.group!r} has {size} items. Make the two agree"
            )
    return None


def _fault(item: Item, kinds: Kinds) -> str | None:
    if not all(isinstance(text, str) and text.strip() for text in (item.id, item.story, item.question, *item.options)):
        return "its id, story, question or an option is empty, or no text"
    if not all(isinstance(name, str) for name in (item.suite, item.condition, item.inference, *item.factors)):
        return "its suite, condition, inference and the names of its factors must be texts"
    if item.kind not in kinds:
        return f"{unknown('kind', str(item.kind), kinds)} Name one of your own here, and give it in `kinds`"
    return kinds[item.kind].fault(item)


def key_of(item: Item) -> str:
    """An item's key in words. The code of a user's own kind is not at hand, so its key is shown as it is stored."""
    if item.kind in LETTERED:
        return worded(item.options, item.answer)
    return KINDS[item.kind].key(item) if item.kind in KINDS else json.dumps(item.answer, ensure_ascii=False)


def read_and_score(item: Item, reply: str) -> tuple[Any, float]:
    """For an item of a bundled kind, shown in its own order. No answer scores 0."""
    kind, said = KINDS[item.kind], without_thinking(reply)
    answer = kind.read(said, Question.of(item, kind)) if said.strip() else None
    return answer, 0.0 if answer is None else kind.score(item, answer) or 0.0
