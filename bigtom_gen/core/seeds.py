"""Stable hashes, for ids and for seeded draws that are the same on every machine."""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
_canonical = json.JSONEncoder(sort_keys=True).encode


def digest(*parts: object) -> str:
    return hashlib.sha256(_canonical(parts).encode()).hexdigest()


def draw(below: int, *parts: object) -> int:
    return int(digest(*parts), 16) % below


def shuffled(values: Iterable[T], *parts: object) -> list[T]:
    prefix = digest(*parts)
    return [value for _, value in sorted(enumerate(values), key=lambda pair: digest(prefix, pair[0]))]


class Dice:
    """Many draws from one seed. Of Python's generator, only `random` is promised to stay as it is."""

    def __init__(self, *parts: object) -> None:
        self.random = random.Random(int(digest(*parts), 16)).random

    def pick(self, values: Sequence[T]) -> T:
        return values[int(self.random() * len(values))]

    def chance(self, share: float) -> bool:
        return self.random() < share

    def some(self, values: Iterable[T], count: int) -> list[T]:
        return self.shuffled(values)[:count]

    def shuffled(self, values: Iterable[T]) -> list[T]:
        return sorted(values, key=lambda _: self.random())
