"""A model that stays open between the calls of a program that is not ours."""

import weakref
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from bigtom_gen.core.errors import BigtomError
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.files import StrPath
from bigtom_gen.core.requests import Settings
from bigtom_gen.models.client import Model
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import Pool, open_pool
from bigtom_gen.models.spec import ModelLike, ModelSpec

T = TypeVar("T")


class Session:
    """It opens on first use, and anew after a failure, so that failed calls are made again and new answers are read."""

    def __init__(self, model: ModelLike, folder: StrPath, settings: Settings | None, dispatch: Dispatch | None) -> None:
        self._spec, self._folder = ModelSpec.of(model), Path(folder)
        self._settings, self._dispatch = settings or Settings(), dispatch or Dispatch()
        self._cleanup = ExitStack()
        self._open: tuple[BlockingPortal, Pool] | None = None
        weakref.finalize(self, self._cleanup.close)

    def run(self, work: Callable[[Model], Awaitable[T]]) -> T:
        async def run(pool: Pool, *, first: bool) -> T:
            model = pool.add(self._spec, self._settings)
            if first:
                await pool.start()
            try:
                return await work(model)
            except CallFailed as failure:
                pool.finish([failure])
                raise

        if first := not self._open:
            portal = self._cleanup.enter_context(start_blocking_portal())
            opening = portal.wrap_async_context_manager(open_pool(self._folder, self._dispatch))
            self._open = portal, self._cleanup.enter_context(opening)
        assert self._open
        portal, pool = self._open
        try:
            return portal.call(lambda: run(pool, first=first))
        except BigtomError:
            self.close()
            raise

    def close(self) -> None:
        self._open = None
        self._cleanup.close()
