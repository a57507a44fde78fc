import csv
import json
import re
from pathlib import Path

import pytest
from samples import mind_reader, read_jsonl, realist, write_jsonl, write_split
from scipy.stats import binomtest

import bigtom_gen
from bigtom_gen.reports.baselines import baselines
from bigtom_gen.stats.estimates import estimate


def cells(table, inference, **factors):
    row = next(row for row in table.rows if (row.inference, row.factors) == (inference, factors))
    return {name: cell.accuracy for name, cell in row.cells.items()}


def test_a_realist_passes_true_beliefs_and_controls_and_fails_the_rest(server, split):
    server.script = lambda call: realist(call.prompt)
    (table,) = bigtom_gen.report(bigtom_gen.evaluate(split, server.model(), "run")).tables
    assert len(table.rows) == 13
    for inference in ("forward_belief", "forward_action", "backward_belief"):
        for stated in "01":
            pair = cells(table, inference, initial_belief=stated, pair="belief")
            assert pair == {"true belief": 1, "false belief": 0, "joint": 0}
            assert set(cells(table, inference, initial_belief=stated, pair="control").values()) == {1}
    assert cells(table, "percept_to_belief", pair="belief") == {"true belief": 1}
    assert table.accuracy.accuracy == pytest.approx(19 / 25)


def test_joint_accuracy_needs_both_items_of_the_same_scenario(bigtom, server, split):
    def script(call):
        wrong = ("ab0" in call.prompt and "watches" in call.prompt) or ("ab1" in call.prompt and "yard" in call.prompt)
        return "Who knows." if wrong else mind_reader(call.prompt)

    server.script = script
    outcome = bigtom(f"eval split --model {server.model()} -o run --condition 1_forward_belief_*_belief")
    # Wilson's interval is 30–95% for 3 of 4, and 15–85% for 2 of 4.
    ours = r"with initial belief +75.0 \[30, 95\] +75.0 \[30, 95\] +50.0 \[15, 85\] +4"
    assert re.search(ours + r"\n +humans\* +98.8 \[96, 100\] +97.5 \[94, 100\]", outcome.out)
    assert "measured on the authors' items" in outcome.out
    row = json.loads(bigtom("report run --json").out)["tables"][0]["rows"][0]
    assert (row["cells"]["joint"]["accuracy"], row["humans"]["joint"]["accuracy"]) == (0.5, 0.975)


def test_half_a_pair_gives_no_joint_accuracy_and_unmeasured_rows_no_humans(server, split):
    run = bigtom_gen.evaluate(split, server.model(), "run", conditions="0_forward_belief_true_*")
    (table,) = bigtom_gen.report(run).tables
    assert table.columns == ["true belief"]
    assert [row.humans for row in table.rows] == [{}, {}]


def test_a_model_that_helped_to_make_the_split_is_flagged(bigtom, server):
    roles = {"generator": {"label": "writer", "spec": "openai/m"}, "verifier": {"label": "Judge", "spec": "file/f"}}
    write_split("split", 1, **roles)
    models = [f"a={server.model()}", f"judge={server.model(name='n')}", f"c={server.model(name='f')}"]
    report = bigtom_gen.report(bigtom_gen.evaluate("split", models, "run", conditions="1_percept*"))
    assert [table.roles for table in report.tables] == [["generator"], ["verifier"], []]
    assert "This model was the split's generator" in str(report)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda rows: rows + rows[:1], "an answer stands twice"),
        (lambda rows: [rows[0] | {"correct": not rows[0]["correct"]}], "disagrees with the key"),
        (lambda rows: [rows[0] | {"item_id": "x"}], "is not in items.jsonl"),
    ],
)
def test_results_that_do_not_fit_their_items_are_not_scored(bigtom, server, split, edit, message):
    bigtom_gen.evaluate(split, server.model(), "run", conditions="1_percept*")
    write_jsonl(Path("run/results.jsonl"), edit(read_jsonl("run/results.jsonl")))
    outcome = bigtom("report run")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(("right", "count"), [(0, 12), (1, 1), (7, 12), (198, 200), (200, 200)])
def test_single_outcomes_get_wilsons_interval(right, count):
    found = estimate([[1.0]] * right + [[0.0]] * (count - right))
    assert (found.low, found.high) == pytest.approx(binomtest(right, count).proportion_ci(method="wilson"))


def test_the_figures_of_humans_and_models_are_the_published_ones(shared):
    with (shared / "bigtom/published.csv").open() as file:
        _, *rows = csv.reader(file)
    published = {(*row[:2], row[2].replace("_", " ")): [float(cell) for cell in row[3:] if cell] for row in rows}
    assert published == {
        (source, inference, column): list(dict(figure).values()) if source == "human" else [figure]
        for source, inferences in {"human": baselines().humans, **baselines().models}.items()
        for inference, figures in inferences.items()
        for column, figure in figures.items()
    }
