"""The causal graph: its variables, the worlds that they allow, and what each says in a world."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from pathlib import Path

from pydantic import Field

from bigtom_gen.core.errors import unknown
from bigtom_gen.core.files import as_list
from bigtom_gen.core.yaml_files import Place, Strict, Value, label, load_yaml
from bigtom_gen.families.causal import wording
from bigtom_gen.families.causal.banks import Bank
from bigtom_gen.families.causal.mechanism import Mechanism
from bigtom_gen.families.causal.wording import Wording

World = dict[str, Value]
MAX_VARIABLES = 500
MAX_WORLDS = 50_000
MAX_WORDING = 20_000


class Variable(Strict):
    """Free if it has only `values`, derived if it has a mechanism, and otherwise a fixed part of the story."""

    values: list[Value] | None = Field(default=None, min_length=1)
    mechanism: str | None = Field(default=None, alias="is")
    given: list[str] = []
    by: list[str] = []
    says: Wording | None = None
    unless: str | None = None
    order: dict[str, str] | None = None
    question: Wording | None = None
    options: Wording | None = None
    scale: list[str] | None = Field(default=None, min_length=2)


class Graph:
    def __init__(self, slots: Collection[str]) -> None:
        self.slots = slots
        self.variables: dict[str, Variable] = {}
        self.values: dict[str, list[Value]] = {}
        self._places: dict[str, Place] = {}
        self._mechanisms: dict[str, Mechanism] = {}
        # For each variable: those that cause it, and those that its wordings quote.
        self.causes: dict[str, list[str]] = {}
        self._quotes: dict[str, list[str]] = {}
        self._sorted: list[str] = []
        # Those that have been worded so far.
        self.banks: dict[str, Bank] = {}

    def extended(self, own: Mapping[str, Variable], place: Place, shared: Path | None = None) -> "Graph":
        """Return a checked graph that has these variables too, and those of the `shared` file that they do not name."""
        variables = {**(load_yaml(shared, dict[str, Variable]) if shared else {}), **own}
        if (count := len(self.variables) + len(variables)) > MAX_VARIABLES:
            raise place.error(f"the graph has {count:,} variables; the limit is {MAX_VARIABLES}.")
        graph = Graph(self.slots)
        vars(graph).update({name: copy(value) for name, value in vars(self).items()})
        for name, variable in variables.items():
            graph.variables[name] = variable
            graph._places[name] = (Place(shared) if shared and name not in own else place) / name
            if name in self.variables:
                raise graph._places[name].error(f"the variable {name!r} exists already. Choose another name.")
        for name in variables:
            graph._connect(name)
        graph._sorted = graph._in_order(graph.causes, "variables cause")
        graph._in_order(graph._quotes, "wordings quote")
        for name in graph._sorted:
            if name in variables:
                graph._find_values(name)
        for name in variables:
            graph._check_wordings(name)
        return graph

    def is_free(self, name: str) -> bool:
        return name not in self._mechanisms

    def needed_to_word(self, names: Iterable[str]) -> set[str]:
        """The variables on whose values these variables and their wordings depend."""
        quoted = _reached(self._quotes, names)
        return _reached(self.causes, quoted.union(*(self.variables[name].by for name in quoted)))

    def worlds(self, names: Collection[str], place: Place) -> Iterator[World]:
        """Yield every setting of these variables, which must include their ancestors."""
        free = [name for name in self._sorted if name in names and self.is_free(name)]
        if (count := prod(len(self.values[name]) for name in free)) > MAX_WORLDS:
            raise place.error(f"this depends on {count:,} settings of the free variables; the limit is {MAX_WORLDS:,}.")
        for values in product(*(self.values[name] for name in free)):
            yield self.solve(dict(zip(free, values, strict=True)), names)

    def solve(self, setting: World, names: Collection[str]) -> World:
        world = dict(setting)
        for name in self._sorted:
            if name in names and name not in world:
                world[name] = self.values[name][0] if self.is_free(name) else self._mechanisms[name](world)
        return world

    def word(self, name: str, part: str, world: World, quoted: dict[str, str] | None = None) -> str:
        """Word a variable's `says`, `question` or `options`, with slots left as `${slot}`."""
        variable, quoted = self.variables[name], {} if quoted is None else quoted
        if part == "says" and variable.order:
            return self._quoting(" ".join(variable.order[letter] for letter in label(world[name])), name, world, quoted)
        selected = wording.select(getattr(variable, part), [*variable.by, name], world)
        texts = tuple(self._quoting(text, name, world, quoted) for text in as_list(selected))
        if len(texts) == 1 and not (variable.unless and part == "says"):
            return texts[0]
        bank = Bank(name, texts, variable.unless if part == "says" else None)
        self.banks[key := bank.name] = bank
        return f"${{{key}}}"

    def _quoting(self, text: str, name: str, world: World, quoted: dict[str, str]) -> str:
        text = wording.SLOT.sub(lambda match: f"${{{wording.slot_name(match)}}}", text)
        # Each is worded once, or quotes of quotes would take exponential time.
        others = wording.VARIABLE.findall(text)
        for other in others:
            if other not in quoted:
                quoted[other] = self.word(other, "says", world, quoted)
        if len(text) + sum(len(quoted[other]) for other in others) > MAX_WORDING:
            raise self._places[name].error(f"this wording is longer than {MAX_WORDING:,} characters.")
        return wording.VARIABLE.sub(lambda match: quoted[match[1]], text) if others else text

    def require(self, name: str, place: Place, *parts: str) -> None:
        """Refuse a variable that does not exist, or lacks one of these wordings."""
        if name not in self.variables:
            raise place.error(unknown("variable", name, self.variables))
        variable = self.variables[name]
        for part in parts:
            if getattr(variable, part) is None and not {"says": variable.order, "options": variable.scale}.get(part):
                raise place.error(f"the variable {name!r} has no {part!r}, which is needed to use it here.")

    def _connect(self, name: str) -> None:
        variable, place = self.variables[name], self._places[name]
        self.causes[name], self._quotes[name] = [], []
        parents = {"given": variable.given, "by": variable.by}
        if variable.mechanism is not None:
            self._mechanisms[name] = Mechanism(variable.mechanism, place / "is")
            parents["is"] = self._mechanisms[name].inputs
        for key, others in parents.items():
            for other in others:
                self.require(other, place / key)
                if key != "by" and other not in self.causes[name]:
                    self.causes[name].append(other)
        for part in ("says", "order", "question", "options"):
            for text, where in wording.texts(getattr(variable, part) or "", place / part):
                for slot in map(wording.slot_name, wording.SLOT.finditer(text)):
                    if slot not in self.slots:
                        raise where.error(unknown("slot", slot, self.slots))
                if braced := re.search(r"(?<!\$)\{+ *(\w+) *\}", text):
                    raise where.error(f"braces would be shown as they are. A slot is written ${braced[1]}.")
                for other in wording.VARIABLE.findall(text):
                    self.require(other, where, "says")
                    self._quotes[name].append(other)

    def _in_order(self, links: Mapping[str, list[str]], what: str) -> list[str]:
        try:
            return list(TopologicalSorter(links).static_order())
        except CycleError as error:
            names = error.args[1][:: 1 if links is self.causes else -1]
            cycle = " → ".join(names)
            raise self._places[names[0]].error(
                f"these {what} each other in a cycle: {cycle}. Remove one link."
            ) from None

    def _find_values(self, name: str) -> None:
        declared, place = self.variables[name].values, self._places[name]
        if declared and len(set(map(label, declared))) < len(declared):
            raise (place / "values").error("a value is listed twice.")
        self.values[name] = declared or [True]
        if self.is_free(name):
            return
        for other, constant in self._mechanisms[name].comparisons():
            if constant not in self.values[other]:
                known = ", ".join(map(repr, self.values[other]))
                raise (place / "is").error(f"{other} is never {constant!r}. Its values are {known}.")
        for other in self._mechanisms[name].truth_tests():
            if text := next((value for value in self.values[other] if isinstance(value, str)), None):
                raise (place / "is").error(
                    f"{other} is text, and any text counts as true. Compare it ({other} == {text!r}), or give it the "
                    "values true and false."
                )
        found = list(dict.fromkeys(world[name] for world in self.worlds(_reached(self.causes, [name]), place)))
        if declared and (stray := [value for value in found if value not in declared]):
            raise (place / "is").error(f"the mechanism gives {stray[0]!r}, which is not among its 'values'.")
        self.values[name] = declared or found

    def _check_wordings(self, name: str) -> None:
        variable, place = self.variables[name], self._places[name]
        levels = [(other, self.values[other]) for other in (*variable.by, name)]
        for part, depth in (("says", levels), ("options", levels), ("question", levels[:-1])):
            wording.check_table(getattr(variable, part) or "", depth, place / part)
        if variable.scale and (variable.options or variable.values or variable.mechanism):
            raise place.error("a variable with a 'scale' is rated and has no key, so no 'options', 'values' or 'is'.")
        if variable.order:
            if variable.says is not None:
                raise place.error("give 'says' or 'order', not both.")
            for letter in "".join(map(label, self.values[name])):
                if letter not in variable.order:
                    raise (place / "order").error(f"no sentence is given for the letter {letter!r}.")


def _reached(links: Mapping[str, list[str]], names: Iterable[str]) -> set[str]:
    found, new = set[str](), set(names)
    while new:
        found |= new
        new = {other for name in new for other in links[name]} - found
    return found
