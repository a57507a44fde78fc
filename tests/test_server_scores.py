"""Scoring by log-probability over a server."""

import math
import os
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from loopback import Raw, Says, completion

import bigtom_gen

ROOT = Path(__file__).parents[1]
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LINE = "eval split --limit 1 --scoring logprob -o run --model"


def listing(tokens):
    body = completion(Says(next(iter(tokens)), "length"))
    listed = [{"token": token, "logprob": logprob} for token, logprob in tokens.items()]
    body["choices"][0]["logprobs"] = {"content": [listed[0] | {"top_logprobs": listed}]}
    return Raw(200, body)


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ({" B": -0.5, "A": -0.7, " A": -2.0}, [-2.0, -0.5]),
        ({"ĠB": -0.5, "ĠA": -2.0}, [-2.0, -0.5]),
        ({"▁B": -0.5, "▁A": -2.0}, [-2.0, -0.5]),
        ({"B": -0.5, "A": -2.0}, [-2.0, -0.5]),
        ({" B": -0.5, " The": -3.0, " A": None}, [-3.0, -0.5]),
    ],
)
def test_each_letter_gets_its_listed_value_or_else_the_least(split, server, tokens, expected):
    server.script = lambda call: listing(tokens)
    options = {"limit": 1, "conditions": "1_percept*", "scoring": "logprob", "both_orders": True}
    for result in bigtom_gen.evaluate(split, server.model(), "run", **options).results:
        assert ([result.logprobs[index] for index in result.order], result.choice) == (expected, result.order[1])
    sent = server.calls[0].body
    assert (sent["messages"][-1], sent["max_tokens"]) == ({"role": "assistant", "content": "Answer:"}, 1)


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [
        ("A", 2, "gives no log-probabilities"),
        (listing({"Answer": -0.1, " A": -9.0, " B": -8.0}), 2, "does not go on with a reply"),
        (listing({"<think>": -0.1, " A": -9.0, " B": -8.0}), 2, "does not go on with a reply"),
        (listing({" The": -0.1, " It": -3.0}), 1, "no option's letter is among"),
    ],
)
def test_a_server_that_gives_no_true_scores_is_not_scored(bigtom, split, server, reply, status, cause):
    server.script = lambda call: reply
    outcome = bigtom(LINE, server.model())
    assert (outcome.status, cause in outcome.err) == (status, True)


def test_the_requests_of_a_story_follow_one_another_and_are_not_repeated(bigtom, split, server):
    server.script = lambda call: listing({" A": -1.0, " B": -2.0})
    assert [bigtom(LINE, server.model()).status for _ in range(2)] == [0, 0]
    asked = [call.body["messages"][0]["content"] for call in server.calls]
    stories = [text.partition("Question:")[0] for text in asked]
    assert len(asked) == len(set(asked))
    assert 1 + sum(one != two for one, two in pairwise(stories)) == len(set(stories)) > 5


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("llama-server") or os.environ.get("CI")), reason="llama-server is not installed")
def test_llama_cpp_gives_the_scores_of_the_same_weights_in_this_process(split, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from tools import llama_server

    subprocess.run([sys.executable, ROOT / "scripts/gguf_copy.py", SMOL, "smol.gguf"], check=True)
    options = {"limit": 1, "conditions": "1_forward_*_belief", "scoring": "logprob"}
    with llama_server(Path("smol.gguf"), "--threads", 1) as url:
        served = bigtom_gen.evaluate(split, f"openai/smol@{url}", "served", **options).results
    local = bigtom_gen.evaluate(split, f"hf/{SMOL}", "local", **options).results
    assert len(served) == 4
    for one, two in zip(served, local, strict=True):
        assert math.dist(*([value for row in each.by_order for value in row] for each in (one, two))) < 0.05
