import json
import re
from pathlib import Path

import pytest
from commands import PROVIDERS
from loopback import Raw, Says, completion, error
from samples import mind_reader, read_jsonl
from test_generate import Crew

import bigtom_gen

# The loopback server reports 20 input and 5 output tokens, so a call costs 5 dollars.
PRICE = "--price m=0/1000000"


def load(bigtom, line):
    (only,) = json.loads(bigtom(f"{line} --dry-run --json").out)["loads"]
    return only


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_dry_run_needs_no_key_and_makes_no_file(bigtom, split, provider):
    outcome = bigtom(f"eval split --model {provider}/m -o run --dry-run")
    assert (outcome.status, Path("run").exists()) == (0, False)
    assert re.match(
        rf"{provider}/m: 92 calls, about [\d,]+ input and 460 output tokens; no price is known", outcome.out
    )


def test_a_dry_run_counts_the_calls_that_a_real_one_makes(bigtom, server, split):
    line = f"eval split --model m={server.model()} -o run --both-orders --method 0shot --method 1shot-cot"
    bigtom(f"{line} --limit 1")
    server.calls.clear()
    expected = load(bigtom, f"{line} --price m=2/10 --max-tokens 100")
    assert server.calls == []
    bigtom(f"{line} --max-tokens 100")
    assert (expected["calls"], expected["journalled"]) == (len(server.calls), 92)
    characters = sum(len(turn["content"]) for call in server.calls for turn in call.body["messages"])
    assert expected["input_tokens"] == pytest.approx(characters / 4, rel=0.06)
    assert expected["output_tokens"] == 138 * 5 + 138 * 100
    assert expected["cost"] == pytest.approx((2 * expected["input_tokens"] + 10 * expected["output_tokens"]) / 1e6)
    assert expected["most"] == pytest.approx((2 * expected["input_tokens"] + 10 * 276 * 100) / 1e6)


def test_a_list_price_is_found_and_halved_for_a_batch(bigtom, split):
    live, batched = (load(bigtom, f"eval split --model openai/gpt-4o-mini -o run {flag}") for flag in ("", "--batch"))
    assert live["cost"] == pytest.approx((0.15 * live["input_tokens"] + 0.6 * live["output_tokens"]) / 1e6)
    assert batched["cost"] == pytest.approx(live["cost"] / 2)


@pytest.mark.parametrize("staged", [False, True])
def test_a_dry_run_of_generation_is_for_drafts_that_pass_at_once(server, staged):
    Crew(server)
    bigtom_gen.generate("split", server.model(), n=1, staged=staged)
    server.calls.clear()
    (expected,) = bigtom_gen.generate("split", server.model(), n=3, staged=staged, dry_run=True).loads
    bigtom_gen.generate("split", server.model(), n=3, staged=staged)
    calls = [call for call in server.calls if "missed the items below" not in call.prompt]
    assert expected.calls == len(calls)
    characters = sum(len(call.prompt) + len(json.dumps(call.schema or "")) for call in calls)
    assert expected.input_tokens == pytest.approx(characters / 4, rel=0.3)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_cost_stops_the_run_within_its_limit_and_a_higher_limit_resumes(bigtom, server, split, provider):
    line = f"eval split --model m={server.model(provider)} -o run {PRICE} --max-tokens 10"
    for limit, status, calls in [(103, 1, 20), (103, 1, 20), (200, 1, 40), (460, 0, 92)]:
        outcome = bigtom(f"{line} --max-cost {limit}")
        assert (outcome.status, len(server.calls), "raise --max-cost" in outcome.err) == (status, calls, bool(status))
        assert sum(row["status"] == "answered" for row in read_jsonl("run/results.jsonl")) >= calls


def test_models_share_one_limit_and_a_reply_without_usage_still_counts(bigtom, server, split):
    server.script = lambda call: Raw(200, completion(Says("Answer: A and more")) | {"usage": None})
    models = f"--model m={server.model()} --model n={server.model(name='n')} {PRICE} --price n=0/1000000"
    assert (bigtom(f"eval split {models} -o run --max-cost 52").status, len(server.calls)) == (1, 10)


def wordy(server, tokens, most=None, hidden=False):
    """A model whose replies take so many tokens, at most `most`. Returns what each call was billed."""
    billed = []

    def script(call):
        cap = call.body.get("max_tokens")
        if most and cap and cap > most:
            return error(400, f"max_tokens is too large: {cap}. This model supports at most {most} completion tokens.")
        wanted = tokens(len(billed))
        billed.append(written := min(wanted, cap or most or wanted))
        usage = {"prompt_tokens": 20, "completion_tokens": 5 if hidden else written, "total_tokens": 20 + written}
        return Raw(200, completion(Says("Answer: A", "stop" if written == wanted else "length")) | {"usage": usage})

    server.script = script
    return billed


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("tokens", [lambda n: 30_000, lambda n: 30_000 if n else 5, lambda n: 500_000], ids=range(3))
def test_the_limit_holds_for_replies_of_any_length_and_none_is_scored_as_cut_off(bigtom, server, split, tokens, hidden):
    billed, line = wordy(server, tokens, hidden=hidden), f"eval split --model m={server.model()} -o run --price m=0/10"
    for _ in range(2):
        outcome = bigtom(f"{line} --max-cost 1")
        assert (outcome.status, 70_000 < sum(billed) <= 100_000) == (1, True)
        assert f"Spent: ${sum(billed) / 100_000:.4f}" in outcome.err
    assert {row["status"] for row in read_jsonl("run/results.jsonl")} <= {"answered", "error"}
    assert bigtom(f"{line} --max-cost 1000").status == 0
    assert [table.statuses["answered"] for table in bigtom_gen.report("run").tables] == [100]


def test_a_model_with_a_lower_limit_of_its_own_is_not_held_up_by_ours(bigtom, server, split):
    billed = wordy(server, lambda n: 5000 if n == 1 else 50, most=4000)
    outcome = bigtom(f"eval split --model m={server.model()} -o run --price m=0/10 --max-cost 1 --condition 1_percept*")
    assert (outcome.status, "3 answered, 0 unparsed, 1 truncated" in outcome.out, sum(billed)) == (0, True, 4150)


@pytest.mark.parametrize(
    "refusal",
    [
        error(429, "Request too large for m on tokens per min (TPM): Limit 3000"),
        error(400, "Range of max_tokens should be [1, 3000]"),
        error(402, "This request requires more credits, or fewer max_tokens."),
        error(400, "Bad request."),
    ],
)
def test_the_cap_that_the_limit_adds_stops_no_run(bigtom, server, split, refusal):
    server.script = lambda call: refusal if call.body.get("max_tokens", 0) > 3000 else "A"
    assert bigtom(f"eval split --model m={server.model()} -o run --price m=0/10 --max-cost 1 --limit 1").status == 0


def test_the_limit_holds_at_a_server_that_ignores_caps(bigtom, server, split):
    def script(call):
        usage = {"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 30_020 if len(server.calls) > 1 else 25}
        return Raw(200, completion(Says("A")) | {"usage": usage})

    server.script = script
    outcome = bigtom(f"eval split --model m={server.model()} -o run --price m=0/10 --max-cost 1")
    assert (len(server.calls), "Spent: $0.900" in outcome.err) == (4, True)


def test_tries_that_may_have_been_billed_count_toward_the_limit(bigtom, server, split):
    server.script = lambda call: Raw(200, completion(Says(None)))
    line = f"eval split --model m={server.model()} -o run {PRICE} --max-tokens 5 --max-cost 12"
    assert ([bigtom(line).status for _ in range(2)], len(server.calls)) == ([1, 1], 2)


def test_generation_stops_at_the_cost_and_ends_as_if_it_had_not(bigtom, server):
    Crew(server)
    line = f"--suite paper --model m={server.model()} -n 3 {PRICE} --max-tokens 6"
    assert (bigtom(f"generate split {line} --max-cost 100").status, len(server.calls)) == (1, 20)
    assert (bigtom(f"generate split {line}").status, len(server.calls)) == (0, 30)
    bigtom(f"generate whole {line}")
    assert read_jsonl("split/scenarios.jsonl") == read_jsonl("whole/scenarios.jsonl")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--max-cost 1", "needs the price of m"),
        ("--max-cost 1 --price mm=1/1", "Did you mean 'm'"),
        ("--max-cost nan", "at least 0"),
        ("--timeout 0", "above 0"),
        ("--ray auto", "needs an hf/ model"),
    ],
)
def test_a_limit_that_could_not_be_kept_is_refused_before_any_call(bigtom, server, split, flags, message):
    server.script = lambda call: mind_reader(call.prompt)
    outcome = bigtom(f"eval split --model m={server.model()} -o run {flags}")
    assert (outcome.status, message in outcome.err, server.calls) == (2, True, [])
