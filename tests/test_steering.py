from collections import Counter
from itertools import combinations

import pytest
from scipy.stats import chi2_contingency
from scipy.stats.contingency import crosstab

from bigtom_gen.families.causal.template import load_template
from bigtom_gen.generation.steering import Steering


def draws(count, seed=0):
    steering = Steering(load_template("tom"), seed)
    return [steering.draw(attempt) for attempt in range(count)]


def test_a_seed_repeats_its_draws_and_neighbouring_seeds_share_none():
    assert draws(20) == draws(20)
    assert not [drawn for drawn in draws(20, seed=1) if drawn in draws(40)]


def test_two_hundred_draws_are_varied():
    drawn = draws(200)
    assert len({each["name"] for each in drawn}) == 200
    assert all(each["other"] != each["name"] for each in draws(3000))
    assert max(Counter(each["setting"] for each in drawn).values()) == 2
    media = Counter(each["medium"] for each in drawn)
    assert media.keys() == {"sight", "hearing", "touch", "smell", "taste", "reading", "an instrument"}
    assert media["sight"] < 100


@pytest.mark.parametrize("pair", list(combinations(["name", "gender", "region", "occupation"], 2)))
def test_who_a_person_is_says_nothing_else_about_them(pair):
    drawn = draws(3000)
    assert chi2_contingency(crosstab(*([each[name] for each in drawn] for name in pair)).count).pvalue > 0.001
