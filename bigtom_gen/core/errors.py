"""The errors that users see. Each names the cause, the place and the way out."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real


class BigtomError(Exception):
    """Base of the errors that the command prints as one line."""

    exit_status = 2


class InputError(BigtomError):
    """Bad usage or input."""


class Incomplete(BigtomError):
    """Some calls failed. What finished is saved, and the same call goes on from there."""

    exit_status = 1


class Waiting(BigtomError):
    """Requests wait for their answers, in the folder of a `file/` model or in a batch."""

    exit_status = 3


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Word the message for a name that does not exist."""
    names = list(known)
    if close := get_close_matches(name.lower(), names, n=1):
        return f"unknown {kind} {name!r}. Did you mean {close[0]!r}?"
    more = ", …" if len(names) > 12 else ""
    return f"unknown {kind} {name!r}. Known: {', '.join(names[:12]) or 'none'}{more}."


def require_at_least(minimum: int, **values: float | None) -> None:
    for name, value in values.items():
        if value is not None and not (isinstance(value, Real) and float(value) >= minimum):
            raise InputError(f"{name.replace('_', '-')} must be at least {minimum}, not {value!r}.")
