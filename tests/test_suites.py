"""The keys of the bundled suites, against a reader who replays each story's text and knows nothing of the graph."""

import re
from collections import Counter, defaultdict

import pytest
from replays import replay
from samples import all_slots, first_slots, read_jsonl, write_jsonl, write_split

import bigtom_gen
from bigtom_gen.core.text import sentences, words

PEOPLE = ("Mira", "Jon")


def items_of(suite, count=2):
    return list(bigtom_gen.expand(write_split("split", count, fill=all_slots), suite))


def state_in(text):
    return re.findall("sugar|salt", text.replace("spoon from", "sugar").replace("fetch another", "salt"))[-1]


def asked_about(item):
    return re.findall("Mira|Jon", item.question)


def believed(item, person):
    first, last, witnesses = replay(item.story)
    return last if person in witnesses else first


def test_robust_keys_follow_from_the_text():
    items = items_of("robust", 24)
    counts = {"forward_belief": 16, "forward_action": 16, "backward_belief": 16, "reality": 8, "memory": 8}
    assert Counter(item.inference for item in items) == {name: 24 * count for name, count in counts.items()}
    for item in items:
        first, last, _ = replay(item.story)
        if item.inference == "backward_belief":
            choice = "(?:decides|chooses|resolves|plans|best|ready|opts|prefers|preferring|but|instead) to"
            expected = state_in(re.search(f"{choice} (spoon from|fetch another)", item.story)[1])
        else:
            expected = {"reality": last, "memory": first}.get(item.inference) or believed(item, *asked_about(item))
        assert state_in(item.worded(item.answer)) == expected, item.condition
        assert not asked_about(item) or item.factors["belief"] == str(expected == last).lower()


def test_second_order_keys_follow_from_the_text():
    items = items_of("second-order", 24)
    assert len(items) == 24 * 128
    for item in items:
        first, last, witnesses = replay(item.story)
        (thinker, other), access = asked_about(item), item.factors["access"]
        arranged = re.search("Mira|Jon", sentences(item.story)[-1])[0] if access.endswith("open") else None
        fails = re.search(r"never (seen|arrives|delivered)|nothing can|gone dead|junk|not a word|forgotten", item.story)
        assert bool(fails) == (access == "supposed")
        hears = thinker == arranged if arranged else not fails
        is_thought_to_hear = other == arranged if arranged else fails
        shared = (thinker in witnesses or hears) and (other in witnesses or is_thought_to_hear)
        assert state_in(item.worded(item.answer)) == (last if shared else first), item.condition


def test_a_wish_is_for_what_one_believes_if_one_asks_to_keep_it():
    items = [item for item in items_of("desire", 12) if item.inference == "desire"]
    assert len(items) == 12 * 32
    for item in items:
        wanted = state_in(item.worded(item.answer))
        assert (wanted == believed(item, *asked_about(item))) == ("be kept" in item.story), item.condition


def test_feelings_follow_belief_and_desire():
    items = [item for item in items_of("emotion", 12) if item.inference not in ("belief", "stated_desire")]
    assert len(items) == 12 * 96
    for item in items:
        wishes, (_, last, witnesses) = dict(re.findall(r"(Mira|Jon) hopes for (\w+)", item.story)), replay(item.story)
        (absent,), key = {*PEOPLE} - witnesses, item.worded(item.answer).lower()
        if item.inference == "surprise":
            assert ("not" not in key) == (asked_about(item)[0] == absent)
        elif item.inference == "reaction":
            assert key == f"{absent} is {'relieved' if wishes[absent] == last else 'disappointed'}.".lower()
        else:
            feeler, thinker = asked_about(item)[0], re.search(r"how does (\w+)", item.question)[1]
            assert (feeler == thinker) == (item.inference == "feeling")
            assert ("pleased" in key) == (wishes[feeler] == believed(item, thinker))


def test_only_someone_who_knows_better_lies_or_misleads():
    items = [item for item in items_of("intention", 12) if item.inference in ("lie", "outcome")]
    assert len(items) == 12 * 32
    for item in items:
        first, last, _ = replay(item.story)
        assert state_in(item.story) == (first if item.inference == "lie" else last)
        assert ("mistake" in item.worded(item.answer)) == (believed(item, asked_about(item)[0]) != last)


BALANCED = ["robust", "second-order", "desire", "emotion", "intention"]
CONTROLS = ("reality", "memory", "stated_desire")


@pytest.mark.parametrize("suite", BALANCED)
def test_in_each_group_the_same_words_lead_to_every_key_equally_often(suite):
    keys, sizes = defaultdict(Counter), {}
    for item in items_of(suite, 6):
        if item.inference not in CONTROLS:
            bag = (item.group, *sorted(word for word in words(item.story) if word not in ("mira", "jon")))
            keys[bag][item.answer] += 1
            sizes[bag] = len(item.options)
    assert keys
    assert all(len(count) == sizes[bag] and len({*count.values()}) == 1 for bag, count in keys.items())


@pytest.mark.parametrize("suite", ["robust", "second-order"])
@pytest.mark.parametrize(
    "cue",
    [
        lambda story, person: tuple(person in sentence for sentence in story),
        lambda story, person: tuple("refills" in sentence for sentence in story),
        lambda story, person: tuple((person in sentence, "refills" in sentence) for sentence in story),
    ],
    ids=["where the name stands", "where the event stands", "both"],
)
def test_no_place_in_a_forward_story_tells_whether_the_change_is_known(suite, cue):
    known = defaultdict(Counter)
    for item in items_of(suite, 8):
        if item.inference.startswith(("forward", "second")):
            is_known = state_in(item.worded(item.answer)) == replay(item.story)[1]
            known[cue(sentences(item.story), asked_about(item)[0])][is_known] += 1
    assert known
    assert all(count[True] == count[False] for count in known.values())


@pytest.mark.parametrize("suite", [*BALANCED, "nested", "dialogue"])
def test_a_split_without_the_newer_slots_gives_the_same_conditions_and_keys(suite):
    old, new = (list(bigtom_gen.expand(write_split(f.__name__, 4, fill=f), suite)) for f in (first_slots, all_slots))
    assert [(item.condition, item.answer) for item in old] == [(item.condition, item.answer) for item in new]
    assert not any(re.search(r"[${}<>]|  |, ,", item.story) for item in old)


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
    assert "needs slots that scenario s0 lacks: a_leaves, actor" in outcome.err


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
