"""Scenarios: filled templates, with their provenance."""

from collections.abc import Sequence, Set
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from bigtom_gen.core.seeds import digest

T = TypeVar("T")


class Turn(BaseModel):
    """Sets the order of a scenario's options. Consecutive numbers take opposite orders, which balances the keys.

    `lacking` counts the earlier scenarios by the slots that they lacked, since they took no turn where those are used.
    """

    number: int
    lacking: dict[str, int] = Field(default={}, exclude_if=lambda lacking: not lacking)

    def using(self, slots: Set[str]) -> int:
        return self.number - sum(count for names, count in self.lacking.items() if not slots.isdisjoint(names.split()))


class Scenario(BaseModel):
    """One filled template, with its provenance. With a `wording`, its stories use only that share of the phrasings."""

    model_config = ConfigDict(extra="allow")

    id: str
    slots: dict[str, str]
    provenance: dict[str, Any] = {}
    turn: Turn | None = Field(default=None, exclude_if=lambda turn: turn is None)
    wording: Literal["training", "held-out"] | None = Field(default=None, exclude_if=lambda wording: wording is None)

    @classmethod
    def numbered(cls, number: int, slots: dict[str, str], **provenance: Any) -> "Scenario":
        name = f"{number:04d}-{digest(slots)[:6]}"
        return cls(id=name, slots=slots, provenance=provenance, turn=Turn(number=number - 1))

    def set_apart(self, *, held_out: bool) -> "Scenario":
        return self.model_copy(update={"wording": "held-out" if held_out else "training"})

    def phrasings(self, bank: Sequence[T]) -> Sequence[T]:
        """Those of a list that it may use. The last quarter is held out of training."""
        cut = len(bank) - len(bank) // 4
        return {"training": bank[:cut], "held-out": bank[cut:]}.get(self.wording or "") or bank
