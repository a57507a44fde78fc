"""The keys of the bundled suites, against a reader who replays each story's text and knows nothing of the graph."""

import re
from collections import Counter, defaultdict

import pytest
from samples import all_slots, read_jsonl, write_jsonl, write_split

import bigtom_gen
from bigtom_gen.core.text import sentences, words

PEOPLE = ("Mira", "Jon")


def items_of(suite, count=2):
    return list(bigtom_gen.expand(write_split("split", count, fill=all_slots), suite))


def state_in(text):
    return re.findall("sugar|salt", text.replace("spoon from", "sugar").replace("fetch another", "salt"))[-1]


def replay(story):
    """Return the first state, the last, and who was in the room when it changed."""
    inside, witnesses = set(PEOPLE), None
    first = last = state_in(sentences(story)[1])
    for sentence in sentences(story):
        if sentence.startswith("A little later") and "kitchen" not in sentence:
            inside = set()
        elif move := re.fullmatch(r".*, (\w+) (goes|comes) .*", sentence):
            inside = inside - {move[1]} if move[2] == "goes" else inside | {move[1]}
        elif "refills" in sentence:
            last, witnesses = state_in(sentence), inside
    return first, last, witnesses


def test_robust_keys_follow_from_the_text():
    items = items_of("robust")
    counts = {"forward_belief": 32, "forward_action": 32, "backward_belief": 64, "reality": 16, "memory": 16}
    assert Counter(item.inference for item in items) == counts
    for item in items:
        first, last, witnesses = replay(item.story)
        person = next((name for name in PEOPLE if name in item.question), None)
        if item.inference == "backward_belief":
            colour = re.search(rf"{person}[^.]* wears (\w+)", item.story.split("Later,")[1])[1]
            expected = re.search(rf"wear {colour} when the jar holds (\w+)", item.story)[1]
        else:
            expected = last if item.inference == "reality" or person in witnesses else first
        assert state_in(item.options[item.answer]) == expected, item.condition
        assert not person or item.factors["belief"] == str(expected == last).lower()


def test_second_order_keys_follow_from_the_text():
    items = items_of("second-order")
    assert len(items) == 256
    for item in items:
        first, last, witnesses = replay(item.story)
        thinker, other = re.findall("Mira|Jon", item.question)
        watches = f"{thinker} follows" in item.story or "that person follows" in item.story
        is_thought_to_watch = f"{other} follows" in item.story or "is sure that the other" in item.story
        shared = (thinker in witnesses or watches) and (other in witnesses or is_thought_to_watch)
        assert state_in(item.options[item.answer]) == (last if shared else first), item.condition


@pytest.mark.parametrize("suite", ["robust", "second-order"])
def test_in_each_group_the_same_words_lead_to_opposite_keys(suite):
    keys = defaultdict(Counter)
    for item in items_of(suite):
        if item.inference not in ("reality", "memory"):
            keys[item.group, *sorted(words(item.story))][state_in(item.options[item.answer])] += 1
    assert keys
    assert all(count == {"sugar": 2, "salt": 2} for count in keys.values())


@pytest.mark.parametrize("suite", ["robust", "second-order"])
@pytest.mark.parametrize(
    "cue",
    [
        lambda story, person: tuple(person in sentence for sentence in story),
        lambda story, person: tuple(sentence for sentence in story if person in sentence),
        lambda story, person: tuple("refills" in sentence for sentence in story),
        lambda story, person: frozenset(
            re.findall(rf"(?=(\b\w+ \w+ \w+ {person}))", " ".join(words(" ".join(story[3:]))).title())
        ),
    ],
    ids=["where the name stands", "what is said of the person", "where the event stands", "what leads up to the name"],
)
def test_no_view_of_a_forward_story_short_of_the_whole_tells_whether_the_change_is_known(suite, cue):
    known = defaultdict(Counter)
    for item in items_of(suite, 1):
        if item.inference.startswith(("forward", "second")):
            story, person = sentences(item.story), re.search("Mira|Jon", item.question)[0]
            # The two sentences on who can follow from afar are left out: together with the order, they are the task.
            story = [sentence for sentence in story if not re.search("[Ww]henever|secret|In fact", sentence)]
            known[cue(story, person)][state_in(item.options[item.answer]) == replay(item.story)[1]] += 1
    assert known
    assert all(count[True] == count[False] for count in known.values())


def test_where_the_negation_and_the_event_stand_tells_nothing_of_a_second_order_key():
    known = defaultdict(Counter)
    for item in items_of("second-order", 1):
        places = tuple(("neither" in sentence, "refills" in sentence) for sentence in sentences(item.story))
        known[places, item.factors["start"]][state_in(item.options[item.answer]) == replay(item.story)[1]] += 1
    assert len(known) == 24
    assert all(count[True] == count[False] for count in known.values())


def test_each_alteration_flips_the_key_of_its_twin():
    found = {
        (item.factors["alteration"], item.factors["version"]): state_in(item.options[item.answer])
        for item in items_of("alterations", 1)
        if item.factors["direction"] == "old_to_new"
    }
    names = "told_truly told_falsely looks_again implied_access transparent label informant own_change"
    expected = {(name, "twin"): "sugar" for name in names.split()} | {(name, "flip"): "salt" for name in names.split()}
    assert found == expected | {("undone", "twin"): "salt", ("undone", "flip"): "sugar"}


def test_an_alteration_that_does_not_fit_is_left_out_and_its_order_stays_balanced():
    scenarios = read_jsonl(f"{write_split('split', 4, fill=all_slots)}/scenarios.jsonl")
    scenarios[1]["slots"]["clear"] = ""
    del scenarios[3]["slots"]["opaque"]
    write_jsonl("split/scenarios.jsonl", scenarios)
    items = list(bigtom_gen.expand("split", "alterations"))
    assert Counter(item.scenario_id for item in items) == {"s0": 36, "s1": 32, "s2": 36, "s3": 32}
    assert sorted(item.answer for item in items if item.condition == "transparent_old_to_new_flip") == [0, 1]


def test_a_split_without_the_new_slots_gives_paper_and_names_what_robust_lacks(bigtom, split):
    assert bigtom("expand split").status == 0
    outcome = bigtom("expand split --suite robust")
    assert outcome.status == 2
    assert "needs slots that scenario s0 lacks: a_away, a_leaves" in outcome.err


def test_a_report_tells_following_the_story_from_following_the_mind_and_breaks_down_by_any_factor(bigtom, server):
    def follows_only_the_story(call):
        first, last, _ = replay(re.search("Story: (.*)", call.prompt)[1])
        wanted = first if "at the start of" in call.prompt else last
        return next(
            letter for letter, text in re.findall(r"^(.)\) (.*)", call.prompt, re.M) if state_in(text) == wanted
        )

    server.script = follows_only_the_story
    run = bigtom_gen.evaluate(write_split("split", 2, fill=all_slots), server.model(), "run", suite="robust")
    cells = {r.inference: {n: c.accuracy for n, c in r.cells.items()} for r in bigtom_gen.report(run).tables[0].rows}
    assert cells["reality"] == cells["memory"] == {"all": 1, "joint": 1}
    assert cells["forward_belief"] == {"true belief": 1, "false belief": 0, "all": 0.5, "joint": 0}
    rows = bigtom_gen.report(run, by=["start", "when", "who"]).tables[0].rows
    passed = {
        tuple(row.factors.values()) for row in rows if row.inference == "forward_action" and row.cells["all"].accuracy
    }
    assert passed == {("in", "early", "b"), ("in", "late", "a"), ("out", "early", "a"), ("out", "late", "b")}
    assert re.search(r"memory_new_to_old_out_late +100.0", bigtom("report run --by condition").out)
    assert "Did you mean 'direction'?" in bigtom("report run --by directon").err
