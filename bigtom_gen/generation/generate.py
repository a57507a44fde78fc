"""Generating a split."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from bigtom_gen.core.errors import Incomplete, InputError, require_at_least
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.requests import Settings
from bigtom_gen.families.causal.template import load_template
from bigtom_gen.families.suites import load_suites
from bigtom_gen.generation.attempts import Attempt, Workshop
from bigtom_gen.generation.ledger import REJECTED, Ledger
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.generation.steering import Steering
from bigtom_gen.generation.verification import MAX_BLIND_ITEMS, Verifier
from bigtom_gen.models.concurrency import for_each, progress_bar, run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.forecast import Forecast, forecast
from bigtom_gen.models.pool import Pool, open_pool
from bigtom_gen.models.spec import ModelLike, ModelSpec
from bigtom_gen.store.splits import OWN_TEMPLATE, Role, Split, SplitManifest, find_target

log = logging.getLogger(__name__)

ATTEMPTS_PER_SCENARIO = 3


@dataclass(frozen=True)
class _Plan:
    path: Path
    recipe: Recipe
    steering: Steering
    roles: dict[str, ModelSpec]
    manifest: SplitManifest
    settings: Settings
    n: int
    max_attempts: int
    staged: bool
    rounds: int
    blind_items: int


class _Keywords(TypedDict, total=False):
    verifier: ModelLike | None
    reviser: ModelLike | None
    template: StrPath
    suites: StrPath | Sequence[StrPath]
    n: int
    seed: int
    topics: str | Sequence[str]
    staged: bool
    rounds: int
    blind_items: int
    max_attempts: int | None
    settings: Settings | None
    dispatch: Dispatch | None


@overload
def generate(
    split: StrPath, model: ModelLike, *, dry_run: Literal[False] = False, **keywords: Unpack[_Keywords]
) -> Split: ...
@overload
def generate(
    split: StrPath, model: ModelLike, *, dry_run: Literal[True], **keywords: Unpack[_Keywords]
) -> Forecast: ...
def generate(
    split: StrPath,
    model: ModelLike,
    *,
    verifier: ModelLike | None = None,
    reviser: ModelLike | None = None,
    template: StrPath = "tom",
    suites: StrPath | Sequence[StrPath] = (),
    n: int = 200,
    seed: int = 0,
    topics: str | Sequence[str] = (),
    staged: bool = False,
    rounds: int = 2,
    blind_items: int = MAX_BLIND_ITEMS,
    max_attempts: int | None = None,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
    dry_run: bool = False,
) -> Split | Forecast:
    """Fill the folder `split` with `n` accepted scenarios. The verifier and the reviser default to `model`.

    Raises Incomplete if calls failed or attempts ran out, and Waiting if a `file/` model or a batch has yet to answer.
    The same call then resumes, and one with a larger `n` extends the split. A dry run asks nothing, and returns the
    calls, tokens and cost that are still to come.
    """
    require_at_least(1, n=n, max_attempts=max_attempts)
    require_at_least(0, rounds=rounds, blind_items=blind_items)
    if blind_items > MAX_BLIND_ITEMS:
        raise InputError(f"blind-items must be at most {MAX_BLIND_ITEMS}, not {blind_items}.")
    loaded = load_template(template)
    recipe = Recipe.of(loaded, load_suites(as_list(suites), loaded))
    if not recipe.suites:
        log.warning("The template names no suite and none is given, so no item is solved blind.")
    given = {"generator": model, "verifier": verifier or model, "reviser": reviser or model}
    roles = {role: ModelSpec.of(spec) for role, spec in given.items()}
    recorded = {role: Role(label=spec.label, spec=spec.spec) for role, spec in roles.items()}
    topics, settings = as_list(topics), settings or Settings()
    max_attempts = max_attempts or ATTEMPTS_PER_SCENARIO * n
    manifest = SplitManifest(
        template=recipe.template.path.stem if recipe.template.is_bundled else OWN_TEMPLATE,
        generator=recorded["generator"],
        verifier=recorded["verifier"],
        reviser=recorded["reviser"],
        generation={
            **{"template": recipe.template.spec.name, "suites": [suite.name for suite in recipe.suites]},
            **{"seed": seed, "topics": topics, "n": n, "max_attempts": max_attempts, "staged": staged},
            **{"rounds": rounds, "blind_items": blind_items, "settings": settings.given()},
        },
    )
    steering = Steering(recipe.template, seed, topics)
    if not steering.dimensions:
        log.warning(
            "The template has no steering and no --topic is given, so the requests differ only in their numbers. "
            "Expect many drafts to be rejected as repeats."
        )
    path, _ = find_target(split)
    plan = _Plan(path, recipe, steering, roles, manifest, settings, n, max_attempts, staged, rounds, blind_items)
    return run_sync((_forecast if dry_run else _generate)(plan, dispatch or Dispatch()))


def _keep_roles(plan: _Plan, pool: Pool) -> None:
    """A model that has only moved, to another port or another spelling of its folder, keeps its record."""
    _, existing = find_target(plan.path)
    roles = existing.manifest.roles if existing and existing.manifest.generation else {}
    earlier = {name: ModelSpec.parse(role.spec).labelled(role.label) for name, role in roles.items() if role.spec}
    for spec in earlier.values():
        if spec.address:
            pool.identities.remember(spec, spec.address)
    for name, spec in earlier.items():
        now = plan.roles[name]
        continued = pool.identities.continued(now, pool.add(now, plan.settings).identity)
        if continued and (continued.label, continued.name) == (spec.label, spec.name):
            setattr(plan.manifest, name, roles[name])
        elif pool.identities.namesake(now) == spec:
            log.warning("If the %s is the same model at a new address, give it as %s=%s.", name, spec.spec, now.spec)


def _workshop(plan: _Plan, pool: Pool, ledger: Ledger) -> Workshop:
    models = {role: pool.add(spec, plan.settings) for role, spec in plan.roles.items()}
    return Workshop(
        recipe=plan.recipe,
        steering=plan.steering,
        neighbours=ledger.neighbours,
        generator=models["generator"],
        verifier=Verifier(plan.recipe, models["verifier"], plan.blind_items),
        reviser=models["reviser"],
        staged=plan.staged,
        rounds=plan.rounds,
    )


async def _forecast(plan: _Plan, dispatch: Dispatch) -> Split | Forecast:
    async with open_pool(plan.path, dispatch, dry_run=True) as pool:
        _keep_roles(plan, pool)
        ledger = Ledger(plan.path, plan.manifest, plan.recipe)
        workshop, left = _workshop(plan, pool, ledger), max(0, plan.n - len(ledger.split.scenarios))
        pool.check()
        note = f"This is for {left} drafts that pass at once. Revisions and rejected drafts add to it."
        return forecast((planned._replace(like=left) for planned in workshop.rehearse()), [note])


async def _generate(plan: _Plan, dispatch: Dispatch) -> Split | Forecast:
    async with open_pool(plan.path, dispatch) as pool:
        _keep_roles(plan, pool)
        ledger = Ledger(plan.path, plan.manifest, plan.recipe)
        workshop = _workshop(plan, pool, ledger)
        await pool.start()
        provenance = {name: role.label for name, role in plan.manifest.roles.items()}
        used = {role: model.settings for role, model in workshop.models.items()}
        ledger.save()
        with progress_bar("scenarios", plan.n, len(ledger.split.scenarios)) as advance:
            failures = await _fill(plan, pool, ledger, workshop, provenance | {"settings": used}, advance)
        _tell(ledger)
        pool.finish(failures)
    if len(ledger.split.scenarios) < plan.n:
        raise Incomplete(
            f"{len(ledger.split.scenarios)} of {plan.n} scenarios were accepted within {plan.max_attempts} attempts. "
            f"See why in {plan.path / REJECTED}; then raise --max-attempts, or use a stronger model in a new folder."
        )
    return ledger.split


async def _fill(
    plan: _Plan, pool: Pool, ledger: Ledger, workshop: Workshop, provenance: dict[str, Any], advance: Callable[[], None]
) -> list[CallFailed]:
    """Run waves of just as many attempts as are still needed, so that no call is spent on a surplus scenario."""
    failures: dict[int, CallFailed] = {}
    finished: dict[int, Attempt] = {}

    async def run(number: int) -> None:
        try:
            finished[number] = await workshop.attempt(number)
        except CallFailed as failure:
            failures[number] = failure
        else:
            if not finished[number].findings:
                advance()

    while not pool.fault:
        passed_over = ledger.decided | failures.keys()
        needed = max(0, plan.n - len(ledger.split.scenarios) - len(failures))
        if not (wave := list(islice((k for k in range(1, plan.max_attempts + 1) if k not in passed_over), needed))):
            break
        await for_each(wave, run, max(model.concurrency for model in workshop.models.values()))
        for number in sorted(finished):
            ledger.enter(finished.pop(number), provenance)
        ledger.save()
    return list(failures.values())


def _tell(ledger: Ledger) -> None:
    faults = Counter(fault for scenario in ledger.rejected for fault in {f.fault for f in scenario.findings})
    commonest = ", ".join(f"{fault} {count}" for fault, count in faults.most_common(4))
    log.info(
        "%s: %d scenarios accepted, %d rejected%s.",
        *(ledger.split.path, len(ledger.split.scenarios), len(ledger.rejected), f" ({commonest})" if faults else ""),
    )
