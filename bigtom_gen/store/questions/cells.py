"""The texts and the lists of options that cells hold."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.items import LETTERS
from bigtom_gen.core.text import one_line
from bigtom_gen.store.questions.tables import is_empty

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_SEPARATORS = "\n|;,"


def text_of(cell: Any, place: str) -> str:
    """pandas and spreadsheets turn 3 into 3.0. Half a surrogate pair could not be stored."""
    if isinstance(cell, list | dict | bytes) and cell:
        raise InputError(f"{place}: this should be a text, and is {cell!r:.60}.")
    text = "" if is_empty(cell) else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_listed(cell: Any) -> Any:
    """A list or an object that a CSV cell holds as JSON, or as Python or NumPy prints it. Anything else stays."""
    if isinstance(cell, str) and (text := cell.strip())[:1] + text[-1:] in ("[]", "{}"):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            # NumPy prints no commas, and Python would join its texts into one.
            is_numpy = re.fullmatch(rf"\[\s*(?:{_QUOTED}\s*)+\]", text)
            return list(map(ast.literal_eval, re.findall(_QUOTED, text))) if is_numpy else ast.literal_eval(text)
    return cell


def options_in(cells: Sequence[Any], place: str) -> list[str]:
    """Without their letters. An empty one keeps its place, so that letters and numbers still point rightly."""
    listed = cells if len(cells) != 1 else _listed(cells[0], place)
    options = [one_line(text_of(each, place)) for each in listed]
    while options and not options[-1]:
        options.pop()
    if len(options) > len(LETTERS):
        raise InputError(f"{place}: {len(options)} options, and the limit is {len(LETTERS)}.")
    bare = list(map(without_letter, options, LETTERS))
    return bare if all(own != option for own, option in zip(bare, options, strict=True) if option) else options


def without_letter(option: str, letter: str) -> str:
    return re.sub(rf"^(?:\({letter}\)|{letter}[.):、．])\s*(?=\S)(?![a-z]\.)", "", option, flags=re.IGNORECASE)  # noqa: RUF001


def _listed(cell: Any, place: str) -> Sequence[Any]:
    if is_empty(cell := as_listed(cell)):
        return []
    if isinstance(cell, dict):
        if isinstance(cell.get("text"), list):
            cell = dict(zip(cell.get("label", LETTERS), cell["text"], strict=False))
        labels = {str(label).upper(): text for label, text in cell.items()}
        for order in (LETTERS[: len(labels)], [str(n + 1) for n in range(len(labels))]):
            if {*order} == labels.keys():
                return [labels[label] for label in order]
        raise InputError(f"{place}: the options are labelled {', '.join(labels):.60}, and not A, B, … or 1, 2, ….")
    return cell if isinstance(cell, list | tuple) else _lettered(str(cell)) or _separated(str(cell), place)


def _lettered(text: str) -> list[str]:
    """As in "A. box, B. basket"."""
    marks: list[re.Match[str]] = []
    for mark in re.finditer(r"(?:^\s*|[\s,;|]+)\(?([A-Za-z])[.):]\s+", text):
        if mark[1].upper() == LETTERS[len(marks) : len(marks) + 1] and (marks or not mark.start()):
            marks.append(mark)
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    return [text[mark.end() : end] for mark, end in zip(marks, ends, strict=True)] if len(marks) > 1 else []


def _separated(text: str, place: str) -> list[str]:
    """A comma may be part of an option, so it separates only those of a few words."""
    mark = next((mark for mark in _SEPARATORS if mark in text.strip()), "")
    parts = [part for part in text.split(mark) if part.strip()] if mark else []
    if not parts or (mark == "," and (max(len(part.split()) for part in parts) > 4 or re.search(r"\d,\d{3}", text))):
        raise InputError(
            f"{place}: the options {text[:60]!r} cannot be told apart. Put | between them, or give each a column."
        )
    return parts
