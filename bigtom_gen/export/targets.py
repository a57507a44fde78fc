"""Exporting a split, and importing one."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import Levels
from bigtom_gen.export.contents import MANIFEST, Contents, Files, plain_name, write_export
from bigtom_gen.export.dataset import dataset_files, held_out, import_dataset
from bigtom_gen.export.harnesses import inspect_files, lm_eval_files
from bigtom_gen.export.stories import story_files
from bigtom_gen.families.suites import Suite, load_suite, load_suites
from bigtom_gen.store.bigtom_csv import import_bigtom
from bigtom_gen.store.questions.importing import holds_scenarios, import_questions
from bigtom_gen.store.splits import Split, load_split

log = logging.getLogger(__name__)

TARGETS: dict[str, Callable[[Contents], Files]] = {
    "hf": dataset_files,
    "bigtom-csv": story_files,
    "inspect": inspect_files,
    "lm-eval": lm_eval_files,
}


def export_split(
    split: StrPath | Split,
    folder: StrPath,
    to: str = "hf",
    *,
    suites: StrPath | Sequence[StrPath] = (),
    levels: Levels = (),
    method: StrPath | None = None,
    train_share: float = 0.0,
    push: str | None = None,
    public: bool = False,
    seed: int = 0,
    template: StrPath | None = None,
) -> Path:
    """Write a split to `folder` for another tool: hf, bigtom-csv, inspect or lm-eval.

    The suites default to all that the template names and the split has the slots for; for bigtom-csv, the first.
    """
    if (to := to.lower()) not in TARGETS:
        raise InputError(unknown("target", to, TARGETS))
    if to != "hf" and (push or train_share):
        raise InputError("--push and --train-share go with --to hf only.")
    if method and to not in ("inspect", "lm-eval"):
        raise InputError("--method goes with --to inspect and --to lm-eval only: the others hold no prompts.")
    if public and not push:
        raise InputError("--public goes with --push REPO.")
    if not 0 <= train_share < 1:
        raise InputError(f"train-share must be a fraction below 1, such as 0.8, not {train_share}.")
    if levels and not suites:
        raise InputError("--level goes with the --suite of a ladder, such as mail.")
    split, folder = load_split(split), Path(folder)
    test = held_out(split, train_share, seed) if train_share else {scenario.id for scenario in split.scenarios}
    worded = split.set_apart(test) if train_share else split
    found = list(
        islice(
            _expanded(worded, as_list(suites), as_list(levels), template, seed),
            1 if to == "bigtom-csv" and not suites else None,
        )
    )
    if len({plain_name("suite", suite.name).lower() for suite, _ in found}) < len(found):
        raise InputError("two suites have the same name. Rename one, or export each to a folder of its own.")
    files = write_export(folder, to, TARGETS[to](Contents(split, found, method or "0shot", seed, train_share, test)))
    log.info("%s: %s.", folder, ", ".join(f"{len(items):,} items of {suite.name}" for suite, items in found))
    if push:
        from bigtom_gen.export.hub import push_folder

        log.info("Pushed to %s.", push_folder(folder, files, push, public))
    return folder


def import_split(
    source: StrPath,
    split: StrPath,
    *,
    fields: Mapping[str, str] | None = None,
    part: str | None = None,
    generator: str | None = None,
) -> Split:
    """Make a split from a question set, an export to `hf`, or a file like the authors' `bigtom.csv`.

    `fields` names the columns, as in {"story": "context"}. `part` picks a sheet, or a dataset's SPLIT or CONFIG/SPLIT.
    `generator` names the model that wrote it.
    """
    is_export = (Path(source) / MANIFEST).exists()
    if fields or part or not (is_export or holds_scenarios(Path(source))):
        return import_questions(source, split, fields or {}, part, generator)
    imported = (import_dataset if is_export else import_bigtom)(source, split, generator=generator)
    log.info("%s: %d scenarios imported.", split, len(imported.scenarios))
    return imported


def _expanded(
    split: Split, names: Sequence[StrPath], levels: Sequence[int], override: StrPath | None, seed: int
) -> Iterator[tuple[Suite, list[Item]]]:
    for suite in (each.at(levels) for each in _suites(split, names, override)):
        if not (items := list(split.checked(suite).expand(split.scenarios, seed))):
            raise InputError(f"{split.name} gives no items of {suite.name}. Let `bigtom generate` finish.")
        yield suite, items


def _suites(split: Split, names: Sequence[StrPath], override: StrPath | None) -> list[Suite]:
    if split.questions:
        return [split.suite(name, override) for name in names] or [split.suite(None, override)]
    template = split.template(override)
    suites = load_suites(names, template)
    if not names:
        known = [*suites, *(load_suite(name, template, template.path) for name in template.spec.more_suites)]
        suites = [suite for suite in known if suite.fits(split.scenarios)]
        if left_out := [suite.name for suite in known if suite not in suites]:
            log.warning("%s lacks the slots of %s, which are left out.", split.name, ", ".join(left_out))
    if not suites:
        raise InputError(f"{split.name} has no scenario with the slots of its template's suites. Name a --suite.")
    return suites
