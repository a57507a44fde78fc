"""Items that are given directly, families and answer kinds."""

import asyncio
import json
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from samples import mind_reader, read_jsonl, write_jsonl

import bigtom_gen
from bigtom_gen import AnswerKind, Family, InputError, Item, evaluate, report

FIELDS = {"story": "Ines goes out.", "question": "Where is she?", "options": ["In", "Out"], "answer": "Out"}
OWN = """
import bigtom_gen
class Names(bigtom_gen.AnswerKind):
    name, form, note = "names", '"Answer: NAME NAME"', "Name all of them."
    def read(self, reply, question):
        return tuple(reply.split()[1:]) or None
    def score(self, item, answer):
        return len({*answer} & {*item.answer}) / len(item.answer)
class Who(bigtom_gen.Family):
    name, slots, kinds = "who", {"name"}, [Names()]
    def items(self, scenario, seed):
        texts = {"story": scenario.slots["context"], "question": "Who?"}
        yield bigtom_gen.Item.of(**texts, answer=("Mira", "Jon"), kind="names", scenario_id=scenario.id)
"""


def test_some_of_a_splits_items_score_as_they_do_in_it(split):
    models = {"m": lambda messages: mind_reader(messages[-1]["content"])}
    evaluate((item for item in bigtom_gen.expand(split) if "forward" in item.condition), models, "given", limit=3)
    evaluate(split, models, "whole", limit=3, conditions="*forward*")
    assert report("given").tables[0].rows == report("whole").tables[0].rows


def test_a_dict_is_an_item_and_a_run_of_items_grows_but_never_mixes(server):
    evaluate([FIELDS], server.model(), "run", both_orders=True)
    run = evaluate([FIELDS, FIELDS | {"story": "Jo stays.", "answer": 0}], server.model(), "run")
    assert ([result.correct for result in run.results], len(server.calls)) == ([False, True, True], 3)
    with pytest.raises(InputError, match="holds answers to other items"):
        evaluate([replace(run.items[0], answer=0), run.items[1]], server.model(), "run")


def test_a_frame_of_items_keeps_its_ids_and_a_group_spans_stories(server):
    rows = [FIELDS | {"id": n, "story": f"Story {n}.", "answer": 0, "group": "pair", "group_size": 2} for n in (7, 8)]
    run = evaluate(pd.DataFrame(rows), server.model(), "run")
    assert ([item.id for item in run.items], report(run).tables[0].rows[0].cells["joint"].value) == (["7", "8"], 1)


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([], "of: none"),
        (["text"], "item 1 is no Item"),
        ([FIELDS | {"colour": "red"}], "unexpected keyword argument 'colour'"),
        ([FIELDS, FIELDS], "item 2: an earlier item has the id"),
        ([FIELDS | {"answer": "B"}], "must count from 0 to 1, and is 'B'"),
        ([FIELDS | {"answer": True}], "must count from 0 to 1"),
        ([FIELDS | {"options": ["Out"]}], "it needs 2 to 26 options"),
        ([FIELDS | {"kind": "number"}], "unknown kind 'number'"),
        ([FIELDS | {"options": {"A": "In", "B": "Out"}}], "a list of texts"),
        ([FIELDS | {"condition": 1}], "must be texts"),
        ([FIELDS | {"answer": {1}}], "stored as JSON"),
        ([FIELDS | {"group": "g"}, FIELDS | {"group": "g", "question": "Why?"}], "has 2 items"),
        ([FIELDS, FIELDS | {"suite": "other"}], "items of one suite"),
    ],
)
def test_an_unfit_item_is_refused_before_any_call(server, items, message):
    with pytest.raises(InputError, match=message):
        evaluate(items, server.model(), "run")
    assert server.calls == []


def test_a_family_and_its_kind_in_one_file_give_partial_scores_that_report_without_the_file(bigtom, server, split):
    Path("own.py").write_text(OWN)
    replies = {"ab0": "<think>Jon?</think>Answer: Mira", "ab1": "Answer: Jon Mira", "ab2": "Answer: Al", "ab3": "Hm."}
    server.script = lambda call: next(reply for word, reply in replies.items() if word in call.prompt)
    line = f"eval split --suite own:Who --model {server.model()} -o run"
    assert [bigtom(line).status, bigtom(line).err, len(server.calls)] == [0, "", 4]
    assert '"Answer: NAME NAME"' in server.calls[0].prompt and server.calls[0].prompt.endswith(
        "Who?\n\nName all of them."
    )
    assert "only `eval` and `expand`" in bigtom("export split out --to hf --suite own:Who").err
    Path("own.py").write_text("raise SystemExit('A run never imports code.')")
    del sys.modules["own"]
    found = report("run")
    assert (found.tables[0].accuracy.accuracy, found.tables[0].statuses["unparsed"]) == ((0.5 + 1 + 0 + 0) / 4, 1)
    assert next((each.failed.parsed, each.failed.expected) for each in found.failures()) == (
        '["Mira"]',
        '["Mira", "Jon"]',
    )
    assert bigtom("report run --html page.html --csv figures.csv").status == 0


def test_what_finished_before_a_kill_is_reported_without_the_code(split):
    class Stop(BaseException):
        pass

    async def method(question, ask):
        if "ab3" in question.story:
            while len(read_jsonl("run/results.jsonl")) < 3:
                await asyncio.sleep(0.01)
            raise Stop
        return await ask(question.prompt())

    with pytest.raises(Stop):
        evaluate(split, lambda messages: "Answer: A", "run", methods=method, conditions="1_percept*")
    assert (report("run").tables[0].statuses["answered"], report("run").complete) == (3, False)


def test_neither_a_template_nor_a_run_can_name_code(bigtom, server, split):
    Path("trap.py").write_text("open('sprung', 'w')")
    evaluate(split, server.model(), "run", limit=1)
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["commands"][0] |= {
        "methods": ["trap:f"],
        "suite": "trap:f",
        "models": ["py/trap:f"],
        "grader": "py/trap:f",
    }
    Path("run/run.json").write_text(json.dumps(manifest))
    write_jsonl("run/asked.jsonl", [row | {"method": "trap:f"} for row in read_jsonl("run/asked.jsonl")])
    assert bigtom("report run").status == 1
    Path("run/asked.jsonl").unlink()
    assert bigtom("report run").status == 0
    Path("own.yaml").write_text("{name: t, suites: ['trap:f'], slots: {a: {about: A.}}, variables: {v: {values: [1]}}}")
    assert "unknown suite" in bigtom("check own.yaml").err
    assert not Path("sprung").exists()


class Loose(AnswerKind):
    name, form = "loose", "anything"

    def read(self, reply, question):
        return reply

    def score(self, item, answer):
        return item.answer


class Careless(Family):
    name = "careless"

    def items(self, scenario, seed):
        return [Item.of(**FIELDS)]


def test_a_score_out_of_range_and_an_item_of_no_scenario_are_refused(server, split):
    for score in (2, None):
        with pytest.raises(InputError, match=f"gave the score {score}"):
            evaluate([FIELDS | {"kind": "loose", "answer": score}], server.model(), f"run{score}", kinds=Loose())
    with pytest.raises(InputError, match=r"scenario s0: make each item with Item.of\(scenario_id"):
        evaluate(split, server.model(), "other", suite=Careless)
