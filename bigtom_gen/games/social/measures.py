"""The judge's scores, deals, paired differences between agents, and beliefs by turn."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from bigtom_gen.core.grouping import grouped
from bigtom_gen.games.cells import count, mean, row, share
from bigtom_gen.games.social.judging import DIMENSIONS
from bigtom_gen.store.plays import Episode, Measure

OVERALL = (
    "Overall is the mean of the judge's seven scores, and needs --judge. Deals and surplus need none: they are of "
    "the talks about a price. Surplus is the agent's share of the room between the limits, and 0 without a deal."
)
POINTS = "accepted, in points"
ACCEPTED = "Accepted is the percent of talks that end with the one offer that meets the partner's need."


def social_measures(episodes: Sequence[Episode]) -> Iterator[Measure]:
    agent, arms = episodes[0].players[0], grouped(episodes, lambda each: each.arm)
    outcomes, dimensions, is_favour = [], [], "accepted" in episodes[0].outcome
    for arm, own in arms.items():
        cells = {
            "episodes": count(len(own)),
            "accepted": share(_values(own, "accepted"), "Acts: the right offer"),
            "judged": None if is_favour else count(sum("scores" in each.outcome for each in own)),
            "overall": mean(_values(own, "overall"), "Acts: the judge's overall score"),
            "deals": share(_values(own, "deals")),
            "surplus": mean(_values(own, "surplus")),
            "turns": mean((each.unit, len(each.outcome["talk"])) for each in own),
        }
        outcomes.append(row(agent, arm, cells))
    for name in DIMENSIONS:
        dimensions.append(row(agent, name.replace("_", " "), {a: mean(_values(own, name)) for a, own in arms.items()}))
    yield Measure(title="Outcomes", note=ACCEPTED if is_favour else OVERALL, rows=outcomes)
    yield Measure(title="The judge's scores", note="Of the agent, on SOTOPIA's dimensions.", rows=dimensions)
    gaps = []
    for first, second in combinations(arms, 2):
        before = {each.number: _figures(each) for each in arms[first]}
        pairs = [(each.unit, _figures(each), before.get(each.number, {})) for each in arms[second]]
        cells = {
            name: mean((unit, new[name] - old[name]) for unit, new, old in pairs if name in new and name in old)
            for name in (POINTS, "overall", "goal", "surplus")
        }
        gaps.append(row(agent, f"{second} minus {first}", cells))
    note = "Paired on the same situation and partner's goal. The intervals are over situations, and not corrected."
    yield Measure(title="Differences between agents", note=note, rows=gaps)
    yield _beliefs(agent, episodes)


def _beliefs(agent: str, episodes: Sequence[Episode]) -> Measure:
    rows, records = [], [(each.unit, record) for each in episodes for record in each.records]
    for heard, own in sorted(grouped(records, lambda pair: pair[1]["heard"]).items()):
        right = ((unit, record["on_true_goal"]) for unit, record in own if record["on_true_goal"] is not None)
        cells = {"on the true goal": mean(right), "confidence": mean((unit, r["confidence"]) for unit, r in own)}
        rows.append(row(agent, heard, cells))
    note = "SToM's belief after so many of the partner's turns. Later turns have only the episodes that lasted."
    return Measure(title="Belief by turn", note=note, rows=rows, axes=("partner's turn", "from 0 to 1"))


def _figures(episode: Episode) -> dict[str, float]:
    figures = dict(episode.outcome.get("scores", {}))
    figures |= {"overall": fmean(figures.values())} if figures else {}
    if (accepted := episode.outcome.get("accepted")) is not None:
        figures |= {"accepted": accepted, POINTS: 100 * accepted}
    most, least, deal = episode.setup["agent"]["limit"], episode.setup["partner"]["limit"], episode.outcome["deal"]
    return figures | ({"deals": bool(deal), "surplus": (most - deal) / (most - least) if deal else 0} if most else {})


def _values(episodes: Sequence[Episode], name: str) -> Iterator[tuple[str, float]]:
    return ((each.unit, figures[name]) for each in episodes if name in (figures := _figures(each)))
