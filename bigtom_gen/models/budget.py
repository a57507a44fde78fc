"""Keeping a command's calls within a cost."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from math import ceil

from bigtom_gen.models.calls import Call, CallFailed, Exhausted, Reply
from bigtom_gen.models.prices import Price

CHARACTERS_A_TOKEN = 4
# What is set aside for a reply that has no cap, until a longer one comes.
UNCAPPED_TOKENS = 4096


def guess_tokens(text: str) -> int:
    return ceil(len(text) / CHARACTERS_A_TOKEN)


def guess_input(call: Call) -> int:
    schema = json.dumps(call.asked["schema"]) if call.asked["schema"] else ""
    return guess_tokens(schema) + sum(guess_tokens(message["content"]) + 4 for message in call.asked["messages"])


class Budget:
    """What the models of one command may spend together, in dollars.

    The most that a call could cost is set aside while it is in flight, so fewer calls go at once as the limit nears.
    """

    def __init__(self, limit: float) -> None:
        self.limit, self.spent = limit, 0.0
        self._reserved, self._in_flight, self._longest = 0.0, 0, 0
        self._settled = asyncio.Event()

    async def pay(self, price: Price, call: Call, send: Callable[[], Awaitable[Reply]], *, batched: bool) -> Reply:
        most = price.cost(guess_input(call) * 4 // 3, call.cap or max(UNCAPPED_TOKENS, self._longest), batched=batched)
        while self.spent + self._reserved + most > self.limit:
            # A batch takes hours, so its calls do not wait for others to leave room.
            if batched:
                raise self._spent(" (a lower --max-tokens lets more into a batch)")
            if not self._in_flight:
                self._check_alone(price, call)
                break
            await self._settled.wait()
        self._reserved, self._in_flight = self._reserved + most, self._in_flight + 1
        try:
            self.charge(price, call, reply := await send())
            self._reserved -= most
            return reply
        except CallFailed:
            # A batch may still be out.
            self._reserved -= 0 if batched else most
            raise
        finally:
            self._in_flight -= 1
            self._settled.set()
            self._settled.clear()

    def charge(self, price: Price, call: Call, reply: Reply) -> None:
        written = reply.output_tokens or guess_tokens(f"{reply.reasoning or ''}{reply.text or ''}")
        self._longest = max(self._longest, written)
        self.spent += price.cost(reply.input_tokens or guess_input(call), written, batched=reply.batched)

    def _check_alone(self, price: Price, call: Call) -> None:
        """A call that goes alone need only leave room for a reply as long as the longest so far."""
        if self.spent + price.cost(guess_input(call), min(self._longest, call.cap or self._longest) or 1) > self.limit:
            raise self._spent()

    def _spent(self, advice: str = "") -> Exhausted:
        return Exhausted(f"more calls could take the cost past ${self.limit:g}, so raise --max-cost{advice}")
