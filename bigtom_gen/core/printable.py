"""What the results that users print have in common."""

import json
from dataclasses import fields
from typing import Any

from pydantic import BaseModel


class Printable:
    """A notebook shows it as `print` would. A subclass that is no dataclass has its own `to_record`."""

    def to_json(self) -> str:
        return json.dumps(self, indent=2, default=record_of)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def record_of(value: Any) -> Any:
    """What stands for an object in JSON."""
    if hasattr(value, "to_record"):
        return value.to_record()
    if isinstance(value, BaseModel):
        return value.model_dump()
    return {field.name: getattr(value, field.name) for field in fields(value)}
