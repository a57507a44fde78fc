"""The sentences that stories and dialogues are put together from."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeVar

from bigtom_gen.core.files import bundled
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed, words
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.families.puzzles.cast import all_names

T = TypeVar("T")


class Stories(Strict):
    rules: str
    opening: str
    alone: list[str]
    company: list[str]
    going: list[str]
    purposes: list[str]
    coming: list[str]
    not_for_long: list[str]
    looking_in: list[str]
    one_move: list[str]
    two_moves: list[str]
    causes: list[str]
    openly_again: list[str]
    doings: list[str]
    endings: list[str]
    events: dict[str, list[str]]
    asides: list[str]
    question: str
    option: str


class Meeting(Strict):
    rules: list[str]
    first: str
    events: dict[str, list[str]]
    for_training: dict[str, list[str]] = {}

    def of(self, scenario: Scenario) -> "Meeting":
        """Training has more phrasings, so that some can be held out."""
        if not scenario.wording:
            return self
        events = {kind: scenario.phrasings(own + self.for_training.get(kind, [])) for kind, own in self.events.items()}
        return self.model_copy(update={"events": events})


class Talk(Strict):
    rules: str
    party: dict[str, str]
    earlier: list[str]
    settings: list[tuple[str, str, str]]
    tales: list[tuple[list[str], list[str], str]]
    updates: list[tuple[str, str]]
    arrivals: list[tuple[str, str]]
    departures: list[tuple[str, str]]
    endings: list[tuple[str, str]]
    relays: list[str]


class Phrasebook:
    """A scenario's phrasings, in an order of its own. So all its stories sound alike, and unlike other scenarios'."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario

    def all(self, bank: Sequence[T]) -> list[T]:
        own = self._scenario.phrasings(bank)
        return [own[place] for place in _order(self._scenario.id, str(bank[0]), len(own))]

    def nth(self, bank: Sequence[T], number: int = 0) -> T:
        """None comes twice until all have come."""
        own = self.all(bank)
        return own[number % len(own)]


@lru_cache(maxsize=256)
def _order(scenario_id: str, bank: str, size: int) -> list[int]:
    return Dice(scenario_id, bank).shuffled(range(size))


@cache
def stories() -> Stories:
    return load_yaml(bundled("templates") / "wording" / "stories.yaml", Stories)


@cache
def talk() -> Talk:
    return load_yaml(bundled("templates") / "wording" / "talk.yaml", Talk)


@cache
def meetings() -> dict[str, Meeting]:
    return load_yaml(bundled("templates") / "wording" / "meetings.yaml", dict[str, Meeting])


def subject(people: Sequence[str]) -> dict[str, str]:
    """These people as `who`, and the endings and verbs that agree with them."""
    forms = {"s": "", "es": "", "ies": "y", "is": "are", "has": "have"}
    return {"who": listed([*people])} | {one: several if len(people) > 1 else one for one, several in forms.items()}


def draw_names(dice: Dice, count: int, text: str = "") -> list[str]:
    """Names of one word that the text does not have."""
    taken, names = set(words(text)), list[str]()
    while len(names) < count:
        if (name := dice.pick(all_names())).casefold() not in taken and name not in names:
            names.append(name)
    return names
