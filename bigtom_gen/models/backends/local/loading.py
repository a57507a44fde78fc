"""A transformers model in this process, which answers several requests at once."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import transformers
from transformers.utils.hub import cached_file

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.requests import Reply, Request, Settings
from bigtom_gen.core.seeds import digest
from bigtom_gen.models.backends.local.network import Network
from bigtom_gen.models.backends.local.prompts import Prompter
from bigtom_gen.models.backends.local.rows import Reader
from bigtom_gen.models.backends.local.scoring import Scorer
from bigtom_gen.models.backends.local.weights import SPREAD, is_out_of_memory, load_weights, loading, placement
from bigtom_gen.models.backends.local.writing import Writer
from bigtom_gen.models.calls import Outcome
from bigtom_gen.models.spec import ModelSpec

DEFAULT_MAX_TOKENS, THINKING_MAX_TOKENS = 2048, 32_768
# The temperature and top-p where a checkpoint advises none.
THINKING_SAMPLING = 0.6, 0.95
DTYPES = ("float32", "bfloat16", "float16")


class LocalModel:
    """The weights load on first use."""

    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        if settings.extra:
            raise InputError(f"{spec.label}: an hf/ model sends no request, so it takes no extra fields.")
        self._label = spec.label
        self.source = str(spec.path) if spec.name.startswith("~") else spec.name
        self._config = self._load(transformers.AutoConfig)
        self.prompter = Prompter(self._load(transformers.AutoTokenizer), settings.reasoning_effort)
        settings = self._for_thinking(settings) if self.prompter.thinks else settings
        if settings.top_p is not None and not settings.temperature:
            raise InputError(f"{spec.label} is greedy without a --temperature, so --top-p would do nothing. Give one.")
        self._device, self._spreads = placement(settings.device)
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

    def answer(self, requests: Sequence[Request]) -> Iterator[dict[int, Outcome]]:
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
            else:
                for ended in writer.write(prompts, [requests[index] for index in fitting], room):
                    yield {fitting[at]: self._whole(requests[fitting[at]], reply) for at, reply in ended.items()}
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
            raise CallFailed("out of memory; try --concurrency 1, or --dtype bfloat16") from None

    def _whole(self, request: Request, reply: Reply) -> Reply:
        """With its opening tag, a thought that the reply never closes is not taken for the answer."""
        return replace(reply, text=f"{self.prompter.opened(request)}{reply.text}")

    def unload(self) -> None:
        """End any writing, and free the weights until they are used again."""
        self._stop.set()
        self._stop = threading.Event()
        vars(self).pop("_loaded", None)

    def load(self, *, may_spread: bool = False) -> Any:
        """A model of the caller's own."""
        device = SPREAD if may_spread and self._spreads else self._device
        return load_weights(self._label, self.source, self._config, str(self.settings.dtype), device)

    @cached_property
    def _loaded(self) -> tuple[Scorer, Writer]:
        stop, network = self._stop, Network(self.load(may_spread=True))
        reader = Reader(network)
        return Scorer(network, reader), Writer(network, reader, self.prompter.tokenizer, self.settings, stop)

    def _for_thinking(self, settings: Settings) -> Settings:
        """A greedy thought often goes round in circles, so it is sampled as the model's makers advise."""
        if settings.temperature is None:
            advised: Any = transformers.GenerationConfig()
            with suppress(OSError, ValueError):
                advised = transformers.GenerationConfig.from_pretrained(self.source)
            temperature, top_p = (advised.temperature, advised.top_p) if advised.temperature else THINKING_SAMPLING
            settings = replace(settings, temperature=temperature, top_p=settings.top_p or top_p)
        return replace(settings, max_tokens=settings.max_tokens or THINKING_MAX_TOKENS)

    def _load(self, loader: Any) -> Any:
        with loading(self._label):
            return loader.from_pretrained(self.source, trust_remote_code=False)
