"""What an evaluation is to ask, of whom, and how. All of it is checked before a call is made."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from bigtom_gen.core.errors import InputError, require_at_least, unknown
from bigtom_gen.core.files import StrPath, as_list, read_manifest, read_records
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.interfaces import AnswerKind, Method
from bigtom_gen.core.items import NO_SUITE, OPEN, Item
from bigtom_gen.core.ladders import Ladder, level_of
from bigtom_gen.core.open_items import needs_grader, without_options
from bigtom_gen.core.reading.open_answers import SHORT_WORDS
from bigtom_gen.core.requests import Settings
from bigtom_gen.evaluation.answering import choose_scoring
from bigtom_gen.evaluation.methods.lookup import MethodLike, find_method
from bigtom_gen.evaluation.selection import matching, questions_of, sampled
from bigtom_gen.families.kinds import Kinds, first_fault, with_kinds
from bigtom_gen.families.suites import Suite, SuiteLike, bundled_layout
from bigtom_gen.models.spec import ModelLike, ModelSpec
from bigtom_gen.store.results import Result, Trial, Way
from bigtom_gen.store.runs import FORMAT, RunManifest, SplitUsed, holds_run
from bigtom_gen.store.splits import Split, load_split

log = logging.getLogger(__name__)
ItemSource = StrPath | Split | Iterable[Item | Mapping[str, Any]]


@dataclass(frozen=True)
class Entry:
    """A model under one choice of settings."""

    spec: ModelSpec
    settings: Settings
    system: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.settings, Settings):
            raise InputError("settings are given as bigtom_gen.Settings(temperature=1, …).")
        if self.system is not None and not (isinstance(self.system, str) and self.system.strip()):
            raise InputError("the system message is empty, or no text. Give its text, or leave it out.")
        if re.fullmatch(r"\S{1,200}\.(txt|md|jinja)", self.system or ""):
            raise InputError(f'the system message is a text, and {self.system} is a file. Give "$(cat {self.system})".')


@dataclass(frozen=True)
class Choices:
    """The arguments of `evaluate` that hold for all its models."""

    suite: SuiteLike | None = None
    methods: Sequence[MethodLike] = ("0shot",)
    conditions: Sequence[str] = ()
    limit: int | None = None
    per_scenario: int | None = None
    both_orders: bool = False
    samples: int = 1
    scoring: str | None = None
    grader: ModelLike | None = None
    seed: int = 0
    template: StrPath | None = None
    kinds: Sequence[AnswerKind] = ()
    open: bool = False
    levels: Sequence[int] = ()


@dataclass(frozen=True)
class Plan:
    """`items` are all that the folder may hold, and `questions` what is asked now.

    A plan that adapts has `choose` in place of those, which is given what one series has answered, by item.
    """

    folder: Path
    manifest: RunManifest
    items: dict[str, Item]
    questions: list[Trial]
    entries: Sequence[Entry]
    methods: list[Method]
    kinds: Kinds
    scoring: str | None
    both_orders: bool
    grader: ModelSpec | None
    choose: Callable[[Mapping[str, Result]], list[Item]] | None = None

    def questions_for(self, way: Way, results: Iterable[Result]) -> list[Trial]:
        if not self.choose:
            return self.questions
        series = way.series
        chosen = self.choose({row.item_id: row for row in results if row.status != "error" and row.series == series})
        self.items.update((item.id, item) for item in chosen)
        return questions_of(chosen, False, 1)


def plan_of(source: ItemSource, entries: Sequence[Entry], folder: Path, choices: Choices) -> Plan:
    require_at_least(1, limit=choices.limit, per_scenario=choices.per_scenario, samples=choices.samples)
    if isinstance(source, str | Path | Split):
        split = load_split(source)
        suite = split.suite(
            choices.suite or _default_suite(split, folder), choices.template, levels=choices.levels, any_kind=True
        )
        kinds, first = with_kinds([*as_list(suite.family.kinds), *choices.kinds]), split.scenarios[: choices.limit]
        # What a run holds already is checked against the whole split.
        is_ladder = isinstance(suite.family, Ladder)
        expanded = split.scenarios if (folder / "run.json").exists() and not is_ladder else first
        items = [item.compact() for item in suite.expand(expanded, choices.seed)]
        earlier = _earlier_levels(split, suite, folder, items, choices.seed) if is_ladder else []
        scenarios = {scenario.id for scenario in first}
        manifest = RunManifest.of(SplitUsed.of(split, folder), suite, choices.seed)
    else:
        suite, kinds, earlier = None, with_kinds(choices.kinds), []
        items = _given_items(source, kinds, choices)
        scenarios, name = set(list(dict.fromkeys(item.scenario_id for item in items))[: choices.limit]), items[0].suite
        manifest = RunManifest(
            split=SplitUsed(name=NO_SUITE), suite=name, seed=choices.seed, table=bundled_layout(name)
        )
    if choices.open:
        items, manifest.suite = _opened(items, manifest.suite)
    if not (wanted := [item for item in matching(items, choices.conditions) if item.scenario_id in scenarios]):
        raise InputError(
            f"{manifest.split.name} gives no items to ask. Let `bigtom generate` finish, or choose more of it."
        )
    scoring, grader = _scoring(wanted, kinds, choices.scoring), ModelSpec.of(choices.grader) if choices.grader else None
    if not grader and (long := sum(map(needs_grader, wanted))):
        raise InputError(
            f"{long:,} of these items are answered in words, and have a key of over {SHORT_WORDS} words, which cannot "
            "be matched exactly. Name a model that compares replies with keys: --grader MODEL."
        )
    methods = methods_of(choices.methods, suite)
    for factor in filter(None, [*manifest.table.rows, manifest.table.columns] if suite and not suite.path else []):
        if factor not in (known := dict.fromkeys(name for item in items for name in (*item.factors, "condition"))):
            raise InputError(f"the table of {manifest.suite}: {unknown('factor', factor, known)}")
    for entry, method in product(entries, methods):
        choose_scoring(entry.spec, method, entry.settings, scoring)
    holds_run(folder, "eval")
    manifest.commands = list(commands_of(manifest, entries, replace(choices, scoring=scoring, grader=grader)))
    if choices.per_scenario:
        manifest.sampled_from = list(dict.fromkeys(item.condition for item in items))
        wanted = sampled(wanted, choices.per_scenario, choices.seed)
    questions, by_id = (
        questions_of(wanted, choices.both_orders, choices.samples),
        {item.id: item for item in (*earlier, *items)},
    )
    return Plan(folder, manifest, by_id, questions, entries, methods, kinds, scoring, choices.both_orders, grader)


def _earlier_levels(split: Split, suite: Suite, folder: Path, made: list[Item], seed: int) -> list[Item]:
    """A ladder's items that the run holds from other commands, made anew so that they can be checked."""
    stored = (
        read_records(folder / "items.jsonl", Item)
        if holds_run(folder, "eval") and (folder / "items.jsonl").exists()
        else []
    )
    now, scenarios = {(item.scenario_id, level_of(item)) for item in made}, {each.id: each for each in split.scenarios}
    held = dict.fromkeys((item.scenario_id, level_of(item)) for item in stored)
    lacking = ((name, level) for name, level in held if level and name in scenarios and (name, level) not in now)
    return [item for name, level in lacking for item in suite.at([level]).expand([scenarios[name]], seed)]


def _opened(items: list[Item], suite: str) -> tuple[list[Item], str]:
    """The suite gets another name, so that figures which were measured with options are not set beside these."""
    kept = [item for item in items if item.kind == "choice" or not item.options]
    if len(kept) < len(items):
        log.warning(
            "%d items have several keys or none, cannot be asked openly, and are left out.", len(items) - len(kept)
        )
    if not any(item.options for item in kept):
        return kept, suite
    name = f"{suite}-{OPEN}"
    return [replace(without_options(item) if item.options else item, suite=name) for item in kept], name


def _default_suite(split: Split, folder: Path) -> StrPath | None:
    """The one that the split was generated for, unless the run has been begun with its template's first."""
    if not (made_for := split.made_for()):
        return None
    if (
        holds_run(folder, "eval")
        and read_manifest(folder / "run.json", RunManifest, FORMAT).suite in split.template().spec.suites[:1]
    ):
        return None
    log.info("The suite is %s, which %s was generated for.", made_for, split.name)
    return made_for


def _given_items(given: Iterable[Item | Mapping[str, Any]], kinds: Kinds, choices: Choices) -> list[Item]:
    if choices.suite or choices.template or choices.levels:
        raise InputError("a suite, levels and a template go with a split. Items that are given directly need none.")
    items, rows = [], getattr(given, "to_dict", lambda _: given)("records")
    for number, each in enumerate(
        [rows] if isinstance(rows, Item | Mapping) or not isinstance(rows, Iterable) else rows, 1
    ):
        try:
            items.append(each if isinstance(each, Item) else _item_of({**each}))
        except TypeError as error:
            raise InputError(f"item {number} is no Item, nor a dict of the keywords of Item.of: {error}.") from None
    if len(suites := dict.fromkeys(item.suite for item in items)) != 1:
        raise InputError(f"a run holds the items of one suite, and these are of: {', '.join(suites) or 'none'}.")
    if fault := first_fault(items, kinds, whole=False):
        raise InputError(f"item {fault[0] + 1}: {fault[1]}.")
    return items


def _item_of(fields: dict[str, Any]) -> Item:
    """A dict may have all of an item's fields, as `bigtom expand` writes them, or an id of the user's own."""
    if fields.keys() | {"rules"} == Item.__dataclass_fields__.keys():
        fields["options"] = tuple(fields["options"])
        return Item(**fields)
    own = fields.pop("id", None)
    return Item.of(**fields) if own is None else replace(Item.of(**fields), id=str(own))


def methods_of(given: Sequence[MethodLike], suite: Suite | None) -> list[Method]:
    found: dict[tuple[str, str], tuple[object, Method]] = {}
    for each in given:
        method = find_method(each, suite)
        earlier, _ = found.setdefault((method.name, method.version), (each, method))
        if earlier is not each and not isinstance(each, str | Path):
            raise InputError(f"two methods are named {method.name}, and cannot be told apart. Rename one.")
    return [method for _, method in found.values()]


def _scoring(items: Sequence[Item], kinds: Kinds, wanted: str | None) -> str | None:
    if all(kinds[item.kind].picks_one for item in items):
        return wanted
    if wanted == "logprob":
        raise InputError("logprob scoring picks one option, and some of these items are answered otherwise. Use text.")
    return wanted or "text"


def commands_of(manifest: RunManifest, entries: Sequence[Entry], choices: Choices) -> Iterator[dict[str, Any]]:
    """The arguments, as run.json records them."""

    def named(given: object) -> str:
        return str(given if isinstance(given, str | Path) else getattr(given, "name", getattr(given, "__name__", "")))

    shared = {
        name: value
        for name, value in vars(choices).items()
        if name != "kinds" and (name not in ("open", "levels") or value)
    } | {
        "suite": named(choices.suite) or manifest.suite,
        "methods": list(map(named, choices.methods)),
        "conditions": list(choices.conditions),
        "grader": str(choices.grader) if choices.grader else None,
        "template": named(choices.template) or None,
    }
    for (settings, system), own in grouped(entries, lambda entry: (entry.settings, entry.system)).items():
        command = {"split": manifest.split.name, "models": [str(entry.spec) for entry in own], **shared}
        yield command | {"settings": settings.given()} | ({"system": system} if system else {})
