"""`hf/REPO_OR_FOLDER`: a transformers model. Requests that wait together are run together."""

import asyncio
import gc
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Reply, Request, Settings
from bigtom_gen.models.backends.local.loading import LocalModel
from bigtom_gen.models.backends.local.rows import MOST_ROWS
from bigtom_gen.models.calls import Outcome, settle
from bigtom_gen.models.spec import ModelSpec


class Job(NamedTuple):
    request: Request
    future: asyncio.Future[Reply]


class LocalBackend(Backend):
    concurrency = 400
    is_local = True

    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        self._model = LocalModel(spec, settings)
        self.settings = self._model.settings
        self.adjustments = self._model.prompter.adjustments
        self.address = f"hf/{spec.name}@{self._model.revision()}"
        self._queue: list[Job] = []
        self._worker: asyncio.Task[None] | None = None

    def applied(self, settings: Settings) -> Settings:
        return self.settings

    async def complete(self, request: Request) -> Reply:
        job = Job(request, asyncio.get_running_loop().create_future())
        self._enqueue([job])
        return await job.future

    async def close(self) -> None:
        if self._worker:
            self._worker.cancel()
        self._worker = None
        self._model.unload()
        gc.collect()

    def _enqueue(self, jobs: Sequence[Job]) -> None:
        self._queue += jobs
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while True:
            # Callers that were just answered get a moment to ask again, so that batches stay full.
            await asyncio.sleep(0.02)
            if not self._queue:
                return
            await self._run_some()

    async def _run_some(self) -> None:
        jobs = self._take()
        steps = self._model.answer([job.request for job in jobs])
        try:
            while (outcomes := await asyncio.to_thread(lambda: next(steps, None))) is not None:
                deliver(jobs, outcomes)
        except Exception as error:  # noqa: BLE001 - each caller raises it.
            deliver(jobs, dict.fromkeys(range(len(jobs)), error))

    def _take(self, *, one_scenario: bool = False) -> list[Job]:
        """Take the first job that waits, and those that can run with it."""

        def kind(job: Job) -> tuple[bool, str]:
            return bool(job.request.choices), job.request.scenario if one_scenario and job.request.choices else ""

        first = kind(self._queue[0])
        jobs = [job for job in self._queue if kind(job) == first][: None if first[0] else MOST_ROWS]
        taken = {job.future for job in jobs}
        self._queue = [job for job in self._queue if job.future not in taken]
        return jobs


def deliver(jobs: Sequence[Job], outcomes: Mapping[int, Outcome]) -> None:
    for index, outcome in outcomes.items():
        settle(jobs[index].future, outcome)
