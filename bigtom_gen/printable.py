"""What the results that users print have in common."""

import json
from dataclasses import asdict
from typing import Any


class Printable:
    """A notebook shows it as `print` would. A subclass that is no dataclass has its own `to_json`."""

    def to_json(self: Any) -> str:
        return json.dumps(asdict(self), indent=2)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
