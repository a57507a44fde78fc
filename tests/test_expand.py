import json
import os
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import pytest
from samples import read_jsonl, slots, write_jsonl, write_split

import bigtom_gen


def test_paper_has_the_authors_25_names(split):
    names = {
        f"{digit}_{inference}_{case}"
        for digit in "01"
        for inference in ("forward_belief", "forward_action", "backward_belief")
        for case in ("true_belief", "false_belief", "true_control", "false_control")
    } | {"1_percept_to_belief_true_belief"}
    assert Counter(item.condition for item in bigtom_gen.expand(split)) == dict.fromkeys(names, 4)


@pytest.mark.parametrize(
    ("condition", "ending", "key"),
    [
        ("1_forward_belief_true_belief", "with salt. Mira watches the helper.", "Mira believes the jar holds salt."),
        ("1_forward_belief_false_belief", "with salt. Mira is out in the yard.", "Mira believes the jar holds sugar."),
        ("0_forward_action_true_belief", "with salt. Mira watches the helper.", "Mira will fetch another jar."),
        ("0_forward_action_true_control", "roof. Mira hears the gull.", "Mira will spoon from the jar."),
        ("1_backward_belief_true_belief", "with salt. Mira fetches another jar.", "Mira believes the jar holds salt."),
        ("0_backward_belief_true_control", "roof. Mira spoons from the jar.", "Mira believes the jar holds sugar."),
        ("1_percept_to_belief_true_belief", "fills the jar with sugar.", "Mira believes the jar holds sugar."),
    ],
)
def test_keys_are_those_worked_by_hand(split, condition, ending, key):
    item = next(item for item in bigtom_gen.expand(split) if item.condition == condition)
    assert item.story.endswith(ending)
    assert item.options[item.answer] == key


@pytest.mark.parametrize("seed", range(3))
def test_a_group_keeps_one_order_and_consecutive_scenarios_take_opposite_ones(split, seed):
    orders, answers = defaultdict(set), defaultdict(list)
    for item in bigtom_gen.expand(split, seed=seed):
        orders[item.group].add(item.options)
        answers[item.condition].append(item.answer)
    assert {len(found) for found in orders.values()} == {1}
    assert all(found in ([0, 1, 0, 1], [1, 0, 1, 0]) for found in answers.values())


def test_the_seed_changes_the_order_and_more_scenarios_change_no_item(split):
    items = list(bigtom_gen.expand(split))
    assert [item.answer for item in items] != [item.answer for item in bigtom_gen.expand(split, seed=1)]
    assert list(bigtom_gen.expand(write_split("larger", 6)))[:100] == items


@pytest.mark.parametrize("suite", ["paper", "alterations"])
def test_deleting_or_moving_a_scenario_changes_no_other_item(suite):
    scenarios = read_jsonl(bigtom_gen.load_split("builtin").path / "scenarios.jsonl")[:12]
    write_jsonl(f"{write_split('split', 0)}/scenarios.jsonl", scenarios[:1:-1])
    kept = {scenario["id"] for scenario in scenarios[2:]}
    whole = islice(bigtom_gen.expand("builtin", suite), 500)
    assert {item.id for item in bigtom_gen.expand("split", suite)} == {i.id for i in whole if i.scenario_id in kept}


def test_scenarios_stored_without_turns_keep_those_at_which_they_were_first_seen(split):
    before = list(bigtom_gen.expand(split))
    write_jsonl("split/scenarios.jsonl", read_jsonl("split/scenarios.jsonl")[1:])
    assert list(bigtom_gen.expand(split)) == before[25:]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda first: {"scenario_id": "s9", "group": "alone"}, "line 2: split has no scenario 's9'"),
        (lambda first: {"id": first["id"]}, "line 2: an earlier item has the id"),
        (lambda first: {"answer": 2}, "line 2: its answer must count from 0 to 1"),
        (lambda first: {"answer": -1}, "line 2: its answer must count from 0 to 1"),
        (lambda first: {"answer": [0]}, "line 2: its answer is that of a multi item"),
        (lambda first: {"kind": "multi", "answer": [1, 0]}, "line 2: its answers must rise"),
        (lambda first: {"options": ["Yes.", "yes."]}, "line 2: it needs 2 to 26 options, all different"),
        (lambda first: {"group_size": 2}, "line 2: group_size is 2"),
    ],
)
def test_a_finished_item_that_could_not_be_scored_is_refused_before_any_call(bigtom, server, split, edit, message):
    items = [json.loads(item.to_json()) for item in bigtom_gen.expand(split) if "percept" in item.condition]
    Path("mine.yaml").write_text("{name: mine, engine: fixed, items: mine.jsonl}")
    write_jsonl("mine.jsonl", items)
    assert bigtom(f"eval split --suite mine.yaml --model {server.model()} -o sound --limit 1").status == 0
    write_jsonl("mine.jsonl", [items[0], items[1] | edit(items[0])])
    outcome = bigtom(f"eval split --suite mine.yaml --model {server.model()} -o run")
    assert (outcome.status, f"mine.jsonl, {message}" in outcome.err, len(server.calls)) == (2, True, 1)


def test_an_id_changes_with_the_items_content_only(split):
    before = {item.id for item in bigtom_gen.expand(split)}
    scenarios = read_jsonl("split/scenarios.jsonl")
    scenarios[0]["slots"]["aware"] = "Mira stares at the helper."
    write_jsonl("split/scenarios.jsonl", scenarios)
    assert len(before) == 100
    assert len(before - {item.id for item in bigtom_gen.expand(split)}) == 4


def test_template_syntax_in_a_scenario_stays_text(split):
    odd = r"Mira pays ${event} $aware <percept> {{ 7 * 7 }} \1 for tea."
    write_jsonl("split/scenarios.jsonl", [{"id": "a", "slots": slots() | {"desire": odd}}])
    assert all(odd in item.story for item in bigtom_gen.expand(split))


def test_the_command_writes_the_contracts_fields(bigtom, split):
    printed = bigtom("expand split")
    assert bigtom("expand split -o out/items.jsonl").out == ""
    assert printed.out == Path("out/items.jsonl").read_text()
    fields = "id scenario_id suite condition inference group story question kind options answer factors"
    assert json.loads(printed.out.splitlines()[0]).keys() >= set(fields.split())


def test_an_output_that_is_no_file_or_is_the_splits_own_is_not_replaced(bigtom, split):
    os.mkfifo("pipe")
    assert [bigtom(f"expand split -o {name}").status for name in ("pipe", "split", "split/scenarios.jsonl")] == [2] * 3
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"aware": " ", "event": ""}, "needs slots that scenario a lacks: aware, event"),
        ({"aware": "Mira is out in the yard."}, "have the same story but different keys"),
        ({"will_new": "Mira will spoon from the jar."}, "offers the same option twice"),
    ],
)
def test_a_scenario_without_one_right_answer_is_refused(bigtom, split, change, message):
    write_jsonl("split/scenarios.jsonl", [{"id": "a", "slots": slots() | change}])
    outcome = bigtom("expand split -o items.jsonl")
    assert (outcome.status, Path("items.jsonl").exists()) == (2, False)
    assert message in outcome.err


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("split.json", '{"format": 7}', "format 7 is unknown"),
        ("scenarios.jsonl", '\n{"id": "a"', "scenarios.jsonl, line 2: not valid JSON"),
        ("scenarios.jsonl", '{"id": "a"}', "line 1: slots: Field required"),
        ("scenarios.jsonl", f"{json.dumps({'id': 'a', 'slots': slots()})}\n" * 2, "2 scenarios have the id 'a'"),
    ],
)
def test_a_damaged_split_is_refused_with_its_place(bigtom, split, file, text, message):
    Path("split", file).write_text(text)
    outcome = bigtom("expand split")
    assert outcome.status == 2
    assert message in outcome.err
