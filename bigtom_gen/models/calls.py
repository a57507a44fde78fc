"""What is sent to a model, what comes back, and what a back end must do."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any, Literal, TypedDict

from bigtom_gen.errors import InputError, require_at_least
from bigtom_gen.seeds import digest

LETTERS = ascii_uppercase
# The setting that says where log-probabilities were taken, if not at the start of the reply.
SCORED = "scored"
# Servers count a cap's tokens a little differently.
_CAP_SLACK = 16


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
        if self.reasoning_effort is not None:
            object.__setattr__(self, "reasoning_effort", self.reasoning_effort.strip().lower() or None)
        if self.temperature is not None:
            object.__setattr__(self, "temperature", float(self.temperature))

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Request:
    """A request for text, for JSON that fits `schema`, or for the log-probability of each of `choices`.

    `scenario` is not sent. It says which requests share most of their text.
    """

    messages: Sequence[Message]
    schema: dict[str, Any] | None = None
    prefill: str = ""
    choices: Sequence[str] = ()
    sample: int = 0
    scenario: str = ""


@dataclass(frozen=True)
class Call:
    """A request as the journal knows it. `key` is a hash of the model and `asked`, which has no token cap.

    `limit` is a lower cap that is sent only to stay within a cost.
    """

    key: str
    cap: int | None
    asked: dict[str, Any]
    limit: int | None = None

    @classmethod
    def of(cls, identity: str, settings: Mapping[str, Any], request: Request) -> "Call":
        """Stored journals rest on exactly these fields. A new one may be added only to requests that use it."""
        given = bearing(settings, on_text=not request.choices, on_scores=bool(request.choices))
        cap = given.pop("max_tokens", None)
        asked = {name: getattr(request, name) for name in ("messages", "schema", "prefill", "choices", "sample")}
        asked["settings"] = given
        return cls(digest(identity, asked), cap, asked)

    @property
    def id(self) -> str:
        return digest(self.key, self.cap)[:24]

    @property
    def sent_cap(self) -> int | None:
        return self.limit or self.cap

    def put_to(self, identity: str) -> "Call":
        return replace(self, key=digest(identity, self.asked))

    def limit_cut(self, reply: "Reply") -> bool:
        """Whether the reply was cut off by `limit`, and not by a lower one of the model's own."""
        if not self.limit or reply.finish != "length":
            return False
        return (reply.output_tokens or self.limit) >= 0.9 * self.limit - _CAP_SLACK

    def as_answered(self, reply: "Reply") -> "Call":
        """The call that this reply is the answer to."""
        return replace(self, cap=self.limit if self.limit_cut(reply) else self.cap, limit=None)


def bearing(settings: Mapping[str, Any], *, on_text: bool, on_scores: bool) -> dict[str, Any]:
    """The settings that bear on such requests. Sampling has no bearing on log-probabilities."""
    return {
        name: value
        for name, value in settings.items()
        if (on_text and name != SCORED) or (on_scores and name in ("dtype", SCORED))
    }


@dataclass(frozen=True)
class Reply:
    """`reason` is what the provider gave for a refusal."""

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
        # JSON can carry half a surrogate pair, which no file could hold.
        for name in ("text", "reasoning", "reason"):
            if (text := getattr(self, name)) and not text.isascii():
                object.__setattr__(self, name, text.encode(errors="replace").decode())


Outcome = Reply | Exception
Line = dict[str, Any]


def settle(future: asyncio.Future[Reply], outcome: Outcome) -> None:
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)


class CallFailed(Exception):
    """A call gave no reply. It is asked again the next time that the command runs.

    `billed` is what may have to be paid for all the same.
    """

    def __init__(self, message: str, *, billed: Reply | None = None) -> None:
        super().__init__(message)
        self.billed = billed


class Transient(CallFailed):
    """Another try may succeed. `after` is the seconds that the server asked to be left alone."""

    def __init__(self, message: str, after: float = 0, *, billed: Reply | None = None) -> None:
        super().__init__(message, billed=billed)
        self.after = after


class Throttled(Transient):
    """The server wants fewer calls."""


class Missing(InputError):
    """The server does not know the model, the path or the batch."""


class Rejected(CallFailed):
    """The server found the request invalid."""


class CapRefused(Rejected):
    """The token cap is more than the model can write."""


class Oversized(Rejected):
    """A batch has more tokens than the account may have waiting."""


class Exhausted(CallFailed):
    """No further call can succeed for now, as when a quota is spent."""


class Pending(CallFailed):
    """The request is in a file or a batch, and its answer is not there yet."""


class Backend(ABC):
    """A way to reach one model. A fault that the user must mend, such as a wrong key, is an InputError.

    `adjustments` are recorded with the settings, and say what those alone do not. An address `is_definite` if it
    always stands for the same model. `least_tokens` is the lowest cap that it can be sent.
    """

    settings: Settings
    address: str
    adjustments: Mapping[str, str] = {}
    is_definite = True
    least_tokens = 1
    concurrency = 16
    is_local = False

    def connect(self) -> None:  # noqa: B027 - most have nothing to check.
        """Refuse to go on without what calls need and a dry run does not, such as a key."""

    def check(self, journalled: Iterable[tuple[Call, Reply]]) -> None:  # noqa: B027
        """Refuse to go on if it would now answer one of these calls otherwise."""

    @abstractmethod
    async def complete(self, request: Request, call: Call) -> Reply: ...

    @abstractmethod
    async def close(self) -> None: ...


@dataclass
class Batch:
    """A batch as it is noted in a folder. `name` is ours, and `id` the provider's once that is known.

    An id is `guessed` if it comes from the provider's list. `others` are guesses that proved wrong.
    """

    format: int
    name: str
    model: str
    noted: float
    calls: list[Call]
    id: str | None = None
    guessed: bool = False
    others: list[str] = field(default_factory=list)

    @property
    def earliest(self) -> float:
        """When it can have been made, by a server whose clock is not ours."""
        return self.noted - 600


class BatchApi(ABC):
    """A provider's batch API, which takes so many requests and bytes in one batch."""

    batch_requests: int
    batch_bytes: int

    @abstractmethod
    def batch_line(self, request: Request, call: Call) -> Line: ...

    @abstractmethod
    async def submit(self, batch: Batch, lines: Sequence[Line]) -> str: ...

    @abstractmethod
    async def find(self, batch: Batch) -> list[str]:
        """The ids of the listed batches that may be this one, the latest first."""

    @abstractmethod
    async def outcomes(self, batch_id: str) -> dict[str | None, Outcome] | None:
        """Once the batch has ended, the outcomes by call id, and under None that of any other call."""


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f"{what} needs the {extra!r} extra: pip install 'bigtom-gen[{extra}]'")
