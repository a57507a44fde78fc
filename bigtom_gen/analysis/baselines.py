"""The published figures of humans and models."""

from functools import cache

from bigtom_gen.documents import Strict, load_yaml
from bigtom_gen.files import bundled


class Figure(Strict):
    accuracy: float
    low: float
    high: float


class Baselines(Strict):
    suite: str
    factors: dict[str, str]
    note: str
    humans: dict[str, dict[str, Figure]]
    models: dict[str, dict[str, dict[str, float]]]


@cache
def baselines() -> Baselines:
    return load_yaml(bundled("data") / "baselines.yaml", Baselines)


def human_figures(suite: str, inference: str, factors: dict[str, str]) -> dict[str, Figure]:
    """The figures for one row of a table, by column, if people were measured on exactly its conditions."""
    published = baselines()
    return published.humans.get(inference, {}) if (suite, factors) == (published.suite, published.factors) else {}
