"""Stories about nested beliefs: plots, told with a scenario's people, place and fact."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from bigtom_gen.core.files import as_list
from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.yaml_files import Place, Strict
from bigtom_gen.families.causal.banks import fill
from bigtom_gen.families.timeline.drawing import WEIGHTS, Pair, draw_pair
from bigtom_gen.families.timeline.narration import Narrator
from bigtom_gen.families.timeline.plots import FIRST, FORMS, MOVES, SECOND, Plot, Step, cast, fault_in
from bigtom_gen.families.timeline.wording import Phrasebook, draw_names, stories, subject

SLOTS = frozenset(
    {"name", "other", "scene", "check", "thing", "here", "state_old", "state_new"}
    | {"actor", "makes_old", "makes_new", "openly"}
)
MAX_PEOPLE, MAX_EVENTS, MAX_ORDER, MAX_DISTRACTORS = 12, 100, 10, 100
_Dial = BeforeValidator(as_list), Field(min_length=1, max_length=20)


class Typed(Strict):
    """A plot and its twin, written out."""

    people: int = Field(ge=2, le=MAX_PEOPLE)
    ask: str = Field(min_length=1, max_length=MAX_ORDER)
    story: list[str] = Field(min_length=1, max_length=MAX_EVENTS)
    twin: list[str] = Field(max_length=MAX_EVENTS)

    @classmethod
    def of(cls, pair: Pair) -> "Typed":
        story, twin = ([str(step) for step in plot.steps] for plot in pair)
        return cls(people=pair.story.people, ask=pair.story.ask, story=story, twin=twin)

    def pair(self, place: Place) -> Pair:
        if not set(self.ask.upper()) <= set(cast(self.people)):
            raise (place / "ask").error(f"this is a chain of the people {', '.join(cast(self.people))}, such as AB.")
        pair = Pair(self._plot(self.story, place / "story"), self._plot(self.twin, place / "twin"))
        if pair.story.key == pair.twin.key:
            raise (place / "twin").error("the twin has the same key as the story. Change one of its events.")
        return pair

    def _plot(self, texts: list[str], place: Place) -> Plot:
        steps = []
        for number, text in enumerate(texts):
            if not (step := Step.parse(text)):
                forms = ", ".join(form.format(who="A", to="B") for form in FORMS.values())
                raise (place / number).error(f"{text!r} is no event. Write one of: {forms}, A tells all.")
            steps.append(step)
        if fault := fault_in(self.people, steps):
            raise place.error(f"{fault}.")
        return Plot(self.people, tuple(steps), self.ask.upper())


class Dials(Strict):
    """Each dial takes a number or several, and they are crossed. Given `plots`, only `distractors` is used."""

    people: Annotated[list[Annotated[int, Field(ge=2, le=MAX_PEOPLE)]], *_Dial] = [4]
    events: Annotated[list[Annotated[int, Field(ge=2, le=MAX_EVENTS)]], *_Dial] = [12]
    order: Annotated[list[Annotated[int, Field(ge=1, le=MAX_ORDER)]], *_Dial] = [2]
    distractors: Annotated[list[Annotated[int, Field(ge=0, le=MAX_DISTRACTORS)]], *_Dial] = [2]
    kinds: list[Literal["tell", "lie", "watch", "distracted"]] = ["tell", "lie", "watch", "distracted"]
    plots: list[Typed] = []

    @property
    def allowed(self) -> list[str]:
        return [kind for kind in WEIGHTS if kind in ("leave", "arrive", "change", *self.kinds)]


@dataclass(frozen=True)
class Telling:
    """A pair in one scenario's words. `names` go by A, B, …, and `states` by the fact's values."""

    pair: Pair
    names: dict[str, str]
    states: dict[str, str]
    items: list[Item]


class Nested(Family):
    slots, factors = SLOTS, ("people", "events", "order", "distractors", "version", "belief")
    version = 2

    def __init__(self, name: str, dials: Dials, place: Place) -> None:
        self.name, self.dials = name, dials
        self._pairs = [typed.pair(place / "plots" / number) for number, typed in enumerate(dials.plots)]
        self._cells: dict[str, tuple[Pair | tuple[int, int, int], int]] = {}
        for distractors in dials.distractors:
            for number, pair in enumerate(self._pairs, 1):
                self._cells[f"plot{number}_distractors{distractors}"] = pair, distractors
            for order, events, people in product(dials.order, dials.events, dials.people) if not self._pairs else ():
                name = f"order{order}_events{events}_people{people}_distractors{distractors}"
                self._cells[name] = (people, events, order), distractors
        self.conditions = [f"{name}_{version}" for name in self._cells for version in Pair._fields]

    def items(self, scenario: Scenario, seed: int) -> Iterator[Item]:
        return (item for telling in self.tellings(scenario, seed) for item in telling.items)

    def tellings(self, scenario: Scenario, seed: int) -> Iterator[Telling]:
        for name, (given, distractors) in self._cells.items():
            dice = Dice(seed, scenario.id, name)
            pair = given if isinstance(given, Pair) else draw_pair(dice, *given, self.dials.allowed)
            yield tell(pair, scenario, distractors, dice, self.name, name)


def tell(pair: Pair, scenario: Scenario, distractors: int, dice: Dice, suite: str, group: str) -> Telling:
    """Both plots get the same names, direction, distractors and order of options."""
    slots, people, wording = scenario.slots, pair.story.people, stories()
    more = draw_names(dice, people - 2, " ".join(slots.values()))
    names = dict(zip(cast(people), dice.shuffled([slots["name"], slots["other"], *more]), strict=True))
    sides = dict(zip((FIRST, SECOND), dice.shuffled(["old", "new"]), strict=True))
    states, shown = {value: slots[f"state_{side}"] for value, side in sides.items()}, dice.shuffled(sides)
    book, length = Phrasebook(scenario), len(pair.story.steps)
    given = slots | {"state": states[FIRST]} | (subject(more) if more else {})
    opening = fill(f"{wording.opening} {book.nth(wording.company if more else wording.alone)}", given)
    spots = [float(length if number == 1 else dice.pick(range(length))) for number in range(distractors)]
    first, *rest = (names[person] for person in pair.story.ask)
    chain = {
        "first": first,
        "rest": "".join(f"think that {n} " for n in rest[:1]) + "".join(f"thinks that {n} " for n in rest[1:]),
    }
    chain |= {"verb": "believes" if rest else "believe", "all": " thinks that ".join([first, *rest])}
    items = []
    moved = _moved(pair)
    for version, plot, own, vacant in zip(Pair._fields, pair, moved, moved[::-1], strict=True):
        story = _story(Narrator(book, slots, names, sides), opening, plot, spots, own, vacant)
        factors = {"people": people, "events": length, "order": len(plot.ask), "distractors": distractors}
        items.append(
            Item.of(
                scenario_id=scenario.id,
                suite=suite,
                condition=f"{group}_{version}",
                inference="nested_belief",
                group=group,
                group_size=2,
                story=story,
                question=fill(wording.question, slots | chain),
                options=tuple(fill(wording.option, chain | {"state": states[value]}) for value in shown),
                answer=shown.index(plot.key),
                factors={name: str(level) for name, level in factors.items()}
                | {"version": version, "belief": str(plot.key == plot.belief("")).lower()},
                rules=wording.rules,
            )
        )
    return Telling(pair, names, states, items)


def _moved(pair: Pair) -> tuple[int, int]:
    """Where an event stands in the story and in the twin, if that is all that they differ in."""
    story, twin = (plot.steps for plot in pair)
    differing = [n for n, steps in enumerate(zip(story, twin, strict=False)) if steps[0] != steps[1]] or [0]
    for a, b in (differing[0], differing[-1]), (differing[-1], differing[0]):
        if story[:a] + story[a + 1 :] == twin[:b] + twin[b + 1 :] and story[a].kind != "change":
            return a, b
    return 0, 0


def _story(narrator: Narrator, opening: str, plot: Plot, spots: list[float], own: int, vacant: int) -> str:
    """The event that moves changes places with a distractor, so that where the others stand tells nothing."""
    told, asides = list(narrator.events(plot)), [(spot, narrator.aside(n)) for n, spot in enumerate(spots)]
    if own != vacant and asides:
        decoy = asides[0][1]
        if plot.steps[own].kind in MOVES:
            told[own], decoy = narrator.with_decoy(plot.steps[own])
        asides[0] = vacant + 0.25, decoy
    places = (n + (0.5 if n < own else 0.25 if n == own else -0.5) for n in range(len(told)))
    placed = sorted([*zip(places, told, strict=True), *asides], key=lambda each: each[0])
    return narrator.story(opening, [each for _, each in placed])
