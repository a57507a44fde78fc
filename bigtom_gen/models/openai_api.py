"""`openai/NAME[@URL]`: OpenAI, and any server that speaks chat completions."""

import asyncio
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import httpx2
import openai

from bigtom_gen.errors import InputError
from bigtom_gen.files import json_lines_of
from bigtom_gen.models.calls import Backend, Batch, BatchApi, CallFailed, Line, Outcome, Reply, Request, Settings
from bigtom_gen.models.chat_format import CHAT_PATH, batch_line, read_completion, request_body
from bigtom_gen.models.http_errors import CONNECT_S, Errors, field_of, require_whole
from bigtom_gen.models.spec import ModelSpec

KEY = "OPENAI_API_KEY"
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_REFUSALS = ("content_filter", "content_policy_violation", "invalid_prompt")


class OpenAIBackend(Backend, BatchApi):
    batch_requests, batch_bytes = 50_000, 190_000_000

    def __init__(self, spec: ModelSpec, settings: Settings, timeout: float) -> None:
        self._spec, self._timeout = spec, timeout
        self.settings = replace(settings, device=None, dtype=None)
        self._key = os.environ.get(KEY, "").strip()
        self._client = openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=spec.url,
            max_retries=0,
            http_client=openai.DefaultAioHttpClient(),
            timeout=openai.Timeout(timeout, connect=CONNECT_S),
        )
        endpoint = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self.identity = f"openai/{spec.name}@{endpoint}"
        self._errors = Errors(openai.OpenAIError, spec, KEY, endpoint)
        # A compatible server may ignore the new name in silence, whereas one that wants it says so.
        self._cap = "max_tokens" if spec.url else "max_completion_tokens"

    def connect(self) -> None:
        if not self._key and not self._spec.url:
            raise InputError(f"{self._spec.label}: no API key. Set {KEY}.")

    async def complete(self, request: Request, call_id: str) -> Reply:
        with self._errors.translated():
            try:
                async with asyncio.timeout(self._timeout):
                    return await self._post(request)
            except openai.APIStatusError as error:
                if error.code in _REFUSALS:
                    return Reply(finish="refusal")
                raise

    async def _post(self, request: Request) -> Reply:
        cap = self._cap
        try:
            return await self._post_with(request, cap)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if not self.settings.max_tokens or cap not in error.message:
                raise
        reply = await self._post_with(request, _OTHER_CAP[cap])
        self._cap = _OTHER_CAP[cap]
        return reply

    async def _post_with(self, request: Request, cap: str) -> Reply:
        # `chat.completions.create` would spend time on converting a body that needs none of it.
        body = request_body(self._spec.name, request, self.settings, cap)
        return read_completion(
            (await self._client.post("/chat/completions", body=body, cast_to=httpx2.Response)).json()
        )

    def batch_line(self, request: Request, call_id: str) -> Line:
        return batch_line(call_id, request_body(self._spec.name, request, self.settings, self._cap))

    async def submit(self, batch: Batch, lines: Sequence[Line]) -> str:
        content = json_lines_of(lines)
        with self._errors.translated():
            file = await self._client.files.create(file=(f"{batch.name}.jsonl", content), purpose="batch")
            made = await self._client.batches.create(
                input_file_id=field_of(file, "id"),
                endpoint=CHAT_PATH,
                completion_window="24h",
                metadata={"bigtom": batch.name},
            )
            return str(field_of(made, "id"))

    async def find(self, batch: Batch) -> list[str]:
        with self._errors.translated(AttributeError):
            async for made in self._client.batches.list(limit=100):
                if (made.metadata or {}).get("bigtom") == batch.name:
                    return [made.id]
                if made.created_at < batch.earliest:
                    break
        return []

    async def outcomes(self, batch_id: str) -> dict[str | None, Outcome] | None:
        with self._errors.translated():
            made = await self._client.batches.retrieve(batch_id)
            if field_of(made, "status") not in ("completed", "failed", "expired", "cancelled"):
                return None
            found: dict[str | None, Outcome] = {None: CallFailed(f"the batch {batch_id} is {made.status}")}
            if made.errors and made.errors.data:
                found[None] = self._errors.of_status(400, made.errors.data[0].model_dump())
            for file in filter(None, (made.error_file_id, made.output_file_id)):
                lines = map(
                    json.loads, filter(bytes.strip, (await self._client.files.content(file)).content.split(b"\n"))
                )
                found |= {line["custom_id"]: self._outcome(line) for line in lines}
            require_whole(found, made.request_counts.completed if made.request_counts else 0)
            return found

    def _outcome(self, line: Any) -> Outcome:
        response = line.get("response") or {}
        body = response.get("body") or line
        if isinstance(error := body.get("error"), dict) and error.get("code") in _REFUSALS:
            return Reply(finish="refusal")
        if response.get("status_code") != 200:
            return self._errors.of_status(response.get("status_code") or 500, body)
        try:
            return read_completion(body)
        except CallFailed as failure:
            return failure

    async def close(self) -> None:
        await self._client.close()
