"""The tracker, and the keys of `nested` and `dialogue`."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from replays import hearers, key_of, read_story, replay, replayed
from samples import all_slots, first_slots, read_jsonl, slots, write_split

import bigtom_gen
from bigtom_gen.core.text import sentences
from bigtom_gen.families.timeline.tracker import Event, belief, observe

people, places = st.sampled_from("ABCD"), st.sampled_from(["hall", "yard"])
events = st.builds(
    Event,
    st.sampled_from(["arrive", "arrive", "leave", "change", "change", "tell", "lie", "watch", "distracted"]),
    people,
    places,
    st.sampled_from("xy"),
    st.sampled_from("12345"),
    st.lists(people, max_size=2).map(tuple),
).map(lambda event: event._replace(to=()) if event.kind == "change" else event)


@settings(max_examples=300)
@given(st.dictionaries(people, places), st.lists(events, min_size=5, max_size=25), st.lists(people, max_size=6))
def test_the_tracker_agrees_with_a_replay_of_each_persons_view(start, story, chain):
    for end in range(len(chain) + 1):
        assert belief(observe(start, story), chain[:end], "x") == replayed(start, story, chain[:end], "x")


def test_a_secret_watcher_and_a_lie_worked_by_hand():
    story = [
        Event("change", "", "hall", "ball", "basket"),
        Event("leave", "S"),
        Event("watch", "S", "hall"),
        Event("change", "", "hall", "ball", "box"),
        Event("lie", "A", "", "ball", "bag", ("B",)),
    ]
    seen = observe({"S": "hall", "A": "hall"}, story)
    wanted = {"": "box", "S": "box", "AS": "basket", "SAS": "basket", "A": "box", "B": "bag", "BA": "bag", "BS": None}
    assert {chain: belief(seen, chain, "ball") for chain in wanted} == wanted


@pytest.fixture
def full():
    return write_split("split", 4, fill=all_slots)


def state_of(item):
    return re.search("sugar|salt", item.options[item.answer])[0]


def test_the_tracker_gives_the_causal_graphs_keys(full):
    items = [*bigtom_gen.expand(full, "robust"), *bigtom_gen.expand(full, "second-order")]
    both = [i for i in items if i.inference == "forward_belief" or i.inference == "second_order_belief"]
    for item in both:
        first, last, witnesses = replay(item.story)
        access, (away,) = item.factors.get("access"), {"Mira", "Jon"} - witnesses
        # Being known to get the news is being in the room, and being wrongly thought to is being distracted in it.
        seems_there = access in ("supposed", {"Mira": "a_open", "Jon": "b_open"}[away])
        kind = {"secret": "watch", "supposed": "distracted"}.get(access)
        story = [Event("change", "", "room", "jar", first), *([] if seems_there else [Event("leave", away)])]
        story += [*([Event(kind, away, "room")] if kind else []), Event("change", "", "room", "jar", last)]
        seen = observe({"Mira": "room", "Jon": "room"}, story)
        assert belief(seen, re.findall("Mira|Jon", item.question), "jar") == state_of(item), item.condition
    assert len(both) == 4 * (16 + 64)


def suite(stories):
    Path("mine.yaml").write_text(f"name: mine\nengine: timeline\nstories: {stories}\n")
    return "mine.yaml"


@pytest.mark.parametrize("stories", [None, "{people: [2, 7], events: 9, order: [1, 6], distractors: [0, 5]}"])
def test_nested_keys_follow_from_the_text_and_twins_differ_in_one_event(full, stories):
    items = list(bigtom_gen.expand(full, suite(stories) if stories else "nested"))
    assert len(items) == (64 if stories else 96)
    for story, twin in zip(items[::2], items[1::2], strict=True):
        assert [key_of(f"{item.story}\n{item.question}") for item in (story, twin)] == [state_of(story), state_of(twin)]
        assert (story.group, story.question, story.options) == (twin.group, twin.question, twin.options)
        assert story.answer != twin.answer
        if story.factors["distractors"] != "0":
            assert (Counter(sentences(story.story)) - Counter(sentences(twin.story))).total() <= 1
        assert story.question.count("think") + 1 == int(story.factors["order"])


def test_a_nested_story_has_few_changes_and_none_straight_after_another(full):
    for item in bigtom_gen.expand(full, "nested"):
        kinds = [event.kind for event in read_story(item.story)[1][1:]]
        assert kinds.count("change") <= 2
        assert ("change", "change") not in pairwise(kinds)


def test_another_seed_draws_other_stories_and_the_same_seed_the_same(full):
    first, again, other = ([item.story for item in bigtom_gen.expand(full, "nested", seed=n)] for n in (0, 0, 1))
    assert first == again
    assert set(first).isdisjoint(other)


def test_plots_can_be_typed_in_any_case(full):
    plot = "{people: 2, ask: ab, story: [b  LEAVES, change], twin: [Change, B leaves]}"
    story, twin = list(bigtom_gen.expand(full, suite(f"{{plots: [{plot}]}}")))[:2]
    assert (story.factors["belief"], twin.factors["belief"]) == ("false", "true")


@pytest.mark.parametrize(
    ("stories", "message"),
    [
        ("{people: 1}", "greater than or equal to 2"),
        ("{events: 5000}", "less than or equal to 100"),
        ("{plots: [{people: 2, ask: A, story: [A flies], twin: [change]}]}", "'A flies' is no event"),
        ("{plots: [{people: 2, ask: A, story: [A arrives], twin: [change]}]}", "needs A to be away"),
        ("{plots: [{people: 2, ask: A, story: [change], twin: [change]}]}", "same key"),
        ("{plots: [{people: 2, ask: Z, story: [change], twin: [change]}]}", "chain of the people A, B"),
    ],
)
def test_a_faulty_suite_is_refused_with_its_line(bigtom, full, stories, message):
    outcome = bigtom(f"expand split --suite {suite(stories)}")
    assert (outcome.status, outcome.out) == (2, "")
    assert "mine.yaml, line 3" in outcome.err
    assert message in outcome.err


@pytest.mark.parametrize(("fill", "people"), [(all_slots, 6), (first_slots, 5), (slots, 6), (slots, 11)])
def test_dialogue_keys_follow_from_the_text(fill, people):
    Path("talk.yaml").write_text(f"name: talk\nengine: timeline\ndialogues: {{people: {people}}}\n")
    groups, yes, relayed = defaultdict(list), Counter(), 0
    for item in bigtom_gen.expand(write_split("split", 24, fill=fill), "talk.yaml"):
        groups[item.group].append(item)
    for fact, first, second, *others in groups.values():
        news = fact.worded(fact.answer)[1:-1]
        assert news not in fact.story.split("\n")[0]
        assert ("the jar holds" in fact.story) == (fill is not slots)
        knowers, seen_to = hearers(fact.story, news)
        relayed += knowers != seen_to
        for item, heard in (first, knowers), (second, seen_to):
            who = re.findall(r"(\w+) believes? about", item.question)[0]
            assert (news in item.worded(item.answer)) == (who in heard)
        for item in others:
            if item.kind == "multi":
                assert {item.options[n] for n in item.answer} == knowers
            else:
                assert (item.worded(item.answer) == "Yes.") == (item.question.split()[4] in knowers)
                yes[item.answer == item.options.index("Yes.")] += 1
    assert (len(groups), yes[True], bool(relayed)) == (96, yes[False], True)


def test_all_right_needs_every_question_of_a_set_and_a_list_needs_every_name(bigtom, server, split):
    items = list(bigtom_gen.expand(split, "dialogue"))

    def nearly(call):
        item = next(i for i in items if i.story in call.prompt and f"Question: {i.question}\n" in call.prompt)
        spoilt = item.scenario_id == "s0" and item.condition == "control_information_list"
        return f"Answer: {', '.join('ABCD'[n] for n in item.keyed[spoilt:])}"

    server.script = nearly
    printed = bigtom(f"eval split --suite dialogue --model {server.model()} -o run").out
    (wrong,) = (row for row in read_jsonl("run/results.jsonl") if not row["correct"])
    assert wrong["choice"] == [1, 2, 3]
    assert re.search(r"all right\n +heard by all +.*75\.0 \[.*\n +missed by some +.*100\.0 \[", printed)


@pytest.mark.parametrize("name", ["nested", "dialogue"])
def test_timeline_items_are_exported_as_any_others(bigtom, full, name):
    assert bigtom(f"export split out --to hf --suite {name}").status == 0
    assert bigtom(f"export split task --to lm-eval --suite {name}").status == 0
    assert name in Path("out/README.md").read_text()
