"""Checking runs for circularity."""

from collections.abc import Sequence
from dataclasses import replace

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import as_list
from bigtom_gen.core.grouping import grouped
from bigtom_gen.evaluation.methods.lookup import MethodLike, find_method
from bigtom_gen.experiments.circularity.matrix import Matrix, build_matrix
from bigtom_gen.experiments.circularity.result import Circularity
from bigtom_gen.reports.series import Runs, Series, load_series, mixed_versions, rivals_of


def circularity(
    runs: Runs, *, methods: MethodLike | Sequence[MethodLike] = (), conditions: str | Sequence[str] = ()
) -> Circularity:
    """Ask whether models do better on the splits that they generated, from runs on several generators' splits."""
    series = load_series(runs, as_list(conditions))
    if wanted := [_name(method, series) for method in as_list(methods)]:
        if absent := set(wanted) - {each.way.method for each in series}:
            raise InputError(f"these runs have no answers under {', '.join(sorted(absent))}.")
        series = [each for each in series if each.way.method in wanted]
    if mixed := mixed_versions(series):
        raise InputError(f"{mixed[0]} Give the runs of one version.")
    alike = grouped(series, lambda each: (each.suite, each.way.method))
    return Circularity(list(dict.fromkeys(str(each.run.path) for each in series)), list(map(_matrix, alike.values())))


def _name(method: MethodLike, series: list[Series]) -> str:
    """A method is also known by the name that its answers have."""
    return (
        method
        if isinstance(method, str) and any(each.way.method == method for each in series)
        else find_method(method).name
    )


def _matrix(series: list[Series]) -> Matrix:
    """Where a model answered under several caps, graders or prompts, the fullest that all its runs have is used."""
    kept, notes = [], []
    for label, own in grouped(series, lambda each: each.way.model).items():
        runs, ways = len({each.run.path for each in own}), grouped(own, lambda each: each.way.series).values()
        everywhere = [way for way in reversed(list(ways)) if len(way) == runs]
        fullest = max(everywhere, key=lambda way: sum(each.fullness[0] for each in way), default=own)
        is_enough = len({rival for each in fullest for rival in rivals_of(each, own)}) == len(own)
        kept += fullest if is_enough else own
        if is_enough and len(fullest) < len(own):
            notes.append(f"Of the tables of {label}, the one with the most answers is used: {fullest[0].name}.")
    matrix = build_matrix([each for each in series if each in kept])
    return replace(matrix, notes=[*notes, *matrix.notes])
