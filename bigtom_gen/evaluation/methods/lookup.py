"""From what a user gives as a method to the method."""

import inspect
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from bigtom_gen.core.code_hashes import version_of
from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import StrPath
from bigtom_gen.core.interfaces import Ask, Method, Question
from bigtom_gen.core.own_code import import_named, names_code, part_of
from bigtom_gen.core.requests import Reply
from bigtom_gen.evaluation.methods.example import example
from bigtom_gen.evaluation.methods.note_taking import NoteTaking
from bigtom_gen.evaluation.methods.prompting import JinjaFile, OnePrompt, Shots
from bigtom_gen.evaluation.methods.two_steps import Perspective, Tracking
from bigtom_gen.families.suites import Suite

# A bundled method's name, a Jinja file, or a method or async function: itself or as MODULE:NAME.
MethodLike = StrPath | Method | type[Method] | Callable[[Question, Ask], Awaitable[Reply | str]]
ZERO_SHOT = Shots("0shot", reasons=False)
_WITHOUT_EXAMPLE = {
    each.name: each for each in (ZERO_SHOT, Shots("0shot-cot", reasons=True), Perspective(), Tracking(), NoteTaking())
}
NAMES = ("0shot", "0shot-cot", "1shot", "1shot-cot", "simtom", "track", "track-lines")


class _Function(Method):
    def __init__(self, function: Any) -> None:
        self._function = function
        self.name = getattr(function, "__name__", None) or getattr(function, "func", type(function)).__name__
        self.version = version_of(function)

    async def __call__(self, question: Question, ask: Ask) -> Any:
        return await self._function(question, ask)


def find_method(given: MethodLike, suite: Suite | None = None) -> Method:
    """`suite` is that of the items, whose template a worked example is taken from."""
    if isinstance(given, str) and names_code(given):
        given = import_named(given)
    elif isinstance(given, str | Path):
        if method := bundled_method(str(given), suite):
            return method
        if not Path(given).suffix:
            raise InputError(f"{unknown('method', str(given), NAMES)} A prompt of your own is given as FILE.jinja.")
        return JinjaFile(Path(given).expanduser())
    if inspect.iscoroutinefunction(given):
        return _Function(given)
    if inspect.isfunction(given):
        raise InputError(f"{given.__name__} is no method. Write it as `async def {given.__name__}(question, ask)`.")
    return cast(Method, part_of(Method, given, "name"))


def bundled_method(name: str, suite: Suite | None = None) -> Method | None:
    """Read METHOD or METHOD@CONDITION, which shows the worked example under that condition."""
    base, at, condition = (part.strip() for part in name.lower().partition("@"))
    if base not in NAMES:
        return None
    if base in _WITHOUT_EXAMPLE:
        if at:
            raise InputError(f"{name}: {base} has no example. Use 1shot@{condition} or 1shot-cot@{condition}.")
        return _WITHOUT_EXAMPLE[base]
    usual = example(None, suite)
    shot = example(condition, suite) if at else usual
    return Shots(base if shot == usual else f"{base}@{condition}", base.endswith("-cot"), shot)


def one_prompt(given: MethodLike, suite: Suite, why: str) -> OnePrompt:
    if not isinstance(method := find_method(given, suite), OnePrompt):
        calls = "two calls" if method.calls == 2 else "calls of its own"
        raise InputError(f"{method.name} takes {calls}, and {why}")
    return method


def stored_method(name: str) -> Method | None:
    """The method that a run names, if it is bundled. No file is read and no code is imported."""
    with suppress(InputError):
        return bundled_method(name)
    return None
