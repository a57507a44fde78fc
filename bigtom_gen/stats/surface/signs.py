"""Which items have which signs, such as the n-grams of their stories."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from bigtom_gen.stats.surface.tokens import Surface

Signs = Callable[[Surface], Iterable[str]]


def by_scenario(surfaces: Sequence[Surface], values: Any = 1) -> csr_array:
    """Times a matrix with a row for each item, it sums each scenario's rows, weighted by their items' values."""
    rows = np.unique([surface.item.scenario_id for surface in surfaces], return_inverse=True)[1].astype(np.int32)
    weights = np.broadcast_to(values, len(rows)).astype(np.float32)
    return csr_array((weights, (rows, np.arange(len(rows), dtype=np.int32))))


def shared_signs(signs: Signs, surfaces: Sequence[Surface], scenarios: float) -> tuple[csr_array, list[str]]:
    """A row for each item and a column for each sign that at least so many scenarios have, and those signs."""
    numbers: dict[str, int] = {}
    columns, ends = array("i"), array("i", [0])
    for surface in surfaces:
        columns.extend([numbers.setdefault(sign, len(numbers)) for sign in sorted(signs(surface))])
        ends.append(len(columns))
    held = csr_array((np.ones(len(columns), np.float32), columns, ends), shape=(len(surfaces), len(numbers)))
    kept, names = np.flatnonzero((by_scenario(surfaces) @ held).count_nonzero(axis=0) >= scenarios), list(numbers)
    return held[:, kept], [names[number] for number in kept]
