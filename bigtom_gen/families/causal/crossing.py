"""A suite's blocks of conditions, and the crossing of their factors."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from bigtom_gen.core.yaml_files import Place, Strict, Value, label
from bigtom_gen.families.causal.graph import Graph, World

MAX_CONDITIONS = 5_000


class Level(Strict):
    """What one level of a factor changes in its block."""

    set: dict[str, Value] = {}
    show: list[str] | None = None
    hide: list[str] = []
    ask: str | None = None
    factors: dict[str, Value] = {}


class Block(Level):
    """One condition or, with `cross`, one for each combination of levels."""

    name: str
    inference: str = "$inference"
    group: str | None = None
    cross: dict[str, list[Value] | dict[str, Level]] = {}


@dataclass(frozen=True)
class Cell:
    """One combination of a block's levels."""

    setting: World = field(default_factory=dict)
    shown: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    asked: str | None = None
    factors: dict[str, str] = field(default_factory=dict)

    def under(self, level: Level) -> "Cell":
        return replace(
            self,
            setting=self.setting | level.set,
            shown=self.shown if level.show is None else tuple(level.show),
            hidden=(*self.hidden, *level.hide),
            asked=level.ask or self.asked,
            factors=self.factors | {name: label(value) for name, value in level.factors.items()},
        )


def cells(block: Block, graph: Graph, place: Place) -> Iterator[Cell]:
    _check(block, graph, place)
    if (count := prod(map(len, block.cross.values()))) > MAX_CONDITIONS:
        raise (place / "cross").error(f"this gives {count:,} conditions; the limit is {MAX_CONDITIONS:,}.")
    factors = [list(_levels(name, levels, graph, place / "cross" / name)) for name, levels in block.cross.items()]
    for levels in product(*factors):
        cell = Cell().under(block)
        for level in levels:
            cell = cell.under(level)
        yield cell


def _levels(factor: str, levels: list[Value] | dict[str, Level], graph: Graph, place: Place) -> Iterator[Level]:
    if not levels:
        raise place.error("a factor needs at least one level.")
    if isinstance(levels, list):
        levels = {label(value): Level(set={factor: value}) for value in levels}
    for name, level in levels.items():
        _check(level, graph, place / name)
        yield level.model_copy(update={"factors": {factor: name} | level.factors})


def _check(level: Level, graph: Graph, place: Place) -> None:
    for name, value in level.set.items():
        graph.require(name, place / "set" / name)
        if not graph.is_free(name):
            raise (place / "set" / name).error(f"{name} is derived by its mechanism. Set its causes instead.")
        if repr(value) not in map(repr, graph.values[name]):
            known = ", ".join(map(repr, graph.values[name]))
            raise (place / "set" / name).error(f"{name} is never {value!r}. Its values are {known}.")
    for key, names in (("show", level.show or []), ("hide", level.hide)):
        for name in names:
            graph.require(name, place / key, "says")
    if level.ask:
        graph.require(level.ask, place / "ask", "question", "options")
