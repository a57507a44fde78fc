"""Sending calls as fast as a server allows: fewer at once when it says so, and again when one fails.

The SDKs' own retries are off. They would go on hitting a limit at full concurrency, and retry a spent quota.
"""

import asyncio
import random
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from bigtom_gen.core.failures import CallFailed, Exhausted, Throttled, Transient

T = TypeVar("T")
RETRIES = 3
# With these delays, a call outlasts a limit that is reckoned by the minute.
THROTTLED_RETRIES = 8
FIRST_DELAY_S, LONGEST_DELAY_S = 0.5, 30
LONGEST_RETRY_AFTER_S = 300


class Pacer:
    """Lets `limit` calls in at once. Throttling halves that, and each reply raises it again, up to `most`.

    With `probing`, the first call goes alone, so that a wrong key or name costs one request.
    """

    def __init__(self, most: int, *, probing: bool = False) -> None:
        self._most, self._probing = most, probing
        self._limit: float = 1 if probing else most
        self._inside = self._cuts = self.replies = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def persist(self, send: Callable[[], Awaitable[T]]) -> T:
        """Try something until it succeeds or its retries are spent."""
        retries = Retries(self)
        while True:
            try:
                async with self.turn():
                    return await send()
            except Transient as failure:
                await retries.wait(failure)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        self._waiting.append(turn := asyncio.get_running_loop().create_future())
        self._admit()
        await turn
        cuts = self._cuts
        try:
            yield
        except Throttled:
            # Calls that were sent before the last cut say nothing about the new limit.
            if cuts == self._cuts:
                self._limit, self._cuts = max(1, min(self._limit, self._inside) / 2), cuts + 1
            raise
        else:
            self._limit = min(self._most, self._limit + max(0.1, 1 / self._limit))
            self.replies += 1
        finally:
            if self._probing:
                self._probing, self._limit = False, 1 if self._cuts else self._most
            self._inside -= 1
            self._admit()

    def _admit(self) -> None:
        while self._waiting and self._inside < int(self._limit):
            if not (turn := self._waiting.popleft()).done():
                self._inside += 1
                turn.set_result(None)


class Retries:
    """The tries that one call has left. Throttling spends none while other calls succeed."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer, self._replies = pacer, pacer.replies
        self._failures = self._throttles = self._in_vain = 0

    async def wait(self, failure: CallFailed, *, may_repeat: bool = True) -> None:
        """Return when it is time to try again, or raise if there is no use in that."""
        if not (may_repeat and isinstance(failure, Transient)):
            raise failure
        if isinstance(failure, Throttled):
            self._in_vain = self._in_vain * (self._replies == self._pacer.replies) + 1
            self._throttles, self._replies = self._throttles + 1, self._pacer.replies
            if self._in_vain > THROTTLED_RETRIES:
                raise Exhausted(f"the server goes on throttling calls ({failure})") from None
            return await asyncio.sleep(max(_retry_after(failure), _backoff(self._throttles)))
        self._failures += 1
        if self._failures > RETRIES:
            raise failure
        await asyncio.sleep(_retry_after(failure) or _backoff(self._failures))


def _backoff(tries: int) -> float:
    return min(LONGEST_DELAY_S, FIRST_DELAY_S * 2.0 ** min(tries - 1, 20)) * random.uniform(0.75, 1.25)


def _retry_after(failure: Transient) -> float:
    if failure.after > LONGEST_RETRY_AFTER_S:
        raise Exhausted(f"the server asks for a wait of {failure.after:.0f} seconds ({failure})") from None
    return failure.after
