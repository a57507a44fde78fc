"""The way of a call: the journal, a turn, the budget, the back end, and the journal again."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from bigtom_gen.core.errors import BigtomError, Incomplete, InputError
from bigtom_gen.core.failures import CallFailed, Exhausted, Pending, Rejected
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Reply, Request, Settings
from bigtom_gen.models.backends.batch_api import BatchApi
from bigtom_gen.models.batches import Batches
from bigtom_gen.models.budget import Account, Allowance, Budget
from bigtom_gen.models.calls import Call
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.identities import Identities
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.pacing import Pacer, Retries
from bigtom_gen.models.prices import Price, find_price
from bigtom_gen.models.spec import ModelSpec

FAILURES_BEFORE_ANY_REPLY = 3
FAILURES_IN_A_ROW = 25
IN_BATCHES = 100_000
AGAIN = "What finished is saved: run the same command again to ask only for what is missing."


@dataclass
class Shared:
    """What the models of one command have in common. A fault stops new calls, but those in flight are paid for."""

    journal: Journal
    identities: Identities
    dispatch: Dispatch
    patience: Callable[[], float]
    accounts: dict[str, Account] = field(default_factory=dict)
    budget: Budget | None = None
    fault: BigtomError | None = None


class Model:
    """A back end as the rest of the package calls it. `settings` are as results record them."""

    def __init__(self, spec: ModelSpec, identity: str, backend: Backend, applied: Settings, shared: Shared) -> None:
        self.spec, self.label, self.identity, self.backend = spec, spec.label, identity, backend
        self._applied, self._shared, dispatch = applied, shared, shared.dispatch
        self.settings: dict[str, Any] = {**applied.given(), **backend.adjustments}
        self.batches = None
        if isinstance(backend, BatchApi):
            self.batches = Batches(backend, spec.label, identity, shared.journal, self._record, shared.patience)
        self.is_paid = bool(self.batches) or (spec.provider == "py" and spec.label in dispatch.prices)
        self.is_batched = bool(self.batches) and dispatch.batch
        self.concurrency = dispatch.concurrency or (IN_BATCHES if self.is_batched else backend.concurrency)
        self._pacer = Pacer(self.concurrency, probing=not (backend.is_local or self.is_batched))
        self._in_flight: dict[str, asyncio.Task[Reply]] = {}
        self.stopped: BigtomError | None = None
        self.has_replied = self.is_at_fault = False
        # Whether it has answered under these settings before, so that a refused request is no sign of wrong ones.
        self.is_proven = False
        self._failures = 0

    @cached_property
    def price(self) -> Price | None:
        return find_price(self.spec, self._shared.dispatch.prices)

    def call(self, request: Request) -> Call:
        return Call.of(self.identity, self.settings, request)

    def recall(self, call: Call) -> Reply | None:
        return self._shared.journal.find(call)

    def journalled(self) -> Iterator[tuple[Call, Reply]]:
        return self._shared.journal.calls(self.identity)

    async def ask(self, request: Request) -> Reply:
        """Return the reply, from the journal if it is there. Whatever goes wrong, the caller gets CallFailed."""
        call = self.call(request)
        if call.key not in self._in_flight:
            if reply := self.recall(call):
                self.has_replied = True
                return reply
            self._in_flight[call.key] = asyncio.create_task(self._send(call, request))
        return await self._in_flight[call.key]

    async def _send(self, call: Call, request: Request) -> Reply:
        retries = Retries(self._pacer)
        allowance = Allowance(call, self._shared.budget, self._shared.accounts.get(self.identity))
        with self._giving_up():
            while True:
                try:
                    async with self._pacer.turn(), allowance.reserved():
                        if stopped := self._shared.fault or self.stopped:
                            raise CallFailed(f"not asked, since the command stopped: {stopped}")
                        sent = allowance.sent.stamped(request, self._applied)
                        if self.batches and self.is_batched:
                            reply = await self.batches.ask(allowance.sent, sent)
                        else:
                            self._record(allowance.sent, reply := await self.backend.complete(sent))
                        if allowance.accepts(reply):
                            break
                except CallFailed as failure:
                    if not self.is_batched:
                        self._record(allowance.sent, failure)
                    if not allowance.tries_another_cap(failure):
                        await retries.wait(failure, may_repeat=not self.is_batched)
        self.has_replied, self._failures = True, 0
        del self._in_flight[call.key]
        return reply

    def _record(self, call: Call, outcome: Reply | CallFailed) -> None:
        """A batch does this for its own calls, which it may pick up from an earlier command."""
        if isinstance(outcome, Reply):
            self._shared.identities.record(self.label, self.identity, call.as_answered(outcome), outcome)
        elif outcome.billed:
            self._shared.journal.record(replace(call, cap=call.sent_cap), self.identity, outcome.billed, wasted=True)

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        """Decide whether a call that failed for good stops the command, this model, or nothing else."""
        try:
            yield
        except BigtomError as error:
            self.stop_command(error)
            raise CallFailed(str(error)) from None
        except Pending:
            raise
        except CallFailed as failure:
            is_proven = self.has_replied or self.is_proven
            # Other prompts may well fit.
            self._failures += not (is_proven and failure.is_overflow)
            limit = FAILURES_IN_A_ROW if is_proven else FAILURES_BEFORE_ANY_REPLY
            if self.stopped or self._shared.fault or (self._failures < limit and not isinstance(failure, Exhausted)):
                raise
            if isinstance(failure, Rejected) and not is_proven:
                self.stop_command(
                    InputError(f"{self.label}: the request was refused ({failure}). Check name and settings.")
                )
            else:
                self.stopped = Incomplete(f"{self.label} was stopped: {failure}. {AGAIN}")
                self.stopped.__cause__ = failure.__cause__
            raise

    def stop_command(self, fault: BigtomError) -> None:
        self._shared.fault, self.is_at_fault = self._shared.fault or fault, True
