"""A model as the rest of the package calls it: journalled, de-duplicated and concurrent."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from bigtom_gen.errors import BigtomError, Incomplete, InputError
from bigtom_gen.models.batches import Batches
from bigtom_gen.models.budget import Account, Budget
from bigtom_gen.models.calls import Backend, BatchApi, Call, CallFailed, Exhausted, Pending, Rejected, Reply, Request
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.identities import Identities
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.pacing import Gate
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
    def __init__(self, spec: ModelSpec, identity: str, backend: Backend, shared: Shared) -> None:
        self.spec, self.label, self.identity, self.backend, self._shared = spec, spec.label, identity, backend, shared
        self.settings: dict[str, Any] = {**backend.settings.given(), **backend.adjustments}
        self.batches = None
        if isinstance(backend, BatchApi):
            self.batches = Batches(backend, spec.label, identity, shared.journal, self._keep, shared.patience)
        self.is_paid = self.batches is not None
        self.is_batched = self.is_paid and shared.dispatch.batch
        self.concurrency = shared.dispatch.concurrency or (IN_BATCHES if self.is_batched else backend.concurrency)
        self.stopped: BigtomError | None = None
        self._gate = Gate(self.concurrency, probing=not backend.is_local)
        self._room = asyncio.Semaphore(self.concurrency)
        self._calls: dict[str, asyncio.Task[Reply]] = {}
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

    async def ask(self, request: Request) -> Reply:
        """Return the reply, from the journal if it is there, or raise CallFailed."""
        call = self.call(request)
        if call.key not in self._calls:
            if reply := self.recall(call):
                self.has_replied = True
                return reply
            self._calls[call.key] = asyncio.create_task(self._make(call, request))
        return await self._calls[call.key]

    async def _make(self, call: Call, request: Request) -> Reply:
        attempt = partial(self._try, call, request)
        try:
            self._check()
            if self.is_batched:
                async with self._room:
                    reply = await attempt()
            else:
                reply = await self._gate.persist(attempt)
        except BigtomError as error:
            self._shared.fault, self.is_at_fault = self._shared.fault or error, True
            raise CallFailed(str(error)) from None
        except CallFailed as failure:
            if not isinstance(failure, Pending):
                self._count(failure)
            raise
        self.has_replied, self._failures = True, 0
        del self._calls[call.key]
        return reply

    async def _try(self, call: Call, request: Request) -> Reply:
        self._check()
        budget, account = self._shared.budget, self._shared.accounts.get(self.identity)
        send = partial(self._send, request)
        return await (budget.pay(account, call, send) if budget and account else send(call))

    async def _send(self, request: Request, call: Call) -> Reply:
        self._check()
        if self.batches and self.is_batched:
            return await self.batches.ask(call, request)
        try:
            self._keep(call, reply := await self.backend.complete(request, call))
        except CallFailed as failure:
            self._keep(call, failure)
            raise
        return reply

    def _keep(self, call: Call, outcome: Reply | CallFailed) -> None:
        if isinstance(outcome, Reply):
            self._shared.identities.record(self.label, self.identity, call.as_answered(outcome), outcome)
        elif outcome.billed:
            self._shared.journal.record(replace(call, cap=call.sent_cap), self.identity, outcome.billed, wasted=True)

    def _check(self) -> None:
        if stopped := self._shared.fault or self.stopped:
            raise CallFailed(f"not asked, since the command stopped: {stopped}")

    def _count(self, failure: CallFailed) -> None:
        self._failures += 1
        is_proven = self.has_replied or self.is_proven
        limit = FAILURES_IN_A_ROW if is_proven else FAILURES_BEFORE_ANY_REPLY
        if self.stopped or self._shared.fault or (self._failures < limit and not isinstance(failure, Exhausted)):
            return
        if isinstance(failure, Rejected) and not is_proven:
            message = f"{self.label}: the request was refused ({failure}). Check name and settings."
            self._shared.fault, self.is_at_fault = InputError(message), True
        else:
            self.stopped = Incomplete(f"{self.label} was stopped: {failure}. {AGAIN}")
