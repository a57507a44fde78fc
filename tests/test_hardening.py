"""`harden` and `retell`, against models whose weaknesses are known."""

import json
import re
from pathlib import Path

import pytest
from replays import key_of, read_story, story_in
from samples import all_slots, read_jsonl, write_split

import bigtom_gen
from bigtom_gen.core.seeds import Dice, draw
from bigtom_gen.experiments.hardening.search import ROUNDS, Search
from bigtom_gen.families.timeline.nested import Dials


@pytest.fixture(autouse=True)
def full():
    Path("mine.yaml").write_text("name: mine\nengine: timeline\nstories: {people: 3, events: 8, order: 2}\n")
    return write_split("split", 12, fill=all_slots)


def says(prompt, right):
    options = re.findall(r"^([AB])\) (.*)$", prompt, re.MULTILINE)
    return "Answer: " + next(letter for letter, text in options if (key_of(prompt) in text) == right)


def has_a_secret(prompt):
    return any(event.kind == "watch" for event in read_story(story_in(prompt))[1])


def figures(found):
    return {(check.model, check.plots): round(check.story.accuracy, 2) for check in found.checks}


def test_the_search_finds_a_planted_weakness_that_a_second_model_lacks(server):
    def script(call):
        fooled = call.body["model"] == "weak" and has_a_secret(call.prompt)
        return says(call.prompt, not fooled)

    server.script = script
    weak, sound = (f"{name}={server.model(name=name)}" for name in ("weak", "sound"))
    found = bigtom_gen.harden("split", weak, "hard", second=sound, suite="mine.yaml", budget=200, keep=2, fresh=4)
    assert (figures(found)["weak", "search"], figures(found)["sound", "search"]) == (0, 1)
    assert figures(found)["weak", "unselected"] > 0.6
    searched = [call for call in server.calls if call.body["model"] == "weak"][:-64]
    assert len(searched) == found.calls == 200
    inns = [{re.search(r"inn\d+", call.prompt)[0] for call in part} for part in (searched, server.calls[200:])]
    assert inns[0].isdisjoint(inns[1])
    saved = list(bigtom_gen.expand("split", "hard/suite.yaml", seed=9))
    assert len(saved) == 12 * 2 * 2
    assert all(has_a_secret(item.story) for item in saved)


def test_the_search_finds_more_of_a_rare_weakness_than_random_search_does():
    def is_weak(plot):
        return "watch" in {step.kind for step in plot.steps} and plot.key != plot.belief("")

    def found(learns, seed):
        search, luck = Search(Dials(people=3, events=8, order=2), Dice(seed), 10, learns), Dice(seed, "model")
        for number in range(ROUNDS):
            for pair in search.chosen(number, 120):
                search.note(pair, float(luck.chance(0.8 if is_weak(pair.story) else 0.03)))
        return sum(is_weak(pair.story) for pair in search.ranked()[:10])

    learned, at_random = (sum(found(learns, seed) for seed in range(4)) for learns in (True, False))
    assert learned > 1.5 * at_random > 0


def test_noise_is_not_sold_as_difficulty(server):
    server.script = lambda call: says(call.prompt, draw(4, call.prompt) > 0)
    found = bigtom_gen.harden("split", f"m={server.model()}", "hard", suite="mine.yaml", budget=100, keep=3, fresh=10)
    assert figures(found)["m", "search"] == pytest.approx(0.75, abs=0.15)


def test_it_prints_the_random_baseline_and_asks_nothing_again(bigtom, server):
    line = f"harden split --model {server.model()} -o hard --suite mine.yaml --budget 16 --keep 1 --fresh 2 --compare"
    first, calls = bigtom(line), len(server.calls)
    assert "best of random" in first.out
    assert (bigtom(line).out, len(server.calls)) == (first.out, calls)
    assert bigtom(f"eval split --suite hard/suite.yaml --model {server.model()} -o run --limit 1").status == 0


@pytest.mark.parametrize(
    ("more", "message"),
    [("--fresh 12", "Lower --fresh"), ("--budget 3", "at least 80"), ("--suite robust", "no suite of nested stories")],
)
def test_bad_settings_are_refused_before_any_call(bigtom, server, more, message):
    outcome = bigtom(f"harden split --model {server.model()} -o hard {more}")
    assert (outcome.status, server.calls) == (2, [])
    assert message in outcome.err


def test_a_suite_of_the_users_is_never_replaced(bigtom, server):
    Path("suite.yaml").write_text("mine")
    for command in ("harden --fresh 2", "retell"):
        assert "Choose a new folder" in bigtom(f"{command} split --model {server.model()} -o .").err
    assert Path("suite.yaml").read_text() == "mine"


def teller(call):
    """Rewrites faithfully, but in one scenario leaves the first change out of one story."""
    if call.kind == "Prose":
        first, second = (
            f"{text} How nice." for text in re.findall(r"story: (.*?)\n\n(?=Second story|Respond)", call.prompt, re.S)
        )
        spoilt = re.sub(r"[^.]* refills [^.]*\.", "", first, count=1)
        return {"first": spoilt if "inn1." in first else first, "second": second}
    start, (opening, *events) = read_story(story_in(call.prompt))
    state = {"salt": 1, "sugar": 2, "": 0}
    events = [{"kind": e.kind, "who": e.who.upper(), "to": "".join(e.to), "state": state[e.value]} for e in events]
    return {
        "present_at_first": [*start],
        "state_at_first": state[opening.value],
        "events": events,
        "names_a_belief": False,
    }


def test_prose_is_kept_only_if_its_events_can_be_read_back(bigtom, server):
    server.script = teller
    assert (
        "2 of 3 pairs were kept"
        in bigtom(f"retell split --model {server.model()} -o prose --suite mine.yaml --limit 3").err
    )
    kept = list(bigtom_gen.expand("split", "prose/suite.yaml"))
    plain = [item for item in bigtom_gen.expand("split", "mine.yaml") if item.scenario_id in ("s0", "s2")]
    assert [(i.group, i.options, i.answer) for i in kept] == [(i.group, i.options, i.answer) for i in plain]
    assert all(item.story.endswith("How nice.") and item.rules == plain[0].rules for item in kept)
    assert {item.id for item in kept}.isdisjoint(item.id for item in plain)
    (dropped,) = read_jsonl("prose/dropped.jsonl")
    assert "inn1." in json.dumps(dropped)
    assert "was read as" in dropped["fault"]


def test_its_answers_are_a_run_that_no_later_search_replaces(server):
    def harden(**more):
        return bigtom_gen.harden("split", {"m": model}, "hard", suite="mine.yaml", budget=16, keep=1, fresh=2, **more)

    def model(messages, temperature=None):
        return says(messages[-1]["content"], right=not temperature)

    assert figures(harden()) == {("m", "search"): 1, ("m", "unselected"): 1}
    (table,) = bigtom_gen.report("hard").tables
    assert (table.statuses["answered"], [row.inference for row in table.rows]) == (
        16,
        ["found by search", "unselected"],
    )
    assert figures(harden(settings=bigtom_gen.Settings(temperature=1)))["m", "unselected"] == 0
    assert figures(harden())["m", "unselected"] == 1
    harden(seed=1)
    kept = [result for run in Path("hard").rglob("run.json") for result in bigtom_gen.load_run(run.parent).results]
    assert len(kept) >= 3 * 16 and Path("hard/earlier/run.json").exists()
