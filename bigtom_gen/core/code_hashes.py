"""Telling whether a user's code has changed since it gave a run's answers."""

import dis
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from bigtom_gen.core.seeds import digest

LIBRARIES = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), str(Path(__file__).parents[1]), "<frozen")
# What this package uses of a user's object.
_ENTRIES = {"__call__", "complete", "applied", "read", "score", "instruction", "form", "note"}
_MUTATORS = {"append", "appendleft", "extend", "add", "insert", "update", "setdefault"}
_MUTATORS |= {"pop", "popleft", "popitem", "remove", "discard", "clear"}
# An operation, its argument, and where its expression starts.
Step = tuple[str, str, object]


def version_of(thing: object) -> str:
    """The `version` that a function or its object was given, or else a hash of its code."""
    given = (getattr(each, "version", None) for each in (thing, getattr(thing, "__self__", None)))
    return next((str(each) for each in given if isinstance(each, str | int | float)), None) or code_hash(thing)


def code_hash(thing: object) -> str:
    """Of the user's own code that a call of this can reach, and of the plain values that this code reads.

    What the code changes as it runs, such as a counter or a cache, is left out. So are comments and layout.
    """
    module = sys.modules.get(getattr(thing, "__module__", ""))
    walk, before = _Walk(None if isinstance(thing, partial) else getattr(module, "__file__", None)), None
    # Each pass finds more of the attributes that are read, and of the names that are changed.
    while before != (before := (len(walk.attributes), len(walk.changed))):
        traits = list(walk.traits(thing))
    return digest(traits)[:8]


@dataclass
class _Walk:
    """`home` is the file of the code that was named, which counts as the user's even if it is installed."""

    home: str | None
    attributes: set[str] = field(default_factory=_ENTRIES.copy)
    changed: set[tuple[bool, str]] = field(default_factory=set)

    def traits(self, root: object) -> Iterator[object]:
        waiting, seen = [root], dict[int, object]()
        while waiting:
            if isinstance(thing := waiting.pop(), str | int | float | None):
                yield thing
            elif id(thing) not in seen:
                seen[id(thing)] = thing
                waiting += self._parts(thing)

    def _parts(self, thing: Any) -> list[object]:
        if isinstance(thing, tuple | list):
            return list(thing)
        if isinstance(thing, dict):
            return [part for pair in thing.items() for part in pair]
        if isinstance(thing, set | frozenset):
            return [*sorted(repr(each) for each in thing if isinstance(each, str | int | float))]
        if isinstance(thing, PurePath):
            return [thing.name]
        if isinstance(thing, partial | cached_property):
            return [thing.func, getattr(thing, "args", ()), getattr(thing, "keywords", ())]
        if isinstance(thing, MethodType | property):
            return [thing.fget] if isinstance(thing, property) else [thing.__func__, thing.__self__]
        if isinstance(thing, FunctionType):
            return self._of_function(thing)
        return self._of_object(thing)

    def _of_object(self, thing: Any) -> list[object]:
        if (wrapped := inspect.getattr_static(thing, "__wrapped__", None)) is not None:
            return [thing.__wrapped__ if inspect.ismemberdescriptor(wrapped) else wrapped]
        kind = thing if isinstance(thing, type) else type(thing)
        module = thing if isinstance(thing, ModuleType) else sys.modules.get(kind.__module__)
        is_built_in = getattr(module, "__name__", "").partition(".")[0] in sys.stdlib_module_names
        if is_built_in or not self._is_users(getattr(module, "__dict__", {}).get("__file__") or ""):
            return []
        names = sorted(name for name in self.attributes if (True, name) not in self.changed)
        found = (
            (name, inspect.getattr_static(thing, name, None)) for name in [*names, *["__init__"] * (thing is kind)]
        )
        values = (getattr(thing, name, None) if inspect.ismemberdescriptor(value) else value for name, value in found)
        return [value for value in values if value is not None]

    def _of_function(self, function: FunctionType) -> list[object]:
        held: dict[str, object] = {}
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                held[name] = cell.cell_contents
        # A library's decorator holds the user's function.
        if not self._is_users(function.__code__.co_filename):
            return [value for value in held.values() if callable(value)]
        steps = list(_steps(function.__code__))
        self.attributes |= {name for step, name, _ in steps if _is_attribute(step) and not name.startswith("__")}
        self.changed |= set(_changed(steps))
        held |= {name: function.__globals__.get(name) for step, name, _ in steps if step == "LOAD_GLOBAL"}
        read = (value for name, value in sorted(held.items()) if (False, name) not in self.changed)
        return [digest([step[:2] for step in steps]), function.__defaults__, function.__kwdefaults__, *read]

    def _is_users(self, file: str) -> bool:
        return file == self.home or not file.startswith(LIBRARIES)


def _is_attribute(step: str) -> bool:
    return step.endswith(("_ATTR", "_METHOD"))


def _steps(code: CodeType) -> Iterator[Step]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _steps(step.argval)
        elif step.opname != "NOP":
            value = sorted(map(repr, step.argval)) if isinstance(step.argval, frozenset) else step.argval
            start = step.positions and (step.positions.lineno, step.positions.col_offset)
            yield step.opname, "" if step.opcode in dis.hasjrel else str(value), start


def _changed(steps: list[Step]) -> Iterator[tuple[bool, str]]:
    """The names that code assigns to, or whose content it changes, each with whether it is an attribute's."""
    for (step, name, _), (following, used, _) in pairwise(steps):
        if step in ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR") or (_is_attribute(following) and used in _MUTATORS):
            yield _is_attribute(step), name
    targets = {start for step, _, start in steps if step in ("STORE_SUBSCR", "DELETE_SUBSCR")}
    yield from ((_is_attribute(step), name) for step, name, start in steps if start in targets)
