"""Keeping each label of a run to one model."""

import logging

from bigtom_gen.core.errors import InputError
from bigtom_gen.evaluation.implied import graders_in
from bigtom_gen.models.backends.python import RAISED
from bigtom_gen.models.client import Model
from bigtom_gen.models.identities import two_models
from bigtom_gen.models.pool import Pool
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.store.runs import GraderUsed, ModelUsed, Run

log = logging.getLogger(__name__)


def enrol(run: Run, pool: Pool) -> None:
    """Tell the pool which models the run knows."""
    pool.identities.remember_all(run.manifest.models)
    pool.identities.remember_all(run.manifest.graders)
    for label in {row.model for row in run.results if row.error and RAISED in row.error}:
        if (used := run.manifest.models.get(label)) and pool.identities.served.get(used.identity) is not None:
            pool.identities.failed[label] = used.identity
    for spec in graders_in(run):
        if spec.address and spec.label not in run.manifest.graders:
            pool.identities.remember(spec, spec.address)


def labelled(run: Run, pool: Pool, spec: ModelSpec, model: Model, *, is_grader: bool = False) -> str:
    """Enter a model in the manifest, and return its label there."""
    manifest, served = run.manifest, pool.identities.served.get(model.identity, [])
    spec = pool.identities.continued(spec, model.identity) or spec
    label = spec.label
    if len(served) > 1:
        raise two_models(label, *served[:2])
    before = (manifest.graders if is_grader else manifest.models).get(label)
    if before and before.identity != model.identity:
        _release(run, label, before, spec, "grader" if is_grader else "model")
    elif before and before.spec != spec.spec:
        log.info("%s goes on as %s.", label, spec.spec)
    elif not before and (moved := pool.identities.namesake(spec)):
        log.warning(
            "%s is taken for a new model. If it is %s at a new address, give it as OLD_SPEC=NEW_SPEC.",
            label,
            moved.spec,
        )
    used = pool.identities.used(spec, model.identity)
    used.mended = spec.provider == "py" and (model.identity != model.backend.address or bool(before and before.mended))
    if is_grader:
        manifest.graders[label] = GraderUsed(**used.model_dump(), settings=model.settings)
    else:
        manifest.models[label] = used
    return label


def _release(run: Run, label: str, before: ModelUsed, spec: ModelSpec, role: str) -> None:
    """A label that never got an answer is free for another model."""
    if any(getattr(result, role) == label and result.status != "error" for result in run.results):
        if spec.provider == "py" and before.identity.startswith("py/"):
            raise InputError(
                f"in {run.path}, {label!r} answered with other code than it has now. Give it a new label, or, if it "
                f"answers as it did, keep its answers by setting its attribute `version` to "
                f"{before.identity.rpartition('@')[2]!r}."
            )
        raise InputError(
            f"in {run.path}, {label!r} stands for {before.identity}, which {spec.spec} is not. "
            f"Give this {role} another label, as in LABEL=SPEC."
        )
    run.results = [result for result in run.results if getattr(result, role) != label]
    run.asked = [asked for asked in run.asked if getattr(asked, role) != label]


def note_served(run: Run, pool: Pool) -> None:
    for used in (*run.manifest.models.values(), *run.manifest.graders.values()):
        used.served_by = list(pool.identities.served.get(used.identity, ()))
