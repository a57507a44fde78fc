import csv
import json
import re
from pathlib import Path

import pytest
from loopback import Raw
from samples import mind_reader, slots, write_jsonl, write_split

import bigtom_gen
from bigtom_gen.core.seeds import draw

PAIRS = "*_forward_belief_*_belief"


@pytest.fixture
def evaluate(server):
    """Splits a, b and c, of 40 scenarios that carry their generator's name."""
    for start, name in enumerate("abc"):
        scenarios = [{"id": f"{name}{n}", "slots": slots(100 * start + n, f"Mira{name}")} for n in range(40)]
        write_split(name, 0, generator={"label": name})
        write_jsonl(f"{name}/scenarios.jsonl", scenarios)

    def run(split, models, favoured="", folder=None, **options):
        def script(call):
            model, split = call.body["model"], re.search(r"Mira(\w)", call.prompt)[1]
            right = draw(100, model, call.prompt) < 60 + 35 * (model == split and model in favoured)
            return mind_reader(call.prompt) if right else mind_reader(call.prompt).translate({65: 66, 66: 65})[-1]

        server.script = script
        specs = [f"{name}={server.model(name=name)}" for name in models]
        return bigtom_gen.evaluate(split, specs, folder or f"run-{split}", **{"conditions": PAIRS} | options)

    return run


def test_two_generators_give_one_pooled_advantage(bigtom, evaluate):
    evaluate("a", "ab", "ab")
    evaluate("b", "a", "ab")
    evaluate("b", "b", "ab", folder="more")
    (matrix,) = json.loads(bigtom("circularity run-a run-b more --json").out)["matrices"]
    assert [(c["split"], c["evaluator"], c["own"], c["rank"]) for c in matrix["cells"]] == [
        *[("a", "a", True, 1), ("a", "b", False, 2), ("b", "a", False, 2), ("b", "b", True, 1)]
    ]
    (pooled,) = matrix["advantages"]
    assert pooled["points"]["low"] < 0.35 < pooled["points"]["high"]
    assert matrix["agreement"] == [{"splits": ["a", "b"], "same_order": 0, "pairs": 1, "tau": -1}]
    text = " ".join(bigtom("circularity run-a run-b more").out.split())
    assert "There is an own-split advantage" in text
    assert re.search(r"could have shown is \d+\.\d points\. Each model's own advantage takes 3", text)


@pytest.mark.slow
def test_three_generators_show_whose_advantage_it_is(evaluate):
    (matrix,) = bigtom_gen.circularity([evaluate(split, "abc", "b") for split in "abc"]).matrices
    assert [each.model for each in matrix.advantages[1:] if each.verdict == "advantage"] == ["b"]


@pytest.mark.parametrize(("favoured", "limit"), [("", 12), ("ab", 5)])
def test_few_scenarios_are_too_little_data(evaluate, favoured, limit):
    (matrix,) = bigtom_gen.circularity([evaluate(split, "ab", favoured, limit=limit) for split in "ab"]).matrices
    assert (matrix.verdict, matrix.conclusion[:15]) == ("too little data", "Too little data")


def test_what_is_missing_is_named(evaluate, server):
    runs = [evaluate("a", "ab", limit=2), evaluate("b", "a", limit=2), evaluate("c", "a", limit=2)]
    server.script = lambda call: Raw(500, "down")
    with pytest.raises(bigtom_gen.Incomplete):
        bigtom_gen.evaluate("c", f"b={server.model(name='b')}", "run-c", conditions=PAIRS, limit=2)
    (matrix,) = bigtom_gen.circularity([run.path for run in runs]).matrices
    assert matrix.missing == [
        "b has not been evaluated on b.",
        "b on c is incomplete, and left out. Finish run-c.",
        "c, the generator of c, is no evaluator. If it is, give it that label.",
    ]
    assert "no own-split advantage can be estimated" in matrix.conclusion


def test_splits_are_cut_to_the_same_conditions_and_it_is_said(evaluate):
    runs = [evaluate("a", "ab", limit=2), evaluate("b", "ab", limit=2, conditions="1_forward_belief_*_belief")]
    assert bigtom_gen.circularity(runs).matrices[0].notes == [
        "a is cut from 8 to the 4 questions and conditions that all runs share."
    ]


def test_a_model_under_other_settings_on_one_split_is_refused(bigtom, evaluate):
    evaluate("a", "ab", limit=1)
    evaluate("b", "ab", limit=1, settings=bigtom_gen.Settings(temperature=1))
    outcome = bigtom("circularity run-a run-b")
    assert (outcome.status, "different settings" in outcome.err) == (2, True)


def script(call):
    if call.kind == "item":
        return mind_reader(call.prompt)
    if call.kind == "verdict":
        return {"reading": "Sound.", "findings": []}
    number = int(re.search(r"This is scenario (\d+)", call.prompt)[1]) + 100 * (call.body["model"] == "b")
    written = slots(number, re.search(r"- name: (.*)", call.prompt)[1])
    return {name: written[name] for name in call.schema["properties"]}


def test_from_generators_alone_it_generates_evaluates_and_resumes(bigtom, server):
    server.script = lambda call: Raw(500, "down") if call.body["model"] == "x" else script(call)
    generators = " ".join(f"--generator {name}={server.model(name=name)}" for name in "ab")
    command = f"circularity {generators} --model x={server.model(name='x')} -n 2 -o study --json"
    assert bigtom(f"{command} --condition nope").status == 2
    assert server.calls == []
    assert bigtom(command).status == 1
    server.calls.clear()
    server.script = script
    (matrix,) = json.loads(bigtom(command).out)["matrices"]
    assert {call.kind for call in server.calls} == {"item"}
    assert [(cell["generator"], cell["evaluator"]) for cell in matrix["cells"] if cell["own"]] == [
        ("a", "a"),
        ("b", "b"),
    ]
    assert (len(matrix["cells"]), matrix["missing"]) == (6, [])


def test_a_limit_on_cost_holds_for_all_the_splits_and_runs_together(bigtom, server):
    # Each call takes 5 tokens to reply, and so a dollar.
    server.script = script
    models = " ".join(f"--generator {name}={server.model(name=name)} --price {name}=0/200000" for name in "ab")
    command = f"circularity {models} -n 1 -o study --condition 1_forward_belief_* --max-tokens 5 --max-cost"
    for _ in range(2):
        assert (bigtom(command, 23.5).status, len(server.calls)) == (1, 23)
    assert bigtom(command, 50).status == 0


def test_a_dry_run_counts_the_calls_and_topics_reach_every_generator(bigtom, server):
    server.script = script
    models = " ".join(f"--generator {name}={server.model(name=name)}" for name in "ab")
    command = f"circularity {models} -n 2 -o study --condition 1_forward_belief_* --topic beekeeping"

    def expected():
        return [load["calls"] for load in json.loads(bigtom(f"{command} --dry-run --json").out)["loads"]]

    # Each writes two drafts, which take a verdict and eight blind items each, and answers four items of four scenarios.
    assert (expected(), server.calls, Path("study").exists()) == ([2 * 10 + 4 * 4] * 2, [], False)
    assert bigtom(command).status == 0
    assert ["beekeeping" in call.prompt for call in server.calls if call.kind == "draft"] == [True] * 4
    assert expected() == [0, 0]


def test_it_is_written_in_the_forms_of_a_report(bigtom):
    for start, name in enumerate("ab"):
        write_split(name, 0, generator={"label": name})
        write_jsonl(f"{name}/scenarios.jsonl", [{"id": f"{name}{n}", "slots": slots(9 * start + n)} for n in range(3)])
        models = {"a": lambda messages: mind_reader(messages[-1]["content"]), "b": lambda messages: "No idea."}
        bigtom_gen.evaluate(name, models, f"on-{name}", conditions=PAIRS)
    forms = "--csv c.csv --markdown c.md --latex c.tex --html c.html --plots figures"
    assert bigtom(f"circularity on-a on-b {forms}").status == 0
    with Path("c.csv").open() as file:
        cells = [
            (row["split"], row["model"], row["value"]) for row in csv.DictReader(file) if row["section"] == "matrix"
        ]
    assert cells == [("a", "a", "1.0"), ("a", "b", "0.0"), ("b", "a", "1.0"), ("b", "b", "0.0")]
    assert all("Own-split advantage" in Path(name).read_text() for name in ("c.md", "c.tex", "c.html"))
    assert {path.name for path in Path("figures").iterdir()} == {f"circularity-paper-0shot.{n}" for n in ("pdf", "txt")}
