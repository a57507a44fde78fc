"""Stable hashes, for ids and for seeded draws that are the same on every machine."""

import hashlib
import json
from collections.abc import Iterable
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
