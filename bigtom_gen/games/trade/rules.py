"""Rule sets, which are graphs of recipes, and the planner that finds every way to make something."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import NamedTuple

import networkx as nx
from pydantic import Field

from bigtom_gen.core.files import StrPath, bundled, find_yaml
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import one_line
from bigtom_gen.core.yaml_files import Place, Strict, load_yaml

Hand = tuple[str, ...]
MAX_ITEMS, MAX_PARTS, MAX_WAYS = 40, 12, 16


class RecipeFile(Strict):
    makes: str = Field(min_length=1, max_length=60)
    uses: list[str] = Field(alias="from", min_length=1, max_length=MAX_PARTS)


class RuleFile(Strict):
    about: str = ""
    recipes: list[RecipeFile] = Field(min_length=2, max_length=2 * MAX_ITEMS)


class Recipe(NamedTuple):
    makes: str
    uses: Hand


class Plan(NamedTuple):
    """The recipes to apply, in order, once the raw items that are `missing` have been got."""

    steps: tuple[str, ...] = ()
    missing: Hand = ()


def hand(*parts: Iterable[str], without: Iterable[str] = ()) -> Hand:
    return tuple(sorted((Counter(item for part in parts for item in part) - Counter(without)).elements()))


def lacking(held: Hand, wanted: Iterable[str]) -> Hand:
    return hand(wanted, without=held)


@dataclass(frozen=True, eq=False)
class Rules:
    """A recipe is named after what it makes, and numbered if that has several. Targets are in no recipe."""

    recipes: dict[str, Recipe]
    _plans: dict[tuple[Hand, str], Plan] = field(default_factory=dict, repr=False)

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        return nx.DiGraph([(part, makes) for makes, uses in self.recipes.values() for part in uses])

    @cached_property
    def tiers(self) -> list[list[str]]:
        """The raw items come first."""
        return [sorted(tier) for tier in nx.topological_generations(self.graph)]

    @cached_property
    def items(self) -> list[str]:
        return [item for tier in self.tiers for item in tier]

    @cached_property
    def targets(self) -> list[str]:
        return [item for item in self.items if not self.graph.out_degree(item)]

    def ways(self, held: Hand, wanted: Hand) -> Iterator[Plan]:
        """What is held is always used, since making another in its place could only cost more."""
        if not wanted:
            yield Plan()
        elif (item := wanted[0]) in held:
            yield from self.ways(hand(held, without=[item]), wanted[1:])
        elif item in self.tiers[0]:
            yield from (Plan(steps, (item, *missing)) for steps, missing in self.ways(held, wanted[1:]))
        else:
            for name, (makes, uses) in self.recipes.items():
                for steps, missing in self.ways(held, uses + wanted[1:]) if makes == item else ():
                    yield Plan((*steps, name), missing)

    def plan(self, held: Hand, target: str) -> Plan:
        """The way that misses least."""
        if (held, target) not in self._plans:
            self._plans[held, target] = min(self.ways(held, (target,)), key=lambda way: len(way.missing))
        return self._plans[held, target]

    def perturbed(self, count: int, dice: Dice) -> "Rules":
        """Exchange parts of one tier between so many pairs of recipes, which keeps tiers and targets as they are."""
        recipes, tier = dict(self.recipes), {item: n for n, items in enumerate(self.tiers) for item in items}
        for _ in range(count):
            parts = [(name, part) for name, recipe in recipes.items() for part in recipe.uses]
            # Each part moves once, so that no exchange undoes another.
            parts = [(name, part) for name, part in parts if part in self.recipes[name].uses]
            swaps = [
                ((a, x, y), (b, y, x))
                for a, x in parts
                for b, y in parts
                if tier[x] == tier[y] and y not in self.recipes[a].uses and x not in self.recipes[b].uses
            ]
            for name, old, new in dice.pick(swaps) if swaps else ():
                recipes[name] = Recipe(recipes[name].makes, hand(recipes[name].uses, [new], without=[old]))
        return Rules(recipes)


def item_name(text: str) -> str:
    return one_line(text).lower()


def load_rules(name: StrPath) -> Rules:
    path = find_yaml("rule set", name, bundled("data") / "trade")
    listed = [Recipe(item_name(r.makes), hand(map(item_name, r.uses))) for r in load_yaml(path, RuleFile).recipes]
    recipes, place = {}, Place(path) / "recipes"
    for number, recipe in enumerate(listed):
        alike = [n for n, other in enumerate(listed) if other.makes == recipe.makes]
        recipes[recipe.makes + (f" ({alike.index(number) + 1})" if len(alike) > 1 else "")] = recipe
    rules = Rules(recipes)
    if not nx.is_directed_acyclic_graph(rules.graph):
        cycle = ", ".join(edge[0] for edge in nx.find_cycle(rules.graph))
        raise place.error(f"these items are made from each other: {cycle}. Remove one of their recipes.")
    if len(rules.items) > MAX_ITEMS:
        raise place.error(f"there are {len(rules.items)} items, and the limit is {MAX_ITEMS}.")
    ways, parts = dict.fromkeys(rules.items, 1), dict.fromkeys(rules.items, 1)
    for item in rules.items[len(rules.tiers[0]) :]:
        own = [uses for makes, uses in listed if makes == item]
        ways[item] = sum(prod(map(ways.__getitem__, uses)) for uses in own)
        parts[item] = max(sum(map(parts.__getitem__, uses)) for uses in own)
        if ways[item] > MAX_WAYS or parts[item] > MAX_PARTS:
            raise place.error(f"{item} can be made in over {MAX_WAYS} ways, or takes over {MAX_PARTS} raw items.")
    return rules
