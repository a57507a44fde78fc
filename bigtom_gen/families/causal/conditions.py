"""Conditions: a story, question and options with their slots still open, and the key that the graph gives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bigtom_gen.core.errors import unknown
from bigtom_gen.core.items import MAX_OPTIONS, Choice, kind_of
from bigtom_gen.core.text import one_line
from bigtom_gen.core.yaml_files import Place, label
from bigtom_gen.families.causal.banks import Banks, names_in
from bigtom_gen.families.causal.crossing import Block, Cell, cells
from bigtom_gen.families.causal.graph import Graph, World
from bigtom_gen.families.causal.wording import SLOT, slot_name


@dataclass(frozen=True)
class Condition:
    name: str
    inference: str
    group: str
    factors: dict[str, str]
    story: str
    question: str
    options: tuple[str, ...]
    answer: Choice
    banks: Banks = field(compare=False, repr=False)

    @property
    def kind(self) -> str:
        return kind_of(self.answer)

    @cached_property
    def slots(self) -> set[str]:
        return self._names - self.banks.keys()

    @cached_property
    def optional_slots(self) -> set[str]:
        return {unless for name in self._names & self.banks.keys() if (unless := self.banks[name].unless)}

    @cached_property
    def _names(self) -> set[str]:
        return set(names_in(" ".join([self.story, self.question, *self.options]), self.banks))


class _View:
    """What a reader is shown and asked, and the keys that each text allows across all worlds."""

    def __init__(self, graph: Graph, shown: Sequence[str], asked: str, place: Place) -> None:
        self._graph, self._shown, self.asked = graph, shown, asked
        self.variables, self.scale = graph.needed_to_word([*shown, asked]), graph.variables[asked].scale
        self._keys: dict[tuple[str, str], dict[str, World]] = defaultdict(dict)
        for world in graph.worlds(self.variables, place):
            self._keys[self.text(world)].setdefault(self.option(world), world)

    def text(self, world: World) -> tuple[str, str]:
        story = " ".join(self._graph.word(name, "says", world) for name in self._shown)
        return one_line(story), one_line(self._graph.word(self.asked, "question", world))

    def option(self, world: World) -> str:
        return "" if self.scale else one_line(self._graph.word(self.asked, "options", world))

    def options(self, world: World) -> tuple[str, ...]:
        return tuple(self.option(world | {self.asked: value}) for value in self._graph.values[self.asked])

    def rival(self, world: World) -> World | None:
        """Find a world with the same story and question but another key."""
        key = self.option(world)
        return next((other for option, other in self._keys[self.text(world)].items() if option != key), None)


def compile_conditions(blocks: Sequence[Block], graph: Graph, place: Place) -> list[Condition]:
    conditions: dict[str, Condition] = {}
    inferences: dict[str, str] = {}
    for index, block in enumerate(blocks):
        for condition in _compile_block(block, graph, place / index):
            if condition.name in conditions:
                raise (place / index / "name").error(
                    f"two conditions are named {condition.name!r}. Put every crossed factor in the name, as $factor."
                )
            if inferences.setdefault(condition.group, condition.inference) != condition.inference:
                raise (place / index / "group").error(f"the group {condition.group!r} mixes inferences. Split it.")
            conditions[condition.name] = condition
    return list(conditions.values())


def _compile_block(block: Block, graph: Graph, place: Place) -> Iterator[Condition]:
    views: dict[tuple[tuple[str, ...], str], _View] = {}
    for cell in cells(block, graph, place):
        shown = tuple(name for name in cell.shown if name not in cell.hidden)
        if not shown or cell.asked is None:
            raise place.error("a condition needs 'show', the variables of its story, and 'ask', the one asked.")
        if "inference" not in {*block.model_fields_set, *cell.factors}:
            raise place.error("a condition needs 'inference', the name under which reports list it.")
        if (shown, cell.asked) not in views:
            views[shown, cell.asked] = _View(graph, shown, cell.asked, place)
        yield _compile_cell(block, cell, views[shown, cell.asked], graph, place)


def _compile_cell(block: Block, cell: Cell, view: _View, graph: Graph, place: Place) -> Condition:
    world = _world(cell, view, graph, place)
    labels = {name: label(value) for name, value in world.items()}
    factors = {name: _fill(text, labels, place / "factors") for name, text in cell.factors.items()}
    name = _fill(block.name, labels | factors, place / "name")
    if rival := view.rival(world):
        changes = ", ".join(f"{n} = {label(v)}" for n, v in rival.items() if graph.is_free(n) and v != world[n])
        raise place.error(
            f"the condition {name!r} is undecidable: {changes} gives the same story with another key. "
            "Show a variable that tells the two apart."
        )
    options = tuple(view.scale or view.options(world))
    if not 2 <= len(options) <= MAX_OPTIONS or len(set(options)) < len(options) or "" in options:
        raise place.error(f"{view.asked} needs 2 to {MAX_OPTIONS} values to be asked, each with its own option.")
    story, question = view.text(world)
    return Condition(
        name=name,
        inference=_fill(block.inference, labels | factors, place / "inference"),
        group=_fill(block.group or block.name, labels | factors, place / "group"),
        factors={factor: level for factor, level in factors.items() if factor != "inference"},
        story=story,
        question=question,
        options=options,
        answer=None if view.scale else options.index(view.option(world)),
        banks=graph.banks,
    )


def _world(cell: Cell, view: _View, graph: Graph, place: Place) -> World:
    recorded = {slot_name(match) for text in cell.factors.values() for match in SLOT.finditer(text)}
    needed = view.variables | graph.needed_to_word(recorded & graph.variables.keys())
    for name in sorted(needed - cell.setting.keys()):
        if graph.is_free(name) and len(graph.values[name]) > 1:
            raise place.error(f"the condition depends on {name}, which is not set. Add it to 'set' or 'cross'.")
    return graph.solve(cell.setting, needed)


def _fill(pattern: str, values: dict[str, str], place: Place) -> str:
    for name in map(slot_name, SLOT.finditer(pattern)):
        if name not in values:
            raise place.error(unknown("factor", name, values))
    return SLOT.sub(lambda match: values[slot_name(match)], pattern)
