"""Single cues that give the answer away, put so that a person can check them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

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
    holders = defaultdict(list)
    for index, surface in enumerate(surfaces):
        for sign in _signs(surface):
            holders[sign].append(index)
    common = {
        sign: indices
        for sign, indices in holders.items()
        if len(indices) < len(surfaces) and len({surfaces[index].item.scenario_id for index in indices}) >= MIN_Z**2
    }
    for rule in RULES:
        credits = [surface.picks[rule][surface.item.keyed[0]] for surface in surfaces]
        mean = fmean(credits)
        above_chance = [(s, credit - 1 / len(s.options)) for s, credit in zip(surfaces, credits, strict=True)]
        yield Cue(rule, None, len(credits), mean, None, _z(above_chance, mean - fmean(gap for _, gap in above_chance)))
        for sign, indices in common.items():
            total = sum(credits[index] for index in indices)
            otherwise = (sum(credits) - total) / (len(credits) - len(indices))
            z = _z([(surfaces[index], credits[index] - mean) for index in indices], mean)
            yield Cue(rule, sign, len(indices), total / len(indices), otherwise, z)


def _option_cues(surfaces: Sequence[Surface]) -> Iterator[Cue]:
    credits = defaultdict(list)
    for surface in surfaces:
        grams = [ngrams(option) for option in surface.options]
        for gram in set.union(*grams) - set.intersection(*grams):
            credits[gram].append((surface, shares([gram in option for option in grams])[surface.item.keyed[0]]))
    for gram, found in credits.items():
        z = _z(
            [(surface, credit - 1 / len(surface.options)) for surface, credit in found], 1 / len(found[0][0].options)
        )
        yield Cue(f"the option with {gram!r}", None, len(found), fmean(credit for _, credit in found), None, z)


def _z(gaps: Sequence[tuple[Surface, float]], expected: float) -> float:
    """How far from zero the gaps sum, in standard errors that treat each scenario as one observation."""
    sums: dict[str, float] = defaultdict(float)
    for surface, gap in gaps:
        sums[surface.item.scenario_id] += gap
    # Among many options, a pick that is seldom right is often never right, and then has hardly any variance.
    if sum(sums.values()) < 0 and expected * len(sums) < MIN_Z**2 / 2:
        return 0.0
    gap = abs(sum(sums.values()))
    return gap / sqrt(sum(total**2 for total in sums.values())) if gap >= MIN_GAP * len(gaps) else 0.0
