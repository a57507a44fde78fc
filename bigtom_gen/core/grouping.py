"""Grouping records that are in no frame, and letting them share what they have in common."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import TypeVar, cast

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def grouped(values: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    found = defaultdict(list)
    for value in values:
        found[key(value)].append(value)
    return dict(found)


def shared(value: K) -> K:
    """An equal value that was seen lately, so that a million records hold it once."""
    return cast(K, _first(value))


@lru_cache(maxsize=4096, typed=True)
def _first(value: Hashable) -> Hashable:
    return value
