"""Auditing a split under a suite."""

import logging
from collections.abc import Sequence

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.extras import missing_extra
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.requests import Settings
from bigtom_gen.evaluation.selection import matching
from bigtom_gen.experiments.audit.annotation import annotate, read_labels
from bigtom_gen.experiments.audit.diversity import CLOSE, measure_diversity, nearest
from bigtom_gen.experiments.audit.result import Audit, Overlap
from bigtom_gen.families.suites import load_suite
from bigtom_gen.models.concurrency import progress_bar, run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.spec import ModelLike, ModelSpec
from bigtom_gen.stats.surface.shortcuts import InferenceAudit, audit_inference, thinned
from bigtom_gen.stats.surface.solvers import FOLDS, SOLVERS, Solver, cross_validate, encoder_solver
from bigtom_gen.stats.surface.tokens import Surface
from bigtom_gen.store.splits import Split, load_split

log = logging.getLogger(__name__)


def audit(
    split: StrPath | Split,
    suite: StrPath | None = None,
    *,
    conditions: str | Sequence[str] = (),
    against: StrPath | Split | None = None,
    annotator: ModelLike | None = None,
    encoder: bool = True,
    seed: int = 0,
    template: StrPath | None = None,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
) -> Audit:
    """Try surface solvers on a split's items, and measure its repetition, balance and diversity."""
    split = load_split(split)
    chosen = split.suite(suite, template)
    expanded = list(chosen.expand(split.scenarios, seed))
    if len(split.scenarios) < FOLDS:
        raise InputError(f"{split.name} has {len(split.scenarios)} scenarios; cross-validation needs {FOLDS} or more.")
    items = matching(expanded, as_list(conditions))
    overlap = _overlap(split, items, load_split(against), suite, template) if against else None
    if annotator:
        run_sync(annotate(split, ModelSpec.of(annotator), settings or Settings(), dispatch or Dispatch()))
    stories = [item for item in expanded if item.condition == (chosen.representative or expanded[0].condition)]
    return Audit(
        split=split.name,
        suite=chosen.name,
        seed=seed,
        scenarios=len(split.scenarios),
        items=len(items),
        repeated_items=len(items) - len(set(map(_content, items))),
        inferences=solve(items, encoder, seed),
        diversity=measure_diversity(split, stories, set(chosen.slots), *read_labels(split)),
        against=overlap,
    )


def solve(items: list[Item], encoder: bool, seed: int) -> dict[str, InferenceAudit]:
    by_inference = grouped((item for item in items if item.kind != "rating"), lambda item: item.inference)
    kept = {inference: thinned(found, seed) for inference, found in by_inference.items()}
    solvers = SOLVERS | (_encoder([surface for found in kept.values() for surface in found]) if encoder else {})
    audits = {}
    with progress_bar("solvers", len(kept) * len(solvers)) as advance:
        for inference, surfaces in kept.items():
            scores = {}
            for name, solver in solvers.items() if len({s.item.scenario_id for s in surfaces}) > 1 else ():
                scores[name] = cross_validate(solver, surfaces, seed)
                advance()
            audits[inference] = audit_inference(by_inference[inference], surfaces, scores)
    return audits


def _encoder(surfaces: list[Surface]) -> dict[str, Solver]:
    try:
        from bigtom_gen.models.encoder import encode

        vectors = encode(text for surface in surfaces for text in (*surface.texts, *surface.item.options))
    except ModuleNotFoundError:
        log.warning("%s", missing_extra("The sentence encoder is left out. It", "local"))
    except OSError:
        log.warning("The sentence encoder is left out: its weights could not be downloaded.")
    else:
        return {"sentence encoder": encoder_solver(vectors)}
    return {}


def _content(item: Item) -> tuple[object, ...]:
    return item.story, item.question, frozenset(item.options)


def _overlap(split: Split, items: list[Item], other: Split, suite: StrPath | None, template: StrPath | None) -> Overlap:
    """Scenarios are compared by their required slots, so the other split need not have those of the suite."""
    required = [name for name, slot in split.template(template).spec.slots.items() if not slot.optional]
    ours, theirs = ([" ".join(s.slots.get(n, "") for n in required) for s in each.scenarios] for each in (split, other))
    if not any(text.strip() for text in theirs):
        raise InputError(f"{other.name} has no scenarios of the same template as {split.name}, so none can overlap.")
    try:
        contents = set(map(_content, load_suite(suite, other.template(template)).expand(other.scenarios)))
        identical_items = sum(_content(item) in contents for item in items)
    except InputError:
        identical_items = None
    close = sum(cosine > CLOSE for cosine, _ in nearest(ours, theirs))
    return Overlap(other.name, len(set(ours) & set(theirs)), close, CLOSE, identical_items)
