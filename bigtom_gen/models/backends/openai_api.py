"""`openai/NAME[@URL]`: OpenAI, and any server that speaks chat completions."""

import asyncio
import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, cast

import openai

from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.files import json_lines_of
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.models.backends.batch_api import Batch, BatchApi, Line
from bigtom_gen.models.backends.chat_format import CHAT_PATH, batch_line, read_completion, request_body
from bigtom_gen.models.backends.endings import error_status, require_whole_prompt
from bigtom_gen.models.backends.endpoints import Endpoint
from bigtom_gen.models.backends.http_errors import Errors, field_of, is_too_long, require_whole
from bigtom_gen.models.backends.posting import Posted, Poster
from bigtom_gen.models.backends.server_scores import scoring_body, with_scores
from bigtom_gen.models.calls import Outcome

_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_PLAINER_JSON = {"json_schema": "json_object", "json_object": None}
_NOT_KNOWN = re.compile(
    r"(not |n't |un)(support|recogni|known|available|expected)|not (permitted|allowed)|instead|must be one of", re.I
)


class OpenAIBackend(Backend, BatchApi):
    batch_requests, batch_bytes = 50_000, 190_000_000

    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._endpoint, self._spec, self._timeout = endpoint, endpoint.spec, timeout
        self._options = endpoint.client_options(openai, timeout)
        self._client = openai.AsyncOpenAI(api_key=endpoint.key or "none", **self._options)
        url = str(self._client.base_url.copy_with(userinfo=b"", query=None))
        self.address, self.is_definite = f"openai/{self._spec.name}@{url}", endpoint.is_provider(url)
        self._errors = Errors(openai.OpenAIError, endpoint, url)
        # A compatible server may ignore the new name in silence, whereas one that wants it says so.
        self._cap_name = "max_tokens" if self._spec.url and not self.is_definite else "max_completion_tokens"
        self._limit_name = "max_completion_tokens" if self.is_definite else "max_tokens"
        self._json_mode: str | None = "json_schema"

    def check(self, journalled: Iterable[tuple[str, Reply]]) -> None:
        self._endpoint.require_key()

    async def complete(self, request: Request) -> Reply:
        with self._errors.translated(OSError):
            async with asyncio.timeout(self._timeout):
                status, headers, body = await self._post(request)
        if status < 300:
            outcome = self._outcome(200, body)
            if request.choices and isinstance(outcome, Reply):
                outcome = with_scores(self._spec.label, request, body, outcome)
        else:
            body = body.get("error", body) if isinstance(body, dict) else body
            outcome = self._errors.outcome(status, body, headers)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome if self.is_definite else require_whole_prompt(request, outcome)

    async def _post(self, request: Request) -> Posted:
        """Where the server says that it does not know a field, use the other form of it, now and from then on."""
        if request.choices:
            return await self._poster.post(scoring_body(self._spec.name, request))
        cap_name = self._limit_name if request.is_limited else self._cap_name
        json_mode, has_switched = self._json_mode, False
        while True:
            body = request_body(self._spec.name, request, cap_name, json_mode)
            response = await self._poster.post(body)
            if response.status < 300:
                if has_switched:
                    self._cap_name = self._limit_name = cap_name
                self._json_mode = json_mode if request.schema else self._json_mode
                return response
            said = str(response.body) if response.status in (400, 422) else ""
            said = said if _NOT_KNOWN.search(said) and not is_too_long(said) else ""
            if cap_name in body and cap_name in said and not has_switched:
                cap_name, has_switched = _OTHER_CAP[cap_name], True
            elif request.schema and json_mode and re.search(f"response.format|{json_mode}", said, re.I):
                json_mode = _PLAINER_JSON[json_mode]
            else:
                return response

    @cached_property
    def _poster(self) -> Poster:
        client = self._client
        given = {name.lower(): value for name, value in (*client.auth_headers.items(), *client.default_headers.items())}
        headers = {name: value for name, value in given.items() if isinstance(value, str) and self._endpoint.gets(name)}
        url = client.base_url.copy_with(path=f"{client.base_url.path.rstrip('/')}/chat/completions")
        url = url.copy_merge_params(cast(Any, client.default_query)) if client.default_query else url
        return Poster(self._options["http_client"], url, headers)

    def batch_line(self, request: Request) -> Line:
        return batch_line(request.id, request_body(self._spec.name, request, self._cap_name))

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
                found |= {line["custom_id"]: self._line_outcome(line) for line in lines}
            require_whole(found, made.request_counts.completed if made.request_counts else 0)
            return found

    def _line_outcome(self, line: Any) -> Outcome:
        response = line.get("response") or {}
        body = response.get("body") or line
        return self._errors.reply_in(400, line.get("error")) or self._outcome(response.get("status_code") or 500, body)

    def _outcome(self, status: int, body: Any) -> Outcome:
        """A router sends the errors of the provider behind it inside a 200, in the body or in its choice."""
        if status != 200:
            return self._errors.outcome(status, body)
        choices = body.get("choices") if isinstance(body, dict) else None
        for part in [body, *(choices[:1] if isinstance(choices, list) else ())]:
            if isinstance(part, dict) and part.get("error"):
                error = {"error": part["error"]}
                return self._errors.reply_in(400, error) or self._errors.of_status(error_status(error, 502), error)
        try:
            return read_completion(body)
        except CallFailed as failure:
            return failure

    async def close(self) -> None:
        await self._client.close()
