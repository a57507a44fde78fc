"""A request as the journal knows it."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from bigtom_gen.core.requests import Reply, Request, Settings
from bigtom_gen.core.seeds import digest

# The setting that says where log-probabilities were taken, if not at the start of the reply.
SCORED = "scored"
# Servers count a cap's tokens a little differently.
_CAP_SLACK = 16


@dataclass(frozen=True)
class Call:
    """`key` is a hash of the model and `asked`, which has no token cap.

    `limit` is a lower cap that is sent only to stay within a cost.
    """

    key: str
    cap: int | None
    asked: dict[str, Any]
    limit: int | None = None

    @classmethod
    def of(cls, identity: str, settings: Mapping[str, Any], request: Request) -> "Call":
        """Stored journals rest on exactly these fields. A new one may be added only to requests that use it."""
        given = bearing(settings, on_text=not request.choices, on_scores=bool(request.choices))
        cap = given.pop("max_tokens", None)
        asked = {name: getattr(request, name) for name in ("messages", "schema", "prefill", "choices", "sample")}
        asked["settings"] = given
        return cls(digest(identity, asked), cap, asked)

    @property
    def id(self) -> str:
        return digest(self.key, self.cap)[:24]

    @property
    def sent_cap(self) -> int | None:
        return self.limit or self.cap

    def stamped(self, request: Request, settings: Settings) -> Request:
        """The request as a back end gets it."""
        capped = replace(settings, max_tokens=self.limit) if self.limit else settings
        return replace(request, id=self.id, settings=capped, is_limited=bool(self.limit))

    def put_to(self, identity: str) -> "Call":
        return replace(self, key=digest(identity, self.asked))

    def limit_cut(self, reply: "Reply") -> bool:
        """Whether the reply was cut off by `limit`, and not by a lower one of the model's own."""
        if not self.limit or reply.finish != "length":
            return False
        return (reply.output_tokens or self.limit) >= 0.9 * self.limit - _CAP_SLACK

    def as_answered(self, reply: "Reply") -> "Call":
        """The call that this reply is the answer to."""
        return replace(self, cap=self.limit if self.limit_cut(reply) else self.cap, limit=None)


def bearing(settings: Mapping[str, Any], *, on_text: bool, on_scores: bool) -> dict[str, Any]:
    """The settings that bear on such requests. Sampling has no bearing on log-probabilities."""
    return {
        name: value
        for name, value in settings.items()
        if (on_text and name != SCORED) or (on_scores and name in ("dtype", "extra", SCORED))
    }


Outcome = Reply | Exception


def settle(future: asyncio.Future[Reply], outcome: Outcome) -> None:
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
