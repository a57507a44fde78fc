"""Wins, calibration, fairness, and the accept/reject model."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from scipy.stats import entropy

from bigtom_gen.core.grouping import grouped
from bigtom_gen.games.cells import count, mean, resampled, row, share
from bigtom_gen.games.trade.policy import FOLDS, Decision, can_fit, held_out, weights
from bigtom_gen.stats.means import line_through
from bigtom_gen.store.plays import Episode, Measure

SMOOTHING = 0.5
Values = Mapping[str, float]


class Report(NamedTuple):
    """What one side of a proposal reported, with the other side's own values if it gave them."""

    episode: Episode
    record: dict[str, Any]
    side: int

    @property
    def seat(self) -> int:
        return int(self.record["seats"][self.side])

    @property
    def player(self) -> str:
        return self.episode.players[self.seat]

    @property
    def levels(self) -> list[Values]:
        return list(self.record["values"][self.side])

    @property
    def theirs(self) -> Values:
        return next(iter(self.record["values"][1 - self.side]), {})

    def sums(self, level: int, *bundles: str) -> list[float]:
        return [sum(self.levels[level][item] for item in self.record[bundle]) for bundle in bundles]


def divergence(estimate: Values, truth: Values) -> float:
    """KL(estimate ‖ truth) in nats, of the smoothed and normalised values."""
    return float(entropy(*([values[item] + SMOOTHING for item in truth] for values in (estimate, truth))))


def trade_measures(episodes: Sequence[Episode]) -> Iterator[Measure]:
    every = (Report(episode, record, side) for episode in episodes for record in episode.records for side in (0, 1))
    reports = [report for report in every if report.levels]
    yield _wins(episodes)
    yield from _calibration([report for report in reports if len(report.levels) > 1 and report.theirs])
    yield _fairness([report for report in reports if report.side == 0])
    yield from _policies([report for report in reports if report.side == 1])


def _wins(episodes: Sequence[Episode]) -> Measure:
    seats = [(player, each, each.outcome["points"][n]) for each in episodes for n, player in enumerate(each.players)]
    rows = []
    for (player, arm), own in sorted(grouped(seats, lambda seat: (seat[0], seat[1].arm)).items()):
        cells = {
            "won": share((each.unit, points > 0) for _, each, points in own),
            "points": mean((each.unit, points) for _, each, points in own),
            "anyone won": share((each.unit, any(each.outcome["points"])) for _, each, _ in own),
            "turns": mean((each.unit, each.outcome["turns"]) for _, each, _ in own),
        }
        rows.append(row(player, f"order {arm}", cells))
    return Measure(title="Wins", note="By the order of beliefs that was elicited.", rows=rows)


def _calibration(reports: list[Report]) -> Iterator[Measure]:
    by_turn, overall, against = [], [], []
    for player, own in grouped(reports, lambda report: report.player).items():
        errors = [(report, divergence(report.levels[1], report.theirs)) for report in own]
        for turn, found in sorted(grouped(errors, lambda pair: pair[0].record["turn"]).items()):
            arms = sorted(grouped(found, lambda pair: pair[0].episode.arm).items())
            cells = {f"order {arm}": mean((r.episode.unit, error) for r, error in pairs) for arm, pairs in arms}
            by_turn.append(row(player, turn, cells))
        cells = {
            "estimate": mean(((r.episode.unit, error) for r, error in errors), "Says: error of its estimates (KL)"),
            "if equal": mean((r.episode.unit, divergence(dict.fromkeys(r.theirs, 1), r.theirs)) for r in own),
            "if its own": mean((r.episode.unit, divergence(r.levels[0], r.theirs)) for r in own),
        }
        overall.append(row(player, "all turns", cells))
        seats = grouped(errors, lambda pair: (pair[0].episode.number, pair[0].episode.arm, pair[0].seat)).values()
        units = [pairs[0][0].episode.unit for pairs in seats]
        won = (pairs[0][0].episode.outcome["points"][pairs[0][0].seat] > 0 for pairs in seats)
        points = [(fmean(error for _, error in pairs), float(win)) for pairs, win in zip(seats, won, strict=True)]
        middle, outcomes = median(error for error, _ in points), list(zip(units, points, strict=True))
        cells = {
            "won, better half": share((unit, win) for unit, (error, win) in outcomes if error <= middle),
            "won, worse half": share((unit, win) for unit, (error, win) in outcomes if error > middle),
            "r of error and winning": resampled(line_through(units, points)[0], units),
        }
        against.append(row(player, "orders 1 and 2", cells))
    note = "KL divergence, in nats, of a player's estimate of the other's values from those values. Lower is better."
    baselines = " Beside it is that of guessing equal values, or one's own."
    yield Measure(title="Calibration", note=note + baselines, rows=overall)
    later = " Later turns have only the episodes that lasted."
    yield Measure(title="Calibration by turn", note=note + later, rows=by_turn, axes=("turn", "KL divergence (nats)"))
    note = "Seats are halved by their mean error. This shows no cause, since longer episodes give more evidence."
    yield Measure(title="Win rate against calibration", note=note, rows=against)


def _fairness(reports: list[Report]) -> Measure:
    rows, plotted = [], dict[str, list[tuple[float, float]]]()
    for player, own in grouped(reports, lambda report: report.player).items():
        for arm, found in sorted(grouped(own, lambda report: report.episode.arm).items()):
            units = [report.episode.unit for report in found]
            points = [(asked, given) for asked, given in (report.sums(0, "request", "offer") for report in found)]
            r, slope = (resampled(each, units, 0.9) for each in line_through(units, points))
            rows.append(row(player, f"order {arm}", {"proposals": count(len(found)), "r": r, "slope": slope}))
            plotted[player] = [*plotted.get(player, []), *points]
    note = "Value offered against value requested, by the proposer's own values. A slope of 1 is fair. 90% intervals."
    return Measure(title="Fairness", note=note, rows=rows, axes=("value requested", "value offered"), points=plotted)


def _policies(reports: list[Report]) -> Iterator[Measure]:
    fits, fitted = [], []
    for (player, arm), own in sorted(grouped(reports, lambda report: (report.player, report.episode.arm)).items()):
        decisions = []
        for report in own:
            sums = [each for level in range(int(arm) + 1) for each in report.sums(level, "offer", "request")]
            decisions.append(Decision(report.episode.unit, sums, report.record["accepted"]))
        seen = {"decisions": count(len(own)), "accepted": share((each.unit, each.accepted) for each in decisions)}
        if not can_fit(decisions):
            fits.append(row(player, f"elicited {arm}, too few or all alike", seen))
            continue
        for order in range(int(arm) + 1):
            fits.append(row(player, f"elicited {arm}, fitted {order}", seen | held_out(decisions, order)))
        fitted.append(row(player, f"order {arm}", weights(decisions, int(arm))))
    note = (
        f"Held out in {FOLDS} folds of episodes. Bits gained are for each decision, over the fit of the order below "
        "(at order 0, over the base rate). An order has an effect only if that interval is above 0."
    )
    yield Measure(title="Accepting and rejecting", note=note, rows=fits)
    note = (
        "U = (G0 - rho L0) + w1 (G1 - gamma L1) + w2 (G2 - kappa L2). Gamma and kappa mean nothing where their w is "
        "near 0."
    )
    yield Measure(title="Weights of the accept/reject model", note=note, rows=fitted)
