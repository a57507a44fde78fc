"""The statistics against simulated models whose true scores are known: 2,000 seeded simulations of 200 scenarios."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from bigtom_gen.stats.advantages import fit_advantages
from bigtom_gen.stats.differences import correct, difference
from bigtom_gen.stats.estimates import Estimate

simulate = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/calibration.py")))
CORRELATED = simulate.WORLDS["25 items"]


@pytest.mark.slow
@pytest.mark.parametrize("truth", [0.5, 0.9, 0.99])
@pytest.mark.parametrize("world", ["2 items", "25 items, tightly tied"])
def test_intervals_cover_the_truth(world, truth):
    assert simulate.coverage(simulate.WORLDS[world], truth) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("name", simulate.PLANTED)
def test_a_planted_advantage_of_eight_points_is_found(name):
    assert simulate.verdicts(CORRELATED, simulate.PLANTED[name])["advantage"] >= 0.8


@pytest.mark.slow
@pytest.mark.parametrize("name", simulate.UNPLANTED)
def test_without_an_advantage_alarms_are_rare(name):
    found = simulate.verdicts(CORRELATED, simulate.UNPLANTED[name])
    assert found["advantage"] + found["disadvantage"] < 0.07
    assert name != "two unequal near the ceiling" or found["points alone"] > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("truth", [0.7, 0.99])
def test_equal_models_rarely_differ(truth):
    covered, significant = simulate.paired(simulate.WORLDS["2 items"], (truth, truth), 200, count=300)
    assert covered >= 0.93
    assert significant < 0.07


@pytest.mark.slow
def test_p_is_the_sign_tests_where_each_scenario_has_one_outcome():
    first, second = ({str(n): [float(n in wins)] for n in range(40)} for wins in (range(9), [9]))
    found = difference(first, second, 0)
    # Nine wins and one loss: twice 11/1024.
    assert (found.difference, found.p) == (pytest.approx(0.2), pytest.approx(22 / 1024, rel=0.2))


@pytest.mark.slow
def test_models_that_always_agree_still_get_an_interval():
    same = {str(n): [1.0] for n in range(100)}
    found = difference(same, same, 0)
    assert (found.low < 0 < found.high, found.p) == (True, 1)


@pytest.mark.slow
def test_holms_correction():
    family = [Estimate(0, p=p) for p in (0.04, 0.01, 0.03, 0.6)]
    correct(family)
    assert [each.p_holm for each in family] == pytest.approx([0.09, 0.04, 0.09, 0.6])


def rates(rows):
    return {
        split: {model: [mean - 0.1, mean + 0.1] * 50 for model, mean in zip("abc", row, strict=False) if mean}
        for split, row in zip("abc", rows, strict=False)
    }


@pytest.mark.slow
def test_the_advantage_is_net_of_difficulty_and_skill():
    own = [(name, name) for name in "abc"]
    (pooled,) = fit_advantages(rates([[0.7, 0.5], [0.5, 0.5]]), own)
    assert pooled.points.value == pytest.approx(((0.7 - 0.5) - (0.5 - 0.5)) / 2)
    found = fit_advantages(rates([[0.5 + 0.15, 0.6, 0.7], [0.4, 0.5, 0.6], [0.55, 0.65, 0.75]]), own)
    assert {each.model: round(each.points.value, 9) for each in found} == {None: 0.05, "a": 0.15, "b": 0, "c": 0}


@pytest.mark.slow
def test_an_advantage_that_cannot_be_told_from_skill_is_not_estimated():
    assert fit_advantages(rates([[0.7, None, 0.5], [None, 0.5, 0.5]]), [("a", "a"), ("b", "b")]) == []
