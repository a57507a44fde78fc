"""What a provider's HTTP error means for the run."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import aiohttp
import httpx2

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.failures import (
    CallFailed,
    CapRefused,
    Exhausted,
    Missing,
    Oversized,
    Rejected,
    Throttled,
    Transient,
)
from bigtom_gen.core.requests import Reply
from bigtom_gen.core.text import one_line
from bigtom_gen.models.backends.endings import error_message, reply_in_error
from bigtom_gen.models.backends.endpoints import Endpoint
from bigtom_gen.models.calls import Outcome

_SPENT = re.compile(r"insufficient_quota|credit balance|billing_hard_limit|specified (\w+ )?API usage limit")
_OF_LENGTH = re.compile(r"max_(completion_|new_|output_)?tokens|context (length|window|size)|output tokens", re.I)
_TOO_HIGH = re.compile(r"too (large|high|long)|exceed|at most|maximum|(less|greater) than|\brange\b|<=", re.I)


class Errors:
    """Puts one SDK's errors in our terms."""

    def __init__(self, base: type[Exception], endpoint: Endpoint, url: str) -> None:
        self._base, self._endpoint, self._url = base, endpoint, url

    @contextmanager
    def translated(self, *more: type[Exception]) -> Iterator[None]:
        """`more` are the errors by which a reply of the wrong shape shows itself."""
        kinds: tuple[type[Exception], ...] = (
            self._base,
            httpx2.HTTPError,
            aiohttp.ClientError,
            TimeoutError,
            ValueError,
            *more,
        )
        try:
            yield
        except kinds as error:
            if isinstance(status := getattr(error, "status_code", None), int) and status >= 300:
                answered: Any = error
                raise self.of_status(status, answered.body, answered.response.headers) from None
            # The model may have written to its cap while we waited.
            billed = Reply(finish="length") if isinstance(error, TimeoutError) else None
            cause = self._shown(str(error)) or "timed out"
            raise Transient(f"no reply from {self._url} ({cause})", billed=billed) from None

    def outcome(self, status: int, body: object, headers: Mapping[str, str] | None = None) -> Outcome:
        return self.reply_in(status, body) or self.of_status(status, body, headers)

    def reply_in(self, status: int, body: object) -> Reply | None:
        reply = reply_in_error(status, body)
        return replace(reply, reason=self._shown(error_message(body))) if reply and reply.reason else reply

    def of_status(self, status: int, body: object, headers: Mapping[str, str] | None = None) -> Exception:
        spec, variable, detail = self._endpoint.spec, self._endpoint.variable, self._shown(error_message(body))
        advice = f"Check {variable}" if variable else self._key_advice()
        if status == 401:
            return InputError(
                f"{spec.label}: the API key was refused{'' if variable else ' or missing'} (401). {advice}."
            )
        if status == 403:
            return InputError(f"{spec.label}: access was denied (403: {detail}). {advice}. Check the model's name too.")
        if status == 404 or "model_not_found" in str(body):
            where = "its name and the endpoint's path" if spec.url else "its name"
            return Missing(f"{spec.label}: the model {spec.name!r} was not found ({status}: {detail}). Check {where}.")
        # These name the one request, which waiting would not mend.
        if status in (402, 413, 429) and re.search("Request too large|fewer max_tokens", detail):
            return Rejected(f"HTTP {status}: {detail}")
        if status == 402 or _SPENT.search(str(body)):
            return Exhausted(f"the account's quota is spent ({status}: {detail})")
        if status in (408, 409, 429) or status >= 500:
            kind = Throttled if status in (429, 529) else Transient
            return kind(f"HTTP {status}: {detail}", _retry_after(headers or {}))
        if status not in (400, 413, 422):
            return CallFailed(f"HTTP {status}: {detail}")
        rejected = Oversized if "token_limit_exceeded" in str(body) else CapRefused if is_too_long(body) else Rejected
        return rejected(f"HTTP {status}: {detail}")

    def _key_advice(self) -> str:
        return (
            f"{self._endpoint.providers_variable} is not sent to an @URL, so name the variable that holds this "
            f"server's key: --key {self._endpoint.spec.label}=VARIABLE"
        )

    def _shown(self, text: str) -> str:
        key = self._endpoint.key
        return one_line(text.replace(key, "…") if key else text)[:300].rstrip(".")


def is_too_long(body: object) -> bool:
    return bool(_OF_LENGTH.search(str(body)) and _TOO_HIGH.search(str(body)))


def field_of(reply: object, name: str) -> Any:
    """The SDKs validate nothing, so a proxy's page may stand where an object should."""
    if (value := getattr(reply, name, None)) is None:
        raise Transient(f"the reply has no {name}: {one_line(str(reply))[:200]}")
    return value


def require_whole(outcomes: Mapping[str | None, object], succeeded: int | None) -> None:
    if len(outcomes.keys() - {None}) < (succeeded or 0):
        raise Transient("a batch's results came cut short")


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d*)?", value := headers.get(name, "")):
            return float(value) * unit
    return 0
