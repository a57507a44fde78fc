"""Simulate models whose true scores are known, and print how often the intervals and verdicts are right.

An item is right with the probability expit(level + scenario + own), where `scenario` is shared by all models and `own`
is that model's luck with that scenario. Both are normal, so the larger they are, the more a scenario's items go
together. The tests hold these figures to their targets.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr, ndtri

from bigtom_gen.core.seeds import draw
from bigtom_gen.stats.advantages import fit_advantages, overall_verdict
from bigtom_gen.stats.differences import difference
from bigtom_gen.stats.estimates import estimate

SIMULATIONS, SCENARIOS = 2000, 200
Truth = Sequence[Sequence[float]]


@dataclass(frozen=True)
class World:
    items: int
    spread: float

    def sample(self, truths: Sequence[float], random: np.random.Generator, scenarios: int = SCENARIOS) -> np.ndarray:
        """How many items of each scenario each model gets right."""
        noise = random.normal(0, self.spread, scenarios) + random.normal(0, self.spread, (len(truths), scenarios))
        levels = np.array([_level(truth, self.spread * 2**0.5) for truth in truths])
        return random.binomial(self.items, expit(levels[:, None] + noise))


WORLDS = {
    "1 item": World(1, 1.0),
    "2 items": World(2, 1.0),
    "25 items": World(25, 1.0),
    "25 items, tightly tied": World(25, 3.0),
}
ACCURACIES = (0.5, 0.7, 0.9, 0.95, 0.99)


@cache
def _level(truth: float, spread: float) -> float:
    normal = spread * ndtri((np.arange(20_000) + 0.5) / 20_000)
    return float(brentq(lambda level: expit(level + normal).mean() - truth, -60, 60))


def _random(*parts: object) -> np.random.Generator:
    return np.random.default_rng(draw(2**63, repr(parts)))


def coverage(world: World, truth: float) -> float:
    random, covered = _random(world, truth), 0
    outcomes = [[1.0] * right + [0.0] * (world.items - right) for right in range(world.items + 1)]
    for _ in range(SIMULATIONS):
        found = estimate([outcomes[right] for right in world.sample([truth], random)[0]])
        covered += bool(found and found.low <= truth <= found.high)
    return covered / SIMULATIONS


def paired(world: World, truths: tuple[float, float], scenarios: int, count: int = SIMULATIONS) -> tuple[float, float]:
    """How often the interval of a difference covers the truth, and how often p is below 0.05."""
    random, covered, significant = _random(world, truths, scenarios), 0, 0
    for seed in range(count):
        rates = world.sample(truths, random, scenarios) / world.items
        found = difference(*({str(index): [rate] for index, rate in enumerate(row)} for row in rates), seed)
        covered += bool(found and found.low <= truths[0] - truths[1] <= found.high)
        significant += bool(found and found.p < 0.05)
    return covered / count, significant / count


def verdicts(world: World, truth: Truth) -> dict[str, float]:
    """`truth` goes by split, then by model. Split i is model i's own. Also counts what points alone would say."""
    random, counts = _random(world, truth), Counter[str]()
    for _ in range(SIMULATIONS):
        rates = {
            str(split): {str(model): own for model, own in enumerate(world.sample(row, random) / world.items)}
            for split, row in enumerate(truth)
        }
        found = fit_advantages(rates, [(split, split) for split in rates])
        counts[overall_verdict(found)] += 1
        counts["points alone"] += any(each.points.sign for each in found)
    return {name: counts[name] / SIMULATIONS for name in ("advantage", "disadvantage", "points alone")}


def additive(skills: Sequence[float], eases: Sequence[float], scale: str = "log-odds", planted: float = 0) -> Truth:
    """`skills` are the accuracies on a split of no ease. Ease adds on the given scale, and `planted` in points."""
    link, back = {"log-odds": (logit, expit), "probit": (ndtri, ndtr), "points": (float, float)}[scale]
    return [
        [float(back(link(skill) + ease)) + planted * (split == model) for model, skill in enumerate(skills)]
        for split, ease in enumerate(eases)
    ]


PLANTED = {
    "two equal, at 60%": additive([0.6, 0.6], [0, 0], planted=0.08),
    "two unequal": additive([0.65, 0.8], [0, 0.4], planted=0.08),
    "three unequal": additive([0.6, 0.7, 0.85], [0.4, 0, -0.3], planted=0.08),
}
UNPLANTED = {
    "two equal, at 70%": additive([0.7, 0.7], [0, 0]),
    "three equal, at 70%": additive([0.7] * 3, [0] * 3),
    "two unequal near the ceiling": additive([0.8, 0.97], [1.2, 0]),
    "the same, the other way round": additive([0.97, 0.8], [1.2, 0]),
    "three unequal near the ceiling": additive([0.75, 0.92, 0.98], [1.2, 0.5, 0]),
    "two at 97% and 99%": additive([0.97, 0.99], [1, 0]),
    "ease adds in probits": additive([0.8, 0.97], [0.6, 0], "probit"),
    "ease adds in points": additive([0.75, 0.92], [0.07, 0], "points"),
}


def main() -> None:
    def table(title: str, rows: dict[str, list[str]]) -> None:
        print(f"\n| {title} | {' | '.join(WORLDS)} |\n|---{'|--:' * len(WORLDS)}|")
        print("\n".join(f"| {name} | {' | '.join(cells)} |" for name, cells in rows.items()), flush=True)

    def row(*shares: float) -> str:
        return " / ".join(f"{100 * share:.1f}" for share in shares)

    worlds = WORLDS.values()
    table("Coverage", {f"at {truth:.0%}": [row(coverage(w, truth)) for w in worlds] for truth in ACCURACIES})
    pairs = [((0.7, 0.7), 200), ((0.99, 0.99), 200), ((0.99, 0.97), 200), ((0.7, 0.7), 12)]
    table("Differences: coverage / p < 0.05", {f"{t}, {n}": [row(*paired(w, t, n)) for w in worlds] for t, n in pairs})
    table("8 points found", {k: [row(verdicts(w, truth)["advantage"]) for w in worlds] for k, truth in PLANTED.items()})
    found = {name: [verdicts(world, truth) for world in worlds] for name, truth in UNPLANTED.items()}
    alarms = {k: [row(v["advantage"] + v["disadvantage"], v["points alone"]) for v in own] for k, own in found.items()}
    table("False alarms / by points alone", alarms)


if __name__ == "__main__":
    main()
