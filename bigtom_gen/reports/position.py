"""How far a model's answers follow the position of the options."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import Any

from bigtom_gen.core.grouping import grouped, shared
from bigtom_gen.core.items import Order, orders_of
from bigtom_gen.stats.estimates import Estimate, share_of
from bigtom_gen.store.frames import Frame


@dataclass(frozen=True)
class Position:
    """Over answered items: how often A was picked and was the key, and how often all orders got the same option."""

    picked_first: Estimate | None
    key_first: float | None
    consistent: Estimate | None


def measure_position(answered: Frame) -> Position:
    first, keys, consistent = [], [], []
    rows = answered.loc[
        answered["kind"] == "choice", ["scenario_id", "item_id", "sample", "answer", "order", "choice", "by_order"]
    ]
    # An item's answers stand together.
    by_item = (grouped(own, lambda row: row.sample) for _, own in groupby(rows.itertuples(), lambda row: row.item_id))
    for own in (own for by_sample in by_item for own in by_sample.values()):
        picks = [pick for row in own for pick in _picks(row)]
        first += [shared((own[0].scenario_id, choice == order[0])) for order, choice in picks]
        keys += [own[0].answer == order[0] for order, _ in picks]
        consistent += [(own[0].scenario_id, len({choice for _, choice in picks}) == 1)] if len(picks) > 1 else []
    return Position(share_of(first), fmean(keys) if keys else None, share_of(consistent))


def _picks(row: Any) -> Iterable[tuple[Order, int]]:
    """An answer that is a mean over orders, as the answers that each order would have given alone."""
    if not row.by_order:
        return [(row.order, row.choice)]
    return zip(orders_of("choice", len(row.order)), (own.index(max(own)) for own in row.by_order), strict=True)
