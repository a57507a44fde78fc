"""The published figures of humans and models."""

from functools import cache
from typing import Literal

from bigtom_gen.core.files import bundled
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.stats.estimates import Estimate


class Baselines(Strict):
    suite: str
    factors: dict[str, str]
    note: str
    # An accuracy and its bounds, by inference and column.
    humans: dict[str, dict[str, dict[Literal["accuracy", "low", "high"], float]]]
    models: dict[str, dict[str, dict[str, float]]]


@cache
def baselines() -> Baselines:
    return load_yaml(bundled("data") / "baselines.yaml", Baselines)


def human_figures(suite: str, inference: str, factors: dict[str, str]) -> dict[str, Estimate]:
    """The figures for one row of a table, by column, if people were measured on exactly its conditions."""
    published = baselines()
    row = published.humans.get(inference, {}) if (suite, factors) == (published.suite, published.factors) else {}
    return {column: Estimate(cell["accuracy"], cell["low"], cell["high"]) for column, cell in row.items()}
