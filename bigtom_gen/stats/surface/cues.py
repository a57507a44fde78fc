"""Single cues that give the answer away, put so that a person can check them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from bigtom_gen.stats.surface.signs import by_scenario, shared_signs
from bigtom_gen.stats.surface.tokens import RULES, Surface, negations, ngrams, shares

# Thousands of cues are tried, so the bar is high. It is over scenarios, and fewer than 21 cannot reach it.
MIN_Z = 4.5
MIN_GAP = 0.05
SHOWN = 5


@dataclass(frozen=True)
class Cue:
    """Picking `pick` is right in `accuracy` of the `items` that have the sign, and in `otherwise` of the rest."""

    pick: str
    sign: str | None
    items: int
    accuracy: float
    otherwise: float | None
    z: float


def find_cues(surfaces: Sequence[Surface]) -> list[Cue]:
    """The strongest cues, with one for each sign and no more than three for a way of picking."""
    kept: list[Cue] = []
    for cue in sorted(
        [*_rule_cues(surfaces), *_option_cues(surfaces)], key=lambda cue: (-cue.z, str(cue.sign), cue.pick)
    ):
        same_sign = cue.sign and any(other.sign == cue.sign for other in kept)
        if cue.z >= MIN_Z and not same_sign and sum(other.pick == cue.pick for other in kept) < 3:
            kept.append(cue)
    return kept[:SHOWN]


def _signs(surface: Surface) -> Iterator[str]:
    yield from (f"the story has {gram!r}" for gram in ngrams(surface.story))
    if negations(surface.sentences[-1]):
        yield "the last sentence has a negation"


def _rule_cues(surfaces: Sequence[Surface]) -> Iterator[Cue]:
    held, signs = shared_signs(_signs, surfaces, MIN_Z**2)
    counts, scenarios = held.sum(axis=0), (by_scenario(surfaces) @ held).count_nonzero(axis=0)
    chances = np.array([1 / len(surface.options) for surface in surfaces])
    for rule in RULES:
        credits = np.array([surface.picks[rule][surface.item.keyed[0]] for surface in surfaces])
        mean = fmean(credits)
        yield Cue(rule, None, len(credits), mean, None, _z_of(surfaces, credits - chances, fmean(chances)))
        sums, totals = by_scenario(surfaces, credits - mean) @ held, credits @ held
        z = _z(sums.sum(axis=0), sums.power(2).sum(axis=0), scenarios, counts, mean)
        for sign in np.flatnonzero((z >= MIN_Z) & (counts < len(surfaces))):
            count, total = int(counts[sign]), float(totals[sign])
            otherwise = (mean * len(credits) - total) / (len(credits) - count)
            yield Cue(rule, signs[sign], count, total / count, otherwise, round(float(z[sign]), 4))


def _option_cues(surfaces: Sequence[Surface]) -> Iterator[Cue]:
    credits = defaultdict(list)
    for surface in surfaces:
        grams = [ngrams(option) for option in surface.options]
        for gram in set.union(*grams) - set.intersection(*grams):
            credits[gram].append((surface, shares([gram in option for option in grams])[surface.item.keyed[0]]))
    for gram, found in credits.items():
        own, gaps = [surface for surface, _ in found], [credit - 1 / len(s.options) for s, credit in found]
        z = _z_of(own, gaps, 1 / len(own[0].options)) if len(own) >= MIN_Z**2 else 0.0
        yield Cue(f"the option with {gram!r}", None, len(found), fmean(credit for _, credit in found), None, z)


def _z_of(surfaces: Sequence[Surface], gaps: Any, expected: float) -> float:
    sums = by_scenario(surfaces, gaps).sum(axis=1)
    return round(float(_z(sums.sum(), sums @ sums, len(sums), len(gaps), expected)), 4)


def _z(total: Any, squares: Any, scenarios: Any, items: Any, expected: float) -> Any:
    """How far from zero the gaps sum, in standard errors that treat each scenario's sum as one observation."""
    # Among many options, a pick that is seldom right is often never right, and then has hardly any variance.
    is_rare = (total < 0) & (expected * scenarios < MIN_Z**2 / 2)
    return np.where(is_rare | (abs(total) < MIN_GAP * items), 0, abs(total) / np.sqrt(np.maximum(squares, 1e-12)))
