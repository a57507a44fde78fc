"""Making a study's folder, or taking it up again."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, drop_torn_line, write_lines
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.open_items import needs_grader
from bigtom_gen.evaluation.selection import matching
from bigtom_gen.families.kinds import in_one_turn
from bigtom_gen.store.locks import locked
from bigtom_gen.store.participants import EVENTS, MIXED, RESULTS, design_of, scenario_of
from bigtom_gen.store.runs import Run, RunManifest, SplitUsed, existing_run
from bigtom_gen.store.splits import Split, load_split
from bigtom_gen.store.study_design import Design, materials
from bigtom_gen.studies.identities import PRIVATE
from bigtom_gen.studies.running import OpenStudy
from bigtom_gen.studies.texts import Texts, default_paragraphs

log = logging.getLogger(__name__)


@contextmanager
def open_study(
    splits: Sequence[StrPath | Split], folder: Path, suite: StrPath | None, design: Design, seed: int, given: Texts
) -> Iterator[OpenStudy]:
    """Once somebody has joined, a study keeps its items, whatever becomes of its split."""
    run = _planned(
        list({each.path.resolve(): each for each in map(load_split, splits)}.values()), folder, suite, design, seed
    )
    if not (folder / EVENTS).exists():
        existing_run(folder, "study")
    with locked(folder):
        for name in (EVENTS, RESULTS, PRIVATE):
            drop_torn_line(folder / name)
        before = existing_run(folder, "study")
        texts = _texts(given, (before.manifest.study or {}) if before else {}, run)
        if before and (before.results or ((folder / EVENTS).exists() and (folder / EVENTS).stat().st_size)):
            run = _resumed(before, run)
        else:
            run.save_plan()
            run.save_results()
            write_lines(folder / EVENTS, [])
        # Each consent text that was ever shown is kept, under the hash that those who agreed to it have.
        stored = run.manifest.study or {}
        consents = stored.get("consents", {}) | {texts.consent_hash: texts.consent}
        run.manifest.study = stored | {"texts": vars(texts), "consents": consents}
        run.save_manifest()
        yield OpenStudy(run, texts)


def _planned(splits: list[Split], folder: Path, suite: StrPath | None, design: Design, seed: int) -> Run:
    if not splits or (len(splits) > 1 and design.mode == "answer"):
        raise InputError("a human baseline is of one split. Give one, or mix several with --mode rate.")
    items: list[Item] = []
    for number, split in enumerate(splits, 1):
        chosen = split.suite(suite, levels=design.levels)
        own = matching(list(chosen.expand(split.scenarios[: design.limit], seed)), design.conditions)
        own = in_one_turn([item for item in own if item.kind != "rating" or design.mode == "answer"])
        if not own:
            raise InputError(
                f"{split.name} gives no items to show. Let `bigtom generate` finish, or choose more of it."
            )
        items += [_apart(item, number, split) for item in own] if len(splits) > 1 else own
    if design.mode == "answer" and (long := sum(map(needs_grader, items))):
        log.warning("%d open items have a long key. People's answers to those are stored, and not scored.", long)
    if (scenarios := len(set(map(scenario_of, items)))) < design.items:
        log.warning("Nobody sees a scenario twice, so each participant gets %d items, not %d.", scenarios, design.items)
    first, *others = (SplitUsed.of(split, folder) for split in splits)
    manifest = RunManifest.of(first, chosen, seed, "study")
    manifest.mixed_with = others or None
    manifest.study = {"design": design.model_dump(), "steps": min(design.items, scenarios) + design.checks}
    # Browsers share cookies among a host's ports, so each study names its own.
    manifest.study["name"] = secrets.token_hex(4)
    return Run(folder, manifest, items)


def _apart(item: Item, number: int, split: Split) -> Item:
    ids: dict[str, Any] = {name: f"{number}{MIXED}{getattr(item, name)}" for name in ("id", "scenario_id", "group")}
    return replace(item, **ids, factors=item.factors | {"split": split.name})


def _resumed(before: Run, planned: Run) -> Run:
    def choices(run: Run) -> dict[str, object]:
        return design_of(run)[0].model_dump() | {"suite": run.manifest.suite, "seed": run.manifest.seed}

    for name, value in choices(before).items():
        if value != choices(planned)[name]:
            raise InputError(
                f"{before.path} holds a study with {name.replace('_', '-')} {value}, not {choices(planned)[name]}, and "
                "people have joined it. Give the same, or use a new folder."
            )
    if before.items != planned.items:
        ours, theirs = _scenarios_by_split(before), _scenarios_by_split(planned)
        if [*ours] != [*theirs] or any(ours[split].isdisjoint(theirs[split]) for split in ours):
            names = ", ".join(name for _, name in ours)
            raise InputError(f"{before.path} holds a study of {names}. Give the same, or use a new folder.")
        log.warning("The split has changed since the study began, or its suite. The study keeps its first items.")
    return before


def _scenarios_by_split(run: Run) -> dict[tuple[str, str], set[str]]:
    """By each split's place among those that are mixed, and its name."""
    name = run.manifest.split.name
    splits = grouped(run.items, lambda i: (i.scenario_id.rpartition(MIXED)[0], i.factors.get("split", name)))
    return {split: set(map(scenario_of, own)) for split, own in splits.items()}


def _texts(given: Texts, stored: dict[str, Any], run: Run) -> Texts:
    own, mode = materials(), design_of(run)[0].mode
    defaults = Texts(
        default_paragraphs(own.consent), default_paragraphs(own.instructions[mode]), secrets.token_hex(4).upper()
    )
    earlier = stored.get("texts", {})
    if stored.get("design", {}).get("mode") != mode:
        earlier = earlier | {"instructions": defaults.instructions}
    texts = Texts(**vars(defaults) | earlier | {name: text for name, text in vars(given).items() if text is not None})
    if texts.consent == defaults.consent:
        log.warning("No --consent FILE is given, so the first page calls this a trial run.")
    return texts
