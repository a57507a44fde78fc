"""Telling whether a user's code has changed since it gave a run's answers."""

import dis
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any, cast

from bigtom_gen.core.seeds import digest

_PLAIN = (str, int, float, type(None))


def code_hash(thing: object) -> str:
    """Of a function or an object: its code, the code of its own module that it uses, and the constants that they read.

    Constants are texts, numbers and tuples of them. Lists, dicts and variables that the code assigns to are taken for
    state. Comments and layout do not count.
    """
    assigned: set[str] = set()
    # The first walk only finds out what is assigned.
    list(_Walk(assigned).traits(thing))
    return digest(list(_Walk(assigned).traits(thing)))[:8]


@dataclass
class _Walk:
    assigned: set[str]
    home: str | None = None
    seen: dict[int, object] = field(default_factory=dict)

    def traits(self, thing: Any) -> Iterator[object]:
        if isinstance(thing, _PLAIN):
            yield thing
        elif id(thing) not in self.seen:
            self.seen[id(thing)] = thing
            for part in self._parts(thing):
                yield from self.traits(part)

    def _parts(self, thing: Any) -> Iterator[object]:
        if isinstance(thing, tuple):
            yield from thing
        elif isinstance(thing, partial):
            yield from (thing.func, thing.args, *sorted(thing.keywords.items()))
        elif isinstance(thing, MethodType):
            yield from (thing.__func__, thing.__self__)
        elif isinstance(thing, FunctionType | staticmethod | classmethod):
            yield from self._of_function(inspect.unwrap(cast(Any, thing)))
        elif self._is_home((kind := thing if isinstance(thing, type) else type(thing)).__module__):
            bases = (vars(base) for base in kind.__mro__ if base.__module__ == self.home)
            yield from self._constants({name: value for own in bases for name, value in own.items()})
            yield from self._constants({} if thing is kind else getattr(thing, "__dict__", {}))

    def _of_function(self, function: Any) -> Iterator[object]:
        if not isinstance(function, FunctionType) or not self._is_home(function.__module__):
            return
        steps = list(_instructions(function.__code__))
        if function.__name__ not in ("__init__", "__post_init__"):
            self.assigned |= {name for step, name in steps if step in ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")}
        yield from (digest(steps), function.__defaults__, *sorted((function.__kwdefaults__ or {}).items()))
        read = {name: function.__globals__.get(name) for step, name in steps if step == "LOAD_GLOBAL"}
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                read[name] = cell.cell_contents
        yield from self._constants(read)

    def _constants(self, values: Mapping[str, object]) -> Iterator[object]:
        for name, value in sorted(values.items()):
            is_pythons = name.startswith("__") and name not in ("__init__", "__call__")
            if name not in self.assigned and name != "version" and not is_pythons:
                yield value

    def _is_home(self, module: str) -> bool:
        """The first module that is met is the user's."""
        self.home = self.home or module
        return module == self.home


def _instructions(code: CodeType) -> Iterator[tuple[str, str]]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _instructions(step.argval)
        elif step.opname != "NOP":
            value = sorted(map(repr, step.argval)) if isinstance(step.argval, frozenset) else step.argval
            yield step.opname, "" if step.opcode in dis.hasjrel else str(value)
