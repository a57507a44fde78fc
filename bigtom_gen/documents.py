"""YAML files whose errors say which line is wrong."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, SequenceNode

from bigtom_gen.errors import InputError
from bigtom_gen.files import read_text

T = TypeVar("T")
Value = bool | int | str

MAX_BYTES = 1_000_000
MAX_NODES = 200_000
_KINDS = {
    "bool_type": "true/false",
    "dict_type": "a table of keys and values",
    "int_type": "a whole number",
    "list_type": "a list",
    "model_type": "a table of keys and values",
    "string_type": "a text",
}


class Strict(BaseModel):
    """A part of a YAML file. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def label(value: object) -> str:
    """Spell a value as YAML does."""
    return str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Place:
    """A path of keys into a YAML file: `place / "variables" / name`."""

    file: Path
    keys: tuple[str | int, ...] = ()

    def __truediv__(self, key: str | int) -> "Place":
        return Place(self.file, (*self.keys, key))

    def error(self, message: str) -> InputError:
        node = YAML(typ="safe", pure=True).compose(read_text(self.file))
        line, found = 0, []
        for key in self.keys:
            children: list[Any] = []
            if isinstance(node, MappingNode):
                children = [pair for pair in node.value if str(pair[0].value).lower() == str(key).lower()]
            elif isinstance(node, SequenceNode) and isinstance(key, int):
                children = [(child, child) for child in node.value[key : key + 1]]
            if children:
                start, node = children[0]
                line = start.start_mark.line
                found.append(str(key))
        path = f" ({'.'.join(found)})" if found else ""
        return InputError(f"{self.file}, line {line + 1}{path}: {message}")


def load_yaml(path: Path, kind: type[T]) -> T:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes, the limit for a YAML file.")
    try:
        value = _with_text_keys(YAML(typ="safe", pure=True).load(read_text(path)), iter(range(MAX_NODES)))
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {getattr(error, 'problem', error)}.") from None
    except (RecursionError, StopIteration):
        raise InputError(f"{path}: nested too deeply, or over {MAX_NODES:,} values with aliases expanded.") from None
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        # A misspelt key is both unknown and missing, and the unknown one has a line.
        first = min(error.errors(), key=lambda e: (e["type"] != "extra_forbidden", -len(e["loc"])))
        key = first["loc"][-1] if first["loc"] else ""
        message = {
            "extra_forbidden": f"unknown key {key!r}"
            + (". Put a text with a comma in quotes" if " " in str(key) else ""),
            "missing": f"the key {key!r} is missing",
        }.get(first["type"], first["msg"])
        if kinds := {_KINDS[e["type"]] for e in error.errors() if e["type"] in _KINDS and e["input"] is first["input"]}:
            message = f"{' or '.join(sorted(kinds))} is expected here"
        raise Place(path, first["loc"]).error(f"{message}.") from None


def dump_yaml(value: object) -> str:
    yaml, text = YAML(typ="rt"), io.StringIO()
    # In 1.1, which other tools read, words such as `no` are quoted.
    yaml.width, yaml.version = 4096, (1, 1)
    yaml.dump(value, text)
    return text.getvalue().removeprefix("%YAML 1.1\n---\n")


def _with_text_keys(value: Any, budget: Any) -> Any:
    next(budget)
    if isinstance(value, dict):
        return {label(key): _with_text_keys(child, budget) for key, child in value.items()}
    if isinstance(value, list):
        return [_with_text_keys(child, budget) for child in value]
    return value
