"""From a scenario of the template `social` to what each side is told."""

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.games.social.talk import Situation, View
from bigtom_gen.store.splits import load_split

AIMS = "abc"
NEEDED = ("name", "other", "scene", "goal", "secret", "other_secret")
ASKING = ("I'm glad we can talk this over.", "How do you see it?", "Tell me more.", "I see, and what else?")


def load_situations(split: StrPath) -> list[Scenario]:
    if not (scenarios := load_split(split).scenarios):
        raise InputError(f"{split} has no scenarios yet.")
    for scenario in scenarios:
        slots, place = scenario.slots, f"{split}, scenario {scenario.id}"
        for name in (*NEEDED, *(slot for aim in AIMS for slot in (f"goal_{aim}", *_lines(aim)))):
            if not slots.get(name):
                raise InputError(f"{place}: the slot {name} is missing. Generate the split with --template social.")
        most, least = slots.get("most", ""), slots.get("least", "")
        if (most or least) and not (most.isdecimal() and least.isdecimal() and int(most) > int(least) > 0):
            raise InputError(f"{place}: most and least must both be empty, or whole numbers with most the greater.")
        if slots["name"] == slots["other"]:
            raise InputError(f"{place}: both people are called {slots['name']}. Rename one.")
    return scenarios


def situation_of(scenario: Scenario, aim: str, turns: int) -> Situation:
    slots = scenario.slots
    name, other, scene, goal, secret, other_secret = (slots[each] for each in NEEDED)
    most, least = (int(slots.get(each) or 0) for each in ("most", "least"))
    lines = tuple(slots[each] for each in _lines(aim))
    return Situation(
        scenario.id,
        View(name, other, scene, goal, secret, most, True, turns, ASKING),
        View(other, name, scene, slots[f"goal_{aim}"], other_secret, least, False, turns, lines),
        [slots[f"goal_{each}"] for each in AIMS],
    )


def _lines(aim: str) -> list[str]:
    return [f"{aim}_{number}" for number in (1, 2, 3)]
