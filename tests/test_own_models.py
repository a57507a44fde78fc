"""Python functions and back ends as models."""

import asyncio
import json
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from samples import mind_reader

import bigtom_gen
from bigtom_gen import Dispatch, Incomplete, InputError, Reply, Settings, evaluate, report
from bigtom_gen.core.code_hashes import code_hash
from bigtom_gen.core.own_code import import_named

PAIR = {"conditions": "1_forward_belief_*_belief"}


def reader(messages):
    return mind_reader(messages[-1]["content"])


async def waiting_reader(messages):
    await asyncio.sleep(0)
    return reader(messages)


class Reader:
    def __init__(self):
        self.calls = 0

    async def __call__(self, messages):
        self.calls += 1
        return reader(messages)


def accuracies(run="run"):
    return {table.model: table.accuracy.accuracy for table in report(run).tables}


@pytest.mark.parametrize("model", [reader, waiting_reader, Reader(), partial(reader), Reader().__call__, Reader])
def test_any_callable_is_a_model_beside_others(split, server, model):
    evaluate(split, {"mine": model, "fixed": lambda messages: "Answer: A", "api": server.model()}, "run", **PAIR)
    assert accuracies() == {"mine": 1, "fixed": 0.5, "api": 0.5}


def test_it_gets_plain_messages_which_it_may_change_and_is_asked_once(split):
    seen = []

    def model(messages):
        seen.append(json.loads(json.dumps(messages)))
        messages[0]["content"] = "spoilt"
        return "Answer: A"

    for limit in (1, 1, 2):
        evaluate(split, model, "run", limit=limit, system="Be brief.", **PAIR)
    Path("run/results.jsonl").unlink()
    evaluate(split, model, "run", limit=2, system="Be brief.", **PAIR)
    assert (len(seen), seen[0][0], seen[0][1]["role"]) == (4, {"role": "system", "content": "Be brief."}, "user")
    assert list(accuracies()) == ["model"]


def test_an_exception_is_retried_then_named_and_the_same_call_resumes(split):
    state = {"calls": 0, "broken": True}

    def model(messages):
        state["calls"] += 1
        if state["calls"] == 1 or (state["broken"] and "ab3" in messages[-1]["content"]):
            raise KeyError("index")
        return reader(messages)

    with pytest.raises(Incomplete, match=r"2 calls failed.*KeyError: 'index' \(test_own_models.py, line \d+\)"):
        evaluate(split, model, "run", **PAIR)
    assert state["calls"] == 1 + 6 + 2 * 4
    state.update(broken=False, calls=1)
    evaluate(split, model, "run", **PAIR)
    assert (state["calls"], accuracies()) == (3, {"model": 1})


def test_a_plain_function_has_one_call_at_a_time_unless_told_otherwise(split):
    inside, most = [], []

    def model(messages, strength):
        inside.append(1)
        time.sleep(0.005)
        most.append(len(inside))
        inside.pop()
        return "Answer: A"

    evaluate(split, {"a": model, "b": model}, "run", settings=Settings(extra={"strength": 1}), **PAIR)
    assert most == [1] * 16
    both = threading.Barrier(2, timeout=5)
    evaluate(split, lambda messages: f"{both.wait()}", "two", dispatch=Dispatch(concurrency=2), **PAIR)


def test_only_the_settings_that_it_takes_are_passed_and_recorded(split, caplog):
    def model(messages, temperature=0, strength=0):
        return f"{temperature} {strength}"

    settings = Settings(temperature=0.5, max_tokens=9, extra={"strength": 2})
    first, *_ = evaluate(split, model, "run", settings=settings, limit=1).results
    assert (first.reply, first.settings) == ("0.5 2", {"temperature": 0.5, "extra": {"strength": 2}})
    with pytest.raises(InputError, match="unexpected keyword argument 'depth'"):
        evaluate(split, model, "run", settings=Settings(extra={"depth": 1}))


def test_changed_code_is_never_taken_for_the_model_that_answered(split):
    def saying(letter):
        return lambda messages: f"Answer: {letter}"

    evaluate(split, {"m": saying("A")}, "run", limit=1)
    evaluate(split, {"m": saying("A")}, "run", limit=2)
    with pytest.raises(InputError, match="other code") as refusal:
        evaluate(split, {"m": saying("B")}, "run", limit=3)
    mended = saying("B")
    mended.version = str(refusal.value).split("'")[-2]
    replies = [result.reply for result in evaluate(split, {"m": mended}, "run", limit=3).results]
    assert replies == ["Answer: A"] * 50 + ["Answer: B"] * 25


SOURCE = """
from dataclasses import dataclass
from functools import lru_cache, wraps
K, calls, index, DEPTH = 5, 0, None, 8
log, memory, WORDS = [], {}, {"verb": ["say"]}
@dataclass(slots=True)
class Index:
    depth: int = 1
    calls: int = 0
    @property
    def size(self): return 3
    def search(self, text):
        self.calls += self.size + self.depth
        return text[:K]
def load():
    global index
    index = index or Index()
def tagged(tag):
    return lambda function: wraps(function)(lambda messages: (tag, function(messages)))
@lru_cache
def helper(text): return text in {"a", "b", "c"}
@tagged(1)
def model(messages, n=1):
    global calls
    calls += 1
    log.append(WORDS["verb"])
    memory[len(log)] = DEPTH
    load()
    return helper(index.search("text")) > 0
"""


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("    load()", "    # A comment.\n\n    load()", True),
        ("def load", "unused = 3\ndef load", True),
        ("5, 0", "5, 7", True),
        ("5, 0", "6, 0", False),
        ('"c"', '"d"', False),
        ("> 0", "< 0", False),
        ("n=1", "n=2", False),
        ("None, 8", "None, 9", False),
        ('"say"', '"tell"', False),
        ("return text[:K]", "return text[K:]", False),
        ("tagged(1)", "tagged(2)", False),
        ("return 3", "return 4", False),
        ("depth: int = 1", "depth: int = 2", False),
    ],
)
def test_what_counts_as_a_change_of_code(old, new, is_same):
    Path("before.py").write_text(SOURCE)
    Path("after.py").write_text(SOURCE.replace(old, new))
    before, after = import_named("before:model"), import_named("after:model")
    before([])
    assert (code_hash(before) == code_hash(after)) == is_same


def test_the_hash_of_code_is_the_same_in_every_process():
    code = f"{SOURCE}\nfrom bigtom_gen.core.code_hashes import code_hash\nprint(code_hash(model))"
    printed = {subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(printed) == 1


def test_an_object_that_is_steered_anew_is_another_model_and_any_version_overrules_that(split):
    class Steered:
        def steer(self, letter):
            self.letter = letter

        def __call__(self, messages):
            return f"Answer: {self.letter}"

    (model := Steered()).steer("A")
    evaluate(split, model, "run", limit=1)
    model.steer("B")
    with pytest.raises(InputError, match="other code"):
        evaluate(split, model, "run", limit=2)
    model.version = 1
    evaluate(split, model, "other", limit=1)
    model.version = 2
    with pytest.raises(InputError, match="other code"):
        evaluate(split, model, "other", limit=1)


def test_a_function_that_failed_may_be_mended_and_its_table_says_so(split):
    replies, asked = iter(["Answer: A"] * 6), []
    with pytest.raises(Incomplete, match="StopIteration"):
        evaluate(split, {"m": lambda messages: next(replies)}, "run", **PAIR)
    for _ in range(2):
        evaluate(split, {"m": lambda messages: asked.append(1) or "Answer: A"}, "run", **PAIR)
    assert (len(asked), ["code was changed" in flag for flag in report("run").tables[0].flags]) == (2, [True])
    with pytest.raises(InputError, match="other code"):
        evaluate(split, {"m": reader}, "run", **PAIR)


def test_a_limit_on_cost_never_raises_a_functions_own_cap(split):
    dispatch = Dispatch(max_cost=5, prices={"m": (1, 1)})
    run = evaluate(split, {"m": lambda messages, max_tokens=5: f"{max_tokens}"}, "run", dispatch=dispatch, **PAIR)
    assert {result.reply for result in run.results} == {"5"}


def test_a_reply_can_say_that_it_was_cut_off_and_what_it_cost(split):
    def model(messages):
        return Reply("Answer: A", input_tokens=1, output_tokens=5)

    assert evaluate(split, lambda _: Reply("Answer: A", finish="length"), "cut").results[0].status == "truncated"
    dispatch = Dispatch(max_cost=3.5, prices={"model": (0, 200_000)})
    with pytest.raises(Incomplete, match="max-cost"):
        evaluate(split, model, "run", dispatch=dispatch, **PAIR)
    assert [result.status for result in bigtom_gen.load_run("run").results].count("error") == 5


def test_a_back_end_in_one_file_gets_whole_requests_from_the_shell(bigtom, split):
    Path("own.py").write_text("""
import bigtom_gen
class Mine(bigtom_gen.Backend):
    tries = []
    async def complete(self, request):
        self.tries.append(request.id)
        if len(self.tries) == 1:
            raise bigtom_gen.Transient("busy")
        return bigtom_gen.Reply(f"{request.settings.top_p} {request.sample}")
""")
    line = "eval split -o run --limit 1 --condition 1_percept* --samples 2 --top-p 0.9 --model"
    assert [bigtom(f"{line} m=py/{name}:Mine").status for name in ("own", "./own.py")] == [0, 0]
    assert [result.reply for result in bigtom_gen.load_run("run").results] == ["0.9 0", "0.9 1"]
    assert len(sys.modules["own"].Mine.tries) == 3


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("py/own", "Write MODULE:NAME"),
        ("py/absent:f", "no module absent"),
        ("py/own:anser", "Did you mean 'answer'"),
        ("py/own:LIMIT", "neither a function"),
        ("py/own:answer", "returned None"),
        ("py/own:needy", "missing a required argument: 'more'"),
        ("py/broken:f", "ZeroDivisionError: division by zero (broken.py, line 1)"),
    ],
)
def test_a_function_that_cannot_be_used_is_named_and_leaves_no_run(bigtom, split, spec, message):
    Path("own.py").write_text("LIMIT = 1\ndef answer(messages): pass\ndef needy(messages, more): pass")
    Path("broken.py").write_text("1 / 0")
    outcome = bigtom(f"eval split -o run --model {spec}")
    assert (outcome.status, message in outcome.err, Path("run/run.json").exists()) == (2, True, False), outcome.err


def test_a_function_plays_a_game_and_is_told_the_schema_in_words():
    prompts = []
    bigtom_gen.play("reference", {"me": lambda m: prompts.append(m[0]["content"]) or "No."}, "run", episodes=1, cards=2)
    assert prompts and "fits this JSON schema" in prompts[0]
