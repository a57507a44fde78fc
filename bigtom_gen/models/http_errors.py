"""What a provider's HTTP error means for the run."""

import os
import re

from bigtom_gen.errors import InputError
from bigtom_gen.models.calls import CallFailed, Exhausted, Rejected
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.text import one_line

# Both SDKs retry by themselves, so nothing here does. The deadline bounds a call with its retries.
RETRIES = 3
TIMEOUT_S = 1200
DEADLINE_S = 2400


def status_error(spec: ModelSpec, key_variable: str, status: int, body: object) -> Exception:
    detail = _message(body)
    if key := os.environ.get(key_variable):
        detail = detail.replace(key, "…")
    detail = one_line(detail)[:300].rstrip(".")
    if status == 401:
        return InputError(f"{spec.label}: the API key was refused (401). Check {key_variable}.")
    if status == 403:
        return InputError(
            f"{spec.label}: access was denied (403: {detail}). Check {key_variable} and the model's name."
        )
    if status == 404 or "model_not_found" in str(body):
        where = "its name and the endpoint's path" if spec.url else "its name"
        return InputError(f"{spec.label}: the model {spec.name!r} was not found ({status}: {detail}). Check {where}.")
    if status == 402 or re.search(r"insufficient_quota|credit balance", str(body)):
        return Exhausted(f"the account's quota is spent ({status}: {detail})")
    return (Rejected if status in (400, 413, 422) else CallFailed)(f"HTTP {status}: {detail}")


def _message(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("message") or body.get("error")):
        return _message(inner)
    return str(body)
