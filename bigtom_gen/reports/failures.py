"""Wrong answers, each beside the item of its group that differs least from it and has another key."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import LETTERED, Choice, renumbered
from bigtom_gen.core.text import sentences
from bigtom_gen.families.kinds import key_of
from bigtom_gen.reports.scores import keyed, turns
from bigtom_gen.reports.series import Series


@dataclass(frozen=True)
class Shown:
    """An item as it was asked. `sentences` end with the question, and `marked` are those that the other item lacks."""

    condition: str
    sentences: tuple[str, ...]
    marked: list[int]
    options: list[str]
    key: Choice
    choice: Choice
    # Where the answer is no choice: the key, and the answer that was read.
    expected: str | None
    parsed: str | None
    status: str
    correct: bool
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
    factors: dict[str, str]


def find_failures(series: Series) -> Iterator[Failure]:
    where = (series.name, series.run.manifest.split.name, series.suite)
    rows = keyed(series.answers).assign(turn_=turns).itertuples()
    for group in grouped(rows, lambda row: (row.group, row.turn_, row.sample)).values():
        for answer in group:
            if not answer.correct:
                match = _nearest(answer, [other for other in group if other is not answer])
                sides = _shown(answer, match), _shown(match, answer) if match else None
                yield Failure(*where, answer.inference, answer.item_id, *sides, answer.factors)


def _nearest(answer: Any, others: Sequence[Any]) -> Any | None:
    def distance(other: Any) -> tuple[bool, bool, int]:
        same_key, same_question = other.answer == answer.answer, other.question == answer.question
        return same_key, not same_question, len(_differing(answer, other))

    return min(others, key=distance, default=None)


def _shown(row: Any, other: Any) -> Shown:
    is_lettered = row.kind in LETTERED
    return Shown(
        condition=row.condition,
        sentences=_sentences(row.story, row.question),
        marked=_differing(row, other) if other else [],
        options=[row.options[index] for index in row.order],
        key=renumbered(row.answer, row.order.index) if is_lettered else None,
        choice=renumbered(row.choice, row.order.index),
        expected=None if is_lettered else key_of(row),
        parsed=None if row.parsed is None else json.dumps(row.parsed, ensure_ascii=False),
        status=row.status,
        correct=bool(row.correct),
        reply=row.reply,
        reasoning=row.reasoning,
    )


def _differing(item: Any, other: Any) -> list[int]:
    """A sentence that has only moved is marked in both items, which takes one alignment for the two directions."""
    ours, theirs = (_sentences(each.story, each.question) for each in (item, other))
    blocks = SequenceMatcher(None, min(ours, theirs), max(ours, theirs), autojunk=False).get_matching_blocks()
    shared = {(block.a if ours <= theirs else block.b) + step for block in blocks for step in range(block.size)}
    return [index for index in range(len(ours)) if index not in shared]


@lru_cache(maxsize=256)
def _sentences(story: str, question: str) -> tuple[str, ...]:
    return *sentences(story), question
