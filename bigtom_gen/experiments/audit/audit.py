"""Auditing a split under a suite."""

import logging
from collections import Counter
from collections.abc import Sequence

from bigtom_gen.core.defects import content, find_repeats
from bigtom_gen.core.errors import InputError
from bigtom_gen.core.extras import missing_extra
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import Ladder, Levels
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.text import sentences
from bigtom_gen.evaluation.selection import matching
from bigtom_gen.experiments.audit.annotation import annotate, read_labels
from bigtom_gen.experiments.audit.candidates import plain_key, with_candidates
from bigtom_gen.experiments.audit.diversity import CLOSE, measure_diversity, nearest
from bigtom_gen.experiments.audit.ladders import audit_levels, is_checked
from bigtom_gen.experiments.audit.result import Audit, Overlap
from bigtom_gen.models.concurrency import progress_bar, run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.spec import ModelLike, ModelSpec
from bigtom_gen.stats.surface.shortcuts import InferenceAudit, audit_inference, thinned
from bigtom_gen.stats.surface.solvers import FOLDS, SOLVERS, Solver, cross_validate, encoder_solver
from bigtom_gen.store.splits import Split, expand, load_split

log = logging.getLogger(__name__)


def audit(
    split: StrPath | Split,
    suite: StrPath | None = None,
    *,
    levels: Levels = (),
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
    chosen = split.suite(suite, template, levels=levels)
    expanded = list(chosen.expand(split.scenarios, seed))
    if len(split.scenarios) < FOLDS:
        raise InputError(f"{split.name} has {len(split.scenarios)} scenarios; cross-validation needs {FOLDS} or more.")
    items = matching(expanded, as_list(conditions))
    overlap = _overlap(split, items, load_split(against), suite, template) if against else None
    if annotator:
        run_sync(annotate(split, ModelSpec.of(annotator), settings or Settings(), dispatch or Dispatch()))
    stories = [item for item in expanded if item.condition == (chosen.representative or expanded[0].condition)]
    repeats = find_repeats(items)
    return Audit(
        split=split.name,
        suite=chosen.name,
        seed=seed,
        scenarios=len(split.scenarios),
        items=len(items),
        repeated_items=repeats.repeated,
        conflicts=repeats.conflicts,
        ceiling=1 - repeats.unanswerable / len(items),
        inferences=solve([item for item in items if not is_checked(item)], encoder, seed, chosen.layout.by_question),
        levels=audit_levels(items, lambda choices: solve(choices, encoder, seed)),
        diversity=None
        if split.questions or isinstance(chosen.family, Ladder)
        else measure_diversity(split, stories, set(chosen.slots), *read_labels(split)),
        against=overlap,
    )


def solve(items: list[Item], encoder: bool, seed: int, by_question: bool = False) -> dict[str, InferenceAudit]:
    by_inference = grouped((item for item in items if item.kind != "rating"), lambda item: item.inference)
    tried = {
        name: [*(item for item in own if item.options), *with_candidates([i for i in own if not i.options], seed)]
        for name, own in by_inference.items()
    }
    everything = [item for own in tried.values() for item in own]
    solvers = SOLVERS | (_encoder(everything) if encoder and everything else {})
    audits = {}
    with progress_bar("solvers", len(tried) * len(solvers)) as advance:
        for inference in tried:
            surfaces = thinned(tried[inference], seed)
            scores = {}
            for name, solver in solvers.items() if len({s.item.scenario_id for s in surfaces}) > 1 else ():
                scores[name] = cross_validate(solver, surfaces, seed, by_question=by_question)
                advance()
            own = by_inference[inference]
            audits[inference] = audit_inference(own, len(tried[inference]), surfaces, scores)
            audits[inference].keys.update(Counter(plain_key(item) for item in own if not item.options).most_common())
            surfaces.clear()
    return audits


def _encoder(items: list[Item]) -> dict[str, Solver]:
    try:
        from bigtom_gen.models.encoder import encode

        vectors = encode(text for item in items for text in (*sentences(item.story), *item.options))
    except ModuleNotFoundError:
        log.warning("%s", missing_extra("The sentence encoder is left out. It", "local"))
    except OSError:
        log.warning("The sentence encoder is left out: its weights could not be downloaded.")
    else:
        return {"sentence encoder": encoder_solver(vectors)}
    return {}


def _overlap(split: Split, items: list[Item], other: Split, suite: StrPath | None, template: StrPath | None) -> Overlap:
    """Scenarios are compared by their required slots, which any suite has. Question sets are compared by stories."""
    if split.questions:
        ours, theirs = ([*{item.scenario_id: item.story for item in own}.values()] for own in (items, expand(other)))
    else:
        required = [name for name, slot in split.template(template).spec.slots.items() if not slot.optional]
        ours, theirs = (
            [" ".join(s.slots.get(n, "") for n in required) for s in each.scenarios] for each in (split, other)
        )
    if not any(text.strip() for text in theirs):
        raise InputError(f"{other.name} has no scenarios of the same template as {split.name}, so none can overlap.")
    try:
        contents = set(map(content, expand(other, None if split.questions else suite, template=template)))
        identical_items = sum(content(item) in contents for item in items)
    except InputError:
        identical_items = None
    close = sum(cosine > CLOSE for cosine, _ in nearest(ours, theirs))
    return Overlap(other.name, len(set(ours) & set(theirs)), close, CLOSE, identical_items)
