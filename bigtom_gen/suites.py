"""Suites: named sets of conditions, which turn scenarios into items."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import Field

from bigtom_gen.causal.conditions import Condition, compile_conditions
from bigtom_gen.causal.crossing import Block
from bigtom_gen.causal.expansion import expand_scenarios
from bigtom_gen.causal.graph import Variable
from bigtom_gen.causal.template import Template
from bigtom_gen.documents import Place, Strict, load_yaml
from bigtom_gen.errors import InputError, unknown
from bigtom_gen.files import StrPath, bundled, find_yaml
from bigtom_gen.records import Item, Scenario, indices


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
    name: str
    about: str = ""
    engine: Literal["causal"] = "causal"
    variables: dict[str, Variable] = {}
    conditions: list[Block] = Field(min_length=1)
    representative: str | None = None
    table: Layout = Layout()


@dataclass(frozen=True)
class Suite:
    name: str
    about: str
    conditions: list[Condition]
    layout: Layout
    dispensable: frozenset[str]
    representative: str

    @cached_property
    def slots(self) -> set[str]:
        return set().union(*(condition.slots for condition in self.conditions))

    @property
    def one_sided(self) -> list[str]:
        """The inferences of several conditions in which one wording is always the key."""
        keys: dict[str, list[str]] = {}
        for condition in self.conditions:
            keys.setdefault(condition.inference, []).extend(condition.options[key] for key in indices(condition.answer))
        return [inference for inference, own in keys.items() if len(own) > 1 and len(set(own)) == 1]

    def lacking(self, scenario: Scenario) -> list[str]:
        return sorted(slot for slot in self.slots - self.dispensable if not scenario.slots.get(slot, "").strip())

    def expand(self, scenarios: Iterable[Scenario], seed: int = 0) -> Iterator[Item]:
        """The scenarios are gone through twice, so that a missing slot is found before the first item is given."""
        for scenario in scenarios:
            if missing := self.lacking(scenario):
                raise InputError(
                    f"the suite {self.name!r} needs slots that scenario {scenario.id} lacks: {', '.join(missing)}. "
                    "Fill them in, or generate a split for this suite."
                )
        return expand_scenarios(scenarios, self.name, self.conditions, seed)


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
        graph = template.graph.extended(spec.variables, place / "variables")
        conditions = compile_conditions(spec.conditions, graph, place / "conditions")
    except InputError as error:
        if path.parent != bundled("conditions") or (template.is_bundled and path.stem in template.spec.suites):
            raise
        raise InputError(
            f"the bundled suite {spec.name!r} does not fit the template {template.spec.name!r}. With --suite, give "
            f"{''.join(f'{own}, or ' for own in template.spec.suites)}the path of your own. ({error})"
        ) from None
    factors = dict.fromkeys(factor for condition in conditions for factor in condition.factors)
    table = spec.table
    for factor in filter(None, [*table.rows, table.columns, *table.labels, *table.headline, *table.effects]):
        if factor not in factors:
            raise (place / "table").error(unknown("factor", factor, factors))
    names = [condition.name for condition in conditions]
    if spec.representative and spec.representative not in names:
        raise (place / "representative").error(unknown("condition", spec.representative, names))
    dispensable = frozenset(name for name, slot in template.spec.slots.items() if slot.may_be_empty)
    return Suite(spec.name, spec.about, conditions, spec.table, dispensable, spec.representative or names[0])
