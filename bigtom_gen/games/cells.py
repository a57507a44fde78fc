"""The cells of a game's measures, and the table of moves that every game has."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bigtom_gen.core.grouping import grouped
from bigtom_gen.stats.estimates import Estimate, share_of
from bigtom_gen.stats.means import from_resamples, mean_of
from bigtom_gen.store.plays import Episode, Measure, MeasureCell, MeasureRow

# Each value with the unit of its episode. A unit's values are averaged first.
Values = Iterable[tuple[str, float]]


def share(values: Values, beside: str = "") -> MeasureCell | None:
    return _cell(share_of(values), form="share", beside=beside)


def mean(values: Values, beside: str = "") -> MeasureCell | None:
    return _cell(mean_of(values), beside=beside)


def count(value: int) -> MeasureCell:
    return MeasureCell(value=value, form="count")


def resampled(values: np.ndarray, units: Sequence[str], level: float = 0.95) -> MeasureCell | None:
    return _cell(from_resamples(values, units, level))


def _cell(found: Estimate | None, **more: Any) -> MeasureCell | None:
    if not found:
        return None
    return MeasureCell(value=found.value, low=found.bounds[0], high=found.bounds[1], episodes=found.scenarios, **more)


def row(player: str, label: object, cells: Mapping[str, MeasureCell | None]) -> MeasureRow:
    return MeasureRow(player=player, label=str(label), cells={name: cell for name, cell in cells.items() if cell})


def moves_measure(episodes: Sequence[Episode]) -> Measure:
    made = [(each.players[move.seat], each.unit, move) for each in episodes for move in each.moves if move.attempts]
    rows = []
    for player, own in grouped(made, lambda each: each[0]).items():
        kinds = grouped(own, lambda each: each[2].kind.split("_", 1)[-1])
        for kind, moves in (kinds | {"all": own}).items():
            cells: dict[str, MeasureCell | None] = {"moves": count(len(moves))}
            for status in ("illegal", "unreadable"):
                cells[status] = share((unit, move.attempts[0].status == status) for _, unit, move in moves)
            cells["passes"] = share((unit, move.made is None) for _, unit, move in moves)
            rows.append(row(player, kind, cells))
    note = "Percent of moves whose first try was illegal or unreadable, and of those that failed twice and so passed."
    return Measure(title="Illegal moves", note=note, rows=rows)
