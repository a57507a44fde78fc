"""Suites: named sets of conditions, which turn scenarios into items."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Protocol

from pydantic import BeforeValidator

from bigtom_gen.causal.conditions import Condition, compile_conditions
from bigtom_gen.causal.crossing import Block
from bigtom_gen.causal.expansion import Causal
from bigtom_gen.causal.graph import Variable
from bigtom_gen.causal.template import Template
from bigtom_gen.documents import Place, Strict, load_yaml
from bigtom_gen.errors import InputError, unknown
from bigtom_gen.files import StrPath, bundled, find_yaml
from bigtom_gen.fixed import Fixed
from bigtom_gen.records import Item, Scenario
from bigtom_gen.text import folded
from bigtom_gen.timeline.dialogue import Company, Dialogue
from bigtom_gen.timeline.nested import Dials, Nested


class Layout(Strict):
    """How reports lay a suite out: the factors of the rows and of the columns, and the words for their levels.

    `headline` picks the rows that plots and overviews show. `effects` gives factors whose first level is compared with
    their second.
    """

    rows: list[str] = []
    columns: str | None = None
    overall: bool = False
    labels: dict[str, dict[str, str]] = {}
    headline: dict[str, str] = {}
    effects: dict[str, tuple[str, str]] = {}

    def words(self, factor: str, level: str) -> str:
        return self.labels.get(factor, {}).get(level, level if factor == "condition" else f"{factor} {level}")


class SuiteFile(Strict):
    """The causal engine reads `variables` and `conditions`, timeline `stories` or `dialogues`, and fixed `items`."""

    name: str
    about: str = ""
    engine: Annotated[Literal["causal", "timeline", "fixed"], BeforeValidator(lambda name: folded(str(name)))] = (
        "causal"
    )
    variables: dict[str, Variable] = {}
    conditions: list[Block] = []
    stories: Dials | None = None
    dialogues: Company | None = None
    items: str | None = None
    representative: str | None = None
    table: Layout = Layout()


class Engine(Protocol):
    """What makes a suite's items. It names its conditions and their factors, and the slots that it needs."""

    @property
    def conditions(self) -> Sequence[str]: ...
    @property
    def factors(self) -> Sequence[str]: ...
    @property
    def slots(self) -> frozenset[str]: ...
    def expand(self, scenarios: Iterable[Scenario], seed: int) -> Iterator[Item]: ...


@dataclass(frozen=True)
class Suite:
    name: str
    about: str
    engine: Engine
    layout: Layout
    dispensable: frozenset[str]
    representative: str

    @property
    def slots(self) -> frozenset[str]:
        return self.engine.slots

    @property
    def conditions(self) -> Sequence[Condition]:
        """Only those of a causal suite have their words before a scenario fills them."""
        return self.engine.patterns if isinstance(self.engine, Causal) else ()

    def lacking(self, scenario: Scenario) -> list[str]:
        return sorted(slot for slot in self.slots - self.dispensable if not scenario.slots.get(slot, "").strip())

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
        return self.engine.expand(scenarios, seed)


def load_suites(names: Sequence[StrPath], template: Template) -> list[Suite]:
    """The named suites, or else those that the template names."""
    named = [load_suite(name, template) for name in dict.fromkeys(names)]
    return named or [load_suite(name, template, template.path) for name in template.spec.suites]


def fitting_suites(names: Sequence[StrPath], template: Template, scenarios: Sequence[Scenario]) -> list[Suite]:
    """The named suites, or else those of the template's whose slots some scenario has."""
    return [suite for suite in load_suites(names, template) if names or not all(map(suite.lacking, scenarios))]


def load_suite(name: StrPath | None, template: Template, named_by: Path | None = None) -> Suite:
    """Load a bundled suite by its name, any other by its path, or else the template's first, and derive its keys."""
    if name is None:
        return load_suite(next(iter(template.spec.suites), "paper"), template, template.path)
    path = find_yaml("suite", name, bundled("conditions"), named_by)
    spec, place = load_yaml(path, SuiteFile), Place(path)
    try:
        engine = _engine(spec, template, place)
    except InputError as error:
        if path.parent != bundled("conditions") or (template.is_bundled and path.stem in template.spec.suites):
            raise
        raise InputError(
            f"the bundled suite {spec.name!r} does not fit the template {template.spec.name!r}. With --suite, give "
            f"{''.join(f'{own}, or ' for own in template.spec.suites)}the path of your own. ({error})"
        ) from None
    factors, names, table = engine.factors, engine.conditions, spec.table
    for factor in filter(None, [*table.rows, table.columns, *table.labels, *table.headline, *table.effects]):
        if factor not in factors:
            raise (place / "table").error(unknown("factor", factor, factors))
    if spec.representative and spec.representative not in names:
        raise (place / "representative").error(unknown("condition", spec.representative, names))
    dispensable = frozenset(name for name, slot in template.spec.slots.items() if slot.may_be_empty)
    return Suite(spec.name, spec.about, engine, spec.table, dispensable, spec.representative or names[0])


def load_stories(name: StrPath, template: Template, scenarios: Sequence[Scenario]) -> tuple[Suite, Nested]:
    """A suite of nested stories, which these scenarios can tell."""
    suite = load_suite(name, template)
    if not isinstance(suite.engine, Nested):
        raise InputError(f"{suite.name} is no suite of nested stories. Give `nested`, or a file with `stories`.")
    suite.require_slots(scenarios)
    return suite, suite.engine


def _engine(spec: SuiteFile, template: Template, place: Place) -> Engine:
    keys = {"causal": ["conditions"], "timeline": ["stories", "dialogues"], "fixed": ["items"]}
    given = [key for own in keys.values() for key in own if getattr(spec, key)]
    if len(given) != 1 or given[0] not in keys[spec.engine]:
        wanted = " or ".join(map(repr, keys[spec.engine]))
        raise (place / (given or ["engine"])[-1]).error(f"the engine {spec.engine} needs {wanted}, and that alone.")
    if spec.stories:
        if missing := sorted(Nested.slots - template.spec.slots.keys()):
            raise (place / "stories").error(f"stories need slots that the template lacks: {', '.join(missing)}.")
        return Nested(spec.name, spec.stories, place / "stories")
    if spec.dialogues:
        return Dialogue(spec.name, spec.dialogues)
    if spec.items:
        path = place.file.parent / spec.items
        if not path.resolve().is_relative_to(place.file.parent.resolve()) or not (fixed := Fixed(path)).conditions:
            raise (place / "items").error("this must be a file of items within the suite's folder.")
        return fixed
    graph = template.graph.extended(spec.variables, place / "variables")
    return Causal(spec.name, compile_conditions(spec.conditions, graph, place / "conditions"))
