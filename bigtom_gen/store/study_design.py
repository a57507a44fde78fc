"""What a researcher chooses for a study."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from pydantic import BaseModel

from bigtom_gen.core.errors import InputError, require_at_least, unknown
from bigtom_gen.core.files import bundled
from bigtom_gen.core.yaml_files import Strict, load_yaml

MODES = ("answer", "rate")


class Check(Strict):
    story: str
    question: str
    options: list[str]


class Materials(Strict):
    consent: str
    instructions: dict[str, str]
    statements: dict[str, str]
    scale: list[str]
    checks: list[Check]


@cache
def materials() -> Materials:
    return load_yaml(bundled("data") / "study.yaml", Materials)


class Design(BaseModel):
    """What cannot change once somebody has joined."""

    mode: Literal["answer", "rate"]
    conditions: list[str]
    limit: int | None
    items: int
    per_item: int
    checks: int
    levels: list[int] = []

    @classmethod
    def of(
        cls,
        mode: str,
        conditions: list[str],
        limit: int | None,
        items: int,
        per_item: int,
        checks: int,
        levels: Sequence[int] = (),
    ) -> "Design":
        require_at_least(1, limit=limit, items=items, per_item=per_item)
        require_at_least(0, checks=checks)
        if checks > len(materials().checks):
            raise InputError(f"checks must be at most {len(materials().checks)}, not {checks}.")
        if mode.lower() not in MODES:
            raise InputError(unknown("mode", mode, MODES))
        counts = {"limit": limit, "items": items, "per_item": per_item, "checks": checks}
        return cls.model_validate(
            {"mode": mode.lower(), "conditions": conditions, "levels": sorted({*levels})} | counts
        )
