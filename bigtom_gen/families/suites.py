"""Suites: named sets of conditions, which turn scenarios into items."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationError

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import StrPath, as_list, bundled, find_yaml, read_text
from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import NO_SUITE, Item
from bigtom_gen.core.ladders import Ladder
from bigtom_gen.core.own_code import blaming, names_code, part_of
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.text import folded
from bigtom_gen.core.yaml_files import Place, Strict, load_yaml
from bigtom_gen.families.causal.conditions import Condition, compile_conditions
from bigtom_gen.families.causal.crossing import Block
from bigtom_gen.families.causal.expansion import Causal
from bigtom_gen.families.causal.graph import Variable
from bigtom_gen.families.causal.template import Template
from bigtom_gen.families.errands.family import Errands
from bigtom_gen.families.fixed import Fixed
from bigtom_gen.families.kinds import Kinds, first_fault, with_kinds
from bigtom_gen.families.mail.family import Correspondence
from bigtom_gen.families.persuasion.family import Persuasion
from bigtom_gen.families.timeline.dialogue import Company, Dialogue
from bigtom_gen.families.timeline.meetings import Meetings
from bigtom_gen.families.timeline.nested import Dials, Nested

LADDERS: dict[str, type[Ladder]] = {each.name: each for each in (Correspondence, Persuasion, Errands)}


class Layout(Strict):
    """How reports lay a suite out: the factors of the rows and of the columns, and the words for their levels.

    `headline` picks the rows that plots and overviews show. `effects` gives factors whose first level is compared with
    their second. With `by_question`, every item weighs the same in a score, and otherwise every scenario.
    """

    rows: list[str] = []
    columns: str | None = None
    overall: bool = False
    labels: dict[str, dict[str, str]] = {}
    headline: dict[str, str] = {}
    effects: dict[str, tuple[str, str]] = {}
    by_question: bool = Field(default=False, exclude_if=lambda by_question: not by_question)

    def words(self, factor: str, level: str) -> str:
        return self.labels.get(factor, {}).get(level, level if factor == "condition" else f"{factor} {level}")


class WorkedExample(Strict):
    """What the one-shot methods show: a condition, filled with the examples of the template's slots."""

    condition: str
    reasoning: str = ""


class SuiteFile(Strict):
    """The causal engine reads `rules`, `uses`, `variables` and `conditions`, timeline `stories` or `dialogues`, fixed
    `items`, and the ladders `levels`.
    """

    name: str
    about: str = ""
    engine: Annotated[
        Literal["causal", "timeline", "fixed", "mail", "persuasion", "errands"],
        BeforeValidator(lambda name: folded(str(name))),
    ] = "causal"
    version: int = Field(default=1, ge=1)
    rules: str = ""
    uses: Literal["two-people"] | None = None
    variables: dict[str, Variable] = {}
    conditions: list[Block] = []
    stories: Dials | None = None
    dialogues: Company | None = None
    items: str | None = None
    levels: list[int] = []
    representative: str | None = None
    example: WorkedExample | None = None
    table: Layout = Layout()


# A bundled suite's name, a YAML file, or a family: itself, its class, or MODULE:NAME.
SuiteLike = StrPath | Family | type[Family]


@dataclass(frozen=True)
class Suite:
    """A family's items for one template. `path` is its YAML file, if it has one."""

    family: Family
    template: Template
    layout: Layout
    about: str = ""
    representative: str | None = None
    example: WorkedExample | None = None
    path: Path | None = None

    @property
    def name(self) -> str:
        return self.family.name

    @property
    def slots(self) -> frozenset[str]:
        return frozenset(self.family.slots)

    @cached_property
    def kinds(self) -> Kinds:
        return with_kinds(as_list(self.family.kinds))

    @property
    def conditions(self) -> Sequence[Condition]:
        """Only those of a causal suite have their words before a scenario fills them."""
        return self.family.patterns if isinstance(self.family, Causal) else ()

    @property
    def ladder(self) -> Ladder:
        """The bundled `nested` has one beside its stories."""
        if isinstance(self.family, Ladder):
            return self.family
        if self.name == Meetings.name and self.path and self.path.parent == bundled("conditions"):
            return Meetings()
        raise InputError(f"the suite {self.name} has no levels. These have: {', '.join([*LADDERS, Meetings.name])}.")

    def at(self, levels: Sequence[int]) -> "Suite":
        """Itself, if no level is named."""
        return replace(_of_family(self.ladder.at(levels), self.template), about=self.about) if levels else self

    def lacking(self, scenario: Scenario) -> list[str]:
        known = self.template.spec.slots
        empty = (slot for slot in self.family.slots if not scenario.slots.get(slot, "").strip())
        return sorted(slot for slot in empty if not (slot in known and known[slot].may_be_empty))

    def fits(self, scenarios: Iterable[Scenario]) -> bool:
        """Whether any of them has its slots."""
        return not all(map(self.lacking, scenarios))

    def require_slots(self, scenarios: Iterable[Scenario]) -> None:
        for scenario in scenarios:
            if missing := self.lacking(scenario):
                raise InputError(
                    f"the suite {self.name!r} needs slots that scenario {scenario.id} lacks: {', '.join(missing)}. "
                    "Fill them in, or generate a split for this suite."
                )

    def expand(self, scenarios: Iterable[Scenario], seed: int = 0) -> Iterator[Item]:
        """The scenarios are gone through twice, so that a missing slot is found before the first item is given."""
        self.require_slots(scenarios)
        return (item for scenario in scenarios for item in self._items(scenario, seed))

    def _items(self, scenario: Scenario, seed: int) -> list[Item]:
        where = f"the suite {self.name!r}, scenario {scenario.id}"
        with blaming(where):
            items = list(self.family.items(scenario, seed))
            if not all(isinstance(item, Item) and item.scenario_id == scenario.id for item in items):
                raise InputError(f"{where}: make each item with Item.of(scenario_id=scenario.id, …).")
            if fault := first_fault(items, self.kinds):
                raise InputError(f"{where}, condition {items[fault[0]].condition}: {fault[1]}.")
        return [replace(item, suite=self.name) if item.suite == NO_SUITE else item for item in items]


def load_suites(names: Sequence[SuiteLike], template: Template) -> list[Suite]:
    """The named suites, or else those that the template names."""
    named = [load_suite(name, template) for name in dict.fromkeys(names)]
    return named or [load_suite(name, template, template.path) for name in template.spec.suites]


def fitting_suites(names: Sequence[StrPath], template: Template, scenarios: Sequence[Scenario]) -> list[Suite]:
    """The named suites, or else those of the template's whose slots some scenario has."""
    return [suite for suite in load_suites(names, template) if names or suite.fits(scenarios)]


def load_suite(name: SuiteLike | None, template: Template, named_by: Path | None = None) -> Suite:
    """Load a suite, by default the template's first. One that is `named_by` a file is never code."""
    if name is None:
        return load_suite(next(iter(template.spec.suites), "paper"), template, template.path)
    if not isinstance(name, str | Path) or (names_code(name) and not named_by):
        own = part_of(Family, name, "name")
        return _of_family(own.at(own.levels) if isinstance(own, Ladder) else own, template)
    path = find_yaml("suite", name, bundled("conditions"), named_by)
    spec, place = load_yaml(path, SuiteFile), Place(path)
    try:
        family = _family(spec, template, place)
    except InputError as error:
        if path.parent != bundled("conditions") or (template.is_bundled and path.stem in template.spec.suites):
            raise
        raise InputError(
            f"the bundled suite {spec.name!r} does not fit the template {template.spec.name!r}. With --suite, give "
            f"{''.join(f'{own}, or ' for own in template.spec.suites)}the path of your own. ({error})"
        ) from None
    family.version = max(family.version, spec.version)
    factors, names = family.factors, family.conditions
    table = spec.table if "table" in spec.model_fields_set else Layout.model_validate(family.table)
    for factor in filter(None, [*table.rows, table.columns, *table.labels, *table.headline, *table.effects]):
        if factor not in factors:
            raise (place / "table").error(unknown("factor", factor, factors))
    if spec.representative and spec.representative not in names:
        raise (place / "representative").error(unknown("condition", spec.representative, names))
    if spec.example and spec.example.condition not in names:
        raise (place / "example").error(unknown("condition", spec.example.condition, names))
    return Suite(family, template, table, spec.about, spec.representative or names[0], spec.example, path)


def _of_family(family: Family, template: Template) -> Suite:
    try:
        layout = Layout.model_validate(family.table)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"the table of {family.name}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    return Suite(family, template, layout, representative=next(iter(family.conditions), None))


def bundled_suites() -> dict[str, Path]:
    return {path.stem: path for path in bundled("conditions").glob("*.yaml")}


def bundled_layout(suite: str) -> Layout:
    """That of the bundled suite of this name, if there is one."""
    path = bundled_suites().get(suite)
    return load_yaml(path, SuiteFile).table if path else Layout()


def load_stories(name: StrPath, template: Template, scenarios: Sequence[Scenario]) -> tuple[Suite, Nested]:
    """A suite of nested stories, which these scenarios can tell."""
    suite = load_suite(name, template)
    if not isinstance(suite.family, Nested):
        raise InputError(f"{suite.name} is no suite of nested stories. Give `nested`, or a file with `stories`.")
    suite.require_slots(scenarios)
    return suite, suite.family


def _family(spec: SuiteFile, template: Template, place: Place) -> Family:
    keys = {"causal": ["conditions"], "timeline": ["stories", "dialogues"], "fixed": ["items"]}
    keys |= {name: ["levels"] for name in LADDERS}
    given = list({key: None for own in keys.values() for key in own if getattr(spec, key)})
    if len(given) != 1 or given[0] not in keys[spec.engine]:
        wanted = " or ".join(map(repr, keys[spec.engine]))
        raise (place / (given or ["engine"])[-1]).error(f"the engine {spec.engine} needs {wanted}, and that alone.")
    if spec.levels:
        ladder = LADDERS[spec.engine]().at(spec.levels)
        ladder.name = spec.name
        return ladder
    if spec.stories:
        if missing := sorted({*Nested.slots} - template.spec.slots.keys()):
            raise (place / "stories").error(f"stories need slots that the template lacks: {', '.join(missing)}.")
        return Nested(spec.name, spec.stories, place / "stories")
    if spec.dialogues:
        return Dialogue(spec.name, spec.dialogues)
    if spec.items:
        path = place.file.parent / spec.items
        if (
            not path.resolve().is_relative_to(place.file.parent.resolve())
            or not (fixed := Fixed(spec.name, path)).conditions
        ):
            raise (place / "items").error("this must be a file of items within the suite's folder.")
        return fixed
    return _causal(template, place, read_text(place.file))


@lru_cache(maxsize=16)
def _causal(template: Template, place: Place, text: str) -> Causal:
    """Deriving the keys takes a while. The `text` keeps an edited file apart."""
    spec = load_yaml(place.file, SuiteFile)
    shared = bundled("templates") / "wording" / f"{spec.uses}.yaml" if spec.uses else None
    graph = template.graph.extended(spec.variables, place / "variables", shared)
    return Causal(spec.name, compile_conditions(spec.conditions, graph, place / "conditions"), graph.banks, spec.rules)
