"""What a provider's HTTP error means for the run."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import aiohttp
import httpx2

from bigtom_gen.errors import InputError
from bigtom_gen.models.calls import CallFailed, Exhausted, Missing, Rejected, Throttled, Transient
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.text import one_line

CONNECT_S = 10


class Errors:
    """Puts one SDK's errors in our terms."""

    def __init__(self, base: type[Exception], spec: ModelSpec, key_variable: str, endpoint: str) -> None:
        self._base, self._spec, self._key_variable, self._endpoint = base, spec, key_variable, endpoint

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
            raise Transient(f"no reply from {self._endpoint} ({str(error).rstrip('.') or 'timed out'})") from None

    def of_status(self, status: int, body: object, headers: Mapping[str, str] | None = None) -> Exception:
        spec, variable, detail = self._spec, self._key_variable, _message(body)
        if key := os.environ.get(variable):
            detail = detail.replace(key, "…")
        detail = one_line(detail)[:300].rstrip(".")
        if status == 401:
            return InputError(f"{spec.label}: the API key was refused (401). Check {variable}.")
        if status == 403:
            return InputError(
                f"{spec.label}: access was denied (403: {detail}). Check {variable} and the model's name."
            )
        if status == 404 or "model_not_found" in str(body):
            where = "its name and the endpoint's path" if spec.url else "its name"
            return Missing(f"{spec.label}: the model {spec.name!r} was not found ({status}: {detail}). Check {where}.")
        if status == 402 or re.search(r"insufficient_quota|credit balance|billing_hard_limit", str(body)):
            return Exhausted(f"the account's quota is spent ({status}: {detail})")
        if status in (408, 409, 429) or status >= 500:
            kind = Throttled if status in (429, 529) else Transient
            return kind(f"HTTP {status}: {detail}", _retry_after(headers or {}))
        return (Rejected if status in (400, 413, 422) else CallFailed)(f"HTTP {status}: {detail}")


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


def _message(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("message") or body.get("error")):
        return _message(inner)
    return str(body)
