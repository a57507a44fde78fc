"""A model as the rest of the package calls it: journalled, de-duplicated and concurrent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import asdict, replace
from pathlib import Path

from bigtom_gen.errors import BigtomError, Incomplete, InputError, Waiting
from bigtom_gen.models.calls import (
    Backend,
    CallFailed,
    Exhausted,
    Pending,
    Rejected,
    Reply,
    Request,
    Settings,
    missing_extra,
)
from bigtom_gen.models.file_exchange import REQUESTS, FileBackend
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.seeds import digest

FAILURES_BEFORE_ANY_REPLY = 3
FAILURES_IN_A_ROW = 25
AGAIN = "What finished is saved: run the same command again to ask only for what is missing."


class Model:
    def __init__(self, label: str, backend: Backend, pool: "Pool", concurrency: int | None) -> None:
        self.label, self.backend, self._pool = label, backend, pool
        self.concurrency = concurrency or backend.concurrency
        self.stopped: BigtomError | None = None
        self._slots = asyncio.Semaphore(self.concurrency)
        self._calls: dict[str, asyncio.Task[Reply]] = {}
        self._first_call = asyncio.Lock()
        self._tried = backend.is_local
        self._has_replied = False
        self._failures = 0

    def settings(self, *, scoring: bool = False) -> Settings:
        """The settings that bear on a reply. Sampling has no bearing on log-probabilities."""
        return Settings(dtype=self.backend.settings.dtype) if scoring else self.backend.settings

    async def ask(self, request: Request) -> Reply:
        """Return the reply, from the journal if it is there, or raise CallFailed."""
        settings = self.settings(scoring=bool(request.choices))
        asked = asdict(request) | {"settings": replace(settings, max_tokens=None).given()}
        key = digest(self.backend.identity, asked)
        if reply := self._pool.journal.find(key, settings.max_tokens):
            self._has_replied = True
            return reply
        if key not in self._calls:
            self._calls[key] = asyncio.create_task(self._call(request, asked, key, settings.max_tokens))
        return await self._calls[key]

    async def _call(self, request: Request, asked: object, key: str, cap: int | None) -> Reply:
        # The first call goes alone, so that a wrong key or name costs one request.
        async with self._first_call:
            if not self._tried:
                self._tried = True
                return await self._send(request, asked, key, cap)
        async with self._slots:
            return await self._send(request, asked, key, cap)

    async def _send(self, request: Request, asked: object, key: str, cap: int | None) -> Reply:
        if stopped := self._pool.fault or self.stopped:
            raise CallFailed(f"not asked, since the command stopped: {stopped}")
        try:
            reply = await self.backend.complete(request, digest(key, cap)[:24])
            reply = replace(reply, text=_encodable(reply.text), reasoning=_encodable(reply.reasoning))
            self._pool.journal.record(key, cap, self.backend.identity, asked, reply)
        except BigtomError as error:
            self._pool.fault = self._pool.fault or error
            raise CallFailed(str(error)) from None
        except CallFailed as failure:
            if not isinstance(failure, Pending):
                self._count(failure)
            raise
        self._has_replied, self._failures = True, 0
        del self._calls[key]
        return reply

    def _count(self, failure: CallFailed) -> None:
        self._failures += 1
        limit = FAILURES_IN_A_ROW if self._has_replied else FAILURES_BEFORE_ANY_REPLY
        if self.stopped or (self._failures < limit and not isinstance(failure, Exhausted)):
            return
        if isinstance(failure, Rejected) and not self._has_replied:
            self._pool.fault = InputError(
                f"{self.label}: the request was refused ({failure}). Check name and settings."
            )
        else:
            self.stopped = Incomplete(f"{self.label}: stopped, because of {failure}. {AGAIN}")


class Pool:
    """The models of one command, and the journal that they share.

    A fault stops new calls but lets those in flight finish, since they are paid for.
    """

    def __init__(self, journal: Journal, concurrency: int | None, cleanup: AsyncExitStack) -> None:
        self.journal, self._concurrency, self._cleanup = journal, concurrency, cleanup
        self.fault: BigtomError | None = None
        self._models: dict[tuple[str, Settings], Model] = {}

    def open(self, spec: ModelSpec, settings: Settings) -> Model:
        backend = _backend(spec, settings)
        key = (backend.identity, backend.settings)
        if key not in self._models:
            self._cleanup.push_async_callback(backend.close)
            self._models[key] = Model(spec.label, backend, self, self._concurrency)
        return self._models[key]

    def finish(self, failures: list[CallFailed]) -> None:
        """Write out the requests that wait, and raise the gravest of what happened to the command's calls."""
        if self.fault:
            raise self.fault
        folders: dict[Path, list[FileBackend]] = {}
        for backend in (model.backend for model in self._models.values()):
            if isinstance(backend, FileBackend):
                folders.setdefault(backend.folder.resolve(), []).append(backend)
        for sharing in folders.values():
            sharing[0].write_requests(sharing)
        for model in self._models.values():
            if model.stopped:
                raise model.stopped
        if failed := [failure for failure in failures if not isinstance(failure, Pending)]:
            raise Incomplete(f"{len(failed)} calls failed, the first with: {failed[0]}. {AGAIN}")
        counts = {sharing[0].folder: sum(len(each.pending) for each in sharing) for sharing in folders.values()}
        if waiting := [f"{count} requests in {folder / REQUESTS}" for folder, count in counts.items() if count]:
            raise Waiting(
                f"Waiting for answers to {' and '.join(waiting)}. Put them in answers.jsonl (or any other .jsonl "
                "file) beside the requests, then run the same command again."
            )


@asynccontextmanager
async def open_pool(folder: Path, concurrency: int | None = None) -> AsyncIterator[Pool]:
    async with AsyncExitStack() as cleanup:
        journal = Journal(folder)
        cleanup.callback(journal.close)
        yield Pool(journal, concurrency, cleanup)


def _encodable(text: str | None) -> str | None:
    return text and text.encode(errors="replace").decode()


def _backend(spec: ModelSpec, settings: Settings) -> Backend:
    if spec.provider == "openai":
        from bigtom_gen.models.openai_api import OpenAIBackend

        return OpenAIBackend(spec, settings)
    if spec.provider == "anthropic":
        from bigtom_gen.models.anthropic_api import AnthropicBackend

        return AnthropicBackend(spec, settings)
    if spec.provider == "file":
        return FileBackend(spec, settings)
    try:
        from bigtom_gen.models.local import LocalBackend
    except ModuleNotFoundError:
        raise missing_extra(spec.spec, "local") from None
    return LocalBackend(spec, settings)
