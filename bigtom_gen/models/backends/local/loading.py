"""A transformers model in this process, which answers several requests at once."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.utils.tqdm import enable_progress_bars
from transformers.utils.hub import cached_file

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.requests import Request, Settings
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import one_line
from bigtom_gen.models.backends.local.prompts import Prompter
from bigtom_gen.models.backends.local.scoring import Scorer
from bigtom_gen.models.backends.local.writing import Writer
from bigtom_gen.models.calls import Outcome
from bigtom_gen.models.spec import ModelSpec

DEFAULT_MAX_TOKENS = 2048
DTYPES = ("float32", "bfloat16", "float16")


class LocalModel:
    """The weights load on first use."""

    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        if settings.extra:
            raise InputError(f"{spec.label}: an hf/ model sends no request, so it takes no extra fields.")
        if settings.top_p is not None and not settings.temperature:
            raise InputError(f"{spec.label} is greedy without a --temperature, so --top-p would do nothing. Give one.")
        self._label = spec.label
        self.source = str(spec.path) if spec.name.startswith("~") else spec.name
        self._config = self._load(transformers.AutoConfig)
        self._device = _device(settings.device)
        native = str(self._config.dtype).removeprefix("torch.")
        dtype = settings.dtype or (native if self._device.type != "cpu" and native in DTYPES else "float32")
        if dtype not in DTYPES:
            raise InputError(f"unknown dtype {dtype!r}. Known: {', '.join(DTYPES)}.")
        self.settings = replace(
            settings, max_tokens=settings.max_tokens or DEFAULT_MAX_TOKENS, device=None, dtype=dtype
        )
        self._stop = threading.Event()

    def revision(self) -> str:
        """Name the weights, so that answers of an older checkpoint at the same place are not reused."""
        if not Path(self.source).is_dir():
            return Path(str(cached_file(self.source, "config.json"))).parent.name
        files = sorted(path for path in Path(self.source).iterdir() if path.is_file())
        return digest([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files])[:16]

    def answer(self, requests: Sequence[Request], seed: int) -> Iterator[dict[int, Outcome]]:
        """Yield outcomes by index, a few at a time. The requests are all for scores, or all for text."""
        scorer, writer = self._loaded
        room = getattr(self._config.get_text_config(), "max_position_embeddings", None) or 1 << 30
        if requests[0].choices:
            encoded = list(map(self.prompter.encode_choices, requests))
        else:
            encoded = [(self.prompter.encode(request), []) for request in requests]
        too_long = CallFailed(f"the prompt is longer than the model's context of {room} tokens")
        yield {index: too_long for index, (prompt, _) in enumerate(encoded) if len(prompt) >= room}
        fitting = [index for index, (prompt, _) in enumerate(encoded) if len(prompt) < room]
        prompts = [encoded[index][0] for index in fitting]
        try:
            if requests[0].choices:
                for part in scorer.score(prompts, [encoded[index][1] for index in fitting]):
                    yield {fitting[place]: outcome for place, outcome in part.items()}
            elif fitting:
                replies = writer.write(prompts, [requests[index].schema for index in fitting], room, seed)
                # With its opening tag, a thought that the reply never closes is not taken for the answer.
                yield {
                    index: replace(reply, text=f"{self.prompter.opened(requests[index])}{reply.text}")
                    for index, reply in zip(fitting, replies, strict=True)
                }
        except (torch.OutOfMemoryError, MemoryError):
            raise CallFailed("out of memory; try --concurrency 1, or --dtype bfloat16") from None

    def unload(self) -> None:
        """End any writing, and free the weights until they are used again."""
        self._stop.set()
        self._stop = threading.Event()
        vars(self).pop("_loaded", None)

    @cached_property
    def prompter(self) -> Prompter:
        return Prompter(self._load(transformers.AutoTokenizer), self.settings.reasoning_effort)

    def load(self) -> Any:
        """A model of the caller's own."""
        quieten_loading()
        return self._load(transformers.AutoModelForCausalLM, dtype=self.settings.dtype).to(self._device).eval()

    @cached_property
    def _loaded(self) -> tuple[Scorer, Writer]:
        stop, model = self._stop, self.load()
        return Scorer(model), Writer(model, self.prompter.tokenizer, self.settings, stop)

    def _load(self, loader: Any, **options: Any) -> Any:
        try:
            return loader.from_pretrained(self.source, trust_remote_code=False, **options)
        except (OSError, ValueError) as error:
            reason = one_line(str(error).strip().split("\n")[0])[:200].rstrip(".")
            raise InputError(
                f"{self._label}: cannot load this causal language model ({reason}). "
                "Check the name; a gated model needs `hf auth login`."
            ) from None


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
