"""The ways in which a call can give no reply."""

import re

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.requests import Reply

_OVERFLOW = re.compile(
    r"maximum context length|context_length_exceeded|(prompt|input) is too long|the server read only"
    r"|(exceeds?|longer than)( \S+){0,3} context|input token count.{0,30}exceeds|longer than the maximum model length",
    re.IGNORECASE,
)


class CallFailed(Exception):
    """A call gave no reply. It is asked again the next time that the command runs.

    `billed` is what may have to be paid for all the same.
    """

    def __init__(self, message: str, *, billed: Reply | None = None) -> None:
        super().__init__(message)
        self.billed = billed

    @property
    def is_overflow(self) -> bool:
        """Whether the prompt is too long for the model. Servers have no code for that, only many wordings."""
        return bool(_OVERFLOW.search(str(self)))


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
