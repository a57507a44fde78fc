"""Finding the code that a user names as MODULE:NAME. Only a command line, an argument or an experiment file may."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from operator import attrgetter
from pathlib import Path
from traceback import extract_tb
from typing import Any

from bigtom_gen.core.code_hashes import LIBRARIES
from bigtom_gen.core.errors import BigtomError, InputError, unknown
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.text import one_line

_NAMED = re.compile(r"(.+\.py|[\w.]+):((?!.*\.(?:ya?ml|jinja2?|j2)$)[\w.]+)")


def names_code(text: object) -> bool:
    return isinstance(text, str) and bool(_NAMED.fullmatch(text))


def import_named(text: str) -> Any:
    """MODULE is the path of a .py file, or a module that is installed or in the current folder."""
    if not (found := _NAMED.fullmatch(text)):
        raise InputError(f"{text!r} names no code. Write MODULE:NAME, as in my_agent:answer for my_agent.py.")
    file = Path(found[1]).expanduser().resolve() if found[1].endswith(".py") else None
    if file and not file.is_file():
        raise InputError(f"{found[1]}: no such file.")
    module = _imported(file.stem, file.parent, text) if file else _imported(found[1], Path.cwd(), text)
    if file and Path(module.__file__ or "").resolve() != file:
        raise InputError(f"{found[1]}: another module is named {file.stem}. Rename the file.")
    try:
        return attrgetter(found[2])(module)
    except AttributeError:
        own = (name for name, value in vars(module).items() if callable(value) and not name.startswith("_"))
        raise InputError(f"{found[1]}: {unknown('name', found[2], own)}") from None


def _imported(name: str, folder: Path, text: str) -> Any:
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        return import_module(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise InputError(f"{text}: no module {name} is installed or in {folder}.") from None
        raise InputError(f"{text}: importing it raised {described(error)}.") from error
    finally:
        # At the end, its files can still be imported later, and cannot stand in for a library that loads late.
        sys.path.remove(str(folder))
        sys.path += [] if str(folder) in sys.path else [str(folder)]


def part_of(interface: type[Any], given: object, *texts: str) -> Any:
    """An object of one of the interfaces, from itself, its class or its name. It must have the attributes `texts`."""
    part = import_named(given) if isinstance(given, str) else given
    if isinstance(part, type) and issubclass(part, interface):
        with blaming(part.__name__):
            part = part()
    if not isinstance(part, interface):
        raise InputError(
            f"{given!r} is no {interface.__name__}. Make it a subclass of bigtom_gen.{interface.__name__}."
        )
    if missing := next((name for name in texts if not isinstance(getattr(part, name, None), str)), None):
        raise InputError(f"{type(part).__name__} needs the attribute `{missing}`, a text.")
    return part


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn an exception in a user's code into one line. In Python, its traceback is that line's cause."""
    try:
        yield
    except (BigtomError, CallFailed):
        raise
    except Exception as error:
        raise InputError(f"{what} raised {described(error)}.") from error


def described(error: BaseException) -> str:
    """With the last place that it passed outside installed libraries."""
    frames = [frame for frame in extract_tb(error.__traceback__) if not frame.filename.startswith(LIBRARIES)]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {one_line(str(error))[:300].rstrip('.')}{place}"
