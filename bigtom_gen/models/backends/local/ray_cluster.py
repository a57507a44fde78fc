"""An `hf/` model spread over a Ray cluster: a copy on each GPU or, without GPUs, on each node."""

import asyncio
import logging
import socket
from collections.abc import Coroutine, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.failures import CallFailed, Exhausted
from bigtom_gen.core.files import release
from bigtom_gen.core.requests import Request, Settings
from bigtom_gen.core.text import one_line
from bigtom_gen.models.backends.local.backend import Job, LocalBackend, deliver
from bigtom_gen.models.backends.local.loading import LocalModel
from bigtom_gen.models.calls import Outcome
from bigtom_gen.models.spec import ModelSpec

log = logging.getLogger(__name__)


class _Worker:
    """Runs on the cluster. Our own errors come back as values, so that Ray's are those of a lost worker."""

    def load(self, spec: ModelSpec, settings: Settings) -> tuple[str, str] | InputError:
        try:
            self._model = LocalModel(spec, settings)
        except InputError as error:
            return error
        return release(), self._model.revision()

    def answer(self, requests: Sequence[Request]) -> dict[int, Outcome]:
        outcomes: dict[int, Outcome] = {}
        try:
            for part in self._model.answer(requests):
                outcomes |= part
        except (InputError, CallFailed) as error:
            return dict.fromkeys(range(len(requests)), error) | outcomes
        return outcomes


class RayBackend(LocalBackend):
    # Enough to keep dozens of workers in scenarios.
    concurrency = 5000

    def __init__(self, spec: ModelSpec, settings: Settings, address: str, timeout: float) -> None:
        super().__init__(spec, replace(settings, device="cpu"))
        source = Path(self._model.source)
        self._spec = replace(spec, name=str(source.resolve())) if source.is_dir() else spec
        self._device, self._address, self._timeout = settings.device, address, timeout
        self._workers: list[Any] = []
        self._idle: asyncio.Queue[Any] = asyncio.Queue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._failure: Exception | None = None
        self._has_connected = False

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        while self._workers:
            ray.kill(self._workers.pop())
        if self._has_connected:
            ray.shutdown()
        self._has_connected, self._idle = False, asyncio.Queue()
        await super().close()

    async def _run_some(self) -> None:
        worker = None
        try:
            if not self._workers and not self._failure:
                self._start()
            async with asyncio.timeout(self._timeout):
                worker = None if self._failure else await self._idle.get()
        except TimeoutError:
            self._failure = Exhausted(f"no worker of the Ray cluster was free for {self._timeout:g} seconds")
        except Exception as error:  # noqa: BLE001 - each caller raises it.
            self._failure = error
        if self._failure:
            jobs, self._queue = self._queue, []
            deliver(jobs, dict.fromkeys(range(len(jobs)), self._failure))
        else:
            self._spawn(self._send(worker, self._take(one_scenario=True)))

    def _start(self) -> None:
        """A connection that the user's program has made already is used, and left open."""
        try:
            if not ray.is_initialized():
                # Ray would try a dead address for many minutes.
                if (parts := urlsplit(f"//{self._address.rpartition('://')[2]}")).port:
                    socket.create_connection((parts.hostname, parts.port), timeout=10).close()
                ray.init(self._address, logging_level=logging.ERROR, log_to_driver=False)
                self._has_connected = True
        except (OSError, ValueError, RuntimeError, RayError) as error:
            raise InputError(f"cannot join a Ray cluster at {self._address} ({_cause(error)}). Check that.") from None
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        shares = [{"num_gpus": 1} for node in nodes for _ in range(int(node.get("GPU", 0)))]
        cores = sorted((int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1), reverse=True)
        if not (shares := shares or [{"num_cpus": count} for count in cores]):
            raise InputError(f"the Ray cluster at {self._address} has no node with a CPU or GPU. Start a worker.")
        self._workers = [ray.remote(_Worker).options(**share).remote() for share in shares]
        log.info("%s: %d Ray workers.", self._spec.label, len(self._workers))
        for worker in self._workers:
            self._spawn(self._enlist(worker))

    async def _enlist(self, worker: Any) -> None:
        try:
            found = await worker.load.remote(self._spec, replace(self.settings, device=self._device))
        except RayError as error:
            self._lose(worker, error)
            return
        if isinstance(found, InputError):
            self._failure = InputError(f"on a Ray worker, {found}")
        elif found != (own := (release(), self._model.revision())):
            self._failure = InputError(
                f"{self._spec.label}: a Ray worker has bigtom-gen {found[0]} and the weights {found[1]}, and this "
                f"machine has {own[0]} and {own[1]}. Give all the same, or one shared folder."
            )
        self._idle.put_nowait(worker)

    async def _send(self, worker: Any, jobs: list[Job]) -> None:
        try:
            deliver(jobs, await worker.answer.remote([job.request for job in jobs]))
        except RayError as error:
            self._lose(worker, error)
            self._enqueue(jobs)
        else:
            self._idle.put_nowait(worker)

    def _lose(self, worker: Any, error: Exception) -> None:
        ray.kill(worker)
        self._workers = [other for other in self._workers if other is not worker]
        log.warning("%s: a Ray worker is lost, and %d are left.", self._spec.label, len(self._workers))
        if not self._workers:
            self._failure = Exhausted(f"every Ray worker is lost, the last with: {_cause(error)}")
            self._idle.put_nowait(None)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)


def _cause(error: Exception) -> str:
    return one_line(str(error))[-300:].rstrip(".")
