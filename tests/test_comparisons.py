import json
import re

import pytest
from loopback import Raw, Says, completion
from samples import mind_reader, read_jsonl, realist, write_split

import bigtom_gen
from bigtom_gen import InputError

PAIRS = "1_forward_belief_*_belief"


def by_name(call):
    return {"mind": mind_reader, "real": realist, "lazy": lambda prompt: "Answer: A"}[call.body["model"]](call.prompt)


@pytest.fixture
def evaluate(server):
    server.script = by_name
    write_split("split", 12)

    def run(folder, *names, **options):
        models = [f"{name}={server.model(name=name)}" for name in names]
        return bigtom_gen.evaluate("split", models, folder, **{"conditions": PAIRS} | options)

    return run


def gaps(comparison, row=0):
    return {column: cell.difference for column, cell in comparison.rows[row].cells.items()}


def test_two_runs_on_the_same_items_are_compared_cell_by_cell(evaluate):
    report = bigtom_gen.report([evaluate("a", "real"), evaluate("b", "mind"), "a"])
    (found,) = report.comparisons
    assert (found.first, found.second, found.overall.difference) == ("mind", "real", 0.5)
    assert gaps(found) == {"true belief": 0, "false belief": 1, "joint": 1}
    # Twelve wins of twelve, among three tests of cells.
    assert found.rows[0].cells["joint"].p_holm == pytest.approx(3 * 2 / 2**12, rel=0.4)
    assert re.search(r"with initial belief +\+0.0 \[\S+ \S+\]  +\+100.0 \[\S+ \S+\]\*", str(report))


@pytest.mark.parametrize("other", [{"limit": 6}, {"seed": 3}, {"both_orders": True}, {"conditions": "1_*_true_belief"}])
def test_runs_on_other_items_are_named_and_not_compared(bigtom, evaluate, other):
    evaluate("a", "real", conditions="1_*_belief")
    evaluate("b", "mind", **{"conditions": "1_*_belief"} | other)
    report = bigtom_gen.report(["a", "b"])
    assert report.comparisons == []
    assert "Overview" not in str(report)
    assert "2 different sets of items" in report.to_latex("position")
    assert "2 different sets of items" in bigtom("report a b --csv scores.csv").err


def test_common_cuts_runs_down_and_says_so(bigtom, evaluate):
    evaluate("a", "real")
    evaluate("b", "mind", limit=6)
    found = json.loads(bigtom("report a b --common --json").out)
    assert found["notes"] == ["real (a) is cut from 24 to the 12 questions that all answered."]
    assert found["comparisons"][0]["overall"]["scenarios"] == 6


def test_an_incomplete_run_is_not_compared_and_is_flagged_in_every_section(evaluate, server):
    evaluate("a", "real")
    server.script = lambda call: Raw(500, "down") if "ab5" in call.prompt else by_name(call)
    with pytest.raises(bigtom_gen.Incomplete):
        evaluate("b", "mind")
    assert bigtom_gen.report(["a", "b"]).comparisons == []
    assert "INCOMPLETE: 2 answers" in bigtom_gen.report(["a", "b"], common=True).to_markdown("comparisons")


def test_a_baseline_narrows_the_pairs(evaluate):
    run = evaluate("run", "real", "mind", methods=["0shot", "1shot"], limit=2)

    def pairs(baseline):
        return [(each.first, each.second) for each in bigtom_gen.report(run, baseline=baseline).comparisons]

    assert len(pairs(None)) == 4
    assert pairs("1shot") == [("real, 0shot", "real, 1shot"), ("mind, 0shot", "mind, 1shot")]
    assert pairs("real") == [("mind, 0shot", "real, 0shot"), ("mind, 1shot", "real, 1shot")]
    assert len(pairs("mind, 1shot")) == 3
    with pytest.raises(InputError, match="Did you mean 'mind'"):
        pairs("mint")


def test_series_that_differ_in_settings_have_names_that_say_so(evaluate):
    evaluate("run", "real", limit=1)
    report = bigtom_gen.report(evaluate("run", "real", limit=1, settings=bigtom_gen.Settings(temperature=1)))
    assert [table.name for table in report.tables] == ["real, default settings", "real, temperature=1.0"]


def test_the_effect_of_stating_the_initial_belief(evaluate, server):
    server.script = lambda call: (mind_reader if "sugar. Mira believes" in call.prompt else realist)(call.prompt)
    (effect,) = bigtom_gen.report(evaluate("run", "m", conditions=["*_forward_belief_*_belief", "1_back*"])).effects
    assert (effect.first, effect.second, effect.within) == ("with initial belief", "without initial belief", "m")
    assert (effect.overall.difference, len(effect.rows)) == (0.5, 1)
    assert gaps(effect) == {"true belief": 0, "false belief": 1, "joint": 1}


def test_position_bias(evaluate):
    lazy, mind = (t.position for t in bigtom_gen.report(evaluate("run", "lazy", "mind", both_orders=True)).tables)
    assert (lazy.picked_first.accuracy, lazy.key_first, lazy.consistent.accuracy) == (1, 0.5, 0)
    assert (mind.picked_first.accuracy, mind.consistent.accuracy) == (0.5, 1)


def test_distances_from_the_published_figures(evaluate):
    found = {each.reference: each for each in bigtom_gen.report(evaluate("run", "real")).distances}
    assert gaps(found["gpt-4"]) == pytest.approx({"true belief": 1 - 0.91, "joint": -0.9})
    assert found["humans"].mean_absolute == pytest.approx((0.0125 + 0.975) / 2)
    assert found["humans"].rows[0].cells["joint"].high == pytest.approx(
        -0.975 + (0.2425**2 + 0.037**2) ** 0.5, abs=1e-3
    )


def test_tokens_count_a_repeated_prompt_once_and_cost_needs_a_price(bigtom, evaluate, server):
    run = evaluate("run", "real", conditions=(), limit=1)
    (usage,) = bigtom_gen.report(run).usage
    assert (usage.calls, len(server.calls), usage.input_tokens, usage.output_tokens) == (23, 23, 460, 115)
    assert usage.cost is None
    assert "$0.0069 (as given)" in bigtom("report run --section usage --price real=$10/20").out
    assert "is no price" in bigtom("report run --price real=10").err
    assert "unknown model 'x'" in bigtom("report run --price x=1/2").err


@pytest.mark.parametrize(("name", "cost"), [("gpt-4o-2024-08-06", (20 * 2.5 + 5 * 10) / 1e6), ("gpt-unheard-of", None)])
def test_a_providers_model_has_its_list_price(monkeypatch, server, split, name, cost):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    run = bigtom_gen.evaluate(split, f"openai/{name}", "run", conditions="1_percept*", limit=1)
    assert bigtom_gen.report(run).usage[0].cost == pytest.approx(cost)


def test_an_example_of_another_condition_is_a_method_that_can_be_compared(evaluate, server):
    def mimic(call):
        copies_true_belief = "has changed with it" in call.body["messages"][1]["content"]
        return (realist if copies_true_belief else mind_reader)(call.prompt)

    server.script = mimic
    methods = ["1shot-cot", "1shot-cot@1_forward_action_true_belief", "1shot-cot@0_forward_belief_false_belief"]
    (found,) = bigtom_gen.report(evaluate("run", "m", methods=methods)).comparisons
    assert (found.first, gaps(found)["false belief"]) == ("m, 1shot-cot@1_forward_action_true_belief", -1)
    example = server.calls[-1].body["messages"][0]["content"]
    assert example.endswith("B) Tamsin will walk over to the compost bin.")


@pytest.mark.parametrize("method", ["0shot@1_forward_action_true_belief", "1shot@backward", "1shot@"])
def test_an_example_that_cannot_be_is_refused(evaluate, server, method):
    with pytest.raises(InputError, match="example"):
        evaluate("run", "real", methods=method)
    assert server.calls == []


def test_a_failure_stands_beside_its_match_with_the_differing_sentence_and_the_reasoning(evaluate, server):
    def thinking(call):
        body = completion(Says(realist(call.prompt)))
        body["choices"][0]["message"]["reasoning_content"] = "It holds salt."
        return Raw(200, body)

    server.script = thinking
    (failure,) = bigtom_gen.report(evaluate("run", "m", limit=1)).failures()
    marked = [[side.sentences[index] for index in side.marked] for side in (failure.failed, failure.matched)]
    assert marked == [["Mira is out in the yard."], ["Mira watches the helper."]]
    assert failure.failed.options[failure.failed.choice] == "Mira believes the jar holds salt."
    assert failure.failed.reasoning == read_jsonl("run/results.jsonl")[0]["reasoning"] == "It holds salt."
