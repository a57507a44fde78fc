"""Answers as pandas frames, and the figures over several samples."""

import pandas as pd
import pytest
from samples import all_slots, realist, write_split

import bigtom_gen


def test_a_run_has_a_row_for_each_answer_with_its_item_and_factors(split):
    run = bigtom_gen.evaluate(
        split, lambda messages: realist(messages[-1]["content"]), "run", conditions="1_forward_belief_*_belief"
    )
    frame = run.to_pandas()
    assert frame.groupby("belief")["correct"].mean().to_dict() == {"false": 0, "true": 1}
    assert list(frame["story"]) == [item.story for item in run.items]
    assert list(frame["choice"]) == list(pd.DataFrame(run.results)["choice"]) == [row.choice for row in run.results]
    reported = bigtom_gen.report(run, conditions="*true*").to_pandas()
    assert (len(reported), set(reported["run"]), reported["score"].mean()) == (4, {"run"}, 1)


def test_a_sweep_can_be_grouped_merged_and_saved(split):
    for system, settings in [(None, None), ("Be brief.", bigtom_gen.Settings(temperature=1, extra={"k": 2}))]:
        run = bigtom_gen.evaluate(
            split, lambda messages, **_: "A", "run", methods="simtom", system=system, settings=settings, limit=1
        )
    run.to_pandas().to_parquet("answers.parquet")
    frame = pd.read_parquet("answers.parquet")
    assert frame.groupby("system")["k"].count().to_dict() == {"": 0, "Be brief.": 25}
    assert len(frame.merge(bigtom_gen.load_split(split).to_pandas("paper"), on="item_id")) == 50


def test_a_factor_never_takes_the_place_of_a_field():
    split = bigtom_gen.load_split(write_split("split", 2, all_slots))
    frame = bigtom_gen.evaluate(split, lambda messages: "A", "run", suite="nested", conditions="order3*").to_pandas()
    assert (set(frame["factor_order"]), set(frame["order"])) == ({"3"}, {(0, 1)})
    assert (list(split.to_pandas()["name"]), len(split.to_pandas("paper"))) == (["Mira"] * 2, 50)
    assert list(bigtom_gen.play("reference", "scripted", "game", episodes=2, cards=2).to_pandas()["number"]) == [0, 1]


def test_samples_give_a_majority_vote_and_consistency():
    # The key is A. ? is a reply without an answer.
    samples = {"first": "AAB?", "second": "ABAB", "third": "B???", "fourth": "????"}
    left = {story: iter(replies) for story, replies in samples.items()}

    def model(messages):
        return f"Answer: {next(next(own for story, own in left.items() if story in messages[0]['content']))}"

    items = [{"story": story, "question": "Which?", "options": ["One", "Two"], "answer": 0} for story in samples]
    found = bigtom_gen.report(bigtom_gen.evaluate(items, model, "run", samples=4))
    (table,) = found.tables
    figures = table.accuracy.accuracy, table.majority.accuracy, table.consistency.accuracy
    assert figures == pytest.approx((4 / 16, (1 + 0.5) / 4, (1 + 2) / 6 / 4))
    assert "Majority vote 37.5" in str(found) and '"majority",0.375' in found.to_csv()
    assert "Majority" not in str(bigtom_gen.report(bigtom_gen.evaluate(items, lambda messages: "A", "once")))
