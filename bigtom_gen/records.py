"""Scenarios and items: the records that pass between stages."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from bigtom_gen.seeds import digest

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
    """One scenario under one condition. `answer` indexes `options`."""

    id: str
    scenario_id: str
    suite: str
    condition: str
    inference: str
    group: str
    group_size: int
    story: str
    question: str
    kind: Literal["choice"]
    options: tuple[str, ...]
    answer: int
    factors: dict[str, str]

    def to_json(self) -> str:
        return _encode(vars(self))
