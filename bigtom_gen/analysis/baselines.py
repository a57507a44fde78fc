"""Published human figures."""

from functools import cache

from bigtom_gen.documents import Strict, load_yaml
from bigtom_gen.files import bundled


class Figure(Strict):
    accuracy: float
    low: float
    high: float


class Baseline(Strict):
    suite: str
    factors: dict[str, str]
    note: str
    figures: dict[str, dict[str, Figure]]


@cache
def humans() -> Baseline:
    return load_yaml(bundled("data") / "humans.yaml", Baseline)


def human_figures(suite: str, inference: str, factors: dict[str, str]) -> dict[str, Figure]:
    """The figures for one row of a table, by column, if people were measured on exactly its conditions."""
    baseline = humans()
    return baseline.figures.get(inference, {}) if (suite, factors) == (baseline.suite, baseline.factors) else {}
