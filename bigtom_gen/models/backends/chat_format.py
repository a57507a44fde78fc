"""OpenAI's chat format, which the `openai/` and `file/` back ends share."""

import json
from typing import Any, Final

from pydantic import BaseModel, Field, ValidationError

from bigtom_gen.core.failures import Transient
from bigtom_gen.core.requests import Message, Reply, Request
from bigtom_gen.core.text import one_line
from bigtom_gen.models.backends.batch_api import Line
from bigtom_gen.models.backends.endings import ended

CHAT_PATH: Final = "/v1/chat/completions"


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    # Compatible servers differ in the name, and in the type.
    reasoning_content: Any = None
    reasoning: Any = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    native_finish_reason: Any = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None

    @property
    def written(self) -> int | None:
        """Gemini counts thinking in the total alone."""
        if self.total_tokens is None or self.prompt_tokens is None:
            return self.completion_tokens
        return max(self.completion_tokens or 0, self.total_tokens - self.prompt_tokens)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    model: str | None = None


def request_body(
    model: str, request: Request, cap_name: str = "max_completion_tokens", json_mode: str | None = "json_schema"
) -> dict[str, Any]:
    """A server without `json_schema` gets the schema in the prompt, and `json_object` if it has that."""
    messages, settings = list(request.messages), request.settings
    optional: dict[str, Any] = {
        cap_name: settings.max_tokens,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
        "reasoning_effort": settings.reasoning_effort,
    }
    if request.schema and json_mode == "json_schema":
        schema = {"name": request.schema.get("title", "reply"), "strict": True, "schema": request.schema}
        optional["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.schema:
        messages = with_schema(request)
        optional["response_format"] = {"type": json_mode} if json_mode else None
    sent = {name: value for name, value in optional.items() if value is not None}
    return {"model": model, "messages": messages, **(settings.extra or {}), **sent}


def with_schema(request: Request) -> list[Message]:
    """The messages, with any schema asked for in words."""
    if not request.schema:
        return list(request.messages)
    *earlier, last = request.messages
    wanted = f"Reply with one JSON object that fits this JSON schema: {json.dumps(request.schema)}"
    return [*earlier, {"role": "user", "content": f"{last['content']}\n\n{wanted}"}]


def batch_line(call_id: str, body: dict[str, Any]) -> Line:
    return {"custom_id": call_id, "method": "POST", "url": CHAT_PATH, "body": body}


def read_completion(body: object) -> Reply:
    try:
        completion = _Completion.model_validate(body)
    except ValidationError:
        raise Transient(f"the reply is not a chat completion: {one_line(str(body))[:200]}") from None
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message = choice.message or _Message()
    content, reasoning = message.content, message.reasoning_content or message.reasoning
    text = "".join(part.text for part in content if part.type == "text") if isinstance(content, list) else content
    reply = Reply(
        text=message.refusal or text,
        reasoning=reasoning if isinstance(reasoning, str) else None,
        finish="refusal" if message.refusal else "stop",
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.written,
        served_by=completion.model,
    )
    return ended(reply, choice.finish_reason, str(choice.native_finish_reason))
