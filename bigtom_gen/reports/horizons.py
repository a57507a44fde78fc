"""The horizons of every series that answered a ladder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.ladders import LEVEL, MINDS, TWIN, VERSION, level_of
from bigtom_gen.models.prices import Prices
from bigtom_gen.reports import scores
from bigtom_gen.reports.comparisons import matched
from bigtom_gen.reports.series import Series
from bigtom_gen.reports.sheets import Sheet, points
from bigtom_gen.reports.usage import measure_usage
from bigtom_gen.stats.differences import correct, difference
from bigtom_gen.stats.estimates import ALPHA, Estimate
from bigtom_gen.stats.horizons import HALF, MOST, Curve, ratio
from bigtom_gen.store.frames import Frame

LEGEND = (
    "The level at which half, and 80%, of the items are solved, with 95% intervals. An item that was truncated, or "
    "overflowed the context, is not solved. Tokens are all that were read and written, over the solved items. "
    "Minds minus twin is the paired difference in points."
)
RATIOS = f"The ratio of the levels at which half are solved. * marks p < {ALPHA} after Holm's correction."
# Above this share of the failures, a horizon says more of a limit than of the model.
LIMITED = 0.2


@dataclass(frozen=True)
class Step:
    """What became of the items of one level. `unread` are those unparsed or refused."""

    level: int
    asked: int
    solved: int
    wrong: int
    unread: int
    truncated: int
    overflow: int


@dataclass(frozen=True)
class Crossing:
    """`place` is "within" the levels tried, "below" the lowest, "above" the highest, or "unknown" if it may be either.

    A `level` or bound outside those levels is None. It `is_sure` if the whole interval has that place.
    """

    place: str
    level: float | None
    low: float | None
    high: float | None
    is_sure: bool

    @classmethod
    def of(cls, found: Estimate, lowest: int, highest: int) -> "Crossing":
        values = found.value, found.low, found.high
        places = ["below" if each < lowest else "above" if each > highest else "within" for each in values]
        level, low, high = (each if place == "within" else None for each, place in zip(values, places, strict=True))
        is_open = places[0] != "within" and places[1:] == ["below", "above"]
        return cls("unknown" if is_open else places[0], level, low, high, len({*places}) == 1)


@dataclass(frozen=True)
class Horizon:
    series: str
    model: str
    method: str
    run: str
    suite: str
    tasks: list[str]
    complete: bool
    half: Crossing
    most: Crossing
    levels: list[Step]
    input_tokens_per_solved: float | None
    output_tokens_per_solved: float | None
    twin_gap: Estimate | None

    @property
    def curve(self) -> Curve:
        return Curve({step.level: (step.solved, step.asked) for step in self.levels})

    @property
    def ladder(self) -> str:
        return f"{self.suite} ({', '.join(self.tasks)})"


@dataclass(frozen=True)
class HorizonRatio:
    first: str
    second: str
    ladder: str
    ratio: Estimate


def find_horizons(series: Sequence[Series], prices: Prices, seed: int) -> list[Horizon]:
    """A fixed choice of levels gives a horizon too, if there are several."""
    found = []
    for each in series:
        on_ladder = {item.id for item in each.run.items if level_of(item)}
        for _, answers in scores.parts(each.answers[each.answers["item_id"].isin(on_ladder)], "suite"):
            minds = scores.scored(answers[answers[VERSION] == MINDS])
            if minds[LEVEL].nunique() > (0 if each.run.manifest.horizon else 1):
                found.append(_horizon(each, answers, minds, prices, seed))
    return found


def _horizon(series: Series, answers: Frame, minds: Frame, prices: Prices, seed: int) -> Horizon:
    steps = sorted((_step(int(level), own) for level, own in scores.parts(minds, LEVEL)), key=lambda step: step.level)
    curve, suite = Curve({step.level: (step.solved, step.asked) for step in steps}), answers["suite"].iloc[0]
    half, most = (Crossing.of(curve.crossing(share), steps[0].level, steps[-1].level) for share in (HALF, MOST))
    usage = measure_usage(replace(series, answers=minds[minds["status"] != "overflow"]), prices)
    solved = sum(step.solved for step in steps)
    read, written = (
        n / solved if n is not None and solved else None for n in (usage.input_tokens, usage.output_tokens)
    )
    with_minds, twins = map(scores.outcomes, matched(answers, VERSION, (MINDS, TWIN)))
    return Horizon(
        *(series.name, series.way.model, series.way.method, str(series.run.path), suite),
        tasks=sorted({name.removeprefix(f"{suite}_") for name in minds["inference"]}),
        complete=not scores.statuses(answers)["error"],
        half=half,
        most=most,
        levels=steps,
        input_tokens_per_solved=read,
        output_tokens_per_solved=written,
        twin_gap=difference(with_minds, twins, seed),
    )


def _step(level: int, answers: Frame) -> Step:
    counts, solved = scores.statuses(answers), int(answers["correct"].sum())
    unread = counts["unparsed"] + counts["refused"]
    return Step(
        level, len(answers), solved, counts["answered"] - solved, unread, counts["truncated"], counts.get("overflow", 0)
    )


def compare_horizons(horizons: Sequence[Horizon]) -> list[HorizonRatio]:
    """Two that lie beyond the same end of the levels cannot be told apart."""
    found = [
        HorizonRatio(later.series, earlier.series, ladder, ratio(later.curve, earlier.curve))
        for ladder, own in grouped(horizons, lambda each: each.ladder).items()
        for earlier, later in combinations(own, 2)
        if earlier.half.place == "within" or earlier.half.place != later.half.place
    ]
    correct(each.ratio for each in found)
    return found


def horizon_sheets(horizons: Sequence[Horizon], ratios: Sequence[HorizonRatio]) -> Iterator[Sheet]:
    for ladder, own in grouped(horizons, lambda each: each.ladder).items():
        grid = [
            ["model", "level at 50%", "at 80%", "items", "tokens in", "tokens out", "minds minus twin"],
            *map(_row, own),
        ]
        grid = grid if any(row[-1] for row in grid[1:]) else [row[:-1] for row in grid]
        yield Sheet(f"Horizons on {ladder}", [flag for each in own for flag in _flags(each)], grid)
        grid = [["level", "asked", "solved", "wrong", "unread", "truncated", "overflow"]]
        for each in own:
            grid += [[each.series], *([f"  level {s.level}", *map(str, [*vars(s).values()][1:])] for s in each.levels)]
        yield Sheet(f"Items by level on {ladder}", rows=grid)
    yield from [Sheet(notes=[LEGEND])] if horizons else []
    if ratios:
        outside = {(each.ladder, each.series) for each in horizons if each.half.place != "within"}
        grid = [["horizons", "ratio", "p", "corrected"]]
        for pair in ratios:
            found, is_known = pair.ratio, outside.isdisjoint((pair.ladder, name) for name in (pair.first, pair.second))
            size = (
                f"{found.value:.2f} [{found.low:.2f}, {found.high:.2f}]"
                if is_known
                else "higher"
                if found.value > 1
                else "lower"
            )
            tests = (f"{p:.2g}" if p >= 1e-5 else "<1e-05" for p in (found.p, found.p_holm))
            grid.append([f"{pair.ladder}: {pair.first} over {pair.second}", size + "* "[found.p_holm >= ALPHA], *tests])
        yield Sheet("Differences between horizons", [RATIOS], grid)


def _row(horizon: Horizon) -> list[str]:
    lowest, highest, gap = horizon.levels[0].level, horizon.levels[-1].level, horizon.twin_gap

    def shown(found: Crossing) -> str:
        if found.place == "unknown":
            return "too few items"
        below, above = f"<{lowest}", f">{highest}"
        low = f"{found.low:.1f}" if found.low else above if found.place == "above" and found.is_sure else below
        high = f"{found.high:.1f}" if found.high else below if found.place == "below" and found.is_sure else above
        level = (
            f"{found.level:.1f}" if found.level else f"{found.place} {lowest if found.place == 'below' else highest}"
        )
        return level if low == high else f"{level} [{low}, {high}]"

    tokens = (
        "-" if n is None else f"{n:,.0f}" for n in (horizon.input_tokens_per_solved, horizon.output_tokens_per_solved)
    )
    asked = str(sum(step.asked for step in horizon.levels))
    return [
        horizon.series,
        shown(horizon.half),
        shown(horizon.most),
        asked,
        *tokens,
        points(gap.value, *gap.bounds) if gap else "",
    ]


def _flags(horizon: Horizon) -> Iterator[str]:
    if not horizon.complete:
        yield f"! {horizon.series} is INCOMPLETE. Repeat the command that asked."
    failed = sum(step.asked - step.solved for step in horizon.levels)
    for name, advice in [("truncated", "Raise --max-tokens"), ("overflow", "It needs a longer context")]:
        if (count := sum(getattr(step, name) for step in horizon.levels)) > LIMITED * failed:
            yield f"! {horizon.series}: {count} of {failed} failures are {name}, and lower its horizon. {advice}."
