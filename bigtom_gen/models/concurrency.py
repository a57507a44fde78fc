"""Running many calls: from a script or a notebook, a bounded number at a time, with a progress bar."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

log = logging.getLogger(__name__)

T = TypeVar("T")
LOG_EVERY_S = 30


def run_sync(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, also where an event loop is running already."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_in_thread(work)
    return asyncio.run(work)


def _run_in_thread(work: Coroutine[Any, Any, T]) -> T:
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run() -> T:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.get_loop().run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run).result()
        except KeyboardInterrupt:
            loop.call_soon_threadsafe(task.cancel)
            raise


async def for_each(jobs: Collection[T], work: Callable[[T], Awaitable[None]], workers: int) -> None:
    queue = iter(jobs)

    async def worker() -> None:
        for job in queue:
            await work(job)

    await asyncio.gather(*(worker() for _ in range(min(workers, len(jobs)))))


async def together(calls: Iterable[Awaitable[T]]) -> list[T]:
    """Every call gets its chance before a failure is raised, so that none is lost or left waiting."""
    results = []
    for outcome in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results


@contextmanager
def progress_bar(description: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """Yield a function that counts one step. Where stderr is no terminal, a line is logged now and then."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    drawn = bool(find_spec("ipywidgets")) if console.is_jupyter else console.is_terminal
    logged = time.monotonic()
    with Progress(*columns, console=console, transient=True, disable=not drawn, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total, completed=done)

        def advance() -> None:
            nonlocal logged
            bar.advance(task)
            if not drawn and time.monotonic() - logged > LOG_EVERY_S:
                logged = time.monotonic()
                log.info("%s: %d/%d", description, bar.tasks[0].completed, total)

        yield advance
