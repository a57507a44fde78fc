"""One command at a time writes to a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bigtom_gen.core.errors import InputError


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise in_use(folder) from None
    try:
        yield
    finally:
        lock.release()


def in_use(folder: Path) -> InputError:
    return InputError(f"{folder} is in use by another command. Wait for it to end.")
