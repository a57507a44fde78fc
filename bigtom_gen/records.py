"""Scenarios and items: the records that pass between stages."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from bigtom_gen.seeds import digest

Kind = Literal["choice", "multi", "rating"]
Choice = int | tuple[int, ...] | None
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Scenario(BaseModel):
    """One filled template, with its provenance."""

    model_config = ConfigDict(extra="allow")

    id: str
    slots: dict[str, str]
    provenance: dict[str, Any] = {}

    @classmethod
    def numbered(cls, number: int, slots: dict[str, str], **provenance: Any) -> "Scenario":
        return cls(id=f"{number:04d}-{digest(slots)[:6]}", slots=slots, provenance=provenance)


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

    def worded(self, choice: Choice) -> str:
        return ", ".join(self.options[index] for index in indices(choice)) or "none"

    def mark(self, choice: Choice) -> bool | None:
        """A rating is neither right nor wrong."""
        return None if self.kind == "rating" else choice == self.answer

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
