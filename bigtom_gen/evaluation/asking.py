"""Putting a command's questions to all its models."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any, NamedTuple

from bigtom_gen.evaluation.answering import Candidate
from bigtom_gen.evaluation.results import Question, Result
from bigtom_gen.evaluation.runs import Run
from bigtom_gen.models.calls import CallFailed
from bigtom_gen.models.model import Model
from bigtom_gen.models.running import for_each, progress_bar
from bigtom_gen.records import Item

log = logging.getLogger(__name__)


class Entrant(NamedTuple):
    """A model, under each of a command's methods."""

    model: Model
    grader: Model | None
    candidates: list[Candidate]


def answers_in(run: Run) -> dict[tuple[Any, ...], Result]:
    return {(result.series, result.question): result for result in run.results if result.status != "error"}


async def ask_all(
    items: Mapping[str, Item],
    questions: list[Question],
    entrants: list[Entrant],
    answered: dict[tuple[Any, ...], Result],
) -> tuple[list[Result], list[CallFailed]]:
    """What the run has an answer to is never asked again, even if the journal is gone."""
    failures: list[CallFailed] = []
    corrected: list[Result] = []
    memory = asyncio.Lock()

    async def answer(candidate: Candidate, question: Question) -> Result:
        item = items[question[0]]
        try:
            if not (stored := answered.get((candidate.asked.series, question))):
                return await candidate.answer(item, *question[1:])
            if (result := await candidate.reread(item, stored)) != stored:
                corrected.append(result)
            return result
        except CallFailed as failure:
            failures.append(failure.with_traceback(None))
            return candidate.asked.unanswered(question, str(failure))

    async def ask_model(entrant: Entrant, advance: Callable[[], None]) -> list[Result]:
        model, grader, candidates = entrant
        jobs = [(candidate, question) for candidate in candidates for question in questions]
        results: dict[int, Result] = {}
        model.is_proven = any((each.asked.series, question) in answered for each, question in jobs)

        async def ask(index: int) -> None:
            results[index] = await answer(*jobs[index])
            advance()

        # Local models take turns, so that one is in memory at a time.
        async with memory if model.backend.is_local else nullcontext():
            await for_each(range(len(jobs)), ask, max(model.concurrency, (grader or model).concurrency))
            if model.backend.is_local and model is not grader:
                await model.backend.close()
        return [results[index] for index in range(len(jobs))]

    with progress_bar("answers", len(questions) * sum(len(each.candidates) for each in entrants)) as advance:
        answers = await asyncio.gather(*(ask_model(entrant, advance) for entrant in entrants))
    if corrected:
        log.warning(
            "%d stored replies had been misread by an earlier release, and are now scored anew.", len(corrected)
        )
    return [result for own in answers for result in own], failures
