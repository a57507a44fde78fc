"""Checking runs for circularity."""

from collections.abc import Sequence
from dataclasses import replace

from bigtom_gen.analysis.circularity.matrix import Matrix, build_matrix
from bigtom_gen.analysis.circularity.result import Circularity
from bigtom_gen.analysis.scores import grouped
from bigtom_gen.analysis.series import Runs, Series, load_series, rivals_of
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
    return Circularity(list(map(_matrix, alike.values())))


def _matrix(series: list[Series]) -> Matrix:
    """Where a model answered under several caps, graders or prompts, the fullest that all its runs have is used."""
    kept, notes = [], []
    for label, own in grouped(series, lambda each: each.first.model).items():
        runs, ways = len({each.run.path for each in own}), grouped(own, lambda each: each.first.series).values()
        everywhere = [way for way in reversed(list(ways)) if len(way) == runs]
        fullest = max(everywhere, key=lambda way: sum(each.fullness[0] for each in way), default=own)
        is_enough = len({rival for each in fullest for rival in rivals_of(each, own)}) == len(own)
        kept += fullest if is_enough else own
        if is_enough and len(fullest) < len(own):
            notes.append(f"Of the tables of {label}, the one with the most answers is used: {fullest[0].name}.")
    matrix = build_matrix([each for each in series if each in kept])
    return replace(matrix, notes=[*notes, *matrix.notes])
