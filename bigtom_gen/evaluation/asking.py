"""Putting a command's questions to all its models."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from bigtom_gen.core.errors import BigtomError
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import level_of
from bigtom_gen.core.own_code import blaming
from bigtom_gen.evaluation.answering import Candidate
from bigtom_gen.models.client import Model
from bigtom_gen.models.concurrency import for_each, progress_bar
from bigtom_gen.store.results import Result, Trial
from bigtom_gen.store.runs import Run

log = logging.getLogger(__name__)


class Entrant(NamedTuple):
    """A model, under each of a command's methods."""

    model: Model
    grader: Model | None
    candidates: list[Candidate]


def answers_in(run: Run) -> dict[tuple[Any, ...], Result]:
    return {(result.series, result.question): result for result in run.results if result.status != "error"}


def _lanes(jobs: Sequence[tuple[Candidate, Trial]], items: Mapping[str, Item]) -> list[list[int]]:
    """Of those that go in turn, each scenario's, sorted so that each shares the most with the one before."""
    own = ((items[question[0]], index) for index, (candidate, question) in enumerate(jobs) if candidate.in_turn)
    ordered = sorted(own, key=lambda pair: (pair[0].rules, pair[0].story, pair[0].question))
    lanes = grouped(ordered, lambda pair: (id(jobs[pair[1]][0]), pair[0].scenario_id)).values()
    return sorted([index for _, index in lane] for lane in lanes)


async def ask_all(
    items: Mapping[str, Item],
    questions: Callable[[Candidate], list[Trial]],
    entrants: list[Entrant],
    answered: Mapping[tuple[Any, ...], Result],
    keep: Callable[[Result], object] = lambda result: None,
) -> tuple[list[Result], list[CallFailed]]:
    """What is `answered` is never asked again, even if the journal is gone. `keep` gets each new answer at once."""
    failures: list[CallFailed] = []
    corrected: list[Result] = []
    memory = asyncio.Lock()

    async def answer(model: Model, candidate: Candidate, question: Trial) -> Result:
        item, stored = items[question[0]], answered.get((candidate.asked.series, question))
        try:
            with blaming(f"asking {item.id} under {candidate.method.name}"):
                result = await (candidate.reread(item, stored) if stored else candidate.answer(item, *question[1:]))
        except (BigtomError, CallFailed) as error:
            # On a ladder, an item that is too long for a model is one that it cannot solve.
            if isinstance(error, CallFailed) and error.is_overflow and level_of(item):
                keep(result := candidate.asked.overflowed(question, str(error)))
                return result
            # The calls that are in flight finish, so that none is paid for and lost.
            if isinstance(error, BigtomError):
                model.stop_command(error)
            failures.append(error.with_traceback(None) if isinstance(error, CallFailed) else CallFailed(str(error)))
            return candidate.asked.unanswered(question, str(error))
        if not stored:
            keep(result)
        elif result != stored:
            corrected.append(result)
        return result

    async def ask_model(entrant: Entrant, advance: Callable[[], None]) -> list[Result]:
        model, grader, candidates = entrant
        jobs = [(candidate, question) for candidate in candidates for question in questions(candidate)]
        results: list[Any] = [None] * len(jobs)
        model.is_proven = any((each.asked.series, question) in answered for each, question in jobs)

        async def ask(index: int) -> None:
            results[index] = await answer(model, *jobs[index])
            advance()

        # Local models take turns, so that one is in memory at a time.
        async with memory if model.backend.is_local else nullcontext():
            # With twice as many workers as turns, a request is ready whenever a turn is free.
            singly = [index for index, (candidate, _) in enumerate(jobs) if not candidate.in_turn]
            await for_each(singly, ask, 2 * max(model.concurrency, (grader or model).concurrency))
            await for_each(_lanes(jobs, items), lambda lane: for_each(lane, ask, 1), model.concurrency)
            if model.backend.is_local and model is not grader and len(entrants) > 1:
                await model.backend.close()
        return results

    with progress_bar("answers", sum(len(questions(c)) for each in entrants for c in each.candidates)) as advance:
        answers = await asyncio.gather(*(ask_model(entrant, advance) for entrant in entrants))
    if corrected:
        log.warning(
            "%d stored replies are now read otherwise than when they were stored, and are scored anew.", len(corrected)
        )
    return [result for own in answers for result in own], failures
