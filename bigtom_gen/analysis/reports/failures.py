"""Wrong answers, each beside the item of its group that differs least from it and has another key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from bigtom_gen.analysis.scores import Answer, groups
from bigtom_gen.analysis.series import Series
from bigtom_gen.records import Choice, Item, renumbered
from bigtom_gen.text import sentences


@dataclass(frozen=True)
class Shown:
    """An item as it was asked. `sentences` end with the question, and `marked` are those that the other item lacks."""

    condition: str
    sentences: tuple[str, ...]
    marked: list[int]
    options: list[str]
    key: Choice
    choice: Choice
    status: str
    reply: str | None
    reasoning: str | None


@dataclass(frozen=True)
class Failure:
    series: str
    split: str
    suite: str
    inference: str
    item_id: str
    failed: Shown
    matched: Shown | None


def find_failures(series: Series) -> Iterator[Failure]:
    where = (series.name, series.run.manifest.split.name, series.suite)
    for group in groups(series.answers):
        for answer in group:
            if not answer.result.correct:
                match = _nearest(answer, [other for other in group if other is not answer])
                sides = _shown(answer, match), _shown(match, answer) if match else None
                yield Failure(*where, answer.item.inference, answer.item.id, *sides)


def _nearest(answer: Answer, others: Sequence[Answer]) -> Answer | None:
    def distance(other: Answer) -> tuple[bool, bool, int]:
        same_key, same_question = other.item.answer == answer.item.answer, other.item.question == answer.item.question
        return same_key, not same_question, len(_differing(answer.item, other.item))

    return min(others, key=distance, default=None)


def _shown(answer: Answer, other: Answer | None) -> Shown:
    item, result = answer
    return Shown(
        condition=item.condition,
        sentences=_sentences(item.story, item.question),
        marked=_differing(item, other.item) if other else [],
        options=[item.options[index] for index in result.order],
        key=renumbered(item.answer, result.order.index),
        choice=renumbered(result.choice, result.order.index),
        status=result.status,
        reply=result.reply,
        reasoning=result.reasoning,
    )


def _differing(item: Item, other: Item) -> list[int]:
    """A sentence that has only moved is marked in both items, which takes one alignment for the two directions."""
    ours, theirs = (_sentences(each.story, each.question) for each in (item, other))
    blocks = SequenceMatcher(None, min(ours, theirs), max(ours, theirs), autojunk=False).get_matching_blocks()
    shared = {(block.a if ours <= theirs else block.b) + step for block in blocks for step in range(block.size)}
    return [index for index in range(len(ours)) if index not in shared]


@lru_cache(maxsize=256)
def _sentences(story: str, question: str) -> tuple[str, ...]:
    return *sentences(story), question
