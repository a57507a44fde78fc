"""What a grader is asked. It is never told whose reply it reads, nor the story."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import LETTERS, Item
from bigtom_gen.core.open_items import keys_of
from bigtom_gen.core.prompts import render
from bigtom_gen.core.reading.markup import said
from bigtom_gen.core.requests import Reply, Request

Grader = Callable[[Request], Awaitable[Reply]]
PROMPTS = ("grader", "open_grader")
TRIES = 3
_VERDICT = re.compile(r"(?:^|\bverdict\W+(?:is )?)(right|wrong|correct|incorrect)\b(?!\W{0,3}(?:or|/|verdict)\b)", re.I)


async def option_meant(grader: Grader, reply: str, question: Question) -> Any:
    """It does not see the key, so it cannot answer in the model's place."""
    options = list(zip(LETTERS, question.options, strict=False))
    prompt = render(
        "grader", question=question.question, options=options, reply=json.dumps(reply), kind=question.kind.name
    )
    grade = await grader(Request([{"role": "user", "content": prompt}]))
    return question.kind.read(grade.text or "", question) if grade.finish == "stop" else None


async def means_the_key(grader: Grader, reply: str, item: Item) -> bool:
    """A grader's failure is not the model's, so without a verdict the answer is missing, and not wrong."""
    keys = {
        "right": keys_of(item.answer),
        "wrong": item.answer.get("wrong", ()) if isinstance(item.answer, dict) else (),
    }
    prompt = render("open_grader", question=item.question, **keys, reply=json.dumps(reply, ensure_ascii=False))
    for sample in range(TRIES):
        grade = await grader(Request([{"role": "user", "content": prompt}], sample=sample))
        if grade.ending == "stop" and (verdicts := _VERDICT.findall(said(grade.text or ""))):
            return verdicts[-1].lower() in ("right", "correct")
    raise CallFailed(f"the grader gave no verdict in {TRIES} tries, the last time {str(grade)[:60]!r}. Use another")
