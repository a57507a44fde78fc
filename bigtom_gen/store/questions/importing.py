"""Making a split of a question set. Its scenarios are the clusters that intervals are taken over."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path

from networkx.utils import UnionFind

from bigtom_gen.core.defects import find_repeats
from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import STORED, StrPath, write_lines
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import OPEN, Item
from bigtom_gen.core.open_items import needs_grader
from bigtom_gen.core.scenarios import Scenario, Turn
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import folded
from bigtom_gen.core.yaml_files import dump_yaml
from bigtom_gen.families.kinds import KINDS, first_fault
from bigtom_gen.families.suites import Layout
from bigtom_gen.store.questions.columns import checked_fields, header_fit
from bigtom_gen.store.questions.entries import Entry, entries_of
from bigtom_gen.store.questions.published import QuestionSet, is_tomi, layout_of, tombench_files, tomi
from bigtom_gen.store.questions.tables import DELIMITED, HEADER_WITHIN, delimited, read_rows
from bigtom_gen.store.splits import OWN_ITEMS, OWN_SUITE, Role, Split, SplitManifest, find_target

log = logging.getLogger(__name__)

SUITE = "questions"
_KIND_WORDS = {"choice": "with one key among options", "multi": "with several keys", OPEN: "open"}


def holds_scenarios(path: Path) -> bool:
    """Whether it is a file like bigtom.csv, which has three questions a row and no column of answers."""
    if not path.is_file() or path.suffix.lower() not in DELIMITED or is_tomi(path):
        return False
    fit, head = partial(header_fit, {}), list[list[str]]()
    with suppress(InputError):
        head.extend(islice(delimited(path, fit), HEADER_WITHIN))
    has_questions = any(" ".join(cells).count("?") > 2 for cells in head)
    return not head or (has_questions and max(map(fit, head)) < 2)


def import_questions(
    source: StrPath, split: StrPath, fields: Mapping[str, str], part: str | None, generator: str | None
) -> Split:
    """Everything is checked before anything is written."""
    path, existing = find_target(split)
    if not existing and (taken := [name for name in STORED["split.json"] if (path / name).exists()]):
        raise InputError(f"{path} holds {taken[0]}, which the split would replace. Choose a new folder.")
    found = _read(str(source), checked_fields(fields), part)
    if not found.entries:
        raise InputError(f"{source}: no questions found. It needs a header, and a row for each question.")
    items = list(_items(found))
    if fault := first_fault(items, KINDS):
        raise InputError(f"{found.entries[fault[0]].place}: {fault[1]}.")
    places = {item.id: entry.place for item, entry in zip(items, found.entries, strict=True)}
    clusters = grouped(items, lambda item: item.scenario_id)
    # A benchmark's file is sorted by category, and --limit should give a sample of all.
    names = sorted(clusters) if found.credit else list(clusters)
    hashed = sha256()
    for item in items:
        hashed.update(item.to_json().encode())
    if existing and (existing.manifest.imported or {}).get("digest") != hashed.hexdigest():
        raise InputError(f"{path} holds another split already. Choose a new folder.")
    manifest = existing.manifest if existing else SplitManifest()
    manifest.imported = {"file": Path(source).name, "digest": hashed.hexdigest(), "questions": found.name}
    manifest.imported |= {"credit": found.credit} if found.credit else {}
    manifest.generator = Role(label=generator) if generator else manifest.generator
    imported = Split(path, manifest, [Scenario(id=n, slots={}, turn=Turn(number=0)) for n in names])
    # The manifest goes first, so that the same command mends a folder that was left half written.
    imported.save()
    write_lines(path / OWN_ITEMS, (item.to_json() for name in names for item in clusters[name]))
    if not (path / OWN_SUITE).exists():
        table = found.table.model_dump(exclude_defaults=True) | {"by_question": True}
        suite = {"name": found.name, "about": found.credit or "Imported questions.", "engine": "fixed"}
        write_lines(path / OWN_SUITE, [dump_yaml(suite | {"items": OWN_ITEMS, "table": table}).rstrip()])
    _describe(imported, found, items, places)
    return imported


def _read(source: str, fields: Mapping[str, str], part: str | None) -> QuestionSet:
    path, fit = Path(source), partial(header_fit, fields)
    if path.exists() and is_tomi(path):
        if fields:
            raise InputError(f"{path} is read as ToMi, which has no columns. Leave --field out.")
        return tomi(path, part)
    files = [*map(str, tombench_files(path) if path.is_dir() else ())] or [source]
    rows = chain.from_iterable(read_rows(file, part, fit) for file in files)
    first = list(islice(rows, 1))
    if first and (published := layout_of(first[0].cells)):
        return published(chain(first, rows), fields)
    entries = entries_of(chain(first, rows), fields)
    has_conditions = any("condition" in entry.factors for entry in entries)
    return QuestionSet(SUITE, entries, Layout(rows=["condition"] if has_conditions else []))


def _items(found: QuestionSet) -> Iterator[Item]:
    """A question that is repeated stays, as it was published."""
    sizes, seen = Counter(entry.group for entry in found.entries), Counter[str]()
    for entry, scenario in zip(found.entries, _clusters(found.entries), strict=True):
        item = Item.of(
            **{name: getattr(entry, name) for name in ("story", "question", "options", "answer", "factors")},
            scenario_id=scenario,
            suite=found.name,
            condition=entry.condition,
            inference=entry.inference,
            group=entry.group and digest(entry.group)[:10],
            group_size=sizes[entry.group] if entry.group else 1,
        )
        seen[item.id] += 1
        again = f"-{seen[item.id]}" if seen[item.id] > 1 else ""
        yield replace(item, id=item.id + again, group=item.group + ("" if entry.group else again)) if again else item


def _clusters(entries: Sequence[Entry]) -> list[str]:
    """Each entry's scenario. Stories that share a group are one, since a group is scored as a whole."""
    names = [digest(entry.cluster or folded(entry.story)) for entry in entries]
    joined: UnionFind[str] = UnionFind()
    firsts: dict[str, int] = {}
    for number, entry in enumerate(entries):
        first = firsts.setdefault(entry.group, number) if entry.group else number
        if entry.cluster != entries[first].cluster:
            raise InputError(
                f"{entry.place}: the group {entry.group!r} is in the clusters {entries[first].cluster!r} and "
                f"{entry.cluster!r}. A group must lie within one cluster."
            )
        joined.union(names[first], names[number])
    ids: dict[str, str] = {}
    # With its first story in it, an id differs from that of a cluster of the same name in another set.
    return [
        ids.setdefault(joined[n], digest(n, folded(each.story))[:12]) for n, each in zip(names, entries, strict=True)
    ]


def _describe(split: Split, found: QuestionSet, items: Sequence[Item], places: Mapping[str, str]) -> None:
    kinds = ", ".join(f"{count:,} {_KIND_WORDS[kind]}" for kind, count in Counter(item.kind for item in items).items())
    log.info(
        "%s: %s questions imported (%s), in %s clusters.",
        split.name,
        f"{len(items):,}",
        kinds,
        f"{len(split.scenarios):,}",
    )
    if found.credit:
        log.info("This is %s.", found.credit)
    if factors := items[0].factors:
        log.info("Factors for --by: %s.", ", ".join(factors))
    if long := sum(map(needs_grader, items)):
        log.info("%d open questions have a long key, so `bigtom eval` needs a --grader.", long)
    if conflicts := find_repeats(items).conflicts:
        log.warning(
            "! %d questions stand more than once with different keys, such as %s. All are kept; see `bigtom audit %s`.",
            len(conflicts),
            " and ".join(places[name] for name in conflicts[0][:2]),
            split.name,
        )
