"""What `audit` returns, and how it prints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from textwrap import fill

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import MAX_OPTIONS
from bigtom_gen.core.printable import Printable
from bigtom_gen.experiments.audit.diversity import Diversity
from bigtom_gen.experiments.audit.ladders import LevelAudit
from bigtom_gen.reports.sheets import WIDTH, aligned, percent
from bigtom_gen.stats.surface.cues import MIN_Z, Cue
from bigtom_gen.stats.surface.shortcuts import InferenceAudit

LEGEND = (
    "Percent right, cross-validated by scenario after dropping a random tenth of the items, with 95% intervals. "
    "Ties count as half. Joint: every item of a group is right, over the groups that were left whole."
)
OPEN_LEGEND = (
    " For an open item, solvers pick among the other scenarios' keys that its story has, and chance is over those."
)
LEVELS_LEGEND = "Percent of items wholly solved, twins aside. Surface solvers are cross-validated by scenario."
VALUES_SHOWN = 8
ONE_GENDER_MIN = 4


@dataclass(frozen=True)
class Overlap:
    """With another split: identical scenarios, those with a close neighbour there, and identical items."""

    split: str
    identical_scenarios: int
    close_scenarios: int
    threshold: float
    identical_items: int | None


@dataclass(frozen=True)
class Audit(Printable):
    """Print it for the tables, or read its fields, in which accuracies are fractions."""

    split: str
    suite: str
    seed: int
    scenarios: int
    items: int
    repeated_items: int
    # The ids of items that ask the same and have different keys, and the accuracy that these leave within reach.
    conflicts: list[list[str]]
    ceiling: float
    inferences: dict[str, InferenceAudit]
    levels: list[LevelAudit]
    diversity: Diversity | None
    against: Overlap | None

    def __str__(self) -> str:
        return _as_text(self)


def _as_text(audit: Audit) -> str:
    lines = [
        f"Split {audit.split}, suite {audit.suite}: {audit.scenarios} scenarios and {audit.items} items, "
        f"of which {audit.repeated_items} repeat another"
    ]
    lines.append(fill(_conflicts(audit), WIDTH, break_on_hyphens=False, break_long_words=False))
    for name, inference in audit.inferences.items():
        lines += ["", *_inference(name, inference, audit.scenarios)]
    for name, levels in grouped(audit.levels, lambda each: each.inference).items():
        lines += ["", *_levels(name, levels)]
    if audit.diversity:
        lines += ["", "Diversity", *(_wrapped(line) for line in _diversity(audit.diversity))]
    if audit.against:
        lines += ["", _wrapped(_overlap(audit.against)).lstrip()]
    return "\n".join(
        [
            *lines,
            "",
            fill(_legend(audit), WIDTH),
        ]
    )


def _levels(name: str, levels: list[LevelAudit]) -> list[str]:
    rows = [[f"{name.replace('_', ' ')}: {levels[0].items} items a level", *(f"level {each.level}" for each in levels)]]
    rows += [[f"  {how}", *(f"{100 * each.strategies[how]:.1f}" for each in levels)] for how in levels[0].strategies]
    if any(each.solvers for each in levels):
        best = (f"{100 * max(each.solvers.values()):.1f}" if each.solvers else "" for each in levels)
        rows.append(["  the best surface solver", *best])
    return aligned(rows)


def _legend(audit: Audit) -> str:
    has_open = any(len(key) > 1 for own in audit.inferences.values() for key in own.keys)
    return (LEGEND if audit.inferences else "") + OPEN_LEGEND * has_open + LEVELS_LEGEND * bool(audit.levels)


def _conflicts(audit: Audit) -> str:
    if not audit.conflicts:
        return "No question stands twice with different keys."
    return (
        f"! {len(audit.conflicts)} questions stand more than once with different keys, so consistent answers get "
        f"at most {100 * audit.ceiling:.1f}% right. The first is {' and '.join(audit.conflicts[0][:2])}; "
        "--json lists all."
    )


def _inference(name: str, audit: InferenceAudit, scenarios: int) -> Iterator[str]:
    keys = _counts(
        {key[:30]: n for key, n in audit.keys.items()},
        MAX_OPTIONS if max(map(len, audit.keys), default=1) == 1 else VALUES_SHOWN,
    )
    chance = f"chance {100 * audit.chance:.0f}, " if audit.solved else ""
    yield fill(f"{name.replace('_', ' ')}: {audit.items} items, {chance}keys {keys}", WIDTH, subsequent_indent="    ")
    if audit.untried:
        yield f"  {audit.untried} open items are not tried: their keys are neither in their stories nor common."
    if not audit.solved:
        return
    rows = [
        [f"  {solver}", percent(score.accuracy), "" if score.joint is None else f"{100 * score.joint:.1f}"]
        for solver, score in audit.solvers.items()
    ]
    yield from aligned([["", "accuracy", "joint"], *rows])
    yield from (_wrapped(f"Cue: {_cue(cue)}") for cue in audit.cues)
    if not audit.cues:
        yield "  No single cue stands out." if scenarios > MIN_Z**2 else "  Too few scenarios to look for cues."


def _cue(cue: Cue) -> str:
    right = f"{cue.pick} is right in {100 * cue.accuracy:.0f}% of {cue.items} items"
    return f"where {cue.sign}, {right}; elsewhere in {100 * cue.otherwise:.0f}%" if cue.otherwise is not None else right


def _diversity(diversity: Diversity) -> Iterator[str]:
    yield f"Distinct names of the main person: {diversity.names}"
    if near := diversity.neighbours:
        yield (
            f"Stories with a neighbour above {near.threshold} cosine, on {near.condition}: {near.above_threshold} "
            f"(median {near.median:.2f}; closest {near.closest[0]} and {near.closest[1]}, {near.closest[2]:.2f})"
        )
    yield f"Commonest words of the opening sentence: {_counts(diversity.opening_words)}"
    yield f"Commonest phrases, by scenarios: {_counts(diversity.phrases) or 'none is repeated'}"
    if not diversity.source:
        yield "For state, mechanism, medium, setting, gender and occupation, have a model label them: --annotator MODEL"
    for name, counts in diversity.dimensions.items():
        yield f"{name.capitalize()} ({len(counts)} values, {diversity.source}): {_counts(counts)}"
    if jobs := diversity.gender_by_occupation:
        common = {job: genders for job, genders in jobs.items() if sum(genders.values()) >= ONE_GENDER_MIN}
        lopsided = [f"{job} ({_counts(genders)})" for job, genders in common.items() if len(genders) == 1]
        yield (
            f"Of {len(common)} occupations with {ONE_GENDER_MIN} or more people, these have one gender only: "
            f"{', '.join(lopsided) or 'none'}"
        )


def _overlap(overlap: Overlap) -> str:
    items = overlap.identical_items
    return (
        f"Against {overlap.split}: {overlap.identical_scenarios} identical scenarios, {overlap.close_scenarios} with a "
        f"neighbour there above {overlap.threshold} cosine, "
        + ("and no items to compare under this suite" if items is None else f"and {items} identical items")
    )


def _counts(counts: Mapping[str, int], most: int = VALUES_SHOWN) -> str:
    shown = [f"{value} {count}" for value, count in counts.items()]
    return ", ".join(shown[:most] + ["…"] * (len(shown) > most))


def _wrapped(line: str) -> str:
    return fill(line, WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
