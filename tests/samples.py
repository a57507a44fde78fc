"""Made-up scenarios, and a reader who solves their items from the text alone."""

import json
import re
from pathlib import Path


def slots(number=0, name="Mira"):
    """Each number has words of its own, so that no two scenarios are near-duplicates."""
    own = " ".join(f"a{letter}{number}" for letter in "bcdefghijklmn")
    return {
        "name": name,
        "state_old": "the jar holds sugar",
        "state_new": "the jar holds salt",
        "context": f"{name} cooks at {own}.",
        "desire": f"{name} wants sweet tea.",
        "initial_percept": f"{name} fills the jar with sugar.",
        "initial_belief": f"{name} believes the jar holds sugar.",
        "event": "A helper refills the jar with salt.",
        "aware": f"{name} watches the helper.",
        "unaware": f"{name} is out in the yard.",
        "action_old": f"{name} spoons from the jar.",
        "action_new": f"{name} fetches another jar.",
        "belief_question": f"What does {name} believe the jar holds?",
        "belief_old": f"{name} believes the jar holds sugar.",
        "belief_new": f"{name} believes the jar holds salt.",
        "action_question": f"What will {name} do?",
        "will_old": f"{name} will spoon from the jar.",
        "will_new": f"{name} will fetch another jar.",
        "random_event": "A gull lands on the roof.",
        "aware_random": f"{name} hears the gull.",
        "unaware_random": f"{name} misses the gull.",
    }


def first_slots(number=0, name="Mira", other="Jon"):
    """All that release 0.1.0 generated."""
    return slots(number, name) | {
        "other": other,
        "scene": f"{name} and {other} cook at inn{number}.",
        "thing": "the jar",
        "check": "They both see that",
        "here": "in the kitchen",
        "a_away": "in the yard",
        "b_away": "in the cellar",
        "a_leaves": "goes to the yard",
        "a_returns": "comes from the yard",
        "b_leaves": "goes to the cellar",
        "b_returns": "comes from the cellar",
        "actor": "the helper",
        "makes_new": "refills the jar with salt",
        "makes_old": "refills the jar with sugar",
        "openly": "saying so aloud",
        "goal": "sweeten some tea",
        "plan_old": "spoon from the jar",
        "plan_new": "fetch another jar",
        "custom": "Cooks here",
        "signal_1": "wear red",
        "signal_2": "wear blue",
        "does_1": "wears red",
        "does_2": "wears blue",
        "watching": "follows the room on a screen",
        "inspects": "tastes from the jar",
        "near": "drying cups by the jar",
        "far": "shopping across town",
        "language": "Georgian",
        "clear": "The jar is glass.",
        "opaque": "The jar is tin.",
    }


def all_slots(number=0, name="Mira", other="Jon"):
    return first_slots(number, name, other) | {
        "a_errand": "for herbs",
        "b_errand": "for wine",
        "why_new": "planning a stew",
        "why_old": "planning a cake",
        "prefers_old": "hopes for sugar",
        "prefers_new": "hopes for salt",
        "enquiry": "a guest asks about it",
        "mishap_new": "ruins the tea of a guest with salt",
        "mishap_old": "ruins the soup of a guest with sugar",
        "asks_keep": "asks that it be kept",
        "asks_switch": "asks that it be swapped",
    }


def write_split(folder, count, fill=slots, **manifest):
    scenarios = [{"id": f"s{number}", "slots": fill(number)} for number in range(count)]
    write_jsonl(Path(folder) / "scenarios.jsonl", scenarios)
    (Path(folder) / "split.json").write_text(json.dumps({"format": 1, "template": "tom", **manifest}))
    return folder


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def write_jsonl(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def _letter(prompt, new):
    options = re.findall(r"^([A-Z])\) (.*)$", prompt, re.MULTILINE)
    return next(letter for letter, text in options if ("salt" in text or "another" in text) == new)


def mind_reader(prompt):
    story = re.search(r"Story: (.*)", prompt)[1]
    return f"Answer: {_letter(prompt, 'watches the helper' in story or 'fetches another' in story)}"


def realist(prompt):
    """Answers by what the jar really holds, as a small child would."""
    return f"Answer: {_letter(prompt, 'A helper refills' in prompt)}"
