"""`py/MODULE:NAME`: a user's function or back end."""

import inspect
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import anyio

from bigtom_gen.core.code_hashes import version_of
from bigtom_gen.core.errors import BigtomError, InputError
from bigtom_gen.core.failures import CallFailed, Transient
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.own_code import blaming, described, import_named
from bigtom_gen.core.requests import Reply, Request, Settings
from bigtom_gen.models.backends.chat_format import with_schema
from bigtom_gen.models.spec import ModelSpec

log = logging.getLogger(__name__)
RAISED = "its code raised"


class PythonBackend(Backend):
    """Gives a user's code an address, which changes with that code, and takes its exceptions for failed tries."""

    def __init__(self, spec: ModelSpec, concurrency: int | None) -> None:
        target = import_named(spec.name) if spec.target is None else spec.target
        if isinstance(target, type):
            with blaming(target.__name__):
                target = _instance(target)
        if not (callable(target) or isinstance(target, Backend)):
            raise InputError(f"{spec.spec} is neither a function of the messages nor a bigtom_gen.Backend.")
        self._own = target if isinstance(target, Backend) else FunctionBackend(spec.label, target, concurrency)
        self._label, self.address = spec.label, f"py/{spec.label}@{self._own.address or version_of(target)}"
        for name in ("concurrency", "is_local", "is_definite", "adjustments", "least_tokens"):
            setattr(self, name, getattr(self._own, name))

    def applied(self, settings: Settings) -> Settings:
        return self._own.applied(settings)

    def check(self, journalled: Iterable[tuple[str, Reply]]) -> None:
        self._own.check(journalled)

    async def complete(self, request: Request) -> Reply:
        try:
            # The journal stores the messages after the call, so the code gets its own.
            reply: Any = self._own.complete(replace(request, messages=[each.copy() for each in request.messages]))
            reply = await reply if inspect.isawaitable(reply) else reply
        except (BigtomError, CallFailed):
            raise
        except Exception as error:
            raise Transient(f"{RAISED} {described(error)}") from error
        if not isinstance(reply, str | Reply):
            raise InputError(f"{self._label} returned {reply!r:.60}. A model returns its reply as a text, or a Reply.")
        return Reply(text=reply) if isinstance(reply, str) else reply

    async def close(self) -> None:
        await self._own.close()


class FunctionBackend(Backend):
    """The function gets the messages, and as keywords those of the settings that it has a parameter for.

    A plain function need not be safe in threads, so by default it has one call at a time, and the machine to itself.
    """

    def __init__(self, label: str, function: Callable[..., Any], concurrency: int | None) -> None:
        self._label, self._function, self._signature = label, function, inspect.signature(function)
        self.is_local = not any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        self.concurrency = concurrency or (1 if self.is_local else Backend.concurrency)
        self._threads, self._has_cap = anyio.CapacityLimiter(self.concurrency), False

    def applied(self, settings: Settings) -> Settings:
        given = super().applied(settings).given()
        if unused := [name for name in given if name != "extra" and not self._takes(name)]:
            log.warning("%s has no parameter for %s, so that is not applied to it.", self._label, " or ".join(unused))
        applied = Settings(**{name: value for name, value in given.items() if name not in unused})
        try:
            self._signature.bind([], **_keywords(applied))
        except TypeError as error:
            raise InputError(f"{self._label} cannot be called with the messages and its settings: {error}.") from None
        self._has_cap = applied.max_tokens is not None
        return applied

    async def complete(self, request: Request) -> Any:
        # A cap that a limit on cost has added could be above the function's own.
        settings = request.settings if self._has_cap else replace(request.settings, max_tokens=None)
        call = partial(self._function, with_schema(request), **_keywords(settings))
        in_thread = partial(anyio.to_thread.run_sync, abandon_on_cancel=True, limiter=self._threads)
        reply = await in_thread(call) if self.is_local else call()
        return await reply if inspect.isawaitable(reply) else reply

    def _takes(self, name: str) -> bool:
        with suppress(TypeError):
            self._signature.bind_partial([], **{name: None})
            return True
        return False


@lru_cache(maxsize=8)
def _instance(kind: type) -> Any:
    """It may load a model, and an experiment opens it for each setting and suite."""
    return kind()


def _keywords(settings: Settings) -> dict[str, Any]:
    return {name: value for name, value in settings.given().items() if name != "extra"} | dict(settings.extra or {})
