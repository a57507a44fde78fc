"""`anthropic/NAME[@URL]`: Anthropic's Messages API."""

import asyncio
import os
from dataclasses import replace
from typing import Any

import anthropic

from bigtom_gen.errors import InputError
from bigtom_gen.models.calls import Backend, CallFailed, Reply, Request, Settings
from bigtom_gen.models.http_errors import DEADLINE_S, RETRIES, TIMEOUT_S, status_error
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.text import one_line

KEY = "ANTHROPIC_API_KEY"
DEFAULT_MAX_TOKENS = 8192


class AnthropicBackend(Backend):
    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        if settings.temperature is not None:
            raise InputError(f"{spec.label}: Anthropic's API takes no temperature. Leave --temperature out.")
        self._spec = spec
        self.settings = replace(settings, max_tokens=settings.max_tokens or DEFAULT_MAX_TOKENS, device=None, dtype=None)
        placeholder = "none" if spec.url and not os.environ.get("ANTHROPIC_AUTH_TOKEN") else None
        try:
            self._client = anthropic.AsyncAnthropic(
                api_key=os.environ.get(KEY, "").strip() or placeholder,
                base_url=spec.url,
                max_retries=RETRIES,
                timeout=anthropic.Timeout(TIMEOUT_S, connect=10),
            )
            has_key = self._client.api_key or self._client.auth_token or self._client.credentials
        except anthropic.CredentialsError:
            has_key = None
        if not has_key:
            raise InputError(f"{spec.label}: no API key. Set {KEY}.")
        self._endpoint = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self.identity = f"anthropic/{spec.name}@{self._endpoint}"

    async def complete(self, request: Request, call_id: str) -> Reply:
        try:
            async with asyncio.timeout(DEADLINE_S):
                return _read_message(await self._client.messages.create(**self._body(request)))
        except anthropic.APIStatusError as error:
            raise status_error(self._spec, KEY, error.status_code, error.body) from None
        except (anthropic.AnthropicError, TimeoutError, ValueError) as error:
            raise CallFailed(f"no reply from {self._endpoint} ({str(error).rstrip('.') or 'timed out'})") from None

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
        raise CallFailed(f"the reply is not a message: {one_line(str(message))[:200]}")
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
