"""What the generator, verifier and reviser send back."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from bigtom_gen.models.structured import Form


class Finding(BaseModel):
    """A named fault in a scenario, and the check that found it."""

    fault: str
    slot: str
    detail: str
    check: Literal["format", "rules", "duplicates", "rubric", "reread", "review"]


class Rewriting(Form):
    text: str


def draft_form(slots: Iterable[str]) -> type[Form]:
    # By alias, since a slot may have the name of one of pydantic's own attributes.
    fields: dict[str, Any] = {f"slot_{n}": (str, Field(alias=slot, title=slot)) for n, slot in enumerate(slots)}
    return create_model("draft", __base__=Form, **fields)


def verdict_form(faults: Iterable[str], slots: Iterable[str]) -> type[Form]:
    finding = create_model("finding", __base__=Form, slot=_one_of(slots), detail=str, fault=_one_of(faults))
    return create_model("verdict", __base__=Form, reading=str, findings=list[finding])  # type: ignore[valid-type]


def revision_form(slots: Iterable[str]) -> type[Form]:
    change = create_model("change", __base__=Form, slot=_one_of(slots), text=str)
    return create_model("revision", __base__=Form, changes=list[change])  # type: ignore[valid-type]


def _one_of(names: Iterable[str]) -> Any:
    return Literal[tuple(names)]
