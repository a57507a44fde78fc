"""The generator-by-evaluator matrix of one suite and method, and what follows from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import isnan
from statistics import fmean

from scipy.stats import kendalltau

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.text import unused
from bigtom_gen.reports import scores
from bigtom_gen.reports.series import Series, by_split, on_common_questions
from bigtom_gen.stats.advantages import (
    MIN_FOR_OWN,
    MIN_SCENARIOS,
    Advantage,
    Verdict,
    fit_advantages,
    overall_verdict,
)
from bigtom_gen.stats.estimates import Estimate


@dataclass(frozen=True)
class Cell:
    split: str
    generator: str | None
    evaluator: str
    own: bool
    accuracy: Estimate
    rank: int


@dataclass(frozen=True)
class RankAgreement:
    """How many of the pairs of evaluators two splits put in the same order, and Kendall's tau-b."""

    splits: tuple[str, str]
    same_order: int
    pairs: int
    tau: float | None


@dataclass(frozen=True)
class Matrix:
    suite: str
    method: str
    cells: list[Cell]
    advantages: list[Advantage]
    agreement: list[RankAgreement]
    verdict: Verdict
    conclusion: str
    missing: list[str]
    notes: list[str]


def build_matrix(series: Sequence[Series]) -> Matrix:
    _refuse_unlike(series)
    splits: dict[str, list[Series]] = {}
    for split in by_split(series):
        splits[unused(split[0].run.manifest.split.name, splits)] = split
    missing, notes = list(_missing(splits)), list(_notes(splits))
    finished = {name: kept for name, split in splits.items() if (kept := list(filter(_is_complete, split)))}
    usable = _on_common_items(finished, notes)
    cells = [cell for name, split in usable.items() for cell in _cells(name, split)]
    rates = {name: {each.way.model: _rates(each) for each in split} for name, split in usable.items()}
    advantages = fit_advantages(rates, {(cell.split, cell.evaluator) for cell in cells if cell.own})
    verdict = overall_verdict(advantages)
    conclusion = " ".join(_conclusion(verdict, advantages, cells))
    suite, method = series[0].suite, series[0].way.method
    return Matrix(suite, method, cells, advantages, list(_agreement(cells)), verdict, conclusion, missing, notes)


def _is_complete(series: Series) -> bool:
    return not scores.statuses(series.answers)["error"]


def _refuse_unlike(series: Sequence[Series]) -> None:
    """A change of settings between splits would pass for an advantage."""
    for label, own in grouped(series, lambda each: each.way.model).items():
        for one, other in combinations(own, 2):
            runs = " and ".join(dict.fromkeys(str(each.run.path) for each in (one, other)))
            if one.way.series != other.way.series:
                raise InputError(
                    f"{runs}: {label} answered under different settings, scoring, graders or prompts. Give runs that "
                    "evaluate each model in one way."
                )
            if one.scenarios & other.scenarios:
                raise InputError(f"{runs} both have {label} on the same split, by its scenarios. Leave one out.")
            names = {each.spec.name for each in (one, other) if each.spec and each.spec.is_named}
            if len(names) > 1:
                raise InputError(f"{runs}: {label} stands for both {' and '.join(sorted(names))}. Label them apart.")


def _missing(splits: dict[str, list[Series]]) -> Iterator[str]:
    evaluators = dict.fromkeys(each.way.model for split in splits.values() for each in split)
    for name, split in splits.items():
        present = {each.way.model: each for each in split}
        for label in evaluators:
            if label not in present:
                yield f"{label} has not been evaluated on {name}."
            elif not _is_complete(present[label]):
                yield f"{label} on {name} is incomplete, and left out. Finish {present[label].run.path}."
        generator = split[0].run.manifest.split.roles.get("generator")
        if not generator:
            yield f"{name} does not record its generator. Import it with --generator LABEL, and repeat its `eval`."
        elif not any(_generated(each, split[0]) for other in splits.values() for each in other):
            yield f"{generator.label}, the generator of {name}, is no evaluator. If it is, give it that label."


def _generated(evaluator: Series, on: Series) -> bool:
    generator = on.run.manifest.split.roles.get("generator")
    return bool(generator and evaluator.spec and evaluator.spec.is_same(generator.label, generator.spec))


def _notes(splits: dict[str, list[Series]]) -> Iterator[str]:
    for name, split in splits.items():
        for each in split:
            if each.roles and "generator" not in each.roles:
                yield f"{each.way.model} was {' and '.join(each.roles)} of {name}, which does not count as its own."
            counts = scores.statuses(each.answers)
            if lost := counts["unparsed"] + counts["truncated"] + counts["refused"]:
                answered = scores.accuracy(scores.answered(each.answers))
                yield (
                    f"{each.way.model} on {name}: {lost} of {len(each.answers)} replies were unparsed, truncated or "
                    "refused, and count as wrong." + (f" The rest give {answered.value:.1%}." if answered else "")
                )


def _on_common_items(splits: dict[str, list[Series]], notes: list[str]) -> dict[str, list[Series]]:
    """Within a split, all answer the same questions. Across splits, the conditions are the same."""
    cut = {name: on_common_questions(split) for name, split in splits.items()}
    asked = [set(split[0].answers["condition"]) for split in cut.values()]
    conditions = set.intersection(*asked) if asked else set()
    if asked and not conditions:
        raise InputError(f"the runs on {', '.join(splits)} share no condition. Evaluate all on the same ones.")
    for name, split in cut.items():
        split[:] = (replace(s, answers=s.answers[s.answers["condition"].isin(conditions)]) for s in split)
        most, kept = max(len(each.questions) for each in splits[name]), len(split[0].questions)
        if kept < most:
            notes.append(f"{name} is cut from {most} to the {kept} questions and conditions that all runs share.")
    return cut


def _rates(series: Series) -> list[float]:
    return [fmean(outcomes) for _, outcomes in sorted(scores.outcomes(series.answers).items())]


def _cells(name: str, split: list[Series]) -> Iterator[Cell]:
    generator = split[0].run.manifest.split.roles.get("generator")
    found = {each: accuracy for each in split if (accuracy := scores.accuracy(each.answers))}
    for each, accuracy in found.items():
        rank = 1 + sum(other.value > accuracy.value + 1e-9 for other in found.values())
        own = _generated(each, split[0])
        yield Cell(name, generator.label if generator else None, each.way.model, own, accuracy, rank)


def _agreement(cells: list[Cell]) -> Iterator[RankAgreement]:
    ranks = {name: {c.evaluator: c.rank for c in own} for name, own in grouped(cells, lambda c: c.split).items()}
    for one, other in combinations(ranks, 2):
        both = [(rank, ranks[other][model]) for model, rank in ranks[one].items() if model in ranks[other]]
        if pairs := list(combinations(both, 2)):
            same = sum((a[0] < b[0], a[0] > b[0]) == (a[1] < b[1], a[1] > b[1]) for a, b in pairs)
            tau = float(kendalltau(*zip(*both, strict=True)).statistic)
            yield RankAgreement((one, other), same, len(pairs), None if isnan(tau) else tau)


def _conclusion(verdict: Verdict, advantages: list[Advantage], cells: list[Cell]) -> Iterator[str]:
    if not advantages:
        yield (
            "Too little data: no own-split advantage can be estimated. That takes two models, each evaluated on a "
            "split that it generated and on the other's."
        )
        return
    pooled = advantages[0]
    sizes = ", ".join(
        f"{each.model or 'pooled'} {100 * each.points.value:+.1f}" for each in advantages if each.verdict == verdict
    )
    few = min(cell.accuracy.scenarios for cell in cells) < MIN_SCENARIOS
    yield {
        "advantage": f"There is an own-split advantage, in points ({sizes}) and in log-odds.",
        "disadvantage": f"There is an own-split disadvantage, in points ({sizes}) and in log-odds.",
        "scales disagree": "No advantage is established: points and log-odds disagree, as they can by chance or where "
        "unequal models meet unequal splits near the ceiling.",
        "none": "No own-split advantage was found.",
        "too little data": f"Too little data: each split needs {MIN_SCENARIOS} scenarios or more."
        if few
        else "Too little data: no advantage was found, but a large one could have been missed.",
    }[verdict]
    if not few:
        yield f"The smallest pooled advantage that these data could have shown is {100 * pooled.detectable:.1f} points."
    if len(advantages) == 1:
        yield f"Each model's own advantage takes {MIN_FOR_OWN} generators, all evaluated on each other's splits."
