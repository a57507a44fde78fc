import runpy
from pathlib import Path

import pytest

from bigtom_gen.stats.agreement import agreement

# Krippendorff's worked example of four observers and twelve units, in "Computing Krippendorff's Alpha-Reliability".
OBSERVERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


@pytest.mark.parametrize(("interval", "published"), [(False, 0.743), (True, 0.849)])
def test_alpha_is_as_published(interval, published):
    units = [[int(value) for value in unit if value != "."] for unit in zip(*OBSERVERS, strict=True)]
    assert agreement(units, interval=interval).alpha == pytest.approx(published, abs=0.0005)


def test_intervals_cover_the_truth_where_people_differ_and_one_over_scenarios_alone_does_not():
    coverage = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/people.py"))["coverage"]
    covered = coverage(people=10, spread=1.5, repeats=100)
    assert min(covered["accuracy"], covered["joint"]) >= 0.88 and covered["scenarios alone"] < 0.8
