"""Keeping a command's calls within a cost."""

import asyncio
import json
from bisect import bisect_right
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from math import ceil

from bigtom_gen.core.failures import CallFailed, CapRefused, Exhausted, Rejected
from bigtom_gen.core.requests import Reply
from bigtom_gen.models.calls import Call
from bigtom_gen.models.prices import Price

CHARACTERS_A_TOKEN = 4
# What a reply without a cap is allowed: the first, of which nothing is known, and at least each later one.
FIRST_TOKENS, LATER_TOKENS = 32_768, 8_192
# A request that is refused under so low a cap is refused for another reason.
LOWEST_TOKENS = 512


def guess_tokens(text: str) -> int:
    return ceil(len(text) / CHARACTERS_A_TOKEN)


def _texts(call: Call) -> list[str]:
    schema = [json.dumps(call.asked["schema"])] if call.asked["schema"] else []
    return [*schema, *(message["content"] for message in call.asked["messages"])]


def guess_input(call: Call) -> int:
    return sum(map(guess_tokens, _texts(call))) + 4 * len(call.asked["messages"])


def most_input(call: Call) -> int:
    """No token is shorter than a byte."""
    return sum(len(text.encode(errors="replace")) + 16 for text in _texts(call))


@dataclass
class Account:
    """One model's price, and its longest reply: of all, and of those that passed their cap.

    `least` is the lowest cap that it can be given, and `ceiling` one above which its account refuses requests. A server
    that `may_overrun` its cap is sent only so many calls at once that long replies to all would stay within the limit.
    """

    price: Price
    batched: bool = False
    least: int = 1
    may_overrun: bool = False
    ceiling: int | None = None
    longest: int = 0
    overrun: int = 0

    def most(self, call: Call, tokens: int) -> float:
        return self.price.cost(most_input(call), max(tokens, self.overrun), batched=self.batched)

    def reserve(self, call: Call, tokens: int) -> float:
        return self.most(call, max(tokens, FIRST_TOKENS) if self.may_overrun and not self.batched else tokens)


class Budget:
    """What the models of one command may spend together, in dollars.

    Every call goes with a cap, and the most that it could cost is set aside while it is in flight. So fewer go at once
    as the limit nears, and the last go alone, with the cap that is left.
    """

    def __init__(self, limit: float, spent: float = 0) -> None:
        self.limit, self.spent = limit, spent
        self._reserved, self._in_flight = 0.0, 0
        self._settled = asyncio.Event()

    def charge(self, account: Account, call: Call, reply: Reply) -> None:
        """A reply that was cut off and gives no count is taken to have reached its cap."""
        seen = reply.output_tokens or guess_tokens(f"{reply.reasoning or ''}{reply.text or ''}")
        written = reply.output_tokens or (reply.finish == "length" and call.sent_cap) or seen
        self.spent += account.price.cost(reply.input_tokens or guess_input(call), written, batched=reply.batched)
        account.longest = max(account.longest, seen)
        account.overrun = max(account.overrun, seen if call.sent_cap and seen > call.sent_cap else 0)

    async def allow(self, account: Account, call: Call, wanted: int, cut: int) -> int:
        """Wait for room, and return the tokens that the reply may have."""
        while account.reserve(call, wanted) > (left := self.limit - self.spent - self._reserved):
            # A batch takes hours, so its calls do not wait for others to leave room.
            if account.batched:
                raise self._spent(" (a lower --max-tokens lets more into a batch)")
            if not self._in_flight:
                tokens = bisect_right(range(1, wanted + 1), left, key=lambda tokens: account.most(call, tokens))
                if tokens < max(min(account.longest, wanted), cut + 1, account.least):
                    raise self._spent()
                return tokens
            await self._settled.wait()
        return wanted

    def set_aside(self, dollars: float) -> None:
        self._reserved, self._in_flight = self._reserved + dollars, self._in_flight + 1

    def release(self, dollars: float) -> None:
        self._reserved, self._in_flight = self._reserved - dollars, self._in_flight - 1
        self._settled.set()
        self._settled.clear()

    def _spent(self, advice: str = "") -> Exhausted:
        return Exhausted(f"more calls could take the cost past ${self.limit:g}, so raise --max-cost{advice}")


class Allowance:
    """One call's share of a budget, over its tries. Without a budget and an account, it changes nothing.

    A reply that only our own cap cut off is asked for again with a higher one, or else is missing.
    """

    def __init__(self, call: Call, budget: Budget | None, account: Account | None) -> None:
        self._call = self.sent = call
        self._paying = (budget, account) if budget and account else None
        self._ceiling = account.ceiling if account else None
        self._tokens = self._cut = self._refused = 0

    @asynccontextmanager
    async def reserved(self) -> AsyncIterator[None]:
        """Choose the cap that is `sent`, and set the most that it could cost aside for one try."""
        if not self._paying:
            yield
            return
        (budget, account), call = self._paying, self._call
        usual = max(LATER_TOKENS, 2 * account.longest) if account.longest or account.batched else FIRST_TOKENS
        wanted = self._refused or call.cap or self._ceiling or max(usual, 4 * self._cut)
        self._tokens = tokens = await budget.allow(account, call, wanted, self._cut)
        # A server that refused a cap as too high has a lower one of its own, so it needs none of ours.
        self.sent = call if tokens in (call.cap, self._refused) else replace(call, limit=tokens)
        budget.set_aside(most := account.reserve(call, tokens))
        try:
            yield
        except CallFailed as failure:
            if failure.billed:
                budget.charge(account, replace(call, limit=tokens), failure.billed)
            # A batch may still be out.
            most = 0 if account.batched and not isinstance(failure, CapRefused) else most
            raise
        finally:
            budget.release(most)

    def accepts(self, reply: Reply) -> bool:
        """Charge a reply, and say whether it is the answer to the call."""
        if not self._paying:
            return True
        budget, account = self._paying
        budget.charge(account, self.sent, reply)
        if is_cut := self.sent.limit_cut(reply):
            self._cut, self._ceiling = self._tokens, None
        else:
            account.ceiling = self._ceiling
        return not is_cut

    def tries_another_cap(self, failure: CallFailed) -> bool:
        """Whether the request may have been refused for the cap that we added."""
        if not self._paying or self.sent is self._call or not isinstance(failure, Rejected):
            return False
        if isinstance(failure, CapRefused):
            self._refused = self._tokens
            return True
        if self._call.cap:
            return False
        self._ceiling = self._tokens // 4
        if self._ceiling < max(LOWEST_TOKENS, self._cut + 1, self._paying[1].least):
            raise Rejected(f"{failure}, under a cap of {self._tokens} tokens that --max-cost added") from None
        return True
