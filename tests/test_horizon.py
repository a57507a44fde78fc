import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from samples import read_jsonl, write_jsonl

from bigtom_gen import (
    CallFailed,
    Dispatch,
    Incomplete,
    InputError,
    Item,
    Ladder,
    Reply,
    Waiting,
    evaluate,
    horizon,
    load_run,
    report,
)
from bigtom_gen.core.seeds import Dice


class Counting(Ladder):
    name = "counting"

    def make(self, scenario, level, task, dice):
        return [Item.of(story=f"Level {level}, draw {dice.random()}.", question="Is it so?", answer="yes")]


def level_in(text):
    return int(re.search(r"Level (\d+)", text)[1])


def reply(text, half):
    return "Answer: yes" if Dice(text).chance(1 / (1 + (level_in(text) / half) ** 5)) else "Answer: no"


def able(half):
    return lambda messages: reply(messages[0]["content"], half)


def test_models_are_placed_on_one_scale_and_told_apart(split):
    models = {"none": lambda _: "Answer: no", "low": able(4), "high": able(20), "all": lambda _: "Answer: yes"}
    scored = report(horizon(split, models, "run", suites=Counting, items=60))
    none, low, high, every = scored.horizons
    assert low.half.low < 4 < low.half.high < high.half.low < 20 < high.half.high
    assert low.most.level < low.half.level
    assert [(each.half.place, each.half.level) for each in (none, every)] == [("below", None), ("above", None)]
    assert sum(step.asked for step in none.levels) <= 24 and every.levels[-1].level == 64
    (pair,) = (each for each in scored.horizon_ratios if (each.first, each.second) == ("high", "low"))
    assert pair.ratio.low < 5 < pair.ratio.high and pair.ratio.p_holm < 0.001
    text = scored.to_text("horizons")
    assert "below 1" in text and "above 64" in text
    assert list(scored.plots) == ["horizon-counting"] and "half_above" in scored.to_csv()
    assert json.loads(scored.to_json())["horizons"][1]["half"]["level"] == low.half.level


def test_rounds_through_files_and_in_parts_ask_what_one_go_asks(split):
    whole, rounds = horizon(split, able(6), "whole", suites=Counting, items=40), 0
    for most in (17, 40):
        while True:
            try:
                run = horizon(split, "file/f", "run", suites=Counting, items=most)
                break
            except Waiting:
                asked, rounds = read_jsonl("f/requests.jsonl"), rounds + 1
                lines = [
                    {"custom_id": r["custom_id"], "content": reply(r["body"]["messages"][0]["content"], 6)}
                    for r in asked
                ]
                write_jsonl(f"f/answers{rounds}.jsonl", lines)
    assert [(r.item_id, r.correct) for r in run.results] == [(r.item_id, r.correct) for r in whole.results]
    assert rounds <= 5


def test_the_cost_limit_holds_over_all_rounds(split, server):
    server.script = lambda call: reply(call.prompt, 6)

    def run(dollars):
        dispatch = Dispatch(max_cost=dollars, prices={"m": (1000, 1000)})
        return horizon(split, f"m={server.model()}", "run", suites=Counting, items=60, dispatch=dispatch)

    with pytest.raises(Incomplete, match="max-cost"):
        run(1)
    assert len(server.calls) > 12 and report("run", prices={"m": (1000, 1000)}).usage[0].cost <= 1
    assert not report("run").horizons[0].complete
    (found,) = report(run(1000)).horizons
    assert len(server.calls) == 60 and found.output_tokens_per_solved > 0


def test_truncation_and_overflow_stand_apart_from_wrong_answers(split):
    def limited(messages):
        if (level := level_in(messages[0]["content"])) > 8:
            raise CallFailed("This model's maximum context length is 4096 tokens.")
        return Reply("Answer: yes", finish="length" if level == 8 else "stop")

    horizon(split, limited, "run", suites=Counting, items=60)
    scored = report("run")
    steps = {step.level: step for step in scored.horizons[0].levels}
    assert scored.complete and steps[8].truncated == steps[8].asked and not any(step.wrong for step in steps.values())
    assert all(step.overflow == step.asked * (level > 8) for level, step in steps.items()) and max(steps) > 8
    assert "failures are overflow" in scored.to_text("horizons")


def test_the_command_takes_several_ladders_and_keeps_its_folder_apart(split, server, bigtom):
    line = f"horizon split --suite nested --suite mail --task tell --twins --items 6 --model {server.model()} -o run"
    found = json.loads(bigtom(f"{line} --json").out)["horizons"]
    assert [(each["suite"], each["tasks"]) for each in found] == [("nested", ["belief"]), ("mail", ["tell"])]
    assert len(server.calls) == 24 and found[0]["twin_gap"]["difference"] == 0
    assert "another split or seed" in bigtom(f"{line} --seed 1").err
    assert "has no levels" in bigtom(f"{line} --suite paper").err
    with pytest.raises(InputError, match="bigtom horizon"):
        evaluate(split, server.model(), "run")
    assert bigtom("report run --html page.html").status == 0 and len(server.calls) == 24


@pytest.mark.slow
def test_intervals_cover_a_curve_that_is_not_among_those_fitted():
    simulation = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/horizons.py"))
    half, most, differ, ours, even, _ = simulation["simulate"](
        simulation["CURVES"]["normal"], 150, np.random.default_rng(1)
    )
    assert min(half, most) > 0.9 and differ < 0.09 and ours < 1.1 * even


def test_a_few_mixed_answers_place_nothing(split):
    replies = iter(["Answer: yes", "Answer: yes", "Answer: no"] * 4)
    (found,) = report(horizon(split, lambda _: next(replies), "run", suites=Counting, items=12, max_level=1)).horizons
    assert found.half.place == found.most.place == "unknown"


def test_a_ladder_that_has_changed_is_not_mixed_with_its_old_items(split):
    class Reworded(Counting):
        def make(self, scenario, level, task, dice):
            return [item.retold(f"Now. {item.story}") for item in super().make(scenario, level, task, dice)]

    before = horizon(split, {"m": able(4)}, "run", suites=Counting, items=12).results
    with pytest.raises(InputError, match="has changed"):
        horizon(split, {"m": able(4)}, "run", suites=Reworded, items=12)
    assert load_run("run").results == before
