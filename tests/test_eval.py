import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from commands import PROVIDERS
from loopback import Raw, Says
from samples import mind_reader, read_jsonl, realist, write_jsonl
from typer.main import get_command

import bigtom_gen
from bigtom_gen.cli.commands import app
from bigtom_gen.core.text import content_words
from bigtom_gen.evaluation.methods.example import example


def table(run="run"):
    (only,) = bigtom_gen.report(run).tables
    return only


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_reader_of_minds_scores_full_marks_through_each_sdk(bigtom, server, split, provider):
    server.script = lambda call: mind_reader(call.prompt)
    outcome = bigtom(f"eval split --model {server.model(provider)} -o run")
    rows = read_jsonl("run/results.jsonl")
    assert (outcome.status, len(rows), {row["correct"] for row in rows}) == (0, 100, {True})
    fields = "item_id model method status reply choice correct order sample scoring logprobs"
    assert rows[0].keys() >= set(fields.split())
    assert json.loads(Path("run/run.json").read_text())["kind"] == "eval"
    assert outcome.out == bigtom("report run --section scores").out


def test_identical_prompts_are_asked_once_and_a_second_command_asks_nothing(bigtom, server, split):
    line = f"eval split --model {server.model()} -o run"
    bigtom(line)
    first = Path("run/results.jsonl").read_text()
    assert len(server.calls) == 4 * 23
    assert bigtom(line).status == 0
    assert (len(server.calls), Path("run/results.jsonl").read_text()) == (4 * 23, first)


def test_each_method_sends_its_own_prompt(bigtom, server, split):
    methods = "--method 0shot --method 0shot-cot --method 1shot --method 1shot-cot"
    bigtom(f"eval split --model {server.model()} -o run --limit 1 --condition 1_percept* --concurrency 1 {methods}")
    chats = [call.body["messages"] for call in server.calls]
    assert [len(chat) for chat in chats] == [1, 1, 3, 3]
    assert ["step by step" in chat[0]["content"] for chat in chats] == [False, True, False, True]
    assert chats[2][1]["content"] == "Answer: B"
    assert chats[3][1]["content"] == f"{example().reasoning}\nAnswer: B"
    assert len(bigtom_gen.report("run").tables) == 4


def test_the_example_is_no_scenario_of_the_builtin_split():
    words = content_words(example().question.story)
    assert max(len(words & content_words(item.story)) for item in bigtom_gen.expand("builtin")) < len(words) / 3


def test_both_orders_map_the_choice_back_to_the_items_own_options(bigtom, server, split):
    server.script = lambda call: "B"
    outcome = bigtom(f"eval split --model {server.model()} -o run --both-orders")
    assert {(tuple(row["order"]), row["choice"]) for row in read_jsonl("run/results.jsonl")} == {
        ((0, 1), 1),
        ((1, 0), 0),
    }
    assert table().accuracy.accuracy == 0.5
    assert "picked B in 200 of 200" in outcome.out
    server.script = lambda call: mind_reader(call.prompt)
    assert "picked" not in bigtom(f"eval split --model {server.model()} -o other --both-orders").out
    assert table("other").accuracy.accuracy == 1


@pytest.mark.parametrize("provider", PROVIDERS)
def test_unparsed_truncated_and_refused_replies_count_as_wrong(bigtom, server, split, provider):
    bad = {"ab0": Says("Hard to say."), "ab1": Says("Answer: A", "length"), "ab2": Says("No.", "refusal")}
    server.script = lambda call: next((bad[word] for word in bad if word in call.prompt), mind_reader(call.prompt))
    outcome = bigtom(f"eval split --model {server.model(provider)} -o run")
    assert "25 answered, 25 unparsed, 25 truncated, 25 refused, 0 error" in outcome.out
    assert re.search(r"Accuracy 25.0 .*; over answered items 100.0", outcome.out)


def test_a_grader_settles_only_unparsed_replies_and_never_sees_the_story(bigtom, server, split):
    def script(call):
        if call.body["model"] == "grader":
            return "B" if "latter" in call.prompt else "Answer: none"
        return "The latter." if "ab0" in call.prompt else "Who knows." if "ab1" in call.prompt else "A"

    server.script = script
    line = f"eval split --model {server.model()} -o run --condition 1_percept*"
    bigtom(line)
    bigtom(f"{line} --grader {server.model(name='grader')}")
    rows = [(row["status"], row["choice"], row["graded"]) for row in read_jsonl("run/results.jsonl")[4:]]
    assert rows == [("answered", 1, True), ("unparsed", None, False), ("answered", 0, False), ("answered", 0, False)]
    assert [call.body["model"] for call in server.calls] == ["m"] * 4 + ["grader"] * 2
    assert not any("cooks" in call.prompt for call in server.calls[4:])


def test_a_mistyped_grader_leaves_finished_results_alone(bigtom, server, split):
    server.script = lambda call: Raw(404, {}) if call.body["model"] == "typo" else "Hmm."
    line = f"eval split --model {server.model()} -o run --limit 1"
    bigtom(line)
    before = Path("run/results.jsonl").read_text()
    assert bigtom(f"{line} --grader {server.model(name='typo')}").status == 2
    assert Path("run/results.jsonl").read_text() == before


def test_a_higher_cap_asks_again_only_what_was_truncated(bigtom, server, split):
    server.script = lambda call: Says(None, "length") if call.body["max_tokens"] < 50 and "ab0" in call.prompt else "A"
    line = f"eval split --model {server.model()} -o run --condition 1_percept* --max-tokens"
    bigtom(line, 10)
    assert table().statuses["truncated"] == 1
    bigtom(line, 100)
    assert ([each.statuses["answered"] for each in bigtom_gen.report("run").tables], len(server.calls)) == ([3, 4], 5)
    bigtom(line, 3)
    assert len(server.calls) == 9


def test_other_settings_are_asked_anew_and_never_pooled(bigtom, server, split):
    line = f"eval split --model {server.model()} -o run --condition 1_percept*"
    bigtom(line)
    bigtom(f"{line} --temperature 0.7 --samples 2")
    found = [(each.settings, each.statuses["answered"]) for each in bigtom_gen.report("run").tables]
    assert found == [({}, 4), ({"temperature": 0.7}, 8)]
    assert len(server.calls) == 12


def test_a_run_grows_by_models_and_items_and_loses_none(bigtom, server, split):
    bigtom(f"eval split --model one={server.model()} -o run --limit 2")
    bigtom(f"eval split --model two={server.model(name='n')} -o run --limit 1")
    bigtom(f"eval split --model one={server.model()} -o run --condition 1_percept*")
    assert {t.model: t.statuses["answered"] for t in bigtom_gen.report("run").tables} == {"one": 52, "two": 25}


def test_a_sample_has_so_many_items_of_each_scenario_and_spreads_over_the_conditions(bigtom, server, split):
    bigtom(f"eval split --model {server.model()} -o run --per-scenario 6")
    items = read_jsonl("run/items.jsonl")
    assert [item["scenario_id"] for item in items] == [f"s{number}" for number in range(4) for _ in range(6)]
    assert len({item["condition"] for item in items}) == 24


def test_a_run_refuses_other_items_and_another_model_under_the_same_label(bigtom, server, split):
    line = f"eval split --model one={server.model()} -o run --limit 1"
    bigtom(line)
    before = Path("run/results.jsonl").read_text()
    assert "holds answers to other items" in bigtom(f"{line} --seed 1").err
    assert "another label" in bigtom(line.replace("/m@", "/n@")).err
    scenarios = read_jsonl("split/scenarios.jsonl")
    scenarios[0]["slots"]["desire"] = "Mira wants coffee."
    write_jsonl("split/scenarios.jsonl", scenarios)
    assert bigtom(line).status == 2
    assert Path("run/results.jsonl").read_text() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere --model file/f", "nowhere: not a split"),
        ("split --model gpt-4", "'gpt-4' names no model"),
        ("split --model file/f --method cot", "unknown method 'cot'"),
        ("split --model file/f --condition forward", "unknown condition 'forward'"),
        ("split --model file/f --limit 0", "limit must be at least 1"),
        ("split --model file/f --max-tokens 0", "max-tokens must be at least 1"),
        ("split --model file/f --scoring logprob", "needs an hf/ or openai/"),
        ("split --model file/f --suite paper --suite robust", "--suite is given 2 times"),
        ("split --model file/f --temperature 0 --temperature=1", "--temperature is given 2 times"),
        ("split --model file/f --price f=1/1 --price f=2/2", "--price is given twice"),
        ("split --model hf/m --scoring logprob --reasoning-effort low", "no --reasoning-effort"),
        ("split --model a=file/f --model a=file/g", "the same label"),
        ("split --model openai/m@127.0.0.1:8000", "must be a URL"),
        ("split --model openai/m@http://me:secret@127.0.0.1/v1", "may hold no password"),
    ],
)
def test_bad_usage_gets_one_line_and_leaves_nothing(bigtom, split, arguments, message):
    outcome = bigtom(f"eval {arguments} -o run")
    assert (outcome.status, outcome.err.count("\n"), Path("run").exists()) == (2, 1, False)
    assert message in outcome.err


def test_every_flag_that_takes_one_value_is_refused_twice(bigtom):
    refused = []
    for name, command in get_command(app).commands.items():
        for flag in (
            each.opts[0] for each in command.params if each.opts[0][0] == "-" and not each.is_flag and not each.multiple
        ):
            outcome = bigtom(f"{name} {flag} 1 {flag} 2")
            assert (outcome.status, f"{flag} is given 2 times" in outcome.err) == (2, True)
            refused.append(f"{name} {flag}")
    assert {"audit --against", "export --method", "eval --max-cost", "play --reasoning-effort"} <= set(refused)


@pytest.mark.slow
def test_redirected_output_holds_any_label(server, split):
    line = [sys.executable, "-m", "bigtom_gen", "eval", "split", "--limit", "1", "-o", "run", "--model"]
    printed = subprocess.check_output(
        [*line, f"Łukasz={server.model()}"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert printed.decode().startswith("Łukasz, 0shot")


def test_evaluate_works_inside_a_running_event_loop(server, split):
    server.script = lambda call: realist(call.prompt)

    async def notebook_cell():
        return bigtom_gen.evaluate(split, server.model(), "run", conditions="1_forward_belief_*_belief")

    assert [result.correct for result in asyncio.run(notebook_cell()).results] == [True, False] * 4
