"""`anthropic/NAME[@URL]`: Anthropic's Messages API."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import anthropic

from bigtom_gen.errors import InputError
from bigtom_gen.models.calls import (
    Backend,
    Batch,
    BatchApi,
    CallFailed,
    Line,
    Outcome,
    Reply,
    Request,
    Settings,
    Transient,
)
from bigtom_gen.models.http_errors import CONNECT_S, Errors, field_of, require_whole
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.text import one_line

KEY = "ANTHROPIC_API_KEY"
DEFAULT_MAX_TOKENS = 8192
# An error in a batch has a type and no status.
_STATUSES = {"invalid_request_error": 400, "billing_error": 402, "permission_error": 403, "not_found_error": 404}


class AnthropicBackend(Backend, BatchApi):
    batch_requests, batch_bytes = 100_000, 250_000_000

    def __init__(self, spec: ModelSpec, settings: Settings, timeout: float) -> None:
        if settings.temperature is not None:
            raise InputError(f"{spec.label}: Anthropic's API takes no temperature. Leave --temperature out.")
        self._spec, self._timeout = spec, timeout
        self.settings = replace(settings, max_tokens=settings.max_tokens or DEFAULT_MAX_TOKENS, device=None, dtype=None)
        placeholder = "none" if spec.url and not os.environ.get("ANTHROPIC_AUTH_TOKEN") else None
        try:
            self._client = self._connection(os.environ.get(KEY, "").strip() or placeholder)
            self._has_key = bool(self._client.api_key or self._client.auth_token or self._client.credentials)
        except anthropic.CredentialsError:
            self._client, self._has_key = self._connection("none"), False
        endpoint = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self.identity = f"anthropic/{spec.name}@{endpoint}"
        self._errors = Errors(anthropic.AnthropicError, spec, KEY, endpoint)

    def _connection(self, key: str | None) -> anthropic.AsyncAnthropic:
        timeout = anthropic.Timeout(self._timeout, connect=CONNECT_S)
        return anthropic.AsyncAnthropic(
            api_key=key,
            base_url=self._spec.url,
            max_retries=0,
            timeout=timeout,
            http_client=anthropic.DefaultAioHttpClient(),
        )

    def connect(self) -> None:
        if not self._has_key:
            raise InputError(f"{self._spec.label}: no API key. Set {KEY}.")

    async def complete(self, request: Request, call_id: str) -> Reply:
        with self._errors.translated():
            async with asyncio.timeout(self._timeout):
                return _read_message(await self._client.messages.create(**self._body(request)))

    def batch_line(self, request: Request, call_id: str) -> Line:
        return {"custom_id": call_id, "params": self._body(request)}

    async def submit(self, batch: Batch, lines: Sequence[Line]) -> str:
        with self._errors.translated():
            return str(field_of(await self._client.messages.batches.create(requests=cast(Any, lines)), "id"))

    async def find(self, batch: Batch) -> list[str]:
        """These batches take no label, so they are known by their time and size."""
        found = []
        with self._errors.translated(AttributeError):
            async for made in self._client.messages.batches.list(limit=100):
                if made.created_at.timestamp() < batch.earliest:
                    break
                if sum(count or 0 for count in made.request_counts.model_dump().values()) == len(batch.calls):
                    found.append(made.id)
        return found

    async def outcomes(self, batch_id: str) -> dict[str | None, Outcome] | None:
        batches = self._client.messages.batches
        with self._errors.translated():
            if field_of(made := await batches.retrieve(batch_id), "processing_status") != "ended":
                return None
            found: dict[str | None, Outcome] = {None: CallFailed(f"the batch {batch_id} ended without it")}
            found |= {line.custom_id: self._outcome(line.result) async for line in await batches.results(batch_id)}
            require_whole(found, made.request_counts.succeeded)
            return found

    def _outcome(self, result: Any) -> Outcome:
        if result.type == "errored":
            return self._errors.of_status(_STATUSES.get(result.error.error.type, 500), result.error.error.message)
        if result.type != "succeeded":
            return CallFailed(f"the batch was {result.type} before it")
        try:
            return _read_message(result.message)
        except CallFailed as failure:
            return failure

    def _body(self, request: Request) -> dict[str, Any]:
        output: dict[str, Any] = {}
        if self.settings.reasoning_effort:
            output["effort"] = self.settings.reasoning_effort
        if request.schema:
            output["format"] = {"type": "json_schema", "schema": request.schema}
        body = {"model": self._spec.name, "max_tokens": self.settings.max_tokens, "messages": list(request.messages)}
        return body | ({"output_config": output} if output else {})

    async def close(self) -> None:
        await self._client.close()


def _read_message(message: Any) -> Reply:
    if not isinstance(getattr(message, "content", None), list):
        raise Transient(f"the reply is not a message: {one_line(str(message))[:200]}")
    usage = message.usage
    cut = message.stop_reason in ("max_tokens", "model_context_window_exceeded")
    inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return Reply(
        text="".join(block.text or "" for block in message.content if block.type == "text"),
        reasoning="".join(block.thinking or "" for block in message.content if block.type == "thinking") or None,
        finish="refusal" if message.stop_reason == "refusal" else "length" if cut else "stop",
        input_tokens=sum(getattr(usage, name) or 0 for name in inputs) if usage else None,
        output_tokens=usage.output_tokens if usage else None,
        served_by=message.model,
    )
