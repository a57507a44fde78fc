"""How far simple strategies and surface solvers get on a ladder's items."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import MAX_OPTIONS, Item
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.ladders import MINDS, VERSION, level_of
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.families.kinds import KINDS, read_and_score
from bigtom_gen.families.puzzles.checking import Checked
from bigtom_gen.stats.surface.shortcuts import InferenceAudit


@dataclass(frozen=True)
class LevelAudit:
    """The share of one task's items at one level that each strategy and each solver gets wholly right."""

    inference: str
    level: int
    items: int
    strategies: dict[str, float]
    solvers: dict[str, float]


def is_checked(item: Item) -> bool:
    return isinstance(KINDS.get(item.kind), Checked)


def audit_levels(items: Sequence[Item], solve: Callable[[list[Item]], dict[str, InferenceAudit]]) -> list[LevelAudit]:
    """A solver is trained anew for each level. Plans have no one key to learn, so they get the strategies alone."""
    found = []
    minds = (item for item in items if is_checked(item) and item.factors.get(VERSION) == MINDS)
    for (inference, level), own in grouped(minds, lambda item: (item.inference, level_of(item) or 0)).items():
        strategies = {
            name: fmean(read_and_score(item, f"{ANSWER} {item.answer['simple'][name]}")[1] for item in own)
            for name in own[0].answer["simple"]
        }
        scores = [each.solvers for each in solve([part for item in own for part in _as_choices(item)]).values()]
        solvers = {
            name: score.accuracy.value if score.joint is None else score.joint
            for each in scores
            for name, score in each.items()
            if score.accuracy
        }
        found.append(LevelAudit(inference, level, len(own), strategies, solvers))
    return found


def _as_choices(item: Item) -> Iterator[Item]:
    """Each part of a list is a choice among its words, and the parts are a group. Solvers know how many are right."""
    parts = item.answer.get("parts", [])
    for number, part in enumerate(parts if all(len(part["among"]) <= MAX_OPTIONS for part in parts) else []):
        options = shuffled(part["among"], item.id, number)
        keys = tuple(sorted(map(options.index, part["right"])))
        yield replace(
            item,
            id=f"{item.id}/{number}",
            group_size=len(parts),
            kind="multi",
            options=tuple(options),
            answer=keys,
        )
