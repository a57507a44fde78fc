"""Opening a run whole: what its results lack is rebuilt from the journal, or else stands as missing."""

import logging
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bigtom_gen.core.errors import BigtomError
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.files import StrPath
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.evaluation.answering import Candidate
from bigtom_gen.evaluation.implied import add_defaults, graders_in, implied_gaps
from bigtom_gen.evaluation.methods.lookup import stored_method
from bigtom_gen.models.calls import Call
from bigtom_gen.models.concurrency import run_sync
from bigtom_gen.models.journal import Journal, served_in
from bigtom_gen.store.results import Asked, Result, Trial, Way
from bigtom_gen.store.runs import Run, read_run

log = logging.getLogger(__name__)

MISSING = "the command was stopped before it had this answer, or its row is lost"
_FINISHES: dict[str, Any] = {"truncated": "length", "refused": "refusal"}


@dataclass(frozen=True)
class _Journalled:
    """A model that knows only what it has said before."""

    journal: Journal
    identity: str
    settings: Mapping[str, Any]

    def call(self, request: Request) -> Call:
        return Call.of(self.identity, self.settings, request)

    def recall(self, call: Call) -> Reply | None:
        return self.journal.find(call)

    async def ask(self, request: Request) -> Reply:
        if not (reply := self.recall(self.call(request))):
            raise CallFailed(MISSING)
        return reply


def load_run(run: StrPath | Run) -> Run:
    """Open a run's folder. Each question that was asked of it and has no answer is a result with the status error."""
    if isinstance(run, Run):
        return run
    loaded = read_run(Path(run))
    if loaded.manifest.kind == "eval" and (gaps := _gaps(loaded)):
        # A command that is still running holds the journal.
        with suppress(BigtomError, OSError), closing(Journal(loaded.path, create=False)) as journal:
            run_sync(_rebuild(loaded, gaps, journal))
        _mark_missing(loaded)
    if loaded.manifest.kind == "eval" and not loaded.is_planned:
        served = served_in(loaded.path)
        for used in loaded.manifest.models.values():
            used.served_by = used.served_by or served.get(used.identity, [])
    return loaded


async def recover(run: Run, journal: Journal) -> None:
    """Let the results and the journal each make up for what the other has lost."""
    await _rebuild(run, _gaps(run), journal)
    _mark_missing(run)
    items = {item.id: item for item in run.items}
    for asked in run.asked if journal.has_gaps else ():
        if (candidate := _replayed(run, asked, journal)) and asked.scoring == "text" and candidate.method.calls == 1:
            for row in (row for row in run.results if row.series == asked.series and _is_one_call(row)):
                ((request, _),) = await candidate.planned(items[row.item_id], row.order, row.sample)
                call = candidate.model.call(request)
                if not journal.find(call):
                    journal.record(call, run.manifest.models[asked.model].identity, _reply_in(row))


def _is_one_call(row: Result) -> bool:
    return row.status not in ("error", "overflow") and not row.first_step


def _reply_in(row: Result) -> Reply:
    tokens = row.input_tokens, row.output_tokens
    return Reply(row.reply, row.reasoning, _FINISHES.get(row.status, "stop"), None, *tokens, reason=row.reason)


def _gaps(run: Run) -> list[tuple[Asked, list[Trial]]]:
    """The questions of each series that have no answer. For a run without asked.jsonl, they are worked out."""
    if run.is_planned:
        known = {asked.series for asked in run.asked}
        # Deleting a series' line gives up what it lacks.
        run.results = [row for row in run.results if row.status != "error" or row.series in known]
    rows = grouped(run.results, lambda row: row.series)
    for own in rows.values():
        run.ask(own[0], (row.question for row in own))
    implied, gaps = [] if run.is_planned else list(implied_gaps(run)), []
    for asked in run.asked:
        answered = {row.question for row in rows.get(asked.series, ()) if row.status != "error"}
        gaps.append((asked, [question for question in asked.questions if question not in answered]))
    return [(asked, questions) for asked, questions in [*gaps, *implied] if questions]


async def _rebuild(run: Run, gaps: list[tuple[Asked, list[Trial]]], journal: Journal) -> None:
    items, found = {item.id: item for item in run.items}, []
    for asked, questions in gaps:
        if not run.is_planned and all(row.series != asked.series for row in run.results):
            add_defaults(asked, run.manifest.models[asked.model].identity, journal)
        if not (candidate := _replayed(run, asked, journal)):
            continue
        own = []
        for item_id, order, sample in questions:
            with suppress(CallFailed):
                own.append(await candidate.answer(items[item_id], order, sample))
        if own:
            run.ask(asked, (row.question for row in own))
        found += own
    if found:
        log.info("%s: %d answers that results.jsonl lacks were taken from the journal.", run.path, len(found))
    run.add(found)


def _replayed(run: Run, way: Way, journal: Journal) -> Candidate | None:
    """None where the prompt has changed since, or rests on more than the run and this package hold."""
    if not (used := run.manifest.models.get(way.model)) or not (method := stored_method(way.method)):
        return None
    grader = _grader(run, way.grader, journal) if way.grader else None
    model = _Journalled(journal, used.identity, way.settings)
    candidate = Candidate(way.model, model, method, way.scoring, grader, way.grader, way.rotated, way.system)
    return candidate if candidate.asked.series == way.series else None


def _grader(run: Run, label: str, journal: Journal) -> _Journalled:
    if used := run.manifest.graders.get(label):
        return _Journalled(journal, used.identity, used.settings)
    return _Journalled(journal, next((spec.address or "" for spec in graders_in(run) if spec.label == label), ""), {})


def _mark_missing(run: Run) -> None:
    """Also put the rows in the order in which they were asked, however they came."""
    rows = {(row.series, row.question): row for row in run.results}
    run.results = [
        rows.get((series, question)) or asked.unanswered(question, MISSING)
        for asked, series in ((asked, asked.series) for asked in run.asked)
        for question in asked.questions
    ]
