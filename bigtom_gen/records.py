"""Scenarios and items: the records that pass between stages."""

import json
from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from bigtom_gen.seeds import digest

Kind = Literal["choice", "multi", "rating"]
Choice = int | tuple[int, ...] | None
MAX_OPTIONS = 26
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Turn(BaseModel):
    """Sets the order of a scenario's options. Consecutive numbers take opposite orders, which balances the keys.

    `lacking` counts the earlier scenarios by the slots that they lacked, since they took no turn where those are used.
    """

    number: int
    lacking: dict[str, int] = Field(default={}, exclude_if=lambda lacking: not lacking)

    def using(self, slots: Set[str]) -> int:
        return self.number - sum(count for names, count in self.lacking.items() if not slots.isdisjoint(names.split()))


class Scenario(BaseModel):
    """One filled template, with its provenance."""

    model_config = ConfigDict(extra="allow")

    id: str
    slots: dict[str, str]
    provenance: dict[str, Any] = {}
    turn: Turn | None = Field(default=None, exclude_if=lambda turn: turn is None)

    @classmethod
    def numbered(cls, number: int, slots: dict[str, str], **provenance: Any) -> "Scenario":
        name = f"{number:04d}-{digest(slots)[:6]}"
        return cls(id=name, slots=slots, provenance=provenance, turn=Turn(number=number - 1))


@dataclass(frozen=True)
class Item:
    """One scenario under one condition. By `kind`, `answer` is an index of `options`, several in order, or None."""

    id: str
    scenario_id: str
    suite: str
    condition: str
    inference: str
    group: str
    group_size: int
    story: str
    question: str
    kind: Kind
    options: tuple[str, ...]
    answer: Choice
    factors: dict[str, str]

    @classmethod
    def of(cls, *, group: str, **fields: Any) -> "Item":
        """Make an item's id, group and kind from its other fields."""
        content = digest(*(fields[name] for name in ("story", "question", "options", "answer")))[:10]
        scenario, kind = fields["scenario_id"], kind_of(fields["answer"])
        return cls(id=f"{scenario}/{fields['condition']}/{content}", group=f"{scenario}/{group}", kind=kind, **fields)

    def retold(self, story: str) -> "Item":
        fields = {name: value for name, value in vars(self).items() if name not in ("id", "kind")}
        return self.of(**fields | {"story": story, "group": self.group.removeprefix(f"{self.scenario_id}/")})

    @property
    def keyed(self) -> tuple[int, ...]:
        return indices(self.answer)

    @property
    def orders(self) -> list[tuple[int, ...]]:
        """Its own order first, and then others that put each option at every position. A scale is only reversed."""
        count = len(self.options)
        own = tuple(range(count))
        if self.kind == "rating":
            return [own, own[::-1]]
        # With an even count, one of them can be the reverse.
        bases = [own] if count % 2 else [own, own[::-1]]
        return [base[shift:] + base[:shift] for shift in range(0, count, len(bases)) for base in bases]

    def worded(self, choice: Choice) -> str:
        return ", ".join(self.options[index] for index in indices(choice)) or "none"

    def mark(self, choice: Choice) -> bool | None:
        """A rating is neither right nor wrong."""
        return None if self.kind == "rating" else choice == self.answer

    @property
    def fault(self) -> str | None:
        """Why an item that was read from a file cannot be asked and scored."""
        if not 2 <= len(self.options) <= MAX_OPTIONS or len({text.casefold() for text in self.options}) < len(
            self.options
        ):
            return f"it needs 2 to {MAX_OPTIONS} options, all different"
        if not all(text.strip() for text in (self.id, self.story, self.question, *self.options)):
            return "its id, story, question or an option is empty"
        if self.kind != kind_of(self.answer):
            return f"its answer is that of a {kind_of(self.answer)} item, and its kind is {self.kind}"
        if not all(0 <= key < len(self.options) for key in self.keyed):
            return f"its answer must count from 0 to {len(self.options) - 1}, and is {self.answer}"
        return None if list(self.keyed) == sorted(set(self.keyed)) else "its answers must rise, each given once"

    def to_json(self) -> str:
        return _encode(vars(self))


def kind_of(answer: Choice) -> Kind:
    return "rating" if answer is None else "choice" if isinstance(answer, int) else "multi"


def indices(choice: Choice) -> tuple[int, ...]:
    return () if choice is None else (choice,) if isinstance(choice, int) else tuple(choice)


def renumbered(choice: Choice, place: Callable[[int], int]) -> Choice:
    """The same choice among options that stand in another order."""
    if choice is None or isinstance(choice, int):
        return None if choice is None else place(choice)
    return tuple(sorted(map(place, choice)))
