import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from loopback import Raw
from samples import all_slots, read_jsonl, write_jsonl, write_split

import bigtom_gen


@pytest.fixture
def experiment(server, monkeypatch):
    """Two suites by two methods by three settings of two models, on one item."""
    write_split("work/split", 2, all_slots)
    monkeypatch.setenv("OWN_KEY", "secret")
    Path("work/terse.jinja").write_text("{{ story }} {{ question }} {{ options }}")
    Path("work/e.yaml").write_text(f"""split: split
output: runs
suites: [paper, robust]
methods: [0shot, terse.jinja]
limit: 1
per_scenario: 1
max_tokens: 5
models:
  plain: {server.model(name="plain")}
  qwen:
    spec: {server.model(name="qwen")}
    key: OWN_KEY
    reasoning_effort: [low, high]
    extra: {{top_k: 5, stop: [x, y]}}
""")

    def edit(old, new):
        Path("work/e.yaml").write_text(Path("work/e.yaml").read_text().replace(old, new))

    return edit


def test_every_combination_is_asked_once_with_its_models_own_key_and_fields(bigtom, server, experiment):
    loads = json.loads(bigtom("run work/e.yaml --dry-run --json").out)["loads"]
    assert ([load["calls"] for load in loads], Path("work/runs").exists()) == ([4, 8], False)
    printed = bigtom("run work/e.yaml --json").out
    fields = ("model", "reasoning_effort", "top_k", "max_tokens")
    assert Counter((*map(call.body.get, fields), call.headers["authorization"]) for call in server.calls) == {
        ("plain", None, None, 5, "Bearer none"): 4,
        ("qwen", "low", 5, 5, "Bearer secret"): 4,
        ("qwen", "high", 5, 5, "Bearer secret"): 4,
    }
    assert len({(table["suite"], table["name"]) for table in json.loads(printed)["tables"]}) == 12
    assert (bigtom("run work/e.yaml --json").out, bigtom("report work/runs --json").out) == (printed, printed)
    assert len(server.calls) == 12
    assert not any(b"secret" in path.read_bytes() for path in Path("work/runs").rglob("*.*"))
    experiment("max_tokens: 5", "max_tokens: 5\nsystem: [null, Be brief.]")
    assert (len(bigtom_gen.run_experiment("work/e.yaml").tables), len(server.calls)) == (24, 24)


def test_failed_calls_do_not_hold_up_the_next_suite_and_one_that_is_not_begun_is_missed(bigtom, server, experiment):
    experiment("per_scenario: 1", "per_scenario: 1\nconditions: [1_percept*, reality*]")
    server.script = lambda call: Raw(500, "down") if call.body["model"] == "plain" else "Answer: A"
    outcome = bigtom("run work/e.yaml")
    assert (outcome.status, outcome.err.count("calls failed")) == (1, 2)
    server.script = lambda call: "Answer: A"
    assert bigtom("run work/e.yaml").status == 0
    shutil.rmtree("work/runs/robust")
    outcome = bigtom("report work/runs")
    assert (outcome.status, "robust has not been begun" in outcome.out) == (1, True)


def test_a_limit_on_cost_holds_for_all_suites_together(bigtom, server, experiment):
    # Each call takes 5 tokens to reply, and so a dollar.
    line = "run work/e.yaml --price plain=0/200000 --price qwen=0/200000 --max-cost"
    for _ in range(2):
        outcome = bigtom(line, 8.5)
        assert (outcome.status, len(server.calls), "Spent: $8.0000 of $8.5." in outcome.err) == (1, 8, True)
    assert (bigtom(line, 12.5).status, len(server.calls)) == (0, 12)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("limit: 1", "limt: 1", "line 5 (limt): unknown key 'limt'"),
        ("reasoning_effort", "effort", "line 13 (models.qwen.effort): unknown key 'effort'"),
        ("robust]", "robst]", "line 3 (suites.1): unknown suite 'robst'"),
        ("robust]", "paper]", "two suites are named paper"),
        ("terse.jinja", "other.jinja", "line 4 (methods.1)"),
        ("max_tokens: 5", "max_tokens: [5, 0]", "line 7 (max_tokens): max-tokens must be at least 1"),
        ("max_tokens: 5", "max_tokens: many", "line 7 (max_tokens)"),
        ("top_k", "model", "line 14 (models.qwen.extra): extra cannot set model"),
        ("OWN_KEY", "sk-abc", "line 12 (models.qwen.key): --key takes the name"),
        ("plain: openai", "plain: opnai", "line 9 (models.plain)"),
        ("output: runs", "output: split", "holds split.json"),
        ("split: split", "split: absent", "line 1 (split)"),
        ("output: runs\n", "", "the key 'output' is missing"),
        ("per_scenario: 1", "conditions: 1_forward*", "line 6 (conditions): none matches a condition of robust"),
    ],
)
def test_a_fault_is_refused_with_its_line_before_any_call(bigtom, server, experiment, old, new, message):
    experiment(old, new)
    outcome = bigtom("run work/e.yaml")
    assert (outcome.status, message in outcome.err, server.calls) == (2, True, []), outcome.err


def test_a_function_beside_the_file_is_swept_and_a_folder_gets_all_its_requests_at_once(bigtom, split):
    Path("work").mkdir()
    Path("work/own.py").write_text("def steered(messages, letter): return f'Answer: {letter}'")
    Path("work/e.yaml").write_text("""
split: ../split
output: runs
condition: 1_percept*
models:
  mine: {spec: "py/own:steered", extra: [{letter: A}, {letter: B}]}
  far: {spec: file/box, temperature: [0, 1]}
""")
    assert bigtom("run work/e.yaml").status == 3
    requests = read_jsonl("work/box/requests.jsonl")
    write_jsonl("work/box/answers.jsonl", [{"custom_id": each["custom_id"], "content": "A"} for each in requests])
    tables = bigtom_gen.run_experiment("work/e.yaml").tables
    assert [table.name for table in tables[:2]] == ["mine, letter=A", "mine, letter=B"]
    assert [table.letters for table in tables] == [{"A": 4}, {"B": 4}, {"A": 4}, {"A": 4}]
