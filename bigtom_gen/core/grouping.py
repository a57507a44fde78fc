"""Grouping records that are in no frame."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def grouped(values: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    found = defaultdict(list)
    for value in values:
        found[key(value)].append(value)
    return dict(found)
