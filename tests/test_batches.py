import threading
from pathlib import Path

import pytest
from batch_server import BatchServer
from commands import PROVIDERS, started
from loopback import RESET, Raw, error
from samples import mind_reader, read_jsonl
from test_generate import Crew

pytestmark = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture
def server():
    with BatchServer() as running:
        running.script = lambda call: mind_reader(call.prompt)
        yield running


@pytest.fixture
def line(server, split, provider):
    return f"eval split --model m={server.model(provider)} -o run"


def notes():
    return list(Path("run/batches").glob("*.json"))


def test_a_batch_gives_the_results_of_single_calls(bigtom, server, line):
    assert bigtom(f"{line} --batch").status == 0
    assert (server.sizes(), server.live, notes()) == ([4 * 23], 0, [])
    bigtom(line.replace("-o run", "-o live"))
    assert read_jsonl("run/results.jsonl") == read_jsonl("live/results.jsonl")


@pytest.mark.parametrize("again", ["--batch", "", "--limit 1"])
def test_a_batch_that_is_still_out_is_picked_up_whatever_the_next_command_asks(bigtom, server, line, again):
    server.ready = lambda polls: False
    for _ in range(2):
        outcome = bigtom(f"{line} --batch --wait 0")
        assert (outcome.status, "batch_0" in outcome.err, "batch_0" in notes()[0].read_text()) == (3, True, True)
    server.ready = lambda polls: True
    assert (bigtom(f"{line} {again}").status, bigtom(line).status) == (0, 0)
    assert (server.sizes(), server.live) == ([92], 0)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["create", "poll"])
def test_a_command_that_is_killed_pays_for_no_second_batch(bigtom, server, line, step):
    reached, release = threading.Event(), threading.Event()
    server.fault = lambda now: (reached.set(), release.wait(60), None)[-1] if now == step else None
    with started(f"{line} --batch") as process:
        assert reached.wait(60)
        process.kill()
    release.set()
    assert (bigtom(f"{line} --batch").status, server.sizes()) == (0, [92])


@pytest.mark.parametrize("fault", [RESET, error(500, "oops"), Raw(200, "<html>", "text/html")])
def test_a_lost_reply_at_any_step_makes_no_second_batch(bigtom, server, line, fault):
    left = {"create", "list", "poll", "download"} | ({"upload"} if "openai/" in line else set())
    server.fault = lambda step: (left.remove(step), fault)[-1] if step in left else None
    assert (bigtom(f"{line} --batch").status, server.sizes(), left) == (0, [92], set())


def test_an_expired_batch_keeps_what_finished_and_only_the_rest_is_sent_again(bigtom, server, line):
    server.script = lambda call: error(500, "oops") if len(server.calls) <= 5 else mind_reader(call.prompt)
    server.finished = 60
    assert bigtom(f"{line} --batch").status == 1
    server.finished = None
    assert (bigtom(f"{line} --batch").status, server.sizes()) == (0, [92, 32 + 5])
    assert {row["correct"] for row in read_jsonl("run/results.jsonl")} == {True}


def test_a_batch_that_is_gone_is_not_given_up_unasked(bigtom, server, line):
    server.ready = lambda polls: False
    bigtom(f"{line} --batch --wait 0")
    server.batches.clear()
    outcome = bigtom(f"{line} --batch")
    assert (outcome.status, f"delete {notes()[0]}" in outcome.err, server.sizes()) == (2, True, [])


@pytest.mark.parametrize("later", [False, True])
def test_a_wrong_name_stops_with_its_cause(bigtom, server, line, later):
    server.script = lambda call: error(404, "no such model")
    assert not later or bigtom(f"{line} --batch --wait 0").status == 3
    outcome = bigtom(f"{line} --batch")
    assert (outcome.status, "'m' was not found" in outcome.err, notes()) == (2, True, [])


@pytest.mark.parametrize(("limit", "value", "sizes"), [("requests", 10, [3, 10, 10]), ("bytes", 1, [1] * 23)])
def test_a_batch_stays_within_the_providers_limits(bigtom, server, line, provider, monkeypatch, limit, value, sizes):
    backend = {"openai": "openai_api.OpenAIBackend", "anthropic": "anthropic_api.AnthropicBackend"}[provider]
    monkeypatch.setattr(f"bigtom_gen.models.backends.{backend}.batch_{limit}", value)
    assert (bigtom(f"{line} --batch --limit 1").status, sorted(server.sizes())) == (0, sizes)


@pytest.mark.parametrize("wait", ["", "--wait 0"])
def test_a_batch_that_is_too_large_for_the_accounts_queue_goes_in_parts(bigtom, server, line, provider, wait):
    server.queue = 30
    statuses = [bigtom(f"{line} --batch {wait}").status for _ in range(15 if wait else 1)]
    assert (set(statuses) <= {0, 3}, statuses[-1], len(server.calls)) == (True, 0, 92)
    assert (max(server.sizes()) <= 30) == (provider == "openai")


def test_a_batch_holds_what_the_cost_allows_at_half_price(bigtom, server, line):
    # At a dollar an output token, a call may cost 10 / 2 and does cost 5 / 2.
    outcome = bigtom(f"{line} --batch --max-tokens 10 --price m=0/1000000 --max-cost 102")
    assert (outcome.status, server.sizes(), "Spent: $50.0000" in outcome.err) == (1, [20], True)


def test_generation_takes_one_batch_for_each_step(bigtom, server, provider):
    crew = Crew(server)
    assert (bigtom(f"{crew.line(provider)} -n 3 --batch").status, server.sizes(), server.live) == (0, [3, 3, 24], 0)
    assert len(read_jsonl("split/scenarios.jsonl")) == 3


def test_generation_goes_on_where_a_batch_was_left(bigtom, server, provider):
    line = f"{Crew(server).line(provider)} -n 3 --batch --wait 0"
    assert ([bigtom(line).status for _ in range(4)], server.sizes()) == ([3, 3, 3, 0], [3, 3, 24])


def test_a_draft_that_is_always_unreadable_is_rejected_across_commands(bigtom, server, provider):
    crew = Crew(server)
    crew.draft = lambda call: "No."
    line = f"{crew.line(provider)} -n 1 --max-attempts 1 --batch --wait 0"
    assert ([bigtom(line).status for _ in range(3)], len(read_jsonl("split/rejected.jsonl"))) == ([3, 3, 1], 1)


def test_two_models_whose_ids_were_lost_each_find_their_own_batch(bigtom, server, line, provider):
    server.fault = lambda step: RESET if step == "create" else None
    outcome = bigtom(f"{line} --model {server.model(provider, 'other')} --batch")
    assert (outcome.status, server.sizes()) == (0, [92, 92])


def test_concurrency_caps_a_batch(bigtom, server, provider):
    assert bigtom(f"{Crew(server).line(provider)} -n 2 --batch --concurrency 5").status == 0
    assert (max(server.sizes()), sum(server.sizes())) == (5, 20)


def test_an_endpoint_without_batches_is_named_and_still_usable(bigtom, server, line):
    faults = iter([RESET])
    server.fault = lambda step: next(faults, error(404, "no such path"))
    assert "has no batch API" in bigtom(f"{line} --batch").err
    assert (bigtom(line).status, server.live, notes()) == (0, 92, [])
