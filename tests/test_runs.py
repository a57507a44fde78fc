"""A run only grows, and says what it lacks."""

import re
import shutil
import threading
import time
from pathlib import Path

import pytest
from commands import started
from loopback import Says, error
from samples import mind_reader, read_jsonl, slots, write_jsonl, write_split

import bigtom_gen
from bigtom_gen.core import prompts
from bigtom_gen.core.files import bundled
from bigtom_gen.evaluation.methods.lookup import find_method


@pytest.fixture
def line(server, split):
    server.script = lambda call: mind_reader(call.prompt)
    return f"eval split --model m={server.model()} -o run"


def counts(status="answered"):
    return [table.statuses[status] for table in bigtom_gen.report("run").tables]


def test_leaving_the_grader_out_keeps_its_table_and_names_it_as_the_fuller(bigtom, server, line):
    server.script = lambda call: "Answer: A" if call.body["model"] == "judge" else "The former."
    bigtom(f"{line} --grader judge={server.model(name='judge')}")
    printed = " ".join(bigtom(line).out.split())
    assert counts() == [100, 0]
    assert "FULLER table of this model and method has 100 answered, and this one 0: m, grader judge" in printed


def test_a_trial_under_another_cap_stands_beside_the_finished_table(bigtom, server, line):
    bigtom(line)
    before = Path("run/results.jsonl").read_text()
    printed = bigtom(f"{line} --limit 1 --max-tokens 500").out
    assert (counts(), Path("run/results.jsonl").read_text().startswith(before)) == ([100, 25], True)
    assert ("the fullest of 2 tables" in printed, len(server.calls)) == (True, 92)


def test_without_journal_or_quota_a_run_keeps_its_answers_and_asks_for_none_again(bigtom, server, line):
    bigtom(f"{line} --limit 2")
    Path("run/journal.sqlite").unlink()
    sound, server.script = server.script, lambda call: error(429, "pay", "insufficient_quota")
    assert (bigtom(line).status, counts(), counts("error"), bigtom("report run").status) == (1, [50], [50], 1)
    server.script, server.calls = sound, []
    assert (bigtom(f"{line} --max-tokens 99").status, bigtom(line).status, len(server.calls)) == (0, 0, 46)


@pytest.mark.parametrize("name", ["question", "tracked", "perceived", "grader"])
def test_a_change_to_any_wording_starts_another_table(bigtom, server, line, name, monkeypatch):
    method = {"tracked": "track", "perceived": "simtom"}.get(name, "0shot")
    line += f" --limit 1 --method {method} --grader {server.model(name='judge')}"
    server.script = lambda call: "Answer: A"
    bigtom(line)
    shutil.copytree(bundled("evals"), "evals")
    file = Path(f"evals/{name}.jinja")
    file.write_text(file.read_text().replace("kind.note }}", "kind.note }}!") if name == "question" else "Other.")
    monkeypatch.setattr(prompts, "bundled", lambda folder: Path(folder))
    for cached in ("_environment", "reworded"):
        getattr(prompts, cached).cache_clear()
    monkeypatch.delitem(vars(find_method(method)), "version")
    try:
        bigtom(line)
    finally:
        prompts._environment.cache_clear()
        prompts.reworded.cache_clear()
    assert len({table.prompt for table in bigtom_gen.report("run").tables}) == 2


@pytest.mark.slow
@pytest.mark.parametrize("before", [0, 1])
def test_a_killed_run_reports_what_finished_and_one_file_holds_its_calls(bigtom, server, line, before):
    assert not before or bigtom(f"{line} --limit 1 --condition 1_forward*").status == 0
    line, known = f"{line} --condition 1_forward*", len(server.calls)
    stalled, release = threading.Event(), threading.Event()
    server.script = lambda call: (len(server.calls) == known + 6 and (stalled.set(), release.wait(60)), "A")[-1]
    with started(f"{line} --concurrency 1") as process:
        assert stalled.wait(60)
        assert "INCOMPLETE" in bigtom("report run").out
        process.kill()
    release.set()
    Path("copy").mkdir()
    shutil.copy("run/journal.sqlite", "copy")
    outcome = bigtom("report run")
    assert (outcome.status, "INCOMPLETE" in outcome.out, counts(), counts("error")) == (
        1,
        True,
        [known + 5],
        [27 - known],
    )
    assert (bigtom(line.replace("-o run", "-o copy")).status, len(server.calls)) == (0, 32 + 1)


@pytest.mark.parametrize("kept", [0, 0.55, None])
def test_damaged_results_are_rebuilt_from_the_journal_or_else_are_missing(bigtom, server, line, kept):
    server.script = lambda call: Says("A", "length") if "ab3" in call.prompt else mind_reader(call.prompt)
    bigtom(line)
    file, before = Path("run/results.jsonl"), bigtom_gen.load_run("run").results
    whole = file.read_bytes()
    file.unlink() if kept is None else file.write_bytes(whole[: int(kept * len(whole))])
    assert (bigtom_gen.load_run("run").results, bigtom("report run").status) == (before, 0)
    Path("run/journal.sqlite").rename("journal")
    outcome = bigtom("report run --json")
    assert (outcome.status, '"complete": false' in outcome.out) == (1, True)
    Path("journal").rename("run/journal.sqlite")
    assert (bigtom(line).status, file.read_bytes(), len(server.calls)) == (0, whole, 92)


@pytest.mark.parametrize(("lost", "most"), [(100, 3), (4096, 4), (20_000, 20)])
def test_a_journal_that_was_cut_short_keeps_the_calls_that_are_whole(bigtom, server, line, lost, most):
    bigtom(line)
    Path("new").mkdir()
    Path("new/journal.sqlite").write_bytes(Path("run/journal.sqlite").read_bytes()[:-lost])
    outcome = bigtom(line.replace("-o run", "-o new"))
    assert (outcome.status, "journal.sqlite was damaged" in outcome.err) == (0, True)
    assert (read_jsonl("new/results.jsonl"), len(server.calls) - 92 <= most) == (read_jsonl("run/results.jsonl"), True)


def test_a_mistyped_model_leaves_no_trace_and_one_that_failed_can_be_given_up(bigtom, server, line):
    bigtom(line)
    before = {path.name: path.read_bytes() for path in Path("run").glob("*.json*")}
    server.script = lambda call: error(404, "no")
    assert bigtom(other := f"eval split --model {server.model(name='typo')} -o run").status == 2
    assert {path.name: path.read_bytes() for path in Path("run").glob("*.json*")} == before
    server.script = lambda call: (time.sleep(0.3), error(404, "no"))[-1] if call.body["model"] == "typo" else "A"
    assert bigtom(f"{other} --model n={server.model(name='n')}".replace("-o run", "-o both")).status == 2
    assert [table.model for table in bigtom_gen.report("both").tables] == ["n"]
    server.script = lambda call: error(402, "pay")
    assert (bigtom(other).status, bigtom("report run").status) == (1, 1)
    write_jsonl("run/asked.jsonl", read_jsonl("run/asked.jsonl")[:1])
    assert (bigtom("report run").status, counts()) == (0, [100])


def test_a_damaged_record_of_what_was_asked_is_made_again(bigtom, server, line):
    bigtom(line)
    whole = Path("run/asked.jsonl").read_bytes()
    Path("run/asked.jsonl").write_bytes(whole[:-100])
    assert (bigtom(line).status, Path("run/asked.jsonl").read_bytes(), len(server.calls)) == (0, whole, 92)


def test_a_reply_that_was_misread_is_scored_anew_without_a_call(bigtom, server, line):
    bigtom(line)
    first, *others = rows = read_jsonl("run/results.jsonl")
    write_jsonl("run/results.jsonl", [first | {"choice": 1 - first["choice"], "correct": False}, *others])
    assert "1 stored replies" in bigtom(line).err
    assert (read_jsonl("run/results.jsonl"), len(server.calls)) == (rows, 92)


def test_circularity_takes_the_fullest_table_that_all_runs_have(server):
    server.script = lambda call: Says("A", "length" if call.body["max_tokens"] < 9 else "stop")
    for name in "ab":
        write_split(name, 0, generator={"label": name})
        write_jsonl(f"{name}/scenarios.jsonl", [{"id": name, "slots": slots()}])
        for cap in (5, 50, 60)[: 3 if name == "a" else 2]:
            settings = bigtom_gen.Settings(max_tokens=cap)
            bigtom_gen.evaluate(name, f"a={server.model()}", f"run-{name}", settings=settings)
    (matrix,) = bigtom_gen.circularity(["run-a", "run-b"]).matrices
    assert (len(matrix.cells), "max_tokens=50" in matrix.notes[0]) == (2, True)


@pytest.mark.parametrize("count", [3, 4, 5])
def test_both_orders_put_every_option_at_every_position(bigtom, server, split, count):
    pair = [item for item in bigtom_gen.expand(split) if re.fullmatch("1_forward_belief_.*_belief", item.condition)]
    write_jsonl("mine.jsonl", [vars(item) | {"options": list("vwxyz"[:count]), "answer": 1} for item in pair])
    Path("mine.yaml").write_text("{name: mine, engine: fixed, items: mine.jsonl}")
    server.script = lambda call: "B"
    bigtom(f"eval split --suite mine.yaml --model {server.model()} -o run --both-orders")
    assert len({pair for row in read_jsonl("run/results.jsonl") for pair in enumerate(row["order"])}) == count**2
    cells = bigtom_gen.report("run").tables[0].rows[0].cells
    assert (cells["all"].accuracy, cells["joint"].accuracy) == pytest.approx((1 / count, 1 / count))
