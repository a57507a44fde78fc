"""Whatever goes wrong on the way, the same command ends with the results of an undisturbed run."""

import random
import signal
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from commands import PROVIDERS, started
from loopback import RESET, Raw, Says, error
from samples import mind_reader, read_jsonl, slots, write_split
from test_generate import Crew

import bigtom_gen
from bigtom_gen.evaluation.methods.lookup import ZERO_SHOT

STALL = object()
FAULTS = {
    "429": error(429, "slow down"),
    "500": error(500, "oops"),
    "529": error(529, "overloaded"),
    "reset": RESET,
    "stall": STALL,
    "html": Raw(200, "<html>", "text/html"),
    "null content": Raw(200, {"choices": [{"message": {"content": None}, "finish_reason": "stop"}], "content": None}),
    "quota": error(429, "Your credit balance is too low.", "insufficient_quota"),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def assert_undisturbed(bigtom, line, name="results.jsonl"):
    assert bigtom(line.replace(" run", " calm")).status == 0
    assert contents("run")[name] == contents("calm")[name]


@pytest.mark.slow
@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("lasting", [False, True], ids=["passing", "lasting"])
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_no_finished_call_and_changes_no_result(bigtom, server, split, provider, name, lasting):
    tries, answered, over = Counter(), Counter(), threading.Event()

    def script(call):
        tries[call.prompt] += 1
        if "ab2" in call.prompt and (lasting or tries[call.prompt] == 1) and not over.is_set():
            return (over.wait(30), RESET)[-1] if name == "stall" else FAULTS[name]
        answered[call.prompt] += 1
        return mind_reader(call.prompt)

    server.script = script
    line = f"eval split --model {server.model(provider)} -o run --condition 1_forward_belief_*"
    outcome = bigtom(f"{line} --timeout 0.5" if name == "stall" else line)
    over.set()
    assert outcome.status == (1 if lasting or name == "quota" else 0)
    assert name != "quota" or max(tries.values()) == 1
    assert (bigtom(line).status, len(answered)) == (0, 16)
    # On a busy machine, a sound call may miss the short timeout too.
    assert name == "stall" or set(answered.values()) == {1}
    assert_undisturbed(bigtom, line)


@pytest.mark.slow
@pytest.mark.parametrize("provider", PROVIDERS)
def test_concurrency_backs_off_under_429s_and_recovers(bigtom, server, provider):
    write_split("split", 25)
    lock, full, state = threading.Lock(), threading.Event(), Counter()

    def script(call):
        with lock:
            limited = state["answered"] < 100
            if limited and state["inside"] >= 3:
                state["refused"] += 1
                return error(429, "slow down")
            state["inside"] += 1
            if state["inside"] == 16:
                full.set()
        # Late in the run, calls are held until all 16 are in flight.
        full.wait(20) if state["answered"] > 320 else time.sleep(0.02 * limited)
        with lock:
            state.update(inside=-1, answered=1)
        return "A"

    server.script = script
    assert bigtom(f"eval split --model {server.model(provider)} -o run --condition *forward*").status == 0
    assert (state["answered"], state["refused"] < 50, full.is_set()) == (25 * 16, True, True)


def test_a_wait_of_hours_is_not_sat_out(bigtom, server, split):
    server.script = lambda call: Raw(429, {"error": "later"}, retry_after_ms=7_200_000)
    outcome = bigtom(f"eval split --model {server.model('anthropic')} -o run")
    assert (outcome.status, "a wait of 7200 seconds" in outcome.err, len(server.calls)) == (1, True, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "stop"), [("eval", signal.SIGKILL), ("eval", signal.SIGINT), ("generate", signal.SIGKILL)]
)
def test_after_stops_at_random_moments_only_calls_in_flight_are_repeated(bigtom, server, split, job, stop):
    Crew(server)
    moments, reached, answer = random.Random(0), threading.Event(), server.script
    line = {"eval": "eval split -o run", "generate": "generate run --suite paper -n 9"}[job]
    line += f" --model {server.model()} --concurrency 4"
    for _ in range(3):
        count = len(server.calls) + moments.randint(5, 25)
        server.script = lambda call, count=count: (len(server.calls) >= count and reached.set(), answer(call))[-1]
        reached.clear()
        with started(line) as process:
            assert reached.wait(60)
            time.sleep(moments.random() / 100)
            process.send_signal(stop)
            assert "Traceback" not in process.communicate(timeout=60)[1]
    assert bigtom(line).status == 0
    assert len(server.calls) - len({call.prompt for call in server.calls}) <= 3 * 4
    assert_undisturbed(bigtom, line, "results.jsonl" if job == "eval" else "scenarios.jsonl")


@pytest.mark.slow
@pytest.mark.parametrize(("before", "file"), [("", "journal.sqlite"), ("--limit 3", "items.jsonl")])
def test_a_full_disk_is_named_and_the_command_resumes(bigtom, server, before, file):
    write_split("split", 4, lambda number: slots(number) | {"desire": "Mira wants tea. " * 150})
    server.script = lambda call: mind_reader(call.prompt)
    line = f"eval split --model {server.model()} -o run --concurrency 2"
    if before:
        bigtom(f"{line} {before}")
    else:
        # The items are stored first, and those of one scenario fit.
        before = "--limit 1 --both-orders"
        line += " --both-orders"
    with started(
        f"{line} {before}", "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (150_000, 150_000))"
    ) as process:
        message = process.communicate(timeout=60)[1]
    assert (process.returncode, message.count("\n"), message.startswith(f"run/{file}: ")) == (1, 1, True)
    assert (bigtom(line).status, len(server.calls) <= 92 * (1 + ("both" in line)) + 2) == (0, True)
    assert_undisturbed(bigtom, line)


def test_a_draft_that_a_failure_held_up_takes_its_own_place(bigtom, server):
    crew, line = Crew(server), f"generate run --suite paper -n 3 --model {server.model()}"
    sound, crew.verdict = crew.verdict, lambda call: error(500, "oops") if "ab1" in call.prompt else sound(call)
    assert (bigtom(line).status, len(read_jsonl("run/scenarios.jsonl"))) == (1, 2)
    crew.verdict = sound
    assert bigtom(line).status == 0
    assert_undisturbed(bigtom, line, "scenarios.jsonl")


def test_a_changed_scenario_or_prompt_is_asked_anew_even_with_the_old_journal(bigtom, server, split, monkeypatch):
    line = f"eval split --model {server.model()} --condition 1_percept*"
    bigtom(f"{line} -o run")
    write_split("split", 4, lambda number: slots(number) | ({"desire": "Mira wants cake."} if number == 2 else {}))
    Path("new").mkdir()
    Path("new/journal.sqlite").write_bytes(Path("run/journal.sqlite").read_bytes())
    assert (bigtom(f"{line} -o run").status, bigtom(f"{line} -o new").status, len(server.calls)) == (2, 0, 4 + 1)
    monkeypatch.delitem(vars(ZERO_SHOT), "version")
    monkeypatch.setattr("bigtom_gen.core.interfaces.render", lambda _, shown, **__: f"Other words: {shown.story}")
    server.script = lambda call: Says("Answer: B")
    bigtom(f"{line} -o new")
    assert [result.reply for result in bigtom_gen.load_run("new").results] == ["Answer: A"] * 4 + ["Answer: B"] * 4


@pytest.mark.parametrize("command", ["eval split -o run", "generate made --suite paper -n 1"])
def test_a_folder_of_an_unknown_format_is_left_untouched(bigtom, server, split, command):
    Crew(server)
    bigtom(line := f"{command} --model {server.model()}")
    manifest = Path("run/run.json" if "eval" in command else "made/split.json")
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    before, outcome = contents(manifest.parent), bigtom(line)
    assert (outcome.status, "format 99 is unknown" in outcome.err, contents(manifest.parent)) == (2, True, before)
