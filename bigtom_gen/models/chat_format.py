"""OpenAI's chat format, which the `openai/` and `file/` back ends share."""

from typing import Any, Final

from pydantic import BaseModel, Field, ValidationError

from bigtom_gen.models.calls import Line, Reply, Request, Settings, Transient
from bigtom_gen.text import one_line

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
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    model: str | None = None


def request_body(
    model: str, request: Request, settings: Settings, cap: str = "max_completion_tokens"
) -> dict[str, Any]:
    optional: dict[str, Any] = {
        cap: settings.max_tokens,
        "temperature": settings.temperature,
        "reasoning_effort": settings.reasoning_effort,
    }
    if request.schema:
        schema = {"name": request.schema["title"], "strict": True, "schema": request.schema}
        optional["response_format"] = {"type": "json_schema", "json_schema": schema}
    sent = {name: value for name, value in optional.items() if value is not None}
    return {"model": model, "messages": list(request.messages), **sent}


def batch_line(call_id: str, body: dict[str, Any]) -> Line:
    return {"custom_id": call_id, "method": "POST", "url": CHAT_PATH, "body": body}


def read_completion(body: object) -> Reply:
    try:
        completion = _Completion.model_validate(body)
    except ValidationError:
        raise Transient(f"the reply is not a chat completion: {one_line(str(body))[:200]}") from None
    choice, usage = completion.choices[0], completion.usage or _Usage()
    if choice.finish_reason in ("error", "abort"):
        raise Transient(f"the server broke its reply off ({choice.finish_reason})")
    content = choice.message.content
    text = "".join(part.text for part in content if part.type == "text") if isinstance(content, list) else content
    refused = choice.message.refusal or choice.finish_reason == "content_filter"
    reasoning = choice.message.reasoning_content or choice.message.reasoning
    if content is None and not (refused or reasoning or choice.finish_reason == "length"):
        raise Transient("the reply has no content, and no reason for that")
    return Reply(
        text=choice.message.refusal or text,
        reasoning=reasoning if isinstance(reasoning, str) else None,
        finish="refusal" if refused else "length" if choice.finish_reason == "length" else "stop",
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.completion_tokens,
        served_by=completion.model,
    )
