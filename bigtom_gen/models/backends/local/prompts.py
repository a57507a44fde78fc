"""Turning a request into a local model's tokens."""

import re
from functools import cached_property
from os.path import commonprefix
from typing import Any

from jinja2 import TemplateError

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.requests import Request
from bigtom_gen.core.thinking import CLOSER, OPENER, open_thought
from bigtom_gen.models.calls import SCORED

_PROBE = [{"role": "user", "content": "QUESTION"}]


class Prompter:
    """A tokenizer's chat template, under one --reasoning-effort."""

    def __init__(self, tokenizer: Any, effort: str | None = None) -> None:
        self.tokenizer, self._effort, self._thinks = tokenizer, effort, effort not in (None, "none")
        self._controls = "|".join(re.escape(t) for t in tokenizer.all_special_tokens if len(t) > 1) or "(?!)"

    @property
    def adjustments(self) -> dict[str, str]:
        """What is recorded where the templates' usual switch, `enable_thinking`, is not all that is needed."""
        if not self.tokenizer.chat_template:
            return {}
        if self._thinks:
            is_usual = self._rendered(_PROBE, **self._switches) == self._rendered(_PROBE, enable_thinking=True)
            return {} if is_usual else {"thinking": "on"}
        off = {"thinking": "off"} if self._effort else {}
        return {SCORED: "after an empty thought", **off} if self._closing else {}

    @property
    def thinks(self) -> bool:
        """Whether a reply that is left free begins with a thought."""
        if not self.tokenizer.chat_template or self._effort == "none":
            return False
        is_switched = self._rendered(_PROBE, **self._switches) != self._rendered(_PROBE, enable_thinking=False)
        return bool(is_switched or self._closing or "reasoning_effort" in self.tokenizer.chat_template)

    def encode(self, request: Request) -> list[int]:
        return self._tokens(self.text(request))

    def encode_choices(self, request: Request) -> tuple[list[int], list[int]]:
        """Return the prompt, and the one token that continues it with each choice."""
        text = self.text(request)
        encoded = [self._tokens(text + choice) for choice in request.choices]
        prompt = list(commonprefix(encoded))
        if any(len(tokens) != len(prompt) + 1 for tokens in encoded):
            raise InputError("this model's tokenizer does not give each letter one token. Use --scoring text.")
        return prompt, [tokens[-1] for tokens in encoded]

    def text(self, request: Request) -> str:
        # A zero-width space keeps a control token that stands in a story from ending the turn.
        messages = [
            {**message, "content": re.sub(self._controls, lambda m: f"{m[0][0]}\u200b{m[0][1:]}", message["content"])}
            for message in request.messages
        ]
        if not self.tokenizer.chat_template:
            return "".join(f"{message['content']}\n\n" for message in messages) + request.prefill
        if self._is_direct(request):
            return self._rendered(messages, enable_thinking=False) + self._closing + request.prefill
        return self._rendered(messages, **self._switches)

    def opened(self, request: Request) -> str:
        """The tag of the thought in which the reply to this request begins, if it does."""
        is_free = self.tokenizer.chat_template and not self._is_direct(request)
        return (self._opened if is_free else None) or ""

    def _is_direct(self, request: Request) -> bool:
        """Whether the answer must come at once."""
        return bool(request.choices or request.schema or request.prefill or self._effort == "none")

    @cached_property
    def _switches(self) -> dict[str, Any]:
        """Templates differ in the name of theirs."""
        more = {"thinking": True, "reasoning_effort": self._effort} if self._thinks else {}
        return {"enable_thinking": self._thinks, **more}

    @cached_property
    def _opened(self) -> str | None:
        return open_thought(self._rendered(_PROBE, **self._switches).rpartition("QUESTION")[2])

    @cached_property
    def _closing(self) -> str:
        """What leads from a template's opening of the reply to its answer, where thinking cannot be switched off."""
        opening = self._rendered(_PROBE, enable_thinking=False)
        try:
            answered = self._rendered([*_PROBE, {"role": "assistant", "content": "REPLY"}], enable_thinking=False)
        except InputError:
            answered = ""
        between = answered.removeprefix(opening).partition("REPLY")[0] if answered.startswith(opening) else ""
        if CLOSER.search(between) and not OPENER.search(between):
            return between
        if not (tag := open_thought(opening.rpartition("QUESTION")[2])):
            return ""
        if not CLOSER.fullmatch(closer := f"{tag[0]}/{tag[1:]}"):
            closers = (token for token in self.tokenizer.get_added_vocab() if CLOSER.fullmatch(token))
            closer = next(closers, closer)
        return f"\n{closer}\n\n"

    def _rendered(self, messages: list[Any], **switches: Any) -> str:
        is_open = messages[-1]["role"] == "user"
        try:
            chat = self.tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=is_open, **switches
            )
        except TemplateError as error:
            raise InputError(f"the model's chat template refused the request: {error}.") from None
        if messages[0]["role"] == "system" and messages[0]["content"].strip() not in chat:
            raise InputError("the model's chat template drops a system message. Put its text in a method's Jinja file.")
        return str(chat)

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=not self.tokenizer.chat_template))
