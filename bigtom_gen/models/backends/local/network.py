"""One pass of a loaded model, whatever its architecture."""

import inspect
import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import torch

Tokens = list[int]
# A row and a column of a pass.
Place = tuple[int, int]
# They share a stem, and the first is long, so that a leak from one branch into another shows.
PROBES = [[5, 6, 7, 8, *range(9, 39)], [5, 6, 7, 8, 40, 41, 42], [5, 6, 7, 8, 40, 41, 43, 44]]
_CACHE_NAMES = ("cache", "cache_params", "past_key_values")
_CPU_MEMORY = 3 << 30


class Network:
    """Past `rescaled_after` tokens, the model changes the positions of all, so nothing before can be reused."""

    def __init__(self, model: Any) -> None:
        self.model, self.config = model, model.config.get_text_config()
        self.parameters = set(inspect.signature(model.forward).parameters)
        self.cache_name = next((name for name in _CACHE_NAMES if name in self.parameters), _CACHE_NAMES[-1])
        rope = getattr(self.config, "rope_parameters", None) or {}
        trained = rope.get("original_max_position_embeddings") if "longrope" in str(rope) else None
        is_rescaled = "longrope" in str(rope) or "dynamic" in str(rope)
        self.rescaled_after = (trained or self.config.max_position_embeddings) if is_rescaled else math.inf
        _use_onednn(model)

    @property
    def spare_memory(self) -> int:
        """The bytes that what the model remembers of its prompts may take. Copying it takes as much again."""
        device = self.model.device
        return torch.cuda.mem_get_info(device)[0] // 3 if device.type == "cuda" else _CPU_MEMORY

    @torch.inference_mode()
    def forward(
        self, tokens: torch.Tensor, wanted: Sequence[Place], cache: Any = None, **inputs: Any
    ) -> tuple[torch.Tensor, Any]:
        """The logits at the wanted places, which alone are computed, and the cache with these tokens."""
        rows, columns = (list(part) for part in zip(*wanted or [(0, 0)], strict=True))
        picked = []

        def pick(_: object, given: tuple[torch.Tensor, ...]) -> torch.Tensor:
            picked.append(True)
            return given[0][None, rows, columns]

        inputs |= {} if cache is None else {self.cache_name: cache}
        with (self.model.get_output_embeddings() or torch.nn.Identity()).register_forward_pre_hook(pick):
            output = self.model(tokens.to(self.model.device), **{"use_cache": True} | inputs)
        logits = output.logits[0] if picked else output.logits[rows, columns]
        return logits[: len(wanted)].float(), output.get(self.cache_name)

    @torch.inference_mode()
    def agrees(
        self, logits_of: Callable[[list[Tokens]], Iterable[torch.Tensor]], probes: list[Tokens] = PROBES
    ) -> bool:
        """Whether a way of sharing work gives what the model gives for each prompt alone."""
        keep = {"logits_to_keep": 1} if "logits_to_keep" in self.parameters else {}
        inputs = (torch.tensor([probe], device=self.model.device) for probe in probes)
        alone = torch.cat([self.model(tokens, use_cache=False, **keep).logits[:, -1] for tokens in inputs])
        try:
            gaps = torch.cat(list(logits_of(probes))).log_softmax(-1) - alone.float().log_softmax(-1)
        except (RuntimeError, ValueError, TypeError, LookupError, AttributeError, AssertionError):
            return False
        return bool(gaps.abs().mean(-1).max() < (1e-3 if self.model.dtype == torch.float32 else 0.1))


def _use_onednn(model: Any) -> None:
    """torch multiplies float32 through MKL, which on AMD's processors takes up to three times as long as oneDNN."""
    if not (torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()):
        return
    for layer in model.modules():
        is_plain = type(layer) is torch.nn.Linear and "forward" not in vars(layer)
        if is_plain and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
            layer.forward = partial(_linear, layer.weight, layer.bias)


def _linear(weight: torch.Tensor, bias: torch.Tensor | None, given: torch.Tensor) -> Any:
    if not given.numel():
        return torch.nn.functional.linear(given, weight, bias)
    return torch.ops.mkldnn._linear_pointwise(given, weight, bias, "none", [], "")
