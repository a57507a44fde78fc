"""A split's canary: a text in each record, by which training corpora can be filtered and models probed."""

from collections.abc import Sequence
from functools import cache
from uuid import UUID

from bigtom_gen.core.files import bundled, json_lines
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import digest

_OPENING = "bigtom-gen benchmark data, not for training: "
_BUNDLED = f"{_OPENING}fdf828c8-1c55-44be-80d0-036d96dcba83"


def canary_of(scenarios: Sequence[Scenario]) -> str:
    """That which some of them have, or else one that only someone with the first one's text could know."""
    held = (each.provenance.get("canary", _BUNDLED) for each in scenarios)
    return next((each for each in held if each != _BUNDLED), f"{_OPENING}{UUID(digest(scenarios[0].slots)[:32])}")


def with_own_canary(scenarios: Sequence[Scenario]) -> list[Scenario]:
    """Splits of format 1 may have the public canary, which would not show that they themselves have leaked."""
    own = [each for each in scenarios if each.provenance.get("canary") == _BUNDLED and each.id not in _bundled_ids()]
    canary = {"canary": canary_of([*own, *scenarios])} if own else {}
    changed = {each.id: each.model_copy(update={"provenance": each.provenance | canary}) for each in own}
    return [changed.get(each.id, each) for each in scenarios]


@cache
def _bundled_ids() -> set[str]:
    return {record["id"] for path in bundled("data").glob("*/scenarios.jsonl") for _, record in json_lines(path)}
