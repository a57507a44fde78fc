"""YAML files whose errors say which line is wrong."""

import io
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, SequenceNode

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import adapter_of, read_text

T = TypeVar("T")
Value = bool | int | str

MAX_BYTES = 1_000_000
MAX_NODES = 200_000
MAX_DEPTH = 40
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

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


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
    text = read_text(path, MAX_BYTES)
    try:
        value = deepcopy(_parsed(text))
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {getattr(error, 'problem', error)}.") from None
    except (RecursionError, OverflowError):
        raise InputError(
            f"{path}: nested over {MAX_DEPTH} deep, or over {MAX_NODES:,} values with aliases expanded."
        ) from None
    try:
        return adapter_of(kind).validate_python(value)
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


@lru_cache(maxsize=64)
def _parsed(text: str) -> Any:
    """A template takes a tenth of a second, and a notebook or a page loads it again and again."""
    yaml = YAML(typ="safe", pure=True)
    root = yaml.compose(text)
    _measure(root, 0, {})
    return root and _with_text_keys(yaml.constructor.construct_document(root))


def dump_yaml(value: object) -> str:
    yaml, text = YAML(typ="rt"), io.StringIO()
    # In 1.1, which other tools read, words such as `no` are quoted.
    yaml.width, yaml.version = 4096, (1, 1)
    yaml.dump(value, text)
    return text.getvalue().removeprefix("%YAML 1.1\n---\n")


def _measure(node: object, depth: int, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """A node's values and levels with its aliases expanded, which are not built until they are known to be few."""
    if depth <= MAX_DEPTH and id(node) not in known:
        children = node.value if isinstance(node, SequenceNode) else []
        children = [part for pair in node.value for part in pair] if isinstance(node, MappingNode) else children
        sizes = [_measure(child, depth + 1, known) for child in children]
        known[id(node)] = 1 + sum(size for size, _ in sizes), max((levels + 1 for _, levels in sizes), default=0)
    size, levels = known.get(id(node), (0, 0))
    if size > MAX_NODES or depth + levels > MAX_DEPTH:
        raise OverflowError
    return size, levels


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {label(key): _with_text_keys(child) for key, child in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value
