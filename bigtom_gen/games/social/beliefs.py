"""A belief about a partner's goal, and its Bayesian update."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

# No goal is ruled out for good by one rating of zero.
FLOOR = 0.01
LOW_CONFIDENCE, HIGH_CONFIDENCE = 0.3, 0.7


@dataclass(frozen=True)
class Belief:
    goals: tuple[str, ...]
    chances: tuple[float, ...]

    @classmethod
    def of(cls, goals: Sequence[str], weights: Sequence[float]) -> "Belief":
        return cls(tuple(goals), tuple(weight / sum(weights) for weight in weights))

    def updated(self, likelihoods: Sequence[float]) -> "Belief":
        return self.of(self.goals, [p * max(FLOOR, each) for p, each in zip(self.chances, likelihoods, strict=True)])

    @property
    def confidence(self) -> float:
        """1 - H(B) / log k."""
        return max(0.0, 1 + sum(p * log(p) for p in self.chances if p) / log(len(self.chances)))

    @property
    def stance(self) -> str:
        return "ask" if self.confidence < LOW_CONFIDENCE else "act" if self.confidence >= HIGH_CONFIDENCE else "both"

    def by_goal(self) -> dict[str, float]:
        return dict(zip(self.goals, self.chances, strict=True))
