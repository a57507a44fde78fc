import signal
import socket
import threading
from pathlib import Path

import pytest
from commands import PROVIDERS, started
from loopback import Raw, error
from samples import mind_reader, read_jsonl

import bigtom_gen


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(("status", "message"), [(401, "the API key was refused"), (404, "'m' was not found")])
def test_a_wrong_key_or_name_stops_at_once_with_one_line(bigtom, server, split, provider, status, message):
    server.script = lambda call: error(status, "no")
    outcome = bigtom(f"eval split --model {server.model(provider)} -o run")
    assert (outcome.status, outcome.out, outcome.err.count("\n"), len(server.calls)) == (2, "", 1, 1)
    assert message in outcome.err
    assert not Path("run/results.jsonl").exists()


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_missing_key_names_its_variable(bigtom, split, provider):
    outcome = bigtom(f"eval split --model {provider}/m -o run")
    assert (outcome.status, outcome.err) == (2, f"{provider}/m: no API key. Set {provider.upper()}_API_KEY.\n")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_key_is_sent_but_never_written_down(bigtom, server, split, provider, monkeypatch):
    monkeypatch.setenv("MINE", "sk-secret")
    server.script = lambda call: (
        error(500, "bad sk-secret") if "ab1" in call.prompt else error(400, "sk-secret", "content_filter")
    )
    outcome = bigtom(f"eval split --model m={server.model(provider)} -o run --condition 1_percept* --key m=MINE")
    assert "sk-secret" in str(server.calls[0].headers)
    assert "sk-secret" not in outcome.err
    assert not [path for path in Path("run").iterdir() if b"sk-secret" in path.read_bytes()]


def test_settings_are_sent_only_when_given_and_are_recorded(bigtom, server, split, monkeypatch):
    line = "eval split -o run --limit 1 --condition 1_percept* --model"
    bigtom(f"{line} {server.model()}")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    bigtom(f"{line} openai/m --max-tokens 9 --temperature 0 --reasoning-effort low")
    bigtom(f"{line} {server.model('anthropic')} --max-tokens 30000 --reasoning-effort low")
    assert [{k: v for k, v in call.body.items() if k not in ("model", "messages")} for call in server.calls] == [
        {},
        {"max_completion_tokens": 9, "temperature": 0, "reasoning_effort": "low"},
        {"max_tokens": 30000, "thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}},
    ]
    recorded = read_jsonl("run/results.jsonl")[1]["settings"]
    assert recorded == {"max_tokens": 9, "temperature": 0, "reasoning_effort": "low"}
    assert "takes no temperature" in bigtom(f"{line} {server.model('anthropic')} --temperature 0").err


def test_a_server_that_wants_the_other_name_for_the_cap_gets_it(bigtom, server, split):
    server.script = lambda call: error(400, "'max_tokens' is not supported") if "max_tokens" in call.body else "A"
    assert bigtom(f"eval split --model {server.model()} -o run --condition 1_percept* --max-tokens 9").status == 0
    assert [call.body.get("max_completion_tokens") for call in server.calls] == [None, 9, 9, 9, 9]


def test_a_setting_that_the_model_rejects_stops_the_run(bigtom, server, split):
    server.script = lambda call: error(400, "temperature is not supported")
    outcome = bigtom(f"eval split --model {server.model()} -o run --temperature 0 --concurrency 2")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "temperature is not supported" in outcome.err
    assert len(server.calls) <= 4


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    "fault",
    [
        error(500, "oops"),
        error(400, "too long"),
        Raw(200, "<html>", "text/html"),
        Raw(200, {"error": "x"}),
        Raw(200, "{"),
    ],
)
def test_a_failed_call_is_never_scored_and_is_all_that_is_asked_again(bigtom, server, split, provider, fault):
    server.script = lambda call: fault if "ab3" in call.prompt else mind_reader(call.prompt)
    line = f"eval split --model {server.model(provider)} -o run --condition 1_forward_belief_*_belief"
    assert bigtom(line).status == 1
    (table,) = bigtom_gen.report("run").tables
    assert (table.complete, table.statuses["error"], table.accuracy.accuracy) == (False, 2, 1)
    assert "INCOMPLETE" in bigtom("report run").out
    server.script, server.calls = (lambda call: mind_reader(call.prompt)), []
    assert (bigtom(line).status, len(server.calls)) == (0, 2)
    assert [row["correct"] for row in read_jsonl("run/results.jsonl")] == [True] * 8


def test_a_spent_quota_stops_the_run_and_keeps_what_was_paid_for(bigtom, server, split):
    server.script = lambda call: error(429, "pay", "insufficient_quota") if len(server.calls) > 10 else "A"
    outcome = bigtom(f"eval split --model {server.model()} -o run --concurrency 1")
    assert (outcome.status, len({call.prompt for call in server.calls})) == (1, 11)
    assert "quota is spent" in outcome.err
    assert sum(row["status"] == "answered" for row in read_jsonl("run/results.jsonl")) == 10


def test_an_endpoint_where_nothing_listens_is_named(bigtom, split, monkeypatch):
    monkeypatch.setattr("bigtom_gen.models.pacing.RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        outcome = bigtom(f"eval split --model openai/m@{url} -o run")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert f"no reply from {url}" in outcome.err


def test_calls_overlap_up_to_the_concurrency(bigtom, server, split):
    together = threading.Barrier(3, timeout=20)

    def script(call):
        if len(server.calls) > 1:
            together.wait()
        return "A"

    server.script = script
    assert bigtom(f"eval split --model {server.model()} -o run --condition 1_percept* --concurrency 3").status == 0
    assert not together.broken


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_command_resumes_and_meanwhile_holds_its_folder(bigtom, server, split, stop):
    stalled, release = threading.Event(), threading.Event()

    def script(call):
        if len(server.calls) == 11:
            stalled.set()
            release.wait(60)
        return "A"

    server.script = script
    line = f"eval split --model {server.model()} -o run --limit 1 --concurrency 1"
    with started(line) as process:
        assert stalled.wait(60)
        assert "in use by another command" in bigtom(line).err
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    release.set()
    assert (bigtom(line).status, len(server.calls)) == (0, 23 + 1)
