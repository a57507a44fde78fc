"""The models of one command: opening them, and saying at the end what became of their calls."""

import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from bigtom_gen.core.errors import BigtomError, Incomplete, InputError, Waiting
from bigtom_gen.core.failures import CallFailed, Pending
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Settings
from bigtom_gen.models.backends.file_exchange import REQUESTS, FileBackend
from bigtom_gen.models.backends.opening import open_backend
from bigtom_gen.models.budget import Account, Budget
from bigtom_gen.models.client import AGAIN, Model, Shared
from bigtom_gen.models.concurrency import for_each, progress_bar
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.identities import Identities
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.prices import Price, check_labels
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.store.locks import locked

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")


class Pool:
    def __init__(self, journal: Journal, dispatch: Dispatch, cleanup: AsyncExitStack) -> None:
        self.journal, self.identities, self._dispatch, self._cleanup = journal, Identities(journal), dispatch, cleanup
        self._shared = Shared(journal, self.identities, dispatch, self._patience)
        self._models: dict[tuple[str, Settings], Model] = {}
        self._added: dict[tuple[ModelSpec, Settings, bool], Model] = {}
        self._deadline = time.monotonic() + (math.inf if self._dispatch.wait is None else self._dispatch.wait)

    @property
    def fault(self) -> BigtomError | None:
        return self._shared.fault

    def add(self, spec: ModelSpec, settings: Settings, *, here: bool = False) -> Model:
        """`here` keeps a model off the cluster, all of which another may hold while it waits for this one."""
        if (spec, settings, here) not in self._added:
            dispatch = replace(self._dispatch, ray=None) if here else self._dispatch
            self._added[spec, settings, here] = self._model(spec, open_backend(spec, settings, dispatch), settings)
        return self._added[spec, settings, here]

    def _model(self, spec: ModelSpec, backend: Backend, settings: Settings) -> Model:
        """Specs that reach the same model in the same way share one, so that a call is made once."""
        self._cleanup.push_async_callback(backend.close)
        identity = self.identities.of(spec, backend)
        if (key := (identity, applied := backend.applied(settings))) not in self._models:
            self._models[key] = Model(spec, identity, backend, applied, self._shared)
        return self._models[key]

    def check(self) -> None:
        """Refuse what was asked for and fits none of the models."""
        specs = [spec for spec, _, _ in self._added]
        check_labels("price", self._dispatch.prices, [spec.label for spec in specs])
        check_labels("key", self._dispatch.keys, [s.label for s in specs if s.provider in ("openai", "anthropic")])
        if self._dispatch.batch and not any(model.batches for model in self._models.values()):
            raise InputError("--batch needs an openai/ or anthropic/ model.")
        if self._dispatch.ray and not any(spec.provider == "hf" for spec in specs):
            raise InputError("--ray needs an hf/ model.")

    async def start(self) -> None:
        """Get ready to ask the models that were added."""
        self.check_ready()
        await self.resume()

    def check_ready(self) -> None:
        """Refuse what would keep the first call from being made."""
        self.check()
        for model in self._models.values():
            model.backend.check((call.id, reply) for call, reply in self.journal.calls(model.identity))
        if self._dispatch.max_cost is not None:
            self._paid()
        self.identities.save()

    async def resume(self) -> None:
        """Wait for the batches that are still out, and count what has been spent."""
        for model in self._models.values():
            try:
                if model.batches:
                    await model.batches.collect_earlier()
            except CallFailed as failure:
                raise Incomplete(f"{model.label}: an earlier batch gave nothing: {failure}. {AGAIN}") from None
        if self._dispatch.max_cost is not None:
            budget = self._shared.budget = self.charged(Budget(self._dispatch.max_cost, self._dispatch.spent))
            self._cleanup.callback(lambda: log.info("Spent: $%.4f of $%g.", budget.spent, budget.limit))

    def charged(self, budget: Budget) -> Budget:
        """With what these models' calls in the journal have cost."""
        accounts = self._shared.accounts
        for model, price in self._paid():
            if model.identity not in accounts:
                account = accounts[model.identity] = Account(
                    price, model.is_batched, model.backend.least_tokens, not model.backend.is_definite
                )
                for wasted in (False, True):
                    for call, reply in self.journal.calls(model.identity, wasted=wasted):
                        budget.charge(account, call, reply)
        return budget

    def _paid(self) -> list[tuple[Model, Price]]:
        paid = [model for model in self._models.values() if model.is_paid]
        if unpriced := next((model for model in paid if not model.price), None):
            raise InputError(f"--max-cost needs the price of {unpriced.label}. Give it as --price LABEL=IN/OUT.")
        return [(model, model.price) for model in paid if model.price]

    def _patience(self) -> float:
        return 0 if self.fault else self._deadline - time.monotonic()

    async def gather(self, description: str, jobs: Sequence[T], work: Callable[[T], Awaitable[R]]) -> list[R]:
        """Do jobs that call the models. Once all have got as far as they can, raise if one could not finish."""
        results, failures = await self.attempt(description, jobs, work)
        if failures:
            self.finish(failures)
        return results

    async def attempt(
        self, description: str, jobs: Sequence[T], work: Callable[[T], Awaitable[R]]
    ) -> tuple[list[R], list[CallFailed]]:
        """The results of the jobs that finish, in their order, and what stopped the others."""
        results, failures = dict[int, R](), list[CallFailed]()

        async def do(index: int) -> None:
            try:
                results[index] = await work(jobs[index])
            except CallFailed as failure:
                failures.append(failure.with_traceback(None))
            advance()

        with progress_bar(description, len(jobs)) as advance:
            await for_each(range(len(jobs)), do, max((m.concurrency for m in self._models.values()), default=1))
        return [results[index] for index in sorted(results)], failures

    def finish(self, failures: list[CallFailed]) -> None:
        """Write out the requests that wait, and raise the gravest of what happened to the command's calls."""
        if self.fault:
            raise self.fault
        models, folders = self._models.values(), dict[Path, list[FileBackend]]()
        for backend in (model.backend for model in models):
            if isinstance(backend, FileBackend):
                folders.setdefault(backend.folder.resolve(), []).append(backend)
        for sharing in folders.values():
            sharing[0].write_requests(sharing)
        waiting = [str(model.batches.still_out()) for model in models if model.batches and model.batches.waiting]
        for model in models:
            if model.stopped:
                raise Incomplete(" ".join([str(model.stopped), *waiting])) from model.stopped.__cause__
        if failed := [failure for failure in failures if not isinstance(failure, Pending)]:
            raise Incomplete(f"{len(failed)} calls failed, the first with: {failed[0]}. {AGAIN}")
        counts = {sharing[0].folder: sum(len(each.pending) for each in sharing) for sharing in folders.values()}
        if files := [f"{count} requests in {folder / REQUESTS}" for folder, count in counts.items() if count]:
            waiting.append(
                f"Waiting for answers to {' and '.join(files)}. Put them in answers.jsonl (or any other .jsonl "
                "file) beside the requests, then run the same command again."
            )
        if waiting:
            raise Waiting(" ".join(waiting))


@asynccontextmanager
async def open_pool(folder: Path, dispatch: Dispatch, *, dry_run: bool = False) -> AsyncIterator[Pool]:
    """A dry run makes no file."""
    async with AsyncExitStack() as cleanup:
        cleanup.enter_context(nullcontext() if dry_run else locked(folder))
        journal = Journal(folder, create=not dry_run)
        cleanup.callback(journal.close)
        try:
            yield Pool(journal, dispatch, cleanup)
        except OSError as error:
            raise Incomplete(f"{error.filename or folder}: {error.strerror or error}. {AGAIN}") from None
