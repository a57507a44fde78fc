"""People's answers, and figures whose intervals allow for the draw of both people and scenarios."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from math import hypot, prod, sqrt
from statistics import fmean
from typing import get_args

from bigtom_gen.analysis.intervals import ALPHA, Estimate, estimate
from bigtom_gen.analysis.scores import Answer, grouped
from bigtom_gen.evaluation.runs import Run
from bigtom_gen.studies.participants import Standing, design_of, read_excluded, read_participants

Value = Callable[[Answer], float]


@dataclass(frozen=True, eq=False)
class Sample:
    """The answers of those who count, and how many people have each standing."""

    run: Run
    mode: str
    participants: dict[str, int]
    answers: list[Answer]


def load_sample(run: Run, wanted: Container[str]) -> Sample:
    (design, steps), people = design_of(run), read_participants(run)
    excluded, items = read_excluded(run.path, people), {item.id: (n, item) for n, item in enumerate(run.items)}
    standings = {name: person.standing(steps, excluded) for name, person in people.items()}
    kept = (r for r in run.results if standings[str(r.participant)] == "counted" and r.item_id in wanted)
    answers = [Answer(items[r.item_id][1], r) for r in sorted(kept, key=lambda result: items[result.item_id][0])]
    counts = Counter(standings.values())
    return Sample(run, design.mode, {name: counts[name] for name in get_args(Standing)}, answers)


def human_estimate(
    answers: Sequence[Answer], joint: bool = False, value: Value = lambda answer: bool(answer.result.correct)
) -> Estimate | None:
    """Nobody answers two items of a group, so its joint accuracy is taken to be the product of its items' rates."""
    items = grouped(answers, lambda answer: answer.item.id).values()
    units = [*grouped(items, lambda own: own[0].item.group).values()] if joint else [[own] for own in items]
    units = [unit for unit in units if not joint or 1 < len(unit) == unit[0][0].item.group_size]
    scenarios = grouped(units, lambda unit: unit[0][0].item.scenario_id).values()
    over_scenarios = estimate([[prod(fmean(map(value, own)) for own in unit) for unit in each] for each in scenarios])
    if not over_scenarios:
        return None
    by_condition = grouped(answers, lambda answer: answer.item.condition if joint else "")
    means = {name: fmean(map(value, own)) for name, own in by_condition.items()}
    # How far each answer moves the figure, by being above or below the mean.
    pulls = []
    for each in scenarios:
        for unit in each:
            expected = [means[own[0].item.condition if joint else ""] for own in unit]
            for place, own in enumerate(unit):
                weight = prod(expected[:place] + expected[place + 1 :]) / (len(own) * len(each) * len(scenarios))
                pulls += [(a.result.participant, weight * (value(a) - expected[place])) for a in own]
    return _widened(over_scenarios, [[pull for _, pull in own] for own in grouped(pulls, lambda p: p[0]).values()])


def _widened(figure: Estimate, pulls: list[list[float]]) -> Estimate:
    """Add how one person's answers go together, which the interval over scenarios leaves out (two-way clustering)."""
    from scipy.special import stdtrit

    if (people := len(pulls)) < 2:
        return Estimate(figure.accuracy, 0.0, 1.0, figure.scenarios)
    together = sum(sum(own) ** 2 for own in pulls) * people / (people - 1)
    apart = sum(pull**2 for own in pulls for pull in own)
    more = float(stdtrit(people - 1, 1 - ALPHA / 2)) * sqrt(max(0.0, together - apart))
    below, above = hypot(figure.accuracy - figure.low, more), hypot(figure.high - figure.accuracy, more)
    return Estimate(
        figure.accuracy, max(0.0, figure.accuracy - below), min(1.0, figure.accuracy + above), figure.scenarios
    )
