"""Real Inspect and real lm-eval, run as commands against the loopback server."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from loopback import Says
from samples import all_slots, write_jsonl, write_split

import bigtom_gen
from bigtom_gen.core.seeds import draw

pytestmark = pytest.mark.slow
REPLIES = ["Answer: A", "Answer: B", "Not A. So the answer is **B**.", "A or B", "Answer: B\n\nWait, no: A.", "(a)"]


@pytest.fixture
def reference(server):
    """`bigtom eval`'s figures and prompts, for a model whose replies are of all kinds and depend on the prompt."""
    write_split(
        "split", 4, lambda n: all_slots(n) | {"desire": "Mira wants {{ 7*7 }} tea.", "clear": "Clear." * (n > 0)}
    )

    def run(suite, method, replies=REPLIES):
        server.script = lambda call: replies[draw(len(replies), chat(call))]
        made = bigtom_gen.evaluate("split", server.model(), "run", suite=suite, methods=method)
        (table,) = bigtom_gen.report(made).tables
        assert 0.2 < table.accuracy.accuracy < 0.7
        prompts = set(map(chat, server.calls))
        server.calls.clear()
        return table, prompts

    return run


def chat(call):
    return tuple((turn["role"], turn["content"]) for turn in call.body["messages"])


def command(line):
    Path("elsewhere").mkdir()
    keys = {"LOOP_API_KEY": "none", "HF_HUB_OFFLINE": "1", "XDG_DATA_HOME": str(Path("data").resolve())}
    program, *arguments = line.split()
    subprocess.run(
        [Path(sys.executable).with_name(program), *arguments], cwd="elsewhere", env=os.environ | keys, check=True
    )


def assert_reported(table, logs):
    (ours,) = bigtom_gen.report(logs).tables
    assert (ours.method, ours.item_set, ours.accuracy) == (table.method, table.item_set, table.accuracy)
    assert [(row.title, row.cells) for row in ours.rows] == [(row.title, row.cells) for row in table.rows]
    return ours


def assert_same(table, metrics):
    assert metrics["accuracy"] == pytest.approx(table.accuracy.accuracy)
    joints = {f"{row.title} joint": row.cells["joint"].accuracy for row in table.rows if "joint" in row.cells}
    named = {name.replace(",", "").replace(" ", "_"): value for name, value in joints.items()}
    assert {name: metrics[name] for name in named} == pytest.approx(named)
    assert 0 < metrics["joint"] < metrics["accuracy"]


@pytest.mark.parametrize(
    ("task", "suite", "method"),
    [
        ("../out/bigtom.py@bigtom_paper", "paper", "1shot-cot"),
        ("bigtom_gen/bigtom -T split={cwd}/split -T suite=alterations --epochs 2", "alterations", "0shot"),
    ],
)
def test_inspect_gives_the_same_scores(reference, server, task, suite, method):
    table, prompts = reference(suite, method, [*REPLIES, Says("Answer: A", "length")])
    bigtom_gen.export_split("split", "out", "inspect", method=method)
    model = f"--model openai-api/loop/m --model-base-url {server.url}/v1"
    command(f"inspect eval {task.format(cwd=Path.cwd())} {model} --log-format json --log-dir logs --display none")
    (log,) = (json.loads(path.read_text()) for path in Path("elsewhere/logs").glob("2*.json"))
    assert set(map(chat, server.calls)) == prompts
    assert_same(table, {name: found["value"] for name, found in log["results"]["scores"][0]["metrics"].items()})
    assert assert_reported(table, "elsewhere/logs").statuses["truncated"] > 0


@pytest.mark.parametrize(("suite", "method"), [("paper", "0shot"), ("alterations", "1shot-cot")])
def test_lm_eval_gives_the_same_scores(reference, server, suite, method):
    table, prompts = reference(suite, method)
    bigtom_gen.export_split("split", "out", "lm-eval", method=method)
    model = f"--model local-chat-completions --model_args model=m,base_url={server.url}/v1/chat/completions"
    command(f"lm_eval --include_path ../out --tasks bigtom_{suite} --apply_chat_template {model} -o logs --log_samples")
    (log,) = (json.loads(path.read_text()) for path in Path("elsewhere/logs").rglob("results*.json"))
    assert set(map(chat, server.calls)) == prompts
    assert_same(table, {name.removesuffix(",none"): value for name, value in log["results"][f"bigtom_{suite}"].items()})
    assert assert_reported(table, next(Path("elsewhere/logs").rglob("results*.json"))).model == "m"


def test_open_questions_go_through_inspects_own_log_format(server):
    rows = [
        {"story": f"Story {n // 3}.", "question": f"Where, {n}?", "answer": "box" if n < 3 else "bag"} for n in range(4)
    ]
    write_jsonl("q.jsonl", rows)
    bigtom_gen.export_split(bigtom_gen.import_split("q.jsonl", "set"), "out", "inspect")
    server.script = lambda call: "Answer: in the box"
    command(f"inspect eval ../out/bigtom.py --model openai-api/loop/m --model-base-url {server.url}/v1 --display none")
    (log,) = Path("elsewhere/logs").glob("*.eval")
    assert bigtom_gen.report(log).tables[0].accuracy.value == pytest.approx(3 / 4)
    log.write_bytes(log.read_bytes()[:500])
    with pytest.raises(bigtom_gen.InputError, match="not a whole log"):
        bigtom_gen.report(log)
