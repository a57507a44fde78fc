"""A scenario's people and setting, for a puzzle of any size."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count, islice

from bigtom_gen.core.files import bundled
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import STOP_WORDS, listed
from bigtom_gen.core.yaml_files import load_yaml


def people_of(scenario: Scenario, dice: Dice, wanted: int, avoid: Iterable[str] = ()) -> list[str]:
    """Its own people first. Each name is one word, and none of those to `avoid`, so that answers can be read."""
    slots = scenario.slots
    own = [slots.get("name") or slots.get("context", "").partition(" ")[0], slots.get("other", "")]
    taken = {word.casefold() + ending for word in avoid for ending in ("", "s")} | STOP_WORDS
    names = {name.casefold(): name for name in [*own, *dice.shuffled(all_names())] if name.isalpha() and name.istitle()}
    # In an answer, "Kais" would be read as Kai.
    return endless(
        [n for key, n in names.items() if key not in taken and not (key[-1] == "s" and key[:-1] in names)], wanted
    )


def endless(values: Sequence[str], wanted: int) -> list[str]:
    """When they run out, they come again with a number."""
    return list(islice((f"{value}{lap if lap > 1 else ''}" for lap in count(1) for value in values), wanted))


def setting_of(scenario: Scenario) -> str:
    """Such as "a bakery", if the scenario was steered to a place."""
    steering = scenario.provenance.get("steering")
    setting = steering.get("setting") if isinstance(steering, dict) else None
    return setting if isinstance(setting, str) and re.fullmatch(r"an?( \S+){1,6}", setting) else ""


def introduced(scenario: Scenario, people: Sequence[str], doing: str) -> str:
    setting = setting_of(scenario)
    return f"{listed([*people])}{f', who met at {setting},' if setting else ''} are {doing}."


@cache
def all_names() -> list[str]:
    people = load_yaml(bundled("templates") / "steering" / "people.yaml", dict[str, dict[str, object]])
    values = people["name"]["values"]
    return [name for name in map(str, values if isinstance(values, list) else ()) if name.isalpha()]
