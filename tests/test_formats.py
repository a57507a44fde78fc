"""What releases stored, which every later one must open. tests/fixtures/README.md says what the samples are."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from fnmatch import fnmatch
from pathlib import Path

import pytest
from sites import Visitor
from test_generate import Crew

import bigtom_gen
from bigtom_gen.training.reward_model import load_reward_model

FIXTURES = Path(__file__).parent / "fixtures"
PAIR = "1_forward_belief_*_belief"


@pytest.fixture(autouse=True, params=sorted(path.name for path in FIXTURES.glob("format-*")))
def stored(request):
    shutil.copytree(FIXTURES / request.param, Path(), dirs_exist_ok=True)


def test_a_split_opens_and_gives_the_items_that_its_run_answered():
    split = bigtom_gen.load_split("split")
    assert [scenario.provenance["generator"] for scenario in split.scenarios] == ["stand-in"] * 2
    items = list(bigtom_gen.expand(split))
    assert len(items) == 50
    assert bigtom_gen.load_run("run").items == [item for item in items if fnmatch(item.condition, PAIR)]


def test_a_run_keeps_its_scores_and_its_journal_saves_every_call():
    results = bigtom_gen.load_run("run").results
    (table,) = bigtom_gen.report("run").tables
    assert (len(results), table.accuracy.accuracy) == (4, 0.5)
    Path("again").mkdir()
    shutil.copy("run/journal.sqlite", "again")
    assert bigtom_gen.evaluate("split", "stand-in=file/box", "again", conditions=PAIR).results == results


def test_a_run_goes_on_at_another_port_and_repeats_no_call(server):
    models = [f"o={server.model()}", f"a={server.model('anthropic', 'n')}"]
    options = {"conditions": PAIR, "both_orders": True, "grader": f"judge={server.model(name='judge')}"}
    before = bigtom_gen.load_run("api-run").results
    assert bigtom_gen.evaluate("split", models, "api-run", **options).results == before
    Path("again").mkdir()
    shutil.copy("api-run/journal.sqlite", "again")
    assert (bigtom_gen.evaluate("split", models, "again", **options).results, server.calls) == (before[:16], [])


@pytest.mark.parametrize("kept", [0, 5, 11, 18])
def test_a_run_whose_results_were_cut_is_rebuilt_from_its_journal(kept):
    before, lines = bigtom_gen.load_run("api-run").results, Path("api-run/results.jsonl").read_text().splitlines(True)
    Path("api-run/results.jsonl").write_text("".join(lines[:kept]))
    assert sorted(map(repr, bigtom_gen.load_run("api-run").results)) == sorted(map(repr, before))


def test_a_run_that_was_cut_and_has_no_journal_is_incomplete():
    Path("run/results.jsonl").write_text("".join(Path("run/results.jsonl").read_text().splitlines(True)[:2]))
    Path("run/journal.sqlite").unlink()
    assert [table.statuses["error"] for table in bigtom_gen.report("run").tables] == [2]


def test_rows_that_a_later_command_lost_are_missing_without_the_journal():
    Path("api-run/results.jsonl").write_text("".join(Path("api-run/results.jsonl").read_text().splitlines(True)[:-1]))
    Path("api-run/journal.sqlite").unlink()
    assert [table.statuses["error"] for table in bigtom_gen.report("api-run").tables] == [0, 0, 1]


def test_a_journal_alone_goes_on_at_another_port(server):
    Path("alone").mkdir()
    shutil.copy("api-run/journal.sqlite", "alone")
    with pytest.raises(bigtom_gen.InputError, match="two models here have that name"):
        bigtom_gen.evaluate("split", [f"o={server.model()}", f"p={server.model()}/x"], "alone", conditions=PAIR)
    assert (
        len(bigtom_gen.evaluate("split", f"o={server.model()}", "alone", conditions=PAIR).results),
        server.calls,
    ) == (4, [])


def test_a_run_that_pooled_two_models_is_flagged():
    with closing(sqlite3.connect("api-run/journal.sqlite")) as journal, journal:
        journal.execute("UPDATE calls SET reply = json_set(reply, '$.served_by', 'qwen') WHERE rowid % 2")
    assert re.search("MIXED: the server answered as (m and as qwen|qwen and as m)", str(bigtom_gen.report("api-run")))


def test_a_split_that_was_left_unfinished_goes_on_at_another_port(server):
    crew = Crew(server)
    split = bigtom_gen.generate("api-split", f"o={server.model()}", suites="paper", n=2, blind_items=0)
    assert (len(split.scenarios), crew.asked()) == (2, {"verdict": 1})


def test_a_study_keeps_its_answers_and_goes_on():
    from fastapi.testclient import TestClient

    from bigtom_gen.store.study_design import Design
    from bigtom_gen.studies.opening import open_study
    from bigtom_gen.studies.texts import Texts
    from bigtom_gen.web.study_site import StudySite

    assert [result.correct for result in bigtom_gen.load_run("study").results] == [True] * 4
    assert len(json.loads(bigtom_gen.report(["study", "run"]).to_json())["studies"]) == 1
    with open_study(["split"], Path("study"), "paper", Design.of("answer", [PAIR], None, 2, 3, 1), 0, Texts()) as study:
        Visitor(TestClient(StudySite(study).build()), "?PROLIFIC_PID=scripted2").take_part()
    assert len(bigtom_gen.load_run("study").results) == 6


def test_a_game_keeps_its_episodes_and_can_be_extended():
    assert "2 episodes" in str(bigtom_gen.report("game"))
    before = Path("game/episodes.jsonl").read_text().splitlines()
    run = bigtom_gen.play("reference", "scripted", "game", episodes=3, cards=2, turns=2)
    assert [episode.setup for episode in run.episodes[:2]] == [json.loads(line)["setup"] for line in before]
    assert len(run.episodes) == 3


def test_a_reward_model_opens():
    small = load_reward_model(Path("reward"))
    assert (small.state_head.shape, small.reply_head.shape) == ((8, 6), (17,))
