"""A Hugging Face dataset folder, and the way back from it to a split."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import STORED, StrPath, json_lines, json_lines_of, read_manifest, read_text, write_bytes
from bigtom_gen.core.items import LETTERED, Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import digest, shuffled
from bigtom_gen.export.card import dataset_card
from bigtom_gen.export.contents import Contents, Files, read_export
from bigtom_gen.export.private import Censor
from bigtom_gen.families.kinds import key_of
from bigtom_gen.generation.ledger import counts
from bigtom_gen.store.canaries import with_own_canary
from bigtom_gen.store.splits import FORMAT, OWN_ITEMS, OWN_SUITE, OWN_TEMPLATE, Role, Split, SplitManifest, find_target
from bigtom_gen.store.turns import with_turns

SCENARIOS = "scenarios"
SLOT = "slot_"
# What an export may hold of a split, beside its scenarios.
SOURCE = ("split.json", "README.md", *(name for name in STORED["split.json"] if name != "scenarios.jsonl"))
_TYPES = {
    "position": pa.int64(),
    "answer": pa.int64(),
    "group_size": pa.int64(),
    "options": pa.list_(pa.string()),
    "answers": pa.list_(pa.int64()),
}
Record = dict[str, Any]


def dataset_files(contents: Contents) -> Files:
    split, source = _public(contents.split)
    contents = replace(contents, split=split)
    tables = {suite.name: [(item.scenario_id, _item_row(item)) for item in items] for suite, items in contents.suites}
    if SCENARIOS in map(str.lower, tables):
        raise InputError(f"a suite cannot be exported under the name {SCENARIOS!r}, which the scenarios have.")
    tables[SCENARIOS] = [(each.id, _scenario_row(place, each)) for place, each in enumerate(split.scenarios)]
    files: Files = {}
    configs: dict[str, dict[str, tuple[str, int]]] = {}
    for config, rows in tables.items():
        names = dict.fromkeys(name for _, row in rows for name in row)
        schema = pa.schema([(name, _TYPES.get(name, pa.string())) for name in names])
        for part in ("train", "test"):
            if own := [row for scenario, row in rows if (scenario in contents.test) == (part == "test")]:
                buffer = io.BytesIO()
                pq.write_table(pa.Table.from_pylist(own, schema), buffer)
                # `load_dataset` would serve its cached rows for a file that changed under the same name.
                name = f"data/{config}/{part}-{sha256(buffer.getvalue()).hexdigest()[:12]}.parquet"
                files[name] = buffer.getvalue()
                configs.setdefault(config, {})[part] = name, len(own)
    files |= {f"source/{name}": content for name, content in source.items()}
    return files | {"README.md": dataset_card(contents, configs, has_card="README.md" in source).encode()}


def _public(split: Split) -> tuple[Split, Files]:
    """The split as strangers may see it, and the files that go beside its scenarios. Rejected drafts stay behind."""
    ids, path = {scenario.id for scenario in split.scenarios}, split.path / "labels.jsonl"
    labels = [each for _, each in json_lines(path) if each.get("scenario_id") in ids] if path.is_file() else []
    records = [scenario.model_dump(exclude={"id", "slots"}) for scenario in with_own_canary(split.scenarios)]
    censor = Censor(split.manifest.model_dump(), records, labels)
    manifest = SplitManifest(**censor(split.manifest.model_dump()))
    scenarios = [Scenario(id=s.id, slots=s.slots, **censor(r)) for s, r in zip(split.scenarios, records, strict=True)]
    # The counts and the card of a split that was cut since are of other scenarios.
    is_whole = (manifest.generation or {}).get("accepted", len(ids)) == len(ids)
    if manifest.generation and not is_whole:
        stale = ("n", "max_attempts", "rejected")
        counted = counts(scenarios, [])
        manifest.generation = {name: n for name, n in (manifest.generation | counted).items() if name not in stale}
    source = {"split.json": f"{manifest.to_json()}\n".encode()}
    source |= {"labels.jsonl": json_lines_of(censor(labels))} if labels else {}
    for name in (OWN_TEMPLATE, *((OWN_SUITE, OWN_ITEMS) if split.questions else ())):
        source |= {name: (split.path / name).read_bytes()} if (split.path / name).is_file() else {}
    if is_whole and (split.path / "README.md").is_file():
        source["README.md"] = censor(read_text(split.path / "README.md")).encode()
    return Split(split.path, manifest, scenarios), source


def held_out(split: Split, train_share: float, seed: int) -> set[str]:
    """Neighbours take opposite orders of options, so they go together and keep both sides' keys balanced."""
    scenarios = split.scenarios
    pairs = shuffled((scenarios[start : start + 2] for start in range(0, len(scenarios), 2)), seed, "train")
    drawn = [scenario for pair in pairs for scenario in pair][: round(train_share * len(scenarios))]
    # An imported split may hold one text twice, under two ids.
    texts = {digest(scenario.slots or scenario.id) for scenario in drawn}
    test = {scenario.id for scenario in scenarios if digest(scenario.slots or scenario.id) not in texts}
    if len(test) in (0, len(scenarios)):
        raise InputError(f"a train share of {train_share} of {len(scenarios)} scenarios leaves one side empty.")
    return test


def _item_row(item: Item) -> Record:
    factors = {f"factor_{name}": level for name, level in item.factors.items()}
    # A column has one type, so several keys and keys in words have columns of their own.
    several: Record = {"answer": None, "answers": item.keyed} if item.kind == "multi" else {}
    if item.kind not in LETTERED:
        several = {
            "answer": None,
            "answer_text": key_of(item),
            "answer_json": json.dumps(item.answer, ensure_ascii=False),
        }
    return vars(item) | {"factors": json.dumps(item.factors, ensure_ascii=False)} | several | factors


def _scenario_row(position: int, scenario: Scenario) -> Record:
    texts = {"provenance": scenario.provenance, "extra": scenario.model_dump(exclude={"id", "slots", "provenance"})}
    return {
        **{"id": scenario.id, "position": position},
        **{f"{SLOT}{name}": text for name, text in scenario.slots.items()},
        **{name: json.dumps(value, ensure_ascii=False) for name, value in texts.items()},
    }


def import_dataset(folder: StrPath, split: StrPath, *, generator: str | None = None) -> Split:
    """Make a split again from its export to `hf`."""
    folder = Path(folder)
    export = read_export(folder)
    if not export or export.to != "hf":
        raise InputError(f"{folder} is no export to hf. Give such a folder, or a file like bigtom.csv.")
    if absent := [name for name in export.files if not (folder / name).is_file() and _is_needed(name)]:
        raise InputError(f"{folder / absent[0]} is missing. Fetch the whole export.")
    manifest = read_manifest(folder / "source/split.json", SplitManifest, FORMAT)
    manifest.generator = Role(label=generator) if generator else manifest.generator
    rows = (row for name in export.files if name.startswith(f"data/{SCENARIOS}/") for row in _read(folder / name))
    scenarios = list(with_turns(scenario for _, scenario in sorted(rows, key=lambda pair: pair[0])))
    path, existing = find_target(split)
    beside = {name: (folder / "source" / name).read_bytes() for name in SOURCE[1:] if f"source/{name}" in export.files}
    differs = any((path / name).exists() and (path / name).read_bytes() != text for name, text in beside.items())
    if differs or (existing and existing.scenarios != scenarios):
        raise InputError(f"{path} holds another split or export already. Choose a new folder.")
    imported = Split(path, manifest, scenarios)
    imported.save()
    for name, text in beside.items():
        write_bytes(path / name, [text])
    return imported


def _is_needed(name: str) -> bool:
    return name.startswith(("source/", f"data/{SCENARIOS}/"))


def _read(path: Path) -> Iterator[tuple[int, Scenario]]:
    try:
        for row in pq.read_table(path).to_pylist():
            slots = {n.removeprefix(SLOT): text for n, text in row.items() if n.startswith(SLOT) and text is not None}
            provenance, extra = json.loads(row["provenance"]), json.loads(row["extra"])
            yield row["position"], Scenario(id=row["id"], slots=slots, provenance=provenance, **extra)
    except (pa.ArrowException, KeyError, TypeError, ValueError):
        raise InputError(f"{path}: not the scenarios as they were exported. Fetch the file again, with LFS.") from None
