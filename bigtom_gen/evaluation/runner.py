"""Evaluating models on a split."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, overload

from bigtom_gen.errors import InputError, require_at_least
from bigtom_gen.evaluation.answering import Candidate, choose_scoring
from bigtom_gen.evaluation.asking import Entrant, answers_in, ask_all
from bigtom_gen.evaluation.labels import enrol, labelled, note_served
from bigtom_gen.evaluation.methods import Method, find_method
from bigtom_gen.evaluation.recovery import recover
from bigtom_gen.evaluation.results import Question
from bigtom_gen.evaluation.runs import ASKED, Run, RunManifest, SplitUsed, existing_run, holds_run
from bigtom_gen.evaluation.selection import matching, questions_of, sampled
from bigtom_gen.files import StrPath, as_list
from bigtom_gen.models.calls import Settings
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.forecast import Forecast, Planned, forecast
from bigtom_gen.models.model import Model
from bigtom_gen.models.pool import Pool, open_pool
from bigtom_gen.models.running import run_sync
from bigtom_gen.models.spec import ModelSpec, parse_specs
from bigtom_gen.records import Item
from bigtom_gen.splits.store import Split, load_split


@dataclass(frozen=True)
class _Plan:
    folder: Path
    manifest: RunManifest
    items: dict[str, Item]
    questions: list[Question]
    specs: list[ModelSpec]
    methods: list[Method]
    scoring: str | None
    both_orders: bool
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
    chosen = split.suite(suite, template)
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
        items={item.id: item for item in items},
        questions=questions_of(sampled(wanted, per_scenario, seed) if per_scenario else wanted, both_orders, samples),
        specs=parse_specs(as_list(models)),
        methods=list(dict.fromkeys(map(find_method, as_list(methods) or ["0shot"]))),
        scoring=scoring,
        both_orders=both_orders,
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
            choose_scoring(spec, method, settings, scoring)
    holds_run(plan.folder, "eval")
    return run_sync((_forecast if dry_run else _evaluate)(plan, dispatch or Dispatch()))


def _entrants(plan: _Plan, pool: Pool, run: Run) -> list[Entrant]:
    """Add the models to the pool, and to the run's manifest."""
    enrol(run, pool)
    models = {}
    for spec in plan.specs:
        model = pool.add(spec, plan.settings)
        models[labelled(run, pool, spec, model)] = model
    grader = pool.add(plan.grader, Settings(device=plan.settings.device), here=True) if plan.grader else None
    grader_label = labelled(run, pool, plan.grader, grader, is_grader=True) if plan.grader and grader else None

    def candidate(label: str, model: Model, method: Method) -> Candidate:
        scoring = choose_scoring(model.spec, method, plan.settings, plan.scoring)
        rotated = scoring == "logprob" and not plan.both_orders
        return Candidate(label, model, method, scoring, grader, grader_label, rotated)

    return [
        Entrant(model, grader, [candidate(label, model, m) for m in plan.methods]) for label, model in models.items()
    ]


async def _forecast(plan: _Plan, dispatch: Dispatch) -> Run | Forecast:
    def planned(model: Model, candidate: Candidate) -> Iterator[Planned]:
        series = candidate.asked.series
        for question in plan.questions:
            for request, tokens in candidate.planned(plan.items[question[0]], *question[1:]):
                yield Planned(model, request, tokens, is_done=(series, question) in answered)

    async with open_pool(plan.folder, dispatch, dry_run=True) as pool:
        answered = answers_in(run := _open_run(plan))
        entrants = _entrants(plan, pool, run)
        pool.check()
        requests = (each for model, _, candidates in entrants for one in candidates for each in planned(model, one))
        return forecast(requests, ["The grader adds a call for each reply that cannot be read."] if plan.grader else [])


async def _evaluate(plan: _Plan, dispatch: Dispatch) -> Run | Forecast:
    async with open_pool(plan.folder, dispatch) as pool:
        run = _open_run(plan)
        await recover(run, pool.journal)
        before = replace(run, manifest=deepcopy(run.manifest), asked=[asked.model_copy() for asked in run.asked])
        entrants = _entrants(plan, pool, run)
        pool.check_ready()
        _note_plan(run, plan, entrants)
        try:
            await pool.resume()
            answers, failures = await ask_all(plan.items, plan.questions, entrants, answers_in(run))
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
                _note_plan(run, plan, kept)
            series = {candidate.asked.series for entrant in kept for candidate in entrant.candidates}
            run.add(answer for answer in answers if answer.series in series)
            note_served(run, pool)
            run.save_manifest()
            run.save_results()
        pool.finish(failures)
    return run


def _note_plan(run: Run, plan: _Plan, entrants: list[Entrant]) -> None:
    """Before any call, so that a run which is killed knows what it lacks."""
    for candidate in (candidate for entrant in entrants for candidate in entrant.candidates):
        run.ask(candidate.asked, plan.questions)
    if plan.command not in run.manifest.commands:
        run.manifest.commands.append(plan.command)
    asked = {question[0] for each in run.asked for question in each.questions}
    run.items = [item for item in plan.items.values() if item.id in asked]
    run.manifest.split, run.manifest.table = plan.manifest.split, plan.manifest.table
    run.save_plan()


def _has_begun(entrant: Entrant) -> bool:
    return entrant.model.has_replied and not (entrant.grader and entrant.grader.is_at_fault)


def _take_back(before: Run) -> None:
    (before.path / ASKED).unlink()
    if before.asked:
        return before.save_plan()
    for name in ("results.jsonl", "items.jsonl", "run.json"):
        (before.path / name).unlink(missing_ok=True)


def _open_run(plan: _Plan) -> Run:
    run = existing_run(plan.folder, "eval") or Run(plan.folder, deepcopy(plan.manifest))
    if any(item != plan.items.get(item.id) for item in run.items):
        raise InputError(
            f"{plan.folder} holds answers to other items (split {run.manifest.split.name}, suite {run.manifest.suite}, "
            f"seed {run.manifest.seed}), or these have changed. Use a new folder; a copy of journal.sqlite in it "
            "saves asking unchanged items again."
        )
    return run
