"""The figures of a frame of answers. A reply without an answer counts as wrong. A failed call does not count."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import comb, isnan
from statistics import fmean
from typing import Any, get_args

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import LETTERS, Order, orders_of
from bigtom_gen.core.seeds import digest
from bigtom_gen.stats.estimates import Counted, Estimate, Outcomes, by_unit, estimate, share_of
from bigtom_gen.store.frames import BY_QUESTION, Frame
from bigtom_gen.store.results import Status


def parts(answers: Frame, column: str) -> Iterator[tuple[Any, Frame]]:
    """The answers for each value of a column, in the order in which those first come."""
    codes, values = answers[column].factorize()
    return ((value, where(answers, codes == code)) for code, value in enumerate(values))


def where(answers: Frame, wanted: Any) -> Frame:
    """No copy is made if all are wanted."""
    return answers if wanted.all() else answers[wanted]


def scored(answers: Frame) -> Frame:
    return where(answers, answers["status"] != "error")


def answered(answers: Frame) -> Frame:
    return where(answers, answers["status"] == "answered")


def keyed(answers: Frame) -> Frame:
    return where(answers, answers["score"].notna())


def outcomes(answers: Frame, joint: bool = False) -> Outcomes:
    """Each item's mean score; or whether a whole group is right, where none of its answers is missing."""
    # A table has many small cells, for each of which a `groupby` would take a millisecond.
    names = ["scenario_id", *(["group", "group_size", "sample"] if joint else ["item_id"])]
    keys = zip(*(answers[name].tolist() for name in names), *([turns(answers)] if joint else []), strict=True)
    scores = by_unit(
        (key, score) for key, score in zip(keys, answers["score"].tolist(), strict=True) if not isnan(score)
    )
    if joint:
        found = by_unit((key[0], min(own) == 1) for key, own in scores.items() if 1 < len(own) == key[2])
    else:
        found = by_unit((key[0], fmean(own)) for key, own in scores.items())
    return _weighed(answers, found)


def _weighed(answers: Frame, found: Outcomes) -> Outcomes:
    return {name: Counted(own) for name, own in found.items()} if BY_QUESTION in answers else found


def turns(answers: Frame) -> list[int]:
    """Number each answer's order among its item's. Any order that is none of those counts apart from them."""

    def turn(kind: str, order: Order) -> int:
        orders = orders_of(kind, len(order))
        return orders.index(order) if order in orders else -1

    return list(map(turn, answers["kind"], answers["order"]))


def accuracy(answers: Frame, joint: bool = False) -> Estimate | None:
    return estimate(outcomes(answers, joint).values())


def chance(answers: Frame, joint: bool = False) -> float | None:
    """What guessing scores, where every answer is a choice among options."""
    items = keyed(answers).drop_duplicates("item_id")
    if not len(items) or not {*items["kind"]} <= {"choice", "multi"}:
        return None
    counts = items["options"].map(len)
    items = items.assign(chance=1 / counts.where(items["kind"] == "choice", 2.0**counts))
    if joint:
        groups = items[items["group_size"] > 1].groupby("group", observed=True)
        whole = groups["chance"].prod()[groups.size() == groups["group_size"].first()]
        return float(whole.mean()) if len(whole) else None
    return float(items["chance"].mean())


def over_scenarios(answers: Frame) -> Estimate | None:
    """Of the column `score`, with each answer by itself."""
    return share_of(zip(answers["scenario_id"], answers["score"], strict=True))


def mean_ratings(answers: Frame, measure: Callable[[Frame], Estimate | None]) -> dict[str, Estimate]:
    """By condition. `measure` averages a score."""
    means = {}
    for name, own in parts(answers[answers["rating"].notna()], "condition"):
        points = own["options"].map(len)
        if share := measure(own.assign(score=(own["rating"] - 1) / (points - 1))):
            means[name] = share.on_scale(int(points.iloc[0]))
    return means


def across_samples(answers: Frame) -> tuple[Estimate | None, Estimate | None]:
    """Of questions with several samples: the score of the commonest answer, and how often two samples agree.

    A tie shares its credit. A reply without an answer has no vote, and agrees with no other.
    """
    majority, agreeing = [], []
    rows = scored(answers).itertuples() if answers["sample"].any() else ()
    for samples in grouped(rows, lambda row: (row.item_id, row.order)).values():
        if (count := len(samples)) < 2:
            continue
        given = (row for row in samples if row.status == "answered")
        votes = grouped(given, lambda row: digest(row.choice, row.rating, row.parsed)).values()
        scenario, most = samples[0].scenario_id, max(map(len, votes), default=0)
        agreeing.append((scenario, sum(comb(len(own), 2) for own in votes) / comb(count, 2)))
        if not isnan(samples[0].score):
            majority.append((scenario, fmean([own[0].score for own in votes if len(own) == most] or [0])))
    first, second = (estimate(_weighed(answers, by_unit(own)).values()) for own in (majority, agreeing))
    return first, second


def statuses(answers: Frame) -> dict[str, int]:
    counts = Counter(answers["status"].tolist())
    return {status: counts[status] for status in get_args(Status) if counts[status] or status != "overflow"}


def letters(answers: Frame) -> dict[str, int]:
    """How often each letter was picked, as it was shown."""
    pairs = zip(answers["order"], answers["choice"], strict=True)
    picked = (LETTERS[order.index(choice)] for order, choice in pairs if isinstance(choice, int))
    return dict(sorted(Counter(picked).items()))
