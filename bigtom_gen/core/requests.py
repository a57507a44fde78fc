"""What is sent to a model, and what comes back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from bigtom_gen.core.errors import InputError, require_at_least
from bigtom_gen.core.thinking import open_thought


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


# Fields of a request that `extra` may not set, since the record of a run or its cost rests on them.
_OURS = {
    **{name: f"Use the setting {name}" for name in ("max_tokens", "temperature", "top_p", "reasoning_effort")},
    "max_completion_tokens": "Use the setting max_tokens",
    "model": "Name the model in its spec",
    "system": "Use the setting system",
    "n": "Use samples",
    **dict.fromkeys(["messages", "stream"], "Leave it out"),
}


@dataclass(frozen=True)
class Settings:
    """How a model is called. What is left as None is not sent.

    `device` and `dtype` concern `hf/` models. `extra` goes into the request as it is.
    """

    max_tokens: int | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    device: str | None = None
    dtype: str | None = None
    top_p: float | None = None
    extra: Mapping[str, Any] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        require_at_least(1, max_tokens=self.max_tokens)
        require_at_least(0, temperature=self.temperature)
        if self.top_p is not None and not 0 < self.top_p <= 1:
            raise InputError(f"top-p must be above 0 and at most 1, not {self.top_p}.")
        if self.reasoning_effort is not None:
            object.__setattr__(self, "reasoning_effort", self.reasoning_effort.strip().lower() or None)
        for name in ("temperature", "top_p"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, float(value))
        if self.extra is not None:
            object.__setattr__(self, "extra", _checked_extra(self.extra))

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


def _checked_extra(extra: Mapping[str, Any]) -> dict[str, Any] | None:
    if ours := next((name for name in extra if name in _OURS), None):
        raise InputError(f"extra cannot set {ours}. {_OURS[ours]}.")
    try:
        return dict(json.loads(json.dumps(dict(extra), sort_keys=True, allow_nan=False))) or None
    except (TypeError, ValueError) as error:
        raise InputError(f"extra is sent as JSON, so it holds texts, numbers, lists and dicts: {error}.") from None


_NONE = Settings()


@dataclass(frozen=True)
class Request:
    """A request for text, for JSON that fits `schema`, or for the log-probability of each of `choices`.

    `sample` tells repeats of one request apart. `scenario` says which requests share most of their text. The last
    three fields are filled in on the way to a back end: a hash of the request, the settings to apply, and whether
    their token cap was lowered to stay within a cost.
    """

    messages: Sequence[Message]
    schema: dict[str, Any] | None = None
    prefill: str = ""
    choices: Sequence[str] = ()
    sample: int = 0
    scenario: str = ""
    id: str = ""
    settings: Settings = _NONE
    is_limited: bool = False


@dataclass(frozen=True)
class Reply:
    """`finish` is "length" for a reply that was cut off. `reason` is what the provider gave for a refusal."""

    text: str | None = None
    reasoning: str | None = None
    finish: Literal["stop", "length", "refusal"] = "stop"
    logprobs: list[float] | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    served_by: str | None = None
    reason: str | None = None
    batched: bool = False
    reused: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if self.finish not in ("stop", "length", "refusal") or not isinstance(self.text, str | None):
            raise InputError(f"a Reply has a text, and the finish stop, length or refusal. This is {self!r:.80}.")
        # JSON can carry half a surrogate pair, which no file could hold.
        for name in ("text", "reasoning", "reason"):
            if (text := getattr(self, name)) and not text.isascii():
                object.__setattr__(self, name, text.encode(errors="replace").decode())

    def __str__(self) -> str:
        return self.text or ""

    @property
    def ending(self) -> Literal["stop", "length", "refusal"]:
        """A reply that ends inside a thought was cut off, whatever its server says."""
        return "length" if self.finish == "stop" and open_thought(self.text or "") else self.finish
