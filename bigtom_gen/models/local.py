"""`hf/REPO_OR_FOLDER`: a transformers model in this process. Requests that wait together run as one batch."""

import asyncio
import gc
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.utils.tqdm import enable_progress_bars
from transformers.utils.hub import cached_file

from bigtom_gen.errors import InputError
from bigtom_gen.models.calls import Backend, CallFailed, Reply, Request, Settings
from bigtom_gen.models.local_prompts import encode_choices, encode_prompt
from bigtom_gen.models.local_scoring import Scorer
from bigtom_gen.models.local_text import Writer
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.seeds import digest, draw
from bigtom_gen.text import one_line

DEFAULT_MAX_TOKENS = 2048
TEXT_BATCH = 8
DTYPES = ("float32", "bfloat16", "float16")


class LocalBackend(Backend):
    concurrency = 100
    is_local = True

    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        self._spec = spec
        self._source = str(Path(spec.name).expanduser()) if spec.name.startswith("~") else spec.name
        self._config = self._load(transformers.AutoConfig)
        self._device = _device(settings.device)
        native = str(self._config.dtype).removeprefix("torch.")
        dtype = settings.dtype or (native if self._device.type != "cpu" and native in DTYPES else "float32")
        if dtype not in DTYPES:
            raise InputError(f"unknown dtype {dtype!r}. Known: {', '.join(DTYPES)}.")
        self.settings = replace(
            settings, max_tokens=settings.max_tokens or DEFAULT_MAX_TOKENS, device=None, dtype=dtype
        )
        self.identity = f"hf/{spec.name}@{self._revision()}"
        self._loaded: tuple[Any, Scorer, Writer] | None = None
        self._queue: list[tuple[Request, str, asyncio.Future[Reply]]] = []
        self._worker: asyncio.Task[None] | None = None
        self._stop = threading.Event()

    async def complete(self, request: Request, call_id: str) -> Reply:
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._queue.append((request, call_id, future))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await future

    async def close(self) -> None:
        if self._worker and not self._worker.done():
            self._stop.set()
            self._worker.cancel()
        self._loaded = None
        gc.collect()

    async def _work(self) -> None:
        while True:
            # Callers that were just answered get a moment to ask again, so that batches stay full.
            await asyncio.sleep(0.02)
            if not self._queue:
                return
            scoring = bool(self._queue[0][0].choices)
            batch = [entry for entry in self._queue if bool(entry[0].choices) == scoring]
            batch = batch if scoring else batch[:TEXT_BATCH]
            requests, ids, futures = zip(*batch, strict=True)
            self._queue = [entry for entry in self._queue if entry[2] not in futures]
            try:
                outcomes = await asyncio.to_thread(self._run, list(requests), draw(2**31, ids))
            except (torch.OutOfMemoryError, MemoryError):
                outcomes = [CallFailed("out of memory; try a lower --concurrency, or --dtype bfloat16")] * len(batch)
            except Exception as error:  # noqa: BLE001 - each caller raises it.
                outcomes = [error] * len(batch)
            for future, outcome in zip(futures, outcomes, strict=True):
                if future.done():
                    continue
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)

    def _run(self, requests: list[Request], seed: int) -> list[Reply | Exception]:
        tokenizer, scorer, writer = self._loaded = self._loaded or self._load_weights()
        room = getattr(self._config.get_text_config(), "max_position_embeddings", None) or 1 << 30
        thinks = self.settings.reasoning_effort not in (None, "none")
        if requests[0].choices:
            encoded = [encode_choices(tokenizer, request) for request in requests]
        else:
            encoded = [(encode_prompt(tokenizer, r, thinking=thinks and not r.schema), []) for r in requests]
        fitting = [index for index, (prompt, _) in enumerate(encoded) if len(prompt) < room]
        prompts = [encoded[index][0] for index in fitting]
        with torch.inference_mode():
            if not fitting:
                replies = []
            elif requests[0].choices:
                replies = scorer.score(prompts, [encoded[index][1] for index in fitting])
            else:
                replies = writer.write(prompts, [requests[index].schema for index in fitting], room, seed)
        found = dict(zip(fitting, replies, strict=True))
        too_long = CallFailed(f"the prompt is longer than the model's context of {room} tokens")
        return [found.get(index, too_long) for index in range(len(requests))]

    def _load_weights(self) -> tuple[Any, Scorer, Writer]:
        quieten_loading()
        tokenizer = self._load(transformers.AutoTokenizer)
        model = self._load(transformers.AutoModelForCausalLM, dtype=self.settings.dtype).to(self._device).eval()
        return tokenizer, Scorer(model, self._stop), Writer(model, tokenizer, self.settings, self._stop)

    def _load(self, loader: Any, **options: Any) -> Any:
        try:
            return loader.from_pretrained(self._source, trust_remote_code=False, **options)
        except (OSError, ValueError) as error:
            reason = one_line(str(error).strip().split("\n")[0])[:200].rstrip(".")
            raise InputError(
                f"{self._spec.label}: cannot load this causal language model ({reason}). "
                "Check the name; a gated model needs `hf auth login`."
            ) from None

    def _revision(self) -> str:
        """Name the weights, so that answers of an older checkpoint at the same place are not reused."""
        if not Path(self._source).is_dir():
            return Path(str(cached_file(self._source, "config.json"))).parent.name
        files = sorted(path for path in Path(self._source).iterdir() if path.is_file())
        return digest([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])[:16]


def quieten_loading() -> None:
    """The bar of loading would garble ours. That of downloading stays, since it can take minutes."""
    transformers.utils.logging.disable_progress_bar()
    enable_progress_bars()


def _device(name: str | None) -> torch.device:
    try:
        device = torch.device(name) if name else torch.accelerator.current_accelerator(check_available=True)
        return torch.empty(0, device=device or "cpu").device
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"the device {name!r} is not available. Use cpu, cuda, cuda:N or mps.") from None
