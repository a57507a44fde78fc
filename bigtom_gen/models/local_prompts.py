"""Turning a request into a local model's tokens."""

import re
from os.path import commonprefix
from typing import Any

from bigtom_gen.errors import InputError
from bigtom_gen.models.calls import Request


def encode_prompt(tokenizer: Any, request: Request, *, thinking: bool) -> list[int]:
    return _encode(tokenizer, prompt_text(tokenizer, request, thinking))


def encode_choices(tokenizer: Any, request: Request) -> tuple[list[int], list[int]]:
    """Return the prompt, and the one token that continues it with each choice."""
    text = prompt_text(tokenizer, request, thinking=False)
    encoded = [_encode(tokenizer, text + choice) for choice in request.choices]
    prompt = list(commonprefix(encoded))
    if any(len(tokens) != len(prompt) + 1 for tokens in encoded):
        raise InputError("this model's tokenizer does not give each letter one token. Use --scoring text.")
    return prompt, [tokens[-1] for tokens in encoded]


def prompt_text(tokenizer: Any, request: Request, thinking: bool) -> str:
    # A zero-width space keeps a control token that stands in a story from ending the turn.
    controls = "|".join(re.escape(token) for token in tokenizer.all_special_tokens if len(token) > 1) or "(?!)"
    messages = [
        {**message, "content": re.sub(controls, lambda m: f"{m[0][0]}\u200b{m[0][1:]}", message["content"])}
        for message in request.messages
    ]
    if not tokenizer.chat_template:
        return "".join(f"{message['content']}\n\n" for message in messages) + request.prefill
    turns = tokenizer.apply_chat_template(
        messages, tokenize=False, add_generation_prompt=True, enable_thinking=thinking
    )
    return f"{turns}{request.prefill}"


def _encode(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(text, add_special_tokens=not tokenizer.chat_template))
