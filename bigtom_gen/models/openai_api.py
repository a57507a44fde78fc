"""`openai/NAME[@URL]`: OpenAI, and any server that speaks chat completions."""

import asyncio
import os
from dataclasses import replace

import openai

from bigtom_gen.errors import InputError
from bigtom_gen.models.calls import Backend, CallFailed, Reply, Request, Settings
from bigtom_gen.models.chat_format import read_completion, request_body
from bigtom_gen.models.http_errors import DEADLINE_S, RETRIES, TIMEOUT_S, status_error
from bigtom_gen.models.spec import ModelSpec

KEY = "OPENAI_API_KEY"
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class OpenAIBackend(Backend):
    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        self._spec = spec
        self.settings = replace(settings, device=None, dtype=None)
        key = os.environ.get(KEY, "").strip() or ("none" if spec.url else None)
        if not key:
            raise InputError(f"{spec.label}: no API key. Set {KEY}.")
        self._client = openai.AsyncOpenAI(
            api_key=key, base_url=spec.url, max_retries=RETRIES, timeout=openai.Timeout(TIMEOUT_S, connect=10)
        )
        self._endpoint = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self.identity = f"openai/{spec.name}@{self._endpoint}"
        # A compatible server may ignore the new name in silence, whereas one that wants it says so.
        self._cap = "max_tokens" if spec.url else "max_completion_tokens"

    async def complete(self, request: Request, call_id: str) -> Reply:
        try:
            async with asyncio.timeout(DEADLINE_S):
                return await self._post(request)
        except openai.APIStatusError as error:
            if error.code in ("content_filter", "content_policy_violation", "invalid_prompt"):
                return Reply(finish="refusal")
            raise status_error(self._spec, KEY, error.status_code, error.body) from None
        except (openai.APIError, TimeoutError, ValueError) as error:
            raise CallFailed(f"no reply from {self._endpoint} ({str(error).rstrip('.') or 'timed out'})") from None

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
        body = request_body(self._spec.name, request, self.settings, cap)
        response = await self._client.chat.completions.with_raw_response.create(**body)
        return read_completion(response.http_response.json())

    async def close(self) -> None:
        await self._client.close()
