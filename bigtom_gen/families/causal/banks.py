"""Wordings that differ between scenarios.

In a condition, a list of phrasings stands as one more `${slot}`, named by a hash of it. So equal wordings are equal
texts, and keys are derived once for all scenarios.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import digest, draw


@dataclass(frozen=True)
class Bank:
    """All banks of one `variable` share a draw. A scenario that has the slot `unless` says that in place of a text."""

    variable: str
    texts: tuple[str, ...]
    unless: str | None

    @property
    def name(self) -> str:
        return f"_{digest(self.variable, self.texts, self.unless)[:16]}"


Banks = Mapping[str, Bank]


class Words(dict[str, str]):
    """A scenario's slots, and what it draws from each bank."""

    def __init__(self, scenario: Scenario, banks: Banks) -> None:
        super().__init__(scenario.slots)
        self._scenario, self._banks = scenario, banks

    def __missing__(self, name: str) -> str:
        bank, scenario = self._banks[name], self._scenario
        texts = scenario.phrasings(bank.texts)
        own = scenario.slots.get(bank.unless or "", "").strip()
        self[name] = own or fill(texts[draw(len(texts), scenario.id, bank.variable)], self)
        return self[name]


@cache
def _pieces(pattern: str) -> list[str]:
    return re.split(r"\$\{(\w+)\}", pattern)


def fill(pattern: str, slots: Mapping[str, str]) -> str:
    pieces = _pieces(pattern).copy()
    pieces[1::2] = [slots[name] for name in pieces[1::2]]
    return "".join(pieces)


def names_in(pattern: str, banks: Banks) -> Iterator[str]:
    """The slots and banks that it has in any phrasing, each once."""
    found, waiting = set[str](), [pattern]
    while waiting:
        for name in _pieces(waiting.pop())[1::2]:
            if name not in found:
                found.add(name)
                waiting += banks[name].texts if name in banks else ()
                yield name
