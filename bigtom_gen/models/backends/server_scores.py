"""Scoring by log-probability over chat completions: the reply is begun for the model, which adds one token."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.core.thinking import OPENER

# vLLM gives no more by default.
LISTED = 20
_INSTEAD = "Use vLLM or llama.cpp's server, or --scoring text."


class _Token(BaseModel):
    token: str
    # JSON has no minus infinity.
    logprob: float | None


class _Place(BaseModel):
    top_logprobs: list[_Token] = Field(min_length=2)


class _Places(BaseModel):
    content: list[_Place] = Field(min_length=1)


def scoring_body(model: str, request: Request) -> dict[str, Any]:
    """Sampling is left alone, since some servers apply it before they report."""
    extra = request.settings.extra or {}
    return {
        "model": model,
        "messages": [*request.messages, {"role": "assistant", "content": request.prefill}],
        "continue_final_message": True,
        "add_generation_prompt": False,
        "top_logprobs": LISTED,
        **extra,
        "chat_template_kwargs": {"enable_thinking": False, **extra.get("chat_template_kwargs", {})},
        "logprobs": True,
        "max_tokens": 1,
    }


def with_scores(label: str, request: Request, body: Any, reply: Reply) -> Reply:
    """A letter that is not among the likeliest tokens gets the least of theirs, which it cannot exceed."""
    try:
        place = _Places.model_validate(body["choices"][0].get("logprobs")).content[0]
    except ValidationError:
        raise InputError(f"{label}: the server gives no log-probabilities. {_INSTEAD}") from None
    listed = sorted((each.logprob, each.token) for each in place.top_logprobs if each.logprob is not None)
    scores = {_spelled(token): logprob for logprob, token in listed}
    if listed and _begins_anew(listed[-1][1], request.prefill):
        raise InputError(f"{label}: the server does not go on with a reply that is begun for it. {_INSTEAD}")
    if not (choices := _among(request.choices, scores)):
        raise CallFailed(f"no option's letter is among the {len(listed)} likeliest tokens; try --scoring text")
    logprobs = [scores.get(choice, listed[0][0]) for choice in choices]
    return Reply(logprobs=logprobs, input_tokens=reply.input_tokens, output_tokens=1, served_by=reply.served_by)


def _spelled(token: str) -> str:
    """Some servers give a space as their vocabulary has it."""
    return re.sub("^[Ġ▁]", " ", token)


def _begins_anew(token: str, prefill: str) -> bool:
    return (len(token) > 1 and prefill.startswith(token)) or bool(OPENER.match(token))


def _among(choices: Sequence[str], scores: dict[str, float]) -> Sequence[str]:
    """The choices as the server lists them: some drop a token's opening space."""
    keeps_spaces = any(token.startswith(" ") and token.strip() for token in scores)
    spelled = choices if keeps_spaces else [choice.strip() for choice in choices]
    return spelled if scores.keys() & spelled else ()
