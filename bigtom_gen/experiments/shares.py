"""Dividing what was given for a whole job among the splits and runs in its folder."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bigtom_gen.evaluation.plan import Entry
from bigtom_gen.models.budget import Budget
from bigtom_gen.models.concurrency import run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import open_pool
from bigtom_gen.models.prices import check_labels
from bigtom_gen.models.spec import ModelSpec


@dataclass(frozen=True)
class Shares:
    """`patterns` find the folders of the parts within `folder`."""

    folder: Path
    patterns: Sequence[str]
    entries: Sequence[Entry]
    dispatch: Dispatch

    def __post_init__(self) -> None:
        for what, given in [("price", self.dispatch.prices), ("key", self.dispatch.keys)]:
            check_labels(what, given, [entry.spec.label for entry in self.entries])

    def of(self, part: Path, used: Iterable[ModelSpec]) -> Dispatch:
        """A part gets its own models' prices and keys, and is told what the other parts have spent."""
        labels = {spec.label for spec in used}
        prices = {label: price for label, price in self.dispatch.prices.items() if label in labels}
        keys = {label: variable for label, variable in self.dispatch.keys.items() if label in labels}
        others = [path for pattern in self.patterns for path in self.folder.glob(pattern) if path != part]
        spent = 0 if self.dispatch.max_cost is None else run_sync(self._spent_in(others))
        return replace(self.dispatch, prices=prices, keys=keys, spent=spent)

    async def _spent_in(self, folders: Sequence[Path]) -> float:
        budget = Budget(math.inf)
        for folder in folders:
            async with open_pool(folder, self.dispatch, dry_run=True) as pool:
                for entry in self.entries:
                    pool.add(entry.spec, entry.settings)
                pool.charged(budget)
        return budget.spent
