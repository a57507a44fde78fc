"""Every solver on the items of one inference."""

from collections import Counter
from dataclasses import dataclass
from math import comb

from bigtom_gen.core.items import LETTERS, Item
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.stats.surface.cues import Cue, find_cues
from bigtom_gen.stats.surface.solvers import FOLDS, SOLVERS, Score, cross_validate
from bigtom_gen.stats.surface.tokens import Surface

# On fewer, the best of ten solvers is far above chance by luck.
FEWEST_ITEMS = 200


@dataclass(frozen=True)
class InferenceAudit:
    """`items` and `keys` count all items, and `solved` those that were left after dropping a tenth.

    `untried` counts the open items whose key is among no candidates.
    """

    items: int
    solved: int
    untried: int
    chance: float
    keys: dict[str, int]
    solvers: dict[str, Score]
    cues: list[Cue]


def thinned(items: list[Item], seed: int) -> list[Surface]:
    """Drop a tenth: exact symmetry leaves trees no first split to gain from, which would hide a leak."""
    return [Surface(item) for item in shuffled(items, seed, "drop")[len(items) // 10 :]]


def audit_inference(items: list[Item], tried: int, kept: list[Surface], scores: dict[str, Score]) -> InferenceAudit:
    single = [each for each in kept if each.item.kind == "choice" and len(each.options) > 1]
    return InferenceAudit(
        items=len(items),
        solved=len(kept),
        untried=len(items) - tried,
        chance=sum(1 / comb(len(each.options), len(each.item.keyed)) for each in kept) / max(1, len(kept)),
        keys=dict(sorted(Counter(LETTERS[key] for item in items for key in item.keyed).items())),
        solvers=scores,
        cues=find_cues(single) if single else [],
    )


def best_solver(items: list[Item], seed: int) -> float | None:
    """The highest accuracy of those that need no encoder."""
    if len({item.scenario_id for item in items}) < FOLDS or len(items) < FEWEST_ITEMS:
        return None
    kept = thinned(items, seed)
    scores = (cross_validate(solver, kept, seed).accuracy for solver in SOLVERS.values())
    return max((score.value for score in scores if score), default=None)
