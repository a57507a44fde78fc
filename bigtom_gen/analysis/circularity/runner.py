"""Checking runs for circularity."""

from collections.abc import Sequence

from bigtom_gen.analysis.circularity.matrix import build_matrix
from bigtom_gen.analysis.circularity.result import Circularity
from bigtom_gen.analysis.scores import grouped
from bigtom_gen.analysis.series import Runs, load_series
from bigtom_gen.errors import InputError
from bigtom_gen.evaluation.methods import find_method
from bigtom_gen.files import as_list


def circularity(runs: Runs, *, methods: str | Sequence[str] = (), conditions: str | Sequence[str] = ()) -> Circularity:
    """Ask whether models do better on the splits that they generated, from runs on several generators' splits."""
    series = load_series(runs, as_list(conditions))
    if wanted := [find_method(name).name for name in as_list(methods)]:
        if absent := set(wanted) - {each.first.method for each in series}:
            raise InputError(f"these runs have no answers under {', '.join(sorted(absent))}.")
        series = [each for each in series if each.first.method in wanted]
    alike = grouped(series, lambda each: (each.suite, each.first.method))
    return Circularity([build_matrix(found) for found in alike.values()])
