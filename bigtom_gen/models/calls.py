"""What is sent to a model, what comes back, and what a back end must do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from string import ascii_uppercase
from typing import Any, Literal, TypedDict

from bigtom_gen.errors import InputError, require_at_least

LETTERS = ascii_uppercase


class Message(TypedDict):
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class Settings:
    """How a model is called. What is left as None is not sent. `device` and `dtype` concern `hf/` models."""

    max_tokens: int | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    device: str | None = None
    dtype: str | None = None

    def __post_init__(self) -> None:
        require_at_least(1, max_tokens=self.max_tokens)
        require_at_least(0, temperature=self.temperature)
        if self.temperature is not None:
            object.__setattr__(self, "temperature", float(self.temperature))

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class Request:
    """A request for text, for JSON that fits `schema`, or for the log-probability of each of `choices`."""

    messages: Sequence[Message]
    schema: dict[str, Any] | None = None
    prefill: str = ""
    choices: Sequence[str] = ()
    sample: int = 0


@dataclass(frozen=True)
class Reply:
    text: str | None = None
    reasoning: str | None = None
    finish: Literal["stop", "length", "refusal"] = "stop"
    logprobs: list[float] | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    served_by: str | None = None
    reused: bool = field(default=False, compare=False)


class CallFailed(Exception):
    """A call gave no reply. It is asked again the next time that the command runs."""


class Rejected(CallFailed):
    """The server found the request invalid."""


class Exhausted(CallFailed):
    """No further call can succeed for now, as when a quota is spent."""


class Pending(CallFailed):
    """The request is written to a file, and its answer is not there yet."""


class Backend(ABC):
    """A way to reach one model. A fault that the user must mend, such as a wrong key, is an InputError."""

    settings: Settings
    identity: str
    concurrency = 16
    is_local = False

    @abstractmethod
    async def complete(self, request: Request, call_id: str) -> Reply: ...

    @abstractmethod
    async def close(self) -> None: ...


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f"{what} needs the {extra!r} extra. In your clone of bigtom-gen: pip install '.[{extra}]'")
