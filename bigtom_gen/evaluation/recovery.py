"""Opening a run whole: what its results lack is rebuilt from the journal, or else stands as missing."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bigtom_gen.errors import BigtomError, InputError
from bigtom_gen.evaluation.answering import Candidate
from bigtom_gen.evaluation.methods import find_method
from bigtom_gen.evaluation.runs import ASKED, Asked, Question, Result, Run, Way, read_run
from bigtom_gen.evaluation.selection import matching, questions_of
from bigtom_gen.files import StrPath
from bigtom_gen.models.calls import Call, CallFailed, Reply, Request
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.running import run_sync
from bigtom_gen.models.spec import ModelSpec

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
    return loaded


async def recover(run: Run, journal: Journal) -> None:
    """Let the results and the journal each make up for what the other has lost."""
    await _rebuild(run, _gaps(run), journal)
    _mark_missing(run)
    items = {item.id: item for item in run.items}
    for asked in run.asked if journal.has_gaps else ():
        if (
            (candidate := _replayed(run, asked, journal))
            and asked.scoring == "text"
            and not candidate.method.first_step
        ):
            for row in (row for row in run.results if row.series == asked.series and row.status != "error"):
                call = candidate.model.call(*candidate.requests(items[row.item_id], row.order, row.sample))
                if not journal.find(call):
                    journal.record(call, run.manifest.models[asked.model].identity, _reply_in(row))


def _reply_in(row: Result) -> Reply:
    tokens = row.input_tokens, row.output_tokens
    return Reply(row.reply, row.reasoning, _FINISHES.get(row.status, "stop"), None, *tokens, reason=row.reason)


def _gaps(run: Run) -> list[tuple[Asked, list[Question]]]:
    """The questions of each series that have no answer. For a run without asked.jsonl, they are worked out."""
    implied = []
    if not (run.path / ASKED).exists():
        implied = list(_implied(run))
    else:
        known = {asked.series for asked in run.asked}
        # Deleting a series' line gives up what it lacks.
        run.results = [row for row in run.results if row.status != "error" or row.series in known]
    rows: dict[tuple[Any, ...], list[Result]] = {}
    for row in run.results:
        rows.setdefault(row.series, []).append(row)
    for own in rows.values():
        run.ask(own[0], (row.question for row in own))
    gaps = []
    for asked in run.asked:
        answered = {row.question for row in rows.get(asked.series, ()) if row.status != "error"}
        gaps.append((asked, [question for question in asked.questions if question not in answered]))
    return [(asked, questions) for asked, questions in [*gaps, *implied] if questions]


def _implied(run: Run) -> Iterator[tuple[Asked, list[Question]]]:
    """What the commands of a run without asked.jsonl may have asked, and no row answers.

    Their arguments do not say how large the split was at the time. So a question is certain to be lost only if its item
    has no row at all; any other counts only if the journal has its answer.
    """
    seen = {(row.model, row.method, row.question) for row in run.results}
    used, scenarios = {row.item_id for row in run.results}, list(dict.fromkeys(i.scenario_id for i in run.items))
    for command in reversed(run.manifest.commands):
        first, wanted = set(scenarios[: command.get("limit")]), []
        with suppress(InputError):
            wanted = [item for item in matching(run.items, command.get("conditions", ())) if item.scenario_id in first]
        questions = questions_of(wanted, command.get("both_orders", False), command.get("samples", 1))
        for way in _ways(run, command):
            lacking = [question for question in questions if (way.model, way.method, question) not in seen]
            seen.update((way.model, way.method, question) for question in lacking)
            if certain := [question for question in lacking if question[0] not in used]:
                run.ask(way, certain)
            yield Asked(**way.way), [question for question in lacking if question[0] in used]


def _ways(run: Run, command: Mapping[str, Any]) -> Iterator[Asked]:
    """A row tells the settings best, since a back end adds its defaults to a command's."""
    grader = ModelSpec.parse(command["grader"]).label if command.get("grader") else None
    for label in (ModelSpec.parse(text).label for text in command.get("models", ())):
        for method in map(find_method, command.get("methods") or ["0shot"]):
            settings = command.get("settings", {})
            rows = (row for row in run.results if (row.model, row.method) == (label, method.name))
            if row := max(rows, key=lambda row: len(settings.items() & row.settings.items()), default=None):
                yield Asked(**row.way)
            elif label in run.manifest.models:
                from_command = {"settings": settings, "prompt": method.version, "grader": grader}
                yield Asked(model=label, method=method.name, scoring=command.get("scoring") or "text", **from_command)


async def _rebuild(run: Run, gaps: list[tuple[Asked, list[Question]]], journal: Journal) -> None:
    items, found = {item.id: item for item in run.items}, []
    for asked, questions in gaps:
        if not (run.path / ASKED).exists() and all(row.series != asked.series for row in run.results):
            _add_defaults(asked, run.manifest.models[asked.model].identity, journal)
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


def _add_defaults(asked: Asked, identity: str, journal: Journal) -> None:
    """Where all of a series' rows are lost, only the journal knows what the back end added to a command's settings."""
    for call, _ in journal.calls(identity):
        settings = ({"max_tokens": call.cap} if call.cap else {}) | call.asked["settings"]
        if not call.asked["choices"] and asked.settings.items() <= settings.items():
            asked.settings = settings
            return


def _replayed(run: Run, way: Way, journal: Journal) -> Candidate | None:
    """None where the prompt has changed since."""
    if not (used := run.manifest.models.get(way.model)):
        return None
    grader = _grader(run, way.grader, journal) if way.grader else None
    model = _Journalled(journal, used.identity, way.settings)
    candidate = Candidate(way.model, model, find_method(way.method), way.scoring, grader, way.grader, way.rotated)
    return candidate if candidate.asked.series == way.series else None


def _grader(run: Run, label: str, journal: Journal) -> _Journalled:
    if used := run.manifest.graders.get(label):
        return _Journalled(journal, used.identity, used.settings)
    return _Journalled(journal, next((spec.address or "" for spec in graders_in(run) if spec.label == label), ""), {})


def graders_in(run: Run) -> list[ModelSpec]:
    return [ModelSpec.parse(command["grader"]) for command in run.manifest.commands if command.get("grader")]


def _mark_missing(run: Run) -> None:
    """Also put the rows in the order in which they were asked, however they came."""
    rows = {(row.series, row.question): row for row in run.results}
    run.results = [
        rows.get((series, question)) or asked.unanswered(question, MISSING)
        for asked, series in ((asked, asked.series) for asked in run.asked)
        for question in asked.questions
    ]
