"""Accuracy with a 95% interval over scenarios, which are the independent units."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True)
class Estimate:
    accuracy: float
    low: float
    high: float
    scenarios: int


@dataclass(frozen=True)
class Mean:
    """On a scale from 1, with a 95% interval."""

    mean: float
    low: float
    high: float
    scenarios: int

    @classmethod
    def of(cls, share: Estimate, points: int) -> "Mean":
        mean, low, high = (1 + (points - 1) * each for each in (share.accuracy, share.low, share.high))
        return cls(mean, low, high, share.scenarios)


def estimate(outcomes: Collection[Sequence[float]]) -> Estimate | None:
    """Average each scenario's outcomes, then the scenarios. Both intervals keep their width near 0 and 1."""
    if not outcomes:
        return None
    rates = [fmean(scenario) for scenario in outcomes]
    accuracy = fmean(rates)
    single = all(len(scenario) == 1 and scenario[0] in (0, 1) for scenario in outcomes)
    centre, margin = _wilson(accuracy, len(rates)) if single else _adjusted_normal(rates)
    low, high = min(accuracy, centre - margin), max(accuracy, centre + margin)
    return Estimate(accuracy, max(0.0, low), min(1.0, high), len(rates))


def _wilson(accuracy: float, count: int) -> tuple[float, float]:
    total = count + Z**2
    return (count * accuracy + Z**2 / 2) / total, Z * sqrt(count * accuracy * (1 - accuracy) + Z**2 / 4) / total


def _adjusted_normal(rates: Sequence[float]) -> tuple[float, float]:
    """Agresti and Coull's device, for rates: add about two scenarios that fail wholly and two that pass wholly."""
    total = len(rates) + Z**2
    centre = (sum(rates) + Z**2 / 2) / total
    variance = (sum(rate**2 for rate in rates) + Z**2 / 2) / total - centre**2
    return centre, Z * sqrt(variance / total)
