import json

import numpy as np
import pytest
from scipy.stats import kendalltau

from bigtom_gen import Item, Settings, evaluate, report
from bigtom_gen.stats.differences import difference
from bigtom_gen.stats.estimates import Counted, estimate


def run(name, skills, **more):
    """A model is right on as many of 20 questions as its skill."""
    items = [Item.of(story=f"{name} {n} .", question="Is it?", answer="yes", suite=name) for n in range(20)]

    def model(skill):
        return lambda messages: (
            "yes" if int(messages[-1]["content"].split(f"Story: {name} ")[1].split()[0]) < skill else "no"
        )

    return evaluate(items, {label: model(skill) for label, skill in zip("abcd", skills, strict=False)}, name, **more)


def test_rank_agreement_is_kendalls_tau():
    skills = {"one": [2, 8, 14, 20], "two": [3, 9, 9, 5], "three": [7, 7, 7]}
    scored = report([run(name, own) for name, own in skills.items()])
    first, second, _ = scored.benchmarks.agreement
    assert first.tau.value == pytest.approx(kendalltau(skills["one"], skills["two"]).statistic)
    assert first.tau.low < first.tau.value <= first.tau.high
    assert (second.models, second.tau) == (3, None)
    assert "45.0 [26, 66] (1)" in scored.to_text("benchmarks")
    assert {each.suite for each in scored.comparisons} == {*skills}
    assert json.loads(scored.to_json())["benchmarks"]["sets"][0]["accuracies"]["d"]["accuracy"] == 1


def test_other_settings_make_another_model():
    assert report([run("one", [2, 8]), run("two", [2, 8], system="Be brief.")]).benchmarks is None
    assert report(["one", run("three", [2, 8], settings=Settings(max_tokens=9))]).benchmarks


@pytest.mark.slow
def test_intervals_and_tests_hold_where_clusters_differ_in_size():
    random, covered, rejected = np.random.default_rng(0), 0, 0
    for seed in range(400):
        sizes, rates = random.choice([1, 1, 2, 12], 80), random.beta(2, 1, 80)
        first, second = (
            {
                str(n): Counted(random.random(size) < rate)
                for n, (size, rate) in enumerate(zip(sizes, rates, strict=True))
            }
            for _ in range(2)
        )
        found = estimate(first.values())
        covered += found.low <= 2 / 3 <= found.high
        rejected += difference(first, second, seed).p < 0.05
    assert 0.92 <= covered / 400 <= 0.98 and rejected / 400 <= 0.07
