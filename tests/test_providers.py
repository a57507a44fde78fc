"""What providers, routers and servers really send."""

import json
import re
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler

import pytest
from batch_server import BatchServer
from loopback import Loopback, Raw, Says, Server, completion, error
from players import at_random
from samples import all_slots, read_jsonl, slots, write_split
from test_generate import SOUND, name_in

import bigtom_gen


def chose(reason, message=(("content", "Answer: A"),), **more):
    choice = {"finish_reason": reason, **more} | ({} if message == () else {"message": message and dict(message)})
    return Raw(200, {"choices": [choice]})


def claude(reason, **more):
    return Raw(200, {"content": [{"type": "text", "text": "Answer: A"}], "stop_reason": reason, **more})


ENDINGS = [
    ("openai", chose("content_filter", None), "refused"),
    ("openai", chose("content_filter", ()), "refused"),
    ("openai", chose("content_filter: PROHIBITED_CONTENT"), "refused"),
    ("openai", chose("SAFETY"), "refused"),
    ("openai", error(400, "litellm.ContentPolicyViolationError: the prompt was filtered", "400"), "refused"),
    ("openai", error(400, "No.", "bio_policy"), "refused"),
    ("openai", error(400, "No.", "cyber_policy"), "refused"),
    ("openai", Raw(403, {"error": {"code": 403, "message": "No.", "metadata": {"flagged_input": "Mira"}}}), "refused"),
    ("openai", chose("model_length"), "truncated"),
    ("openai", chose("stop", native_finish_reason="MAX_TOKENS"), "truncated"),
    ("openai", error(400, "Could not finish because max_tokens or model output limit was reached."), "truncated"),
    ("openai", chose("something_new"), "error"),
    ("openai", chose(None, {"content": ""}), "error"),
    ("openai", chose("stop", error={"code": 502, "message": "Down."}), "error"),
    ("openai", chose("eos"), "answered"),
    ("anthropic", claude("refusal"), "refused"),
    ("anthropic", error(400, "Output blocked by content filtering policy"), "refused"),
    ("anthropic", claude("model_context_window_exceeded"), "truncated"),
    ("anthropic", claude("schema_enforcement_failed"), "error"),
    ("anthropic", claude("pause_turn"), "error"),
]


@pytest.mark.parametrize("batch", ["", "--batch"])
@pytest.mark.parametrize(("provider", "sent", "status"), ENDINGS)
def test_each_ending_gets_its_status_and_only_an_error_is_asked_again(bigtom, split, provider, sent, status, batch):
    with BatchServer() as server:
        server.script = lambda call: sent if "ab2" in call.prompt else "A"
        line = f"eval split --model {server.model(provider)} -o run --condition 1_percept* {batch}"
        assert bigtom(line).status == (status == "error")
        assert read_jsonl("run/results.jsonl")[2]["status"] == status
        server.script, server.calls = (lambda call: "A"), []
        assert (bigtom(line).status, len(server.calls)) == (0, status == "error")


@pytest.mark.parametrize(
    "sent",
    [
        Raw(403, "<p>Request blocked. Try again later.", "text/html"),
        error(403, "Your account has been flagged for abuse."),
    ],
)
def test_a_gateway_or_an_account_that_is_blocked_is_no_refusal(bigtom, server, split, sent):
    server.script = lambda call: sent
    assert bigtom(f"eval split --model {server.model()} -o run").status == 2


def test_the_reason_for_a_refusal_is_kept(bigtom, server, split):
    server.script = lambda call: claude("refusal", stop_details={"type": "refusal", "category": "reasoning_extraction"})
    bigtom(f"eval split --model {server.model('anthropic')} -o run --limit 1")
    assert {row["reason"] for row in read_jsonl("run/results.jsonl")} == {"reasoning_extraction"}


def test_a_spending_limit_is_no_fault_of_the_settings(bigtom, server, split):
    server.script = lambda call: error(400, "You have reached your specified API usage limits.")
    outcome = bigtom(f"eval split --model {server.model('anthropic')} -o run")
    assert (outcome.status, "quota is spent" in outcome.err, len(server.calls)) == (1, True, 1)


@pytest.mark.parametrize(
    ("name", "effort", "sent"),
    [
        ("claude-opus-4-8", None, {"max_tokens": 8192}),
        (
            "claude-opus-4-8",
            "high",
            {"max_tokens": 32000, "thinking": {"type": "adaptive"}, "output_config": {"effort": "high"}},
        ),
        (
            "claude-haiku-4-5-20251001",
            "low",
            {"max_tokens": 32000, "thinking": {"type": "enabled", "budget_tokens": 2048}},
        ),
        ("claude-opus-5", None, {"max_tokens": 32000}),
        ("claude-opus-5", "none", {"max_tokens": 8192, "thinking": {"type": "disabled"}}),
        ("claude-sonnet-5-5", "None", {"max_tokens": 8192, "thinking": {"type": "between_tools"}}),
    ],
)
def test_an_effort_switches_claudes_thinking(server, split, name, effort, sent):
    settings = bigtom_gen.Settings(reasoning_effort=effort)
    run = bigtom_gen.evaluate(split, server.model("anthropic", name), "run", limit=1, settings=settings)
    assert {key: value for key, value in server.calls[0].body.items() if key not in ("model", "messages")} == sent
    assert ("thinking" in run.results[0].settings) == (effort in ("high", "low"))


def test_stom_runs_on_a_server_that_has_claudes_limits_on_schemas(bigtom, server):
    def script(call):
        if re.search(r'"maxItems"|"minItems": [2-9]', json.dumps(call.schema)):
            return error(400, "For 'array' type, property 'maxItems' is not supported")
        return at_random(call)

    server.script = script
    outcome = bigtom(f"play social --player {server.model('anthropic')} --agent stom --episodes 1 --turns 2 -o run")
    assert (outcome.status, any("hypotheses" in call.schema["properties"] for call in server.calls)) == (0, True)


def test_a_429_inside_a_200_slows_the_calls_and_its_cause_is_shown(bigtom, server, split):
    limited = Raw(200, {"error": {"code": 429, "message": "Provider returned error", "metadata": {"raw": "upstream"}}})
    tries, lock = Counter(), threading.Lock()

    def script(call):
        with lock:
            tries[call.prompt] += 1
            return limited if tries[call.prompt] < 6 else "A"

    server.script = script
    line = f"eval split --model {server.model()} --condition 1_percept* -o"
    assert bigtom(f"{line} run --limit 1").status == 0
    server.script = lambda call: limited
    assert "throttling calls (HTTP 429: Provider returned error: upstream)" in bigtom(f"{line} other --limit 1").err


def test_a_prompt_that_overflows_the_context_never_lifts_the_cap(bigtom, server, split):
    overflow = error(400, "'max_tokens' is too large: 9. This model's maximum context length is 100 tokens.")
    server.script = lambda call: overflow if "ab0" in call.prompt and "max_tokens" in call.body else "A"
    assert bigtom(f"eval split --model {server.model()} -o run --condition 1_percept* --max-tokens 9").status == 1
    assert [call.body.get("max_tokens") for call in server.calls] == [9] * 4


@pytest.mark.parametrize("known", [["json_object"], []])
def test_a_server_without_json_schema_gets_the_schema_in_the_prompt(bigtom, server, known):
    def script(call):
        if "response_format" in call.body and call.body["response_format"]["type"] not in known:
            return error(400, "This response_format type is unavailable now")
        schema = json.loads(call.prompt.rpartition("JSON schema: ")[2])
        return SOUND if schema["title"] == "verdict" else all_slots(0, name_in(call))

    server.script = script
    assert bigtom(f"generate split --suite paper -n 1 --blind-items 0 --model {server.model()}").status == 0
    assert len(server.calls) == 2 + 2 - len(known)


@pytest.mark.parametrize(("read", "status"), [(2050, "error"), (4096, "error"), (3000, "error"), (6200, "answered")])
def test_a_prompt_that_the_server_cut_is_not_scored(bigtom, server, read, status):
    long = "It is so. " * 750
    write_split("split", 1, lambda number: slots() | {"context": long, "desire": long})
    server.script = lambda call: Raw(200, chose("stop").body | {"usage": {"prompt_tokens": read}})
    outcome = bigtom(f"eval split --model {server.model()} -o run --condition 1_percept*")
    assert (read_jsonl("run/results.jsonl")[0]["status"], "raise its context" in outcome.err) == (status, read < 6000)


def test_a_call_takes_the_environments_proxy_and_the_base_urls_password(bigtom, server, split, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    with Server() as behind:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{behind.url.replace('//', '//me:word@')}/v1")
        server.script = lambda call: Raw(200, completion(Says("Answer: A")))
        assert bigtom("eval split --model openai/m -o run --limit 1 --condition 1_percept*").status == 0
    assert ([call.headers["authorization"] for call in server.calls], behind.calls) == (["Basic bWU6d29yZA=="], [])


def test_a_redirect_is_followed(bigtom, server, split):
    class Moved(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(307)
            self.send_header("location", f"{server.url}{self.path}")
            self.end_headers()

    with Loopback() as old:
        old.RequestHandlerClass = Moved
        assert bigtom(f"eval split --model openai/m@{old.url}/v1 -o run --limit 1 --condition 1_percept*").status == 0
    assert len(server.calls) == 1
