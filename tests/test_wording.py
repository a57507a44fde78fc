"""Wording that varies between scenarios, the share of it that is held out, and suites' rules and versions."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from samples import all_slots, first_slots, write_split
from test_generate import Crew

import bigtom_gen
from bigtom_gen.core.text import sentences
from bigtom_gen.rewards import exact_data

GREETINGS = """name: greetings
rules: Nobody is asleep.
variables:
  hello: {says: [One., Two., Three., Four.]}
  mood:
    values: [glad, sad]
    says: {glad: [A smile., A grin., A laugh., A cheer.], sad: [A frown., A sigh., A sob., A groan.]}
    question: How is $name?
    options: {glad: Glad., sad: Sad.}
  reason: {unless: why_old, says: for no reason}
  why: {says: All <reason>.}
conditions:
  - {name: $mood, group: both, inference: mood, show: [hello, mood, why], ask: mood, cross: {mood: [glad, sad]}}
"""


@pytest.fixture
def greetings():
    Path("greetings.yaml").write_text(GREETINGS)
    write_split("split", 60, fill=lambda number: (all_slots if number % 2 else first_slots)(number))
    return "greetings.yaml"


def test_each_scenario_draws_one_phrasing_for_all_its_items_and_prefers_its_own_slot(greetings):
    items = list(bigtom_gen.expand("split", greetings))
    pairs = [(sentences(glad.story), sentences(sad.story)) for glad, sad in zip(items[::2], items[1::2], strict=True)]
    assert all(glad[0] == sad[0] for glad, sad in pairs)
    assert {glad[0] for glad, _ in pairs} == {"One.", "Two.", "Three.", "Four."}
    matched = {("A smile.", "A frown."), ("A grin.", "A sigh."), ("A laugh.", "A sob."), ("A cheer.", "A groan.")}
    assert {(glad[1], sad[1]) for glad, sad in pairs} == matched
    assert [glad[2] for glad, _ in pairs] == ["All for no reason.", "All planning a cake."] * 30


def test_a_phrasing_that_hides_the_key_is_refused(greetings):
    Path(greetings).write_text(GREETINGS.replace("A frown.", "A smile."))
    with pytest.raises(bigtom_gen.InputError, match="same story but different keys"):
        list(bigtom_gen.expand("split", greetings))


def test_an_export_holds_the_last_quarter_of_the_phrasings_out_of_training(greetings):
    bigtom_gen.export_split("split", "out", suites=greetings, train_share=0.5)
    train, test = (pq.read_table(*Path("out/data/greetings").glob(f"{part}-*")) for part in ("train", "test"))
    assert {story.split()[0] for story in train["story"].to_pylist()} == {"One.", "Two.", "Three."}
    assert {story.split()[0] for story in test["story"].to_pylist()} == {"Four."}
    assert {*test["rules"].to_pylist()} == {"Nobody is asleep."}


@pytest.mark.parametrize("suite", ["robust", "second-order", "nested", "dialogue"])
def test_training_sees_no_sentence_frame_that_it_is_tested_on(suite):
    data = exact_data(write_split("split", 10, fill=all_slots), suite)

    def frames(part):
        stories = (re.search(r"Story: (.*)\n\nQuestion", row["prompt"][0]["content"], re.S)[1] for row in data[part])
        return {text for story in stories for text in sentences(story) if re.search("refills|helper", text)}

    assert frames("test") and frames("train").isdisjoint(frames("test"))


@pytest.mark.parametrize("method", ["0shot", "1shot-cot", "simtom", "mine.jinja"])
def test_every_method_shows_the_rules_before_the_story(greetings, method):
    Path("mine.jinja").write_text("{{ instruction }} {{ story }} {{ question }} {{ options }}")
    prompts = []

    def model(messages):
        prompts.append(messages[-1]["content"])
        return "Answer: A"

    bigtom_gen.evaluate("split", model, "run", suite=greetings, methods=method, limit=1)
    final = [prompt for prompt in prompts if "Glad." in prompt]
    assert final and all(prompt.index("Nobody is asleep.") < prompt.index("How is") for prompt in final)


def test_an_item_without_rules_is_stored_as_before():
    assert "rules" not in json.loads(next(bigtom_gen.expand("builtin")).to_json())


def test_a_run_of_an_earlier_version_reports_and_is_never_mixed_with_the_new(bigtom, server, greetings):
    line = f"eval split --suite {greetings} --limit 2 --model {server.model()} -o"
    bigtom(f"{line} old")
    manifest = json.loads(Path("old/run.json").read_text())
    del manifest["suite_version"]
    Path("old/run.json").write_text(json.dumps(manifest))
    Path(greetings).write_text(f"version: 2\n{GREETINGS.replace('All <', 'And all <')}")
    assert "version 1 of greetings, which is now at version 2" in bigtom(f"{line} old").err
    assert "suite greetings (version 2)" in bigtom(f"{line} new").out
    report = bigtom_gen.report(["old", "new"])
    assert ([table.suite_version for table in report.tables], report.comparisons) == ([1, 2], [])
    assert "not comparable: old has version 1, new has version 2" in " ".join(str(report).split())
    assert "not comparable" in bigtom("circularity old new").err


@pytest.mark.parametrize("staged", [False, True])
def test_a_draft_that_was_paid_for_under_the_earlier_slots_is_not_written_again(server, staged):
    crew = Crew(server)
    crew.item = lambda call: "A"
    bigtom_gen.generate("made", f"m={server.model()}", n=1, staged=staged)
    Path("split").mkdir()
    shutil.copy("made/journal.sqlite", "split")
    with closing(sqlite3.connect("split/journal.sqlite")) as journal, journal:
        renamed = "replace(request, 'asks_keep', 'custom'), replace(reply, 'asks_keep', 'custom')"
        journal.execute(f"UPDATE calls SET (key, request, reply) = (key || 'x', {renamed})")
    written = crew.asked()["draft"]
    (scenario,) = bigtom_gen.generate("split", f"m={server.model()}", n=1, staged=staged).scenarios
    assert (crew.asked()["draft"], scenario.slots["custom"]) == (written, "asks that it be kept")
