"""Evaluating models on a split."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, overload

from bigtom_gen.errors import InputError, require_at_least
from bigtom_gen.evaluation.answering import Candidate, both_ways, choose_scoring
from bigtom_gen.evaluation.methods import Method, find_method
from bigtom_gen.evaluation.runs import ModelUsed, Result, Run, RunManifest, SplitUsed, existing_run
from bigtom_gen.evaluation.selection import matching, sampled
from bigtom_gen.files import StrPath, as_list
from bigtom_gen.models.calls import CallFailed, Settings
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.forecast import Forecast, forecast
from bigtom_gen.models.model import Model
from bigtom_gen.models.pool import Pool, open_pool
from bigtom_gen.models.running import for_each, progress_bar, run_sync
from bigtom_gen.models.spec import ModelSpec, parse_specs
from bigtom_gen.records import Item
from bigtom_gen.splits.store import Split, load_split
from bigtom_gen.suites import load_suite

Question = tuple[Item, tuple[int, ...], int]


@dataclass(frozen=True)
class _Plan:
    folder: Path
    manifest: RunManifest
    items: list[Item]
    questions: list[Question]
    specs: list[ModelSpec]
    methods: list[Method]
    scoring: str | None
    grader: ModelSpec | None
    settings: Settings
    command: dict[str, Any]


@overload
def evaluate(
    split: StrPath | Split,
    models: str | Sequence[str],
    run: StrPath,
    *,
    dry_run: Literal[False] = False,
    **options: Any,
) -> Run: ...
@overload
def evaluate(
    split: StrPath | Split, models: str | Sequence[str], run: StrPath, *, dry_run: Literal[True], **options: Any
) -> Forecast: ...
def evaluate(  # type: ignore[misc]
    split: StrPath | Split,
    models: str | Sequence[str],
    run: StrPath,
    *,
    suite: StrPath | None = None,
    methods: str | Sequence[str] = "0shot",
    conditions: str | Sequence[str] = (),
    limit: int | None = None,
    per_scenario: int | None = None,
    both_orders: bool = False,
    samples: int = 1,
    scoring: str | None = None,
    grader: str | None = None,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
    seed: int = 0,
    template: StrPath | None = None,
    dry_run: bool = False,
) -> Run | Forecast:
    """Put a split's items to each model under each method, and add the answers to the folder `run`.

    Raises Incomplete if calls failed, and Waiting if a `file/` model or a batch has yet to answer. The same call then
    resumes. A dry run asks nothing, and returns the calls, tokens and cost that are still to come.
    """
    require_at_least(1, limit=limit, per_scenario=per_scenario, samples=samples)
    split, settings = load_split(split), settings or Settings()
    chosen = load_suite(suite, split.template(template))
    first = {scenario.id for scenario in split.scenarios[:limit]}
    # What a run holds already is checked against the whole split.
    items = list(chosen.expand(split.scenarios[: None if Path(run, "run.json").exists() else limit], seed))
    if not (wanted := [item for item in matching(items, as_list(conditions)) if item.scenario_id in first]):
        raise InputError(f"{split.name} gives no items to ask. Let `bigtom generate` finish, or choose more of it.")
    if any(item.kind == "multi" for item in wanted):
        if scoring == "logprob":
            raise InputError("logprob scoring picks one option, and some of these items have several keys. Use text.")
        scoring = scoring or "text"
    used = SplitUsed.of(split, Path(run))
    plan = _Plan(
        folder=Path(run),
        manifest=RunManifest(split=used, suite=chosen.name, seed=seed, table=chosen.layout),
        items=items,
        questions=_questions(sampled(wanted, per_scenario, seed) if per_scenario else wanted, both_orders, samples),
        specs=parse_specs(as_list(models)),
        methods=list(dict.fromkeys(map(find_method, as_list(methods) or ["0shot"]))),
        scoring=scoring,
        grader=ModelSpec.parse(grader) if grader else None,
        settings=settings,
        command={
            **{
                "split": split.name,
                "models": as_list(models),
                "suite": str(suite or chosen.name),
                "methods": as_list(methods),
            },
            **{"conditions": as_list(conditions), "limit": limit, "both_orders": both_orders, "samples": samples},
            **{"scoring": scoring, "grader": grader, "settings": settings.given(), "seed": seed},
            **{"per_scenario": per_scenario, "template": str(template) if template else None},
        },
    )
    for spec in plan.specs:
        for method in plan.methods:
            choose_scoring(spec, method, scoring)
    _open_run(plan)
    return run_sync((_forecast if dry_run else _evaluate)(plan, dispatch or Dispatch()))


def _candidates(plan: _Plan, pool: Pool) -> dict[ModelSpec, list[Candidate]]:
    models = {spec: pool.add(spec, plan.settings) for spec in plan.specs}
    grader = pool.add(plan.grader, Settings(device=plan.settings.device), here=True) if plan.grader else None
    label = plan.grader.label if plan.grader else None
    return {
        spec: [
            Candidate(spec.label, model, m, choose_scoring(spec, m, plan.scoring), grader, label) for m in plan.methods
        ]
        for spec, model in models.items()
    }


async def _forecast(plan: _Plan, dispatch: Dispatch) -> Run | Forecast:
    async with open_pool(plan.folder, dispatch, dry_run=True) as pool:
        candidates = [candidate for own in _candidates(plan, pool).values() for candidate in own]
        pool.check()
        planned = (each for candidate in candidates for asked in plan.questions for each in candidate.planned(*asked))
        return forecast(planned, ["The grader adds a call for each reply that cannot be read."] if plan.grader else [])


async def _evaluate(plan: _Plan, dispatch: Dispatch) -> Run | Forecast:
    async with open_pool(plan.folder, dispatch) as pool:
        run = _open_run(plan)
        candidates = _candidates(plan, pool)
        models = {spec: own[0].model for spec, own in candidates.items()}
        _refuse_relabelling(run, models)
        await pool.start()
        answers, failures = await _ask_all(plan.questions, candidates)
        # A mistyped name or key leaves the results as they were. The journal has whatever did get through.
        if not pool.fault:
            for spec, results in answers.items():
                run.manifest.models[spec.label] = ModelUsed(spec=spec.spec, identity=models[spec].backend.identity)
                run.add(results)
            if plan.command not in run.manifest.commands:
                run.manifest.commands.append(plan.command)
            asked = {result.item_id for result in run.results}
            run.items = [item for item in plan.items if item.id in asked]
            run.manifest.split, run.manifest.table = plan.manifest.split, plan.manifest.table
            run.save()
        pool.finish(failures)
    return run


async def _ask_all(
    questions: list[Question], candidates: dict[ModelSpec, list[Candidate]]
) -> tuple[dict[ModelSpec, list[Result]], list[CallFailed]]:
    failures: list[CallFailed] = []
    memory = asyncio.Lock()

    async def ask_model(own: list[Candidate], advance: Callable[[], None]) -> list[Result]:
        model, grader = own[0].model, own[0].grader
        jobs = [(candidate, question) for candidate in own for question in questions]
        results: dict[int, Result] = {}

        async def ask(index: int) -> None:
            candidate, question = jobs[index]
            try:
                results[index] = await candidate.answer(*question)
            except CallFailed as failure:
                failures.append(failure.with_traceback(None))
                results[index] = candidate.failed(*question, failure)
            advance()

        # Local models take turns, so that one is in memory at a time.
        async with memory if model.backend.is_local else nullcontext():
            await for_each(range(len(jobs)), ask, max(model.concurrency, (grader or model).concurrency))
            if model.backend.is_local and model is not grader:
                await model.backend.close()
        return [results[index] for index in range(len(jobs))]

    with progress_bar("answers", len(questions) * sum(map(len, candidates.values()))) as advance:
        answers = await asyncio.gather(*(ask_model(own, advance) for own in candidates.values()))
    return dict(zip(candidates, answers, strict=True)), failures


def _questions(items: list[Item], both_orders: bool, samples: int) -> list[Question]:
    orders = ((item, order) for item in items for order in both_ways(item)[: 2 if both_orders else 1])
    return [(item, order, sample) for item, order in orders for sample in range(samples)]


def _open_run(plan: _Plan) -> Run:
    run = existing_run(plan.folder, "eval") or Run(plan.folder, plan.manifest)
    if not {item.to_json() for item in run.items} <= {item.to_json() for item in plan.items}:
        raise InputError(
            f"{plan.folder} holds answers to other items (split {run.manifest.split.name}, suite {run.manifest.suite}, "
            f"seed {run.manifest.seed}), or these have changed. Use a new folder; a copy of journal.sqlite in it "
            "saves asking unchanged items again."
        )
    return run


def _refuse_relabelling(run: Run, models: dict[ModelSpec, Model]) -> None:
    """Drop what a label never answered, and refuse to mix two models' answers under it."""
    for spec, model in models.items():
        before = run.manifest.models.get(spec.label)
        if before and before.identity != model.backend.identity:
            if any(result.model == spec.label and result.status != "error" for result in run.results):
                raise InputError(
                    f"in {run.path}, {spec.label!r} stands for {before.identity}, not {model.backend.identity}. "
                    "Give this model another label, as in LABEL=SPEC."
                )
            run.results = [result for result in run.results if result.model != spec.label]
