"""The sentences that stories and dialogues are put together from."""

from functools import cache

from bigtom_gen.core.files import bundled
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import words
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.families.puzzles.cast import all_names


class Stories(Strict):
    opening: dict[str, str]
    rules: str
    events: dict[str, list[str]]
    asides: list[str]
    question: str
    option: str


class Meeting(Strict):
    rules: list[str]
    first: str
    events: dict[str, list[str]]


class Topic(Strict):
    opener: str
    question: str
    fact: str
    about: str
    values: list[str]


class Talk(Strict):
    settings: list[str]
    rules: str
    leaving: list[str]
    farewells: list[str]
    returning: list[str]
    welcomes: list[str]
    stalls: list[str]
    urgings: list[str]
    resumptions: list[str]
    answers: list[str]
    reactions: list[str]
    relays: list[str]
    chatter: list[tuple[str, str]]
    topics: list[Topic]


@cache
def stories() -> Stories:
    return load_yaml(bundled("templates") / "wording" / "stories.yaml", Stories)


@cache
def talk() -> Talk:
    return load_yaml(bundled("templates") / "wording" / "talk.yaml", Talk)


@cache
def meetings() -> dict[str, Meeting]:
    return load_yaml(bundled("templates") / "wording" / "meetings.yaml", dict[str, Meeting])


def draw_names(dice: Dice, count: int, text: str = "") -> list[str]:
    """Names of one word that the text does not have."""
    taken, names = set(words(text)), list[str]()
    while len(names) < count:
        if (name := dice.pick(all_names())).casefold() not in taken and name not in names:
            names.append(name)
    return names
