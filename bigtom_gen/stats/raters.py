"""Figures whose intervals allow for the draw of both people and scenarios."""

from collections.abc import Sequence
from math import hypot, prod, sqrt
from statistics import fmean
from typing import NamedTuple

from bigtom_gen.core.grouping import grouped
from bigtom_gen.stats.estimates import ALPHA, Counted, Estimate, by_unit, estimate, weights_of


class Response(NamedTuple):
    """One person's answer to one item, as a value from 0 to 1."""

    participant: str
    scenario_id: str
    group: str
    group_size: int
    item_id: str
    condition: str
    value: float


def over_people(answers: Sequence[Response], joint: bool = False, *, by_question: bool = False) -> Estimate | None:
    """Nobody answers two items of a group, so its joint accuracy is taken to be the product of its items' rates."""
    items = grouped(answers, lambda answer: answer.item_id).values()
    units = [*grouped(items, lambda own: own[0].group).values()] if joint else [[own] for own in items]
    units = [unit for unit in units if not joint or 1 < len(unit) == unit[0][0].group_size]
    scenarios = grouped(units, lambda unit: unit[0][0].scenario_id).values()
    outcomes = [(Counted if by_question else list)(prod(map(_mean, unit)) for unit in each) for each in scenarios]
    if not (figure := estimate(outcomes)):
        return None
    means = {name: _mean(own) for name, own in grouped(answers, lambda a: a.condition if joint else "").items()}
    # How far each answer moves the figure, by being above or below the mean.
    pulls = []
    for each, share in zip(scenarios, weights_of(outcomes), strict=True):
        for unit in each:
            expected = [means[own[0].condition if joint else ""] for own in unit]
            for place, own in enumerate(unit):
                weight = (
                    share * prod(expected[:place] + expected[place + 1 :]) / (len(own) * len(each) * len(scenarios))
                )
                pulls += [(answer.participant, weight * (answer.value - expected[place])) for answer in own]
    return _widened(figure, list(by_unit(pulls).values()))


def _mean(answers: Sequence[Response]) -> float:
    return fmean(answer.value for answer in answers)


def _widened(figure: Estimate, pulls: list[list[float]]) -> Estimate:
    """Add how one person's answers go together, which the interval over scenarios leaves out (two-way clustering)."""
    from scipy.special import stdtrit

    if (people := len(pulls)) < 2:
        return Estimate(figure.value, 0.0, 1.0, figure.scenarios)
    together = sum(sum(own) ** 2 for own in pulls) * people / (people - 1)
    apart = sum(pull**2 for own in pulls for pull in own)
    more = float(stdtrit(people - 1, 1 - ALPHA / 2)) * sqrt(max(0.0, together - apart))
    below, above = hypot(figure.value - figure.low, more), hypot(figure.high - figure.value, more)
    return Estimate(figure.value, max(0.0, figure.value - below), min(1.0, figure.value + above), figure.scenarios)
