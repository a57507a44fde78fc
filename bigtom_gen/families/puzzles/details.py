"""The details of an event that people plan, each of which can take many values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from bigtom_gen.core.files import bundled
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.families.puzzles.checking import listing

MAX_CHANGES = 9


class _Detail(Strict):
    name: str
    phrase: str = "{}"
    values: list[str]


@dataclass(frozen=True)
class Detail:
    """`values` are in the order in which it takes them. No other detail has any of them."""

    name: str
    phrase: str
    values: list[str]

    def said(self, version: int) -> str:
        return self.phrase.format(self.values[version])

    def stated(self, version: int) -> str:
        return f"the {self.name} is {self.said(version)}"


@cache
def _bank() -> list[_Detail]:
    return load_yaml(bundled("templates") / "wording" / "details.yaml", list[_Detail])


def all_values() -> list[str]:
    return [value for detail in _bank() for value in detail.values]


def all_details() -> list[Detail]:
    return [Detail(each.name, each.phrase, each.values) for each in _bank()]


def draw_details(dice: Dice, count: int) -> list[Detail]:
    """No more than there are."""
    return [Detail(each.name, each.phrase, dice.shuffled(each.values)) for each in dice.some(_bank(), count)]


def names_of(details: list[Detail]) -> str:
    return listed([f"the {detail.name}" for detail in details])


@dataclass(frozen=True)
class Size:
    """How a question on nested beliefs grows. From level 3, it has too many answers to be guessed."""

    order: int
    people: int
    details: int
    changes: int

    @classmethod
    def of(cls, level: int) -> "Size":
        if level < 3:
            return cls(1, 2 + level, 1, level)
        return cls(1 + level // 3, 4 + level // 2, 2 + level // 6, min(MAX_CHANGES, 4 + level // 4))


def belief_question(chain: list[str], details: list[Detail]) -> str:
    first, *rest = chain
    nested = "".join(f" {'thinks' if place else 'think'} that {name}" for place, name in enumerate(rest))
    verb = "is" if len(details) == 1 else "are"
    return f"At the end, what does {first}{nested} {'believes' if rest else 'believe'} {names_of(details)} {verb}?"


def key_version(dice: Dice, level: int, changes: int) -> int:
    """From level 3 it is neither the first nor the latest. Below that, those are all or most that there are."""
    return dice.pick(range(changes + 1) if level < 3 else range(1, changes))


def belief_key(
    dice: Dice, details: list[Detail], changes: int, believed: Callable[[list[int], int], int], chain: list[int]
) -> dict[str, Any]:
    """`believed` gives the version of a detail that a chain believes."""

    def values(own: list[int]) -> list[str]:
        return [detail.values[believed(own, number)] for number, detail in enumerate(details)]

    simple = {
        "answer the latest value": values([]),
        "answer the first value": [detail.values[0] for detail in details],
        "drop the last name": values(chain[:-1]),
        "drop the first name": values(chain[1:]),
        "guess": [dice.pick(detail.values[1:changes] or detail.values[:2]) for detail in details],
    }
    return listing(
        [([value], each.values[: changes + 1]) for value, each in zip(values(chain), details, strict=True)], simple
    )
