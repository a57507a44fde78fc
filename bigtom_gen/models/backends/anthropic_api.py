"""`anthropic/NAME[@URL]`: Anthropic's Messages API."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, cast

import anthropic

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.failures import CallFailed, Transient
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Reply, Request, Settings
from bigtom_gen.core.text import one_line
from bigtom_gen.models.backends.batch_api import Batch, BatchApi, Line
from bigtom_gen.models.backends.claude_thinking import Thinking
from bigtom_gen.models.backends.endings import ended, require_whole_prompt
from bigtom_gen.models.backends.endpoints import Endpoint
from bigtom_gen.models.backends.http_errors import Errors, field_of, require_whole
from bigtom_gen.models.calls import Outcome

# An error in a batch has a type and no status.
_STATUSES = {"invalid_request_error": 400, "billing_error": 402, "permission_error": 403, "not_found_error": 404}


class AnthropicBackend(Backend, BatchApi):
    batch_requests, batch_bytes = 100_000, 250_000_000

    def __init__(self, endpoint: Endpoint, settings: Settings, timeout: float) -> None:
        spec = endpoint.spec
        for name in {"temperature", "top_p"} & settings.given().keys():
            raise InputError(f"{spec.label}: Anthropic's API takes no {name}. Leave --{name.replace('_', '-')} out.")
        self._endpoint, self._spec, self._timeout = endpoint, spec, timeout
        self._thinking = Thinking.of(spec.name, settings.reasoning_effort, settings.max_tokens)
        self.adjustments = {"thinking": "on"} if self._thinking.is_added else {}
        self.least_tokens = self._thinking.least_tokens
        options = endpoint.client_options(anthropic, timeout)
        # Given no key, the SDK looks for the user's other credentials, which are for the provider alone.
        may_look = endpoint.variable == endpoint.providers_variable
        try:
            client = anthropic.AsyncAnthropic(api_key=endpoint.key or (None if may_look else "none"), **options)
            self._has_key = bool(client.api_key or client.auth_token or client.credentials)
        except anthropic.CredentialsError:
            self._has_key = False
        self._client = client if self._has_key else anthropic.AsyncAnthropic(api_key="none", **options)
        url = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self.address, self.is_definite = f"anthropic/{spec.name}@{url}", endpoint.is_provider(url)
        self._errors = Errors(anthropic.AnthropicError, endpoint, url)

    def applied(self, settings: Settings) -> Settings:
        return replace(super().applied(settings), max_tokens=self._thinking.max_tokens)

    def check(self, journalled: Iterable[tuple[str, Reply]]) -> None:
        self._endpoint.require_key(found_otherwise=self._has_key)

    async def complete(self, request: Request) -> Reply:
        body = self._body(request)
        with self._errors.translated():
            try:
                async with asyncio.timeout(self._timeout):
                    reply = _read_message(await self._client.messages.create(**body, extra_body=request.settings.extra))
            except anthropic.APIStatusError as error:
                if refusal := self._errors.reply_in(error.status_code, error.body):
                    return refusal
                raise
        return reply if self.is_definite else require_whole_prompt(request, reply)

    def batch_line(self, request: Request) -> Line:
        return {"custom_id": request.id, "params": self._body(request) | dict(request.settings.extra or {})}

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
            return self._errors.outcome(_STATUSES.get(result.error.error.type, 500), result.error.error.message)
        if result.type != "succeeded":
            return CallFailed(f"the batch was {result.type} before it")
        try:
            return _read_message(result.message)
        except CallFailed as failure:
            return failure

    def _body(self, request: Request) -> dict[str, Any]:
        output: dict[str, Any] = {"effort": self._thinking.effort} if self._thinking.effort else {}
        if request.schema:
            output["format"] = {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)}
        turns = [message for message in request.messages if message["role"] != "system"]
        system = "\n\n".join(message["content"] for message in request.messages if message["role"] == "system")
        body = {"model": self._spec.name, "max_tokens": request.settings.max_tokens, "messages": turns}
        optional = {"system": system, "thinking": self._thinking.config, "output_config": output}
        return body | {name: value for name, value in optional.items() if value}

    async def close(self) -> None:
        await self._client.close()


def _read_message(message: Any) -> Reply:
    if not isinstance(getattr(message, "content", None), list):
        raise Transient(f"the reply is not a message: {one_line(str(message))[:200]}")
    usage, details = message.usage, message.stop_details
    why = (getattr(details, name, None) for name in ("category", "explanation"))
    inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    reply = Reply(
        text="".join(block.text or "" for block in message.content if block.type == "text"),
        reasoning="".join(block.thinking or "" for block in message.content if block.type == "thinking") or None,
        input_tokens=sum(getattr(usage, name) or 0 for name in inputs) if usage else None,
        output_tokens=usage.output_tokens if usage else None,
        served_by=message.model,
        reason=": ".join(filter(None, why)) or None,
    )
    return ended(reply, message.stop_reason)
