"""Calls that go through a provider's batch API.

A batch is noted in the folder before it is sent, and the note stays until its replies are in the journal. So whenever a
command is cut off, the next one finds the batch and pays for none of it again.
"""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

from bigtom_gen.core.errors import BigtomError, InputError, Waiting
from bigtom_gen.core.failures import CallFailed, Missing, Oversized, Pending, Throttled, Transient
from bigtom_gen.core.files import adapter_of, read_manifest, write_bytes
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.models.backends.batch_api import Batch, BatchApi, Line
from bigtom_gen.models.calls import Call, Outcome, settle
from bigtom_gen.models.journal import FORMAT, Journal
from bigtom_gen.models.pacing import Pacer

log = logging.getLogger(__name__)

FOLDER = "batches"
QUIET_S = 0.1
FIRST_POLL_S, LONGEST_POLL_S = 1.0, 60
_Queued = tuple[Call, Line, asyncio.Future[Reply]]


class Batches:
    """One model's batches. `keep` journals an outcome, and `patience` gives the seconds that are left for waiting."""

    def __init__(
        self,
        api: BatchApi,
        label: str,
        identity: str,
        journal: Journal,
        keep: Callable[[Call, Reply | CallFailed], None],
        patience: Callable[[], float],
    ) -> None:
        self._api, self._label, self._identity, self._journal = api, label, identity, journal
        self._keep, self._patience = keep, patience
        # Once a batch has proved too large for the account's queue, they have at most so many calls and go one by one.
        self._most: int | None = None
        self.waiting: list[str] = []
        self._queue: list[_Queued] = []
        self._worker: asyncio.Task[None] | None = None
        self._pacer = Pacer(4)

    async def collect_earlier(self) -> None:
        """Take up what earlier commands sent. If some calls of a batch failed, they are asked like any that is new."""
        for batch in self._notes():
            if batch.model == self._identity:
                log.info("%s: picking up the batch in %s.", self._label, self._path(batch))
                outcomes = await self._see_through(batch)
                found = [outcomes.get(call.id) or outcomes[None] for call in batch.calls] if outcomes else []
                failed = [outcome for outcome in found if isinstance(outcome, Exception)]
                if failed and not self._shrinks(batch, outcomes):
                    faults = [failure for failure in failed if isinstance(failure, BigtomError)]
                    if len(failed) == len(found) or faults:
                        raise (faults or failed)[0]
                    log.warning("%s: %d of its calls failed, the first with: %s.", self._label, len(failed), failed[0])

    async def ask(self, call: Call, request: Request) -> Reply:
        if self.waiting:
            raise Pending("waiting for a batch")
        line = self._api.batch_line(request)
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._queue.append((call, line, future))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await future

    async def _work(self) -> None:
        while count := len(self._queue):
            await asyncio.sleep(QUIET_S)
            if len(self._queue) == count:
                queued, self._queue = self._queue, []
                parts = list(self._parts(queued))
                now = parts[:1] if self._most else parts
                self._queue += (entry for part in parts[len(now) :] for entry in part)
                await asyncio.gather(*map(self._send, now))

    def _parts(self, queued: list[_Queued]) -> Iterator[list[_Queued]]:
        part: list[_Queued] = []
        size = 0
        for entry in queued:
            length = len(json.dumps(entry[1])) + 2
            if len(part) == (self._most or self._api.batch_requests) or (
                part and size + length > self._api.batch_bytes
            ):
                yield part
                part, size = [], 0
            part.append(entry)
            size += length
        yield part

    async def _send(self, part: list[_Queued]) -> None:
        batch = Batch(FORMAT, uuid4().hex, self._identity, time.time(), [call for call, _, _ in part])
        outcomes: dict[str | None, Outcome] = {None: Pending("waiting for a batch")}
        try:
            if not (self._most and self.waiting):
                outcomes = await self._see_through(batch, [line for _, line, _ in part])
        except Waiting:
            outcomes = {None: Pending(f"waiting for the batch {batch.id}")}
        except Exception as error:  # noqa: BLE001 - each caller raises it.
            outcomes = {None: error}
        if self._shrinks(batch, outcomes):
            self._queue[:0] = part
            return
        found = [(outcomes.get(call.id) or outcomes[None], future) for call, _, future in part]
        # Replies go first, so that a few failures at the head of a batch are not taken for a wrong setting.
        for outcome, future in sorted(found, key=lambda pair: isinstance(pair[0], Exception)):
            settle(future, outcome)

    def _shrinks(self, batch: Batch, outcomes: dict[str | None, Outcome]) -> bool:
        if is_too_large := isinstance(outcomes.get(None), Oversized) and len(batch.calls) > 1:
            self._most = min(self._most or len(batch.calls), (len(batch.calls) + 1) // 2)
            log.info(
                "%s: the account's queue cannot take that batch, so batches of %d follow.", self._label, self._most
            )
        return is_too_large

    async def _see_through(self, batch: Batch, lines: list[Line] | None = None) -> dict[str | None, Outcome]:
        """Send a new batch or find a noted one, wait for it, and journal its replies. One never made gives nothing."""
        while True:
            if not batch.id:
                await (self._submit(batch, lines) if lines else self._pacer.persist(partial(self._find, batch)))
                self._note(batch)
            outcomes = await self._wait(batch) if batch.id else {}
            ids = outcomes.keys() - {None}
            if not (batch.guessed and ids and ids.isdisjoint(call.id for call in batch.calls)):
                break
            batch.others, batch.id = [*batch.others, str(batch.id)], None
        for call in batch.calls:
            if isinstance(outcome := outcomes.get(call.id), Reply):
                outcomes[call.id] = outcome = replace(outcome, batched=True)
                try:
                    if not self._journal.has(call.as_answered(outcome)):
                        self._keep(call, outcome)
                except InputError as error:
                    outcomes[call.id] = error
            elif isinstance(outcome, CallFailed) and outcome.billed:
                outcome.billed = replace(outcome.billed, batched=True)
                self._keep(call, outcome)
        self._path(batch).unlink()
        return outcomes

    async def _submit(self, batch: Batch, lines: list[Line]) -> None:
        unsure = batch.guessed

        async def send() -> None:
            nonlocal unsure
            # A try whose reply was lost may have made the batch all the same, and the list may be slow to show it.
            if unsure:
                await asyncio.sleep(5 * FIRST_POLL_S)
                await self._find(batch)
            try:
                batch.id = batch.id or await self._api.submit(batch, lines)
            except Transient as failure:
                unsure = unsure or not isinstance(failure, Throttled)
                raise

        self._note(batch)
        try:
            await self._pacer.persist(send)
        except (BigtomError, CallFailed) as error:
            if not unsure:
                self._path(batch).unlink()
            if isinstance(error, Missing):
                raise InputError(f"{self._label}: this endpoint has no batch API. Leave --batch out.") from None
            raise
        log.info("%s: the batch %s is sent, with %d calls.", self._label, batch.id, len(lines))

    async def _find(self, batch: Batch) -> None:
        """Look for a batch whose id never reached us. An endpoint without a list of batches has made none."""
        taken = {*batch.others, *(other.id for other in self._notes() if not other.guessed)}
        with suppress(Missing):
            batch.id = next((found for found in await self._api.find(batch) if found not in taken), None)
        batch.guessed = bool(batch.id)

    async def _wait(self, batch: Batch) -> dict[str | None, Outcome]:
        delay = FIRST_POLL_S
        while True:
            try:
                if (found := await self._pacer.persist(partial(self._api.outcomes, str(batch.id)))) is not None:
                    return found
            except Missing:
                raise InputError(
                    f"{self._label}: the batch {batch.id} or its results were not found. Use the key that sent it, or "
                    f"delete {self._path(batch)} to give it up."
                ) from None
            if (patience := self._patience()) <= 0:
                self.waiting.append(str(batch.id))
                raise self.still_out()
            await asyncio.sleep(min(delay, patience))
            delay = min(LONGEST_POLL_S, delay * 1.5)

    def still_out(self) -> Waiting:
        batches = " and ".join(self.waiting)
        return Waiting(f"{self._label}: waiting for the batch {batches}. Run the same command again to pick it up.")

    def _path(self, batch: Batch) -> Path:
        return self._journal.folder / FOLDER / f"{Path(batch.name).name}.json"

    def _notes(self) -> list[Batch]:
        return [read_manifest(path, Batch, FORMAT) for path in sorted((self._journal.folder / FOLDER).glob("*.json"))]

    def _note(self, batch: Batch) -> None:
        write_bytes(self._path(batch), [adapter_of(Batch).dump_json(batch)])
