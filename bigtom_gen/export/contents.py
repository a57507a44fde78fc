"""What is to be exported, and the folder that it goes to."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import read_manifest, release, write_bytes
from bigtom_gen.core.items import Item
from bigtom_gen.evaluation.methods.lookup import MethodLike
from bigtom_gen.families.suites import Suite
from bigtom_gen.store.splits import Split

log = logging.getLogger(__name__)

MANIFEST = "export.json"
FORMAT = 1
# By path within the folder.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Contents:
    split: Split
    suites: list[tuple[Suite, list[Item]]]
    method: MethodLike
    seed: int
    train_share: float
    # The ids of the scenarios that are not set apart for training.
    test: set[str]


class ExportManifest(BaseModel):
    format: int = FORMAT
    release: str = release()
    to: str
    files: list[str]


def of_kinds(items: Sequence[Item], *kinds: str) -> list[Item]:
    """The items that a target can hold. What it cannot is left out, with a message."""
    if others := Counter(item.kind for item in items if item.kind not in kinds):
        counts = " and ".join(f"{count} {kind}" for kind, count in others.items())
        log.warning("%s: %s items are left out, which this form cannot hold. --to hf has all.", items[0].suite, counts)
    return [item for item in items if item.kind in kinds]


def plain_name(kind: str, name: str) -> str:
    """Refuse a name from a user's YAML that cannot stand in a path or in another tool's config."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII):
        raise InputError(f"the {kind} {name!r} cannot name a file. Use letters, digits, _ and - in its name.")
    return name


def read_export(folder: Path) -> ExportManifest | None:
    return read_manifest(folder / MANIFEST, ExportManifest, FORMAT) if (folder / MANIFEST).exists() else None


def write_export(folder: Path, to: str, files: Files) -> list[str]:
    """Replace what an earlier export wrote, and nothing else. Return the files' names."""
    before = read_export(folder)
    if before and before.to != to:
        raise InputError(f"{folder} holds an export to {before.to}. Choose another folder.")
    old = set(before.files if before else ())
    if any(not (folder / name).resolve().is_relative_to(folder.resolve()) for name in old):
        raise InputError(f"{folder / MANIFEST} lists a file outside its folder. Choose another folder.")
    taken = [name for name in (*files, "split.json", "run.json") if name not in old and (folder / name).exists()]
    if taken:
        raise InputError(f"{folder} holds {taken[0]}, which no export wrote. Choose a new or empty folder.")

    def note(names: set[str]) -> None:
        write_bytes(folder / MANIFEST, [ExportManifest(to=to, files=sorted(names)).model_dump_json(indent=2).encode()])

    # Noted first, so that an export which is cut off can be made again.
    note(old | files.keys())
    for name, content in files.items():
        write_bytes(folder / name, [content])
    for name in old - files.keys():
        (folder / name).unlink(missing_ok=True)
        if not any((parent := (folder / name).parent).glob("*")) and parent.exists():
            parent.rmdir()
    note(set(files))
    return [*files, MANIFEST]
