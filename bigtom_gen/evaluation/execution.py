"""Carrying out the plan of an evaluation, or saying what it would cost."""

import asyncio
from collections.abc import Mapping
from copy import copy, deepcopy
from dataclasses import replace
from importlib import import_module
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.items import NO_SUITE, Item
from bigtom_gen.core.own_code import blaming
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.seeds import digest
from bigtom_gen.evaluation.answering import Candidate, choose_scoring
from bigtom_gen.evaluation.asking import Entrant, answers_in, ask_all
from bigtom_gen.evaluation.labels import enrol, labelled, note_served
from bigtom_gen.evaluation.methods.prompting import JinjaFile, OnePrompt
from bigtom_gen.evaluation.plan import Plan
from bigtom_gen.evaluation.recovery import recover
from bigtom_gen.models.client import Model
from bigtom_gen.models.concurrency import run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.forecast import Forecast, Planned, forecast
from bigtom_gen.models.pool import Pool, open_pool
from bigtom_gen.store.results import Asked, Trial
from bigtom_gen.store.runs import ASKED, Run, existing_run

GRADER = "The grader adds a call for each reply that cannot be read, and for each answer to an item with a long key."
OWN_METHOD = "Of a method of your own, the calls after its first new one are counted only if its `calls` says how many."


def execute(plan: Plan, dispatch: Dispatch) -> Run:
    return run_sync(_evaluate(plan, dispatch))


def rehearse(plan: Plan, dispatch: Dispatch) -> Forecast:
    return run_sync(_forecast(plan, dispatch))


def _entrants(plan: Plan, pool: Pool, run: Run) -> list[Entrant]:
    """Add the models to the pool, and to the run's manifest."""
    enrol(run, pool)
    models = [(entry, pool.add(entry.spec, entry.settings)) for entry in plan.entries]
    labels = [labelled(run, pool, entry.spec, model) for entry, model in models]
    device = plan.entries[0].settings.device
    grader = pool.add(plan.grader, Settings(device=device), here=True) if plan.grader else None
    grader_label = labelled(run, pool, plan.grader, grader, is_grader=True) if plan.grader and grader else None
    entrants: dict[Model, Entrant] = {}
    for label, (entry, model) in zip(labels, models, strict=True):
        candidates = entrants.setdefault(model, Entrant(model, grader, [])).candidates
        for method in plan.methods:
            scoring = choose_scoring(model.spec, method, entry.settings, plan.scoring)
            rotated = scoring == "logprob" and not plan.both_orders
            in_turn = scoring == "logprob" and not model.backend.is_local
            if in_turn and model.is_batched:
                raise InputError(f"{label}: log-probabilities are not read from batches. Leave --batch out.")
            way = (scoring, grader, grader_label, rotated, entry.system, plan.kinds, in_turn)
            new = Candidate(label, model, method, *way)
            # Settings that have no bearing on an answer give the same series twice.
            if all(new.asked.series != old.asked.series for each in entrants.values() for old in each.candidates):
                candidates.append(new)
    return [entrant for entrant in entrants.values() if entrant.candidates]


async def _forecast(plan: Plan, dispatch: Dispatch) -> Forecast:
    async with open_pool(plan.folder, dispatch, dry_run=True) as pool:
        answered, planned = answers_in(run := _open_run(plan)), list[Planned]()
        entrants = _entrants(plan, pool, run)
        pool.check()
        for model, candidate in ((model, each) for model, _, candidates in entrants for each in candidates):
            series = candidate.asked.series
            for question in plan.questions:
                with blaming(candidate.method.name):
                    requests = await candidate.planned(plan.items[question[0]], *question[1:])
                planned += (Planned(model, *each, is_done=(series, question) in answered) for each in requests)
        is_known = all(isinstance(method, OnePrompt) or method.calls > 1 for method in plan.methods)
        return forecast(planned, [*([GRADER] if plan.grader else []), *([] if is_known else [OWN_METHOD])])


async def _evaluate(plan: Plan, dispatch: Dispatch) -> Run:
    async with open_pool(plan.folder, dispatch) as pool:
        run = _open_run(plan)
        await recover(run, pool.journal)
        before = replace(run, manifest=deepcopy(run.manifest), asked=list(map(copy, run.asked)))
        entrants = _entrants(plan, pool, run)
        pool.check_ready()
        ways = [candidate.asked for entrant in entrants for candidate in entrant.candidates]
        questions = {way.series: plan.questions_for(way, run.results) for way in ways}
        _note_plan(run, plan, entrants, questions)
        try:
            await pool.resume()
            if all(entrant.model.batches for entrant in entrants):
                # A report will need pandas, which can load while an API is waited for.
                loop = asyncio.get_running_loop()
                loop.call_later(0.3, lambda: loop.run_in_executor(None, import_module, "pandas"))
            with run.appending() as keep:
                answers, failures = await ask_all(
                    plan.items, lambda candidate: questions[candidate.asked.series], entrants, answers_in(run), keep
                )
        except InputError:
            _take_back(before)
            raise
        # A model whose name or key was mistyped leaves the run as it was.
        kept = [each for each in entrants if _has_begun(each) or not isinstance(pool.fault, InputError)]
        if not kept:
            _take_back(before)
        else:
            if len(kept) < len(entrants):
                run.asked = before.asked
                _note_plan(run, plan, kept, questions)
            run.latest = [candidate.asked.series for entrant in kept for candidate in entrant.candidates]
            run.add(answers if len(kept) == len(entrants) else (row for row in answers if row.series in run.latest))
            note_served(run, pool)
            run.save_manifest()
            run.save_results()
        pool.finish(failures)
    return run


def _note_plan(run: Run, plan: Plan, entrants: list[Entrant], questions: Mapping[tuple[Any, ...], list[Trial]]) -> None:
    """Before any call, so that a run which is killed knows what it lacks."""
    for candidate in (candidate for entrant in entrants for candidate in entrant.candidates):
        run.ask(candidate.asked, questions[candidate.asked.series])
        if isinstance(candidate.method, JinjaFile):
            run.manifest.prompts[str(candidate.asked.prompt)] = candidate.method.source
    _give_up_reworded(
        run, [each.asked for entrant in entrants for each in entrant.candidates], set().union(*questions.values())
    )
    run.manifest.commands += [command for command in plan.manifest.commands if command not in run.manifest.commands]
    asked = {question[0] for each in run.asked for question in each.questions}
    run.items = [item for item in plan.items.values() if item.id in asked]
    run.manifest.split, run.manifest.table = plan.manifest.split, plan.manifest.table
    run.manifest.sampled_from = plan.manifest.sampled_from or run.manifest.sampled_from
    run.save_plan()


def _give_up_reworded(run: Run, ways: list[Asked], questions: set[Trial]) -> None:
    """A prompt or code that has been changed can no longer be asked, so what it lacks would be missing for ever."""
    now = {way.series for way in ways}
    for old in (old for old in run.asked if old.series not in now):
        if any(replace(old, prompt=way.prompt, questions=[]).series == way.series for way in ways):
            lacking = questions - {question for series, question in answers_in(run) if series == old.series}
            old.questions = [question for question in old.questions if question not in lacking]
            run.results = [row for row in run.results if row.series != old.series or row.question not in lacking]
    run.asked = [asked for asked in run.asked if asked.questions]


def _has_begun(entrant: Entrant) -> bool:
    return entrant.model.has_replied and not (entrant.grader and entrant.grader.is_at_fault)


def _take_back(before: Run) -> None:
    (before.path / ASKED).unlink()
    if before.asked:
        before.save_plan()
        return before.save_results()
    for name in ("results.jsonl", "items.jsonl", "run.json"):
        (before.path / name).unlink(missing_ok=True)


def _open_run(plan: Plan) -> Run:
    run = existing_run(plan.folder, "eval") or Run(
        plan.folder, plan.manifest.model_copy(update={"commands": []}, deep=True)
    )
    if run.manifest.horizon != plan.manifest.horizon:
        raise InputError(
            f"{plan.folder} holds a run of `bigtom {'horizon' if run.manifest.horizon else 'eval'}`"
            f"{' with another split or seed' if run.manifest.horizon and plan.choose else ''}. Use a new folder."
        )
    before, now = run.manifest, plan.manifest
    if before.suite == now.suite and before.suite_version != now.suite_version and now.split.name != NO_SUITE:
        raise InputError(
            f"{plan.folder} holds answers to version {before.suite_version} of {now.suite}, which is now at version "
            f"{now.suite_version}. `bigtom report` still shows them. Use a new folder for the new items."
        )
    if plan.choose:
        plan.items.update((item.id, item) for item in run.items)
    if any(item.id not in plan.items or not _is_same(item, plan.items[item.id]) for item in run.items):
        raise InputError(
            f"{plan.folder} holds answers to other items (split {run.manifest.split.name}, suite {run.manifest.suite}, "
            f"seed {run.manifest.seed}), or these have changed. Use a new folder; a copy of journal.sqlite in it "
            "saves asking unchanged items again."
        )
    return run


def _is_same(stored: Item, item: Item) -> bool:
    """A stored key has lists where it was given tuples."""
    return stored == item or digest(vars(stored)) == digest(vars(item))
