"""The sentences that stories and dialogues are put together from."""

from functools import cache

from bigtom_gen.core.files import bundled
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import words
from bigtom_gen.core.yaml_files import Strict, load_yaml


class Stories(Strict):
    opening: dict[str, str]
    rules: str
    events: dict[str, list[str]]
    asides: list[str]
    question: str
    option: str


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


def draw_names(dice: Dice, count: int, text: str = "") -> list[str]:
    """Names of one word that the text does not have."""
    taken, names = set(words(text)), list[str]()
    while len(names) < count:
        if (name := dice.pick(_names())).casefold() not in taken and name not in names:
            names.append(name)
    return names


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


@cache
def _names() -> list[str]:
    people = load_yaml(bundled("templates") / "steering" / "people.yaml", dict[str, dict[str, object]])
    values = people["name"]["values"]
    return [name for name in map(str, values if isinstance(values, list) else ()) if name.isalpha()]
