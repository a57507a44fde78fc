"""A model as the rest of the package calls it: journalled, de-duplicated and concurrent."""

import asyncio
from dataclasses import dataclass
from functools import cached_property, partial

from bigtom_gen.errors import BigtomError, Incomplete, InputError
from bigtom_gen.models.batches import Batches
from bigtom_gen.models.budget import Budget
from bigtom_gen.models.calls import Backend, Call, CallFailed, Exhausted, Pending, Rejected, Reply, Request, Settings
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.pacing import Gate
from bigtom_gen.models.prices import Price, find_price
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.seeds import digest

FAILURES_BEFORE_ANY_REPLY = 3
FAILURES_IN_A_ROW = 25
IN_BATCHES = 100_000
AGAIN = "What finished is saved: run the same command again to ask only for what is missing."


@dataclass
class Shared:
    """What the models of one command have in common. A fault stops new calls, but those in flight are paid for."""

    journal: Journal
    dispatch: Dispatch
    budget: Budget | None = None
    fault: BigtomError | None = None


class Model:
    def __init__(self, spec: ModelSpec, backend: Backend, shared: Shared, batches: Batches | None) -> None:
        self.spec, self.label, self.backend, self.batches, self._shared = spec, spec.label, backend, batches, shared
        self.is_paid = batches is not None
        self.is_batched = bool(batches and shared.dispatch.batch)
        self.concurrency = shared.dispatch.concurrency or (IN_BATCHES if self.is_batched else backend.concurrency)
        self.stopped: BigtomError | None = None
        self._gate = Gate(self.concurrency, probing=not backend.is_local)
        self._room = asyncio.Semaphore(self.concurrency)
        self._calls: dict[str, asyncio.Task[Reply]] = {}
        self._has_replied = False
        self._failures = 0

    @cached_property
    def price(self) -> Price | None:
        return find_price(self.spec, self._shared.dispatch.prices)

    def settings(self, *, scoring: bool = False) -> Settings:
        """The settings that bear on a reply. Sampling has no bearing on log-probabilities."""
        return Settings(dtype=self.backend.settings.dtype) if scoring else self.backend.settings

    def call(self, request: Request) -> Call:
        settings = self.settings(scoring=bool(request.choices)).given()
        cap = settings.pop("max_tokens", None)
        asked = {name: value for name, value in vars(request).items() if name != "scenario"} | {"settings": settings}
        return Call(digest(self.backend.identity, asked), cap, asked)

    def recall(self, call: Call) -> Reply | None:
        return self._shared.journal.find(call)

    async def ask(self, request: Request) -> Reply:
        """Return the reply, from the journal if it is there, or raise CallFailed."""
        call = self.call(request)
        if call.key not in self._calls:
            if reply := self.recall(call):
                self._has_replied = True
                return reply
            self._calls[call.key] = asyncio.create_task(self._make(call, request))
        return await self._calls[call.key]

    async def _make(self, call: Call, request: Request) -> Reply:
        send = partial(self._send, call, request)
        if self._shared.budget and self.is_paid and self.price:
            send = partial(self._shared.budget.pay, self.price, call, send, batched=self.is_batched)
        try:
            self._check()
            reply = await send()
        except BigtomError as error:
            self._shared.fault = self._shared.fault or error
            raise CallFailed(str(error)) from None
        except CallFailed as failure:
            if not isinstance(failure, Pending):
                self._count(failure)
            raise
        self._has_replied, self._failures = True, 0
        del self._calls[call.key]
        return reply

    async def _send(self, call: Call, request: Request) -> Reply:
        if self.batches and self.is_batched:
            async with self._room:
                return await self.batches.ask(call, request)
        reply = await self._gate.persist(partial(self._try, call, request))
        self._shared.journal.record(call, self.backend.identity, reply)
        return reply

    async def _try(self, call: Call, request: Request) -> Reply:
        self._check()
        return await self.backend.complete(request, call.id)

    def _check(self) -> None:
        if stopped := self._shared.fault or self.stopped:
            raise CallFailed(f"not asked, since the command stopped: {stopped}")

    def _count(self, failure: CallFailed) -> None:
        self._failures += 1
        limit = FAILURES_IN_A_ROW if self._has_replied else FAILURES_BEFORE_ANY_REPLY
        if self.stopped or self._shared.fault or (self._failures < limit and not isinstance(failure, Exhausted)):
            return
        if isinstance(failure, Rejected) and not self._has_replied:
            message = f"{self.label}: the request was refused ({failure}). Check name and settings."
            self._shared.fault = InputError(message)
        else:
            self.stopped = Incomplete(f"{self.label} was stopped: {failure}. {AGAIN}")
