"""Prompts packed into a tree in which each distinct prefix is computed once, for models that only attend.

A token attends to its ancestors only, and keeps the position that it has in its own prompt. The tree is walked a few
hundred tokens at a time. Between passes only the keys and values of the last prompt are kept, which is all that a later
prompt in sorted order can share. So neither memory nor the mask grows with the number of prompts.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from os.path import commonprefix

import torch
from transformers import DynamicCache

from bigtom_gen.models.backends.local.network import Network, Tokens

_FULL, _SLIDING, _CHUNKED = "full_attention", "sliding_attention", "chunked_attention"


@dataclass
class _Pass:
    """The nodes before `kept` are the opening of the last pass's last prompt. `tokens` are those of the others."""

    kept: int
    tokens: Tokens = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)

    def add(self, prompt: Tokens, shared: int) -> None:
        stem, start = self.paths[-1][:shared] if self.paths else range(shared), self.kept + len(self.tokens)
        self.paths.append([*stem, *range(start, start + len(prompt) - shared)])
        self.tokens += prompt[shared:]
        self.positions += range(shared, len(prompt))

    def visible(self, window: int | None) -> torch.Tensor:
        """For each new node, whether each node is it or its ancestor, and within the window."""
        related = torch.zeros(len(self.tokens), self.kept + len(self.tokens), dtype=torch.bool)
        done = self.kept
        for path in map(torch.tensor, self.paths):
            related[path[path >= done, None] - self.kept, path] = True
            done = int(path[-1]) + 1
        if window:
            places = torch.tensor([*range(self.kept), *self.positions])
            related &= places[self.kept :, None] - window < places
        return related.tril(self.kept)


class Tree:
    """`longest` is the length of the longest prompt that it scores rightly."""

    def __init__(self, network: Network) -> None:
        self._network, config = network, network.config
        self._last: Tokens = []
        self._states: list[tuple[torch.Tensor, torch.Tensor]] = []
        window = getattr(config, "sliding_window", None)
        kinds = set(getattr(config, "layer_types", None) or [_SLIDING if window else _FULL])
        self._windows = {kind: window if kind == _SLIDING else None for kind in kinds}
        self._unchecked = self._windows.get(_SLIDING)
        # Within its first chunk, attention by chunks is full attention.
        self.longest = min(network.rescaled_after, getattr(config, "attention_chunk_size", None) or math.inf)
        needed = {"position_ids", "attention_mask", network.cache_name}
        may_pack = kinds <= {_FULL, _SLIDING, _CHUNKED} and needed <= network.parameters
        # GPT-Neo's window goes by a token's place in the pass.
        if not may_pack or hasattr(config, "window_size") or not network.agrees(partial(self.logits, size=37)):
            self.longest = 0

    def check_window(self, prompt: Tokens) -> None:
        """The first prompt that outgrows the window shows whether the model's is as its config says."""
        if self._unchecked and self._unchecked < len(prompt) <= self.longest:
            probes = [prompt[: self._unchecked // 2], prompt[: self._unchecked + 32]]
            if not self._network.agrees(partial(self.logits, size=1), probes):
                self.longest, self._last = self._unchecked, []
            self._unchecked = None

    def logits(self, prompts: Sequence[Tokens], size: int) -> Iterator[torch.Tensor]:
        """Yield those that follow the sorted prompts, for each pass of about `size` new tokens."""
        packed, previous = None, self._last
        for prompt in prompts:
            # A prompt's last token is always computed, since its logits are needed.
            shared = len(commonprefix([previous, prompt[:-1]]))
            if packed and len(packed.tokens) + len(prompt) - shared > size:
                yield self._run(packed, previous)
                packed = None
            packed = packed or _Pass(kept=shared)
            packed.add(prompt, shared)
            previous = prompt
        if packed:
            yield self._run(packed, previous)

    @torch.inference_mode()
    def _run(self, packed: _Pass, last: Tokens) -> torch.Tensor:
        network, kept = self._network, packed.kept
        # A cache that is made without the config keeps what lies outside a window too.
        cache = DynamicCache([(k[..., :kept, :], v[..., :kept, :]) for k, v in self._states] if kept else None)
        masks = {kind: self._mask(packed.visible(window)) for kind, window in self._windows.items()}
        logits, _ = network.forward(
            torch.tensor([packed.tokens]),
            [(0, path[-1] - kept) for path in packed.paths],
            cache,
            attention_mask=masks if len(masks) > 1 else masks.popitem()[1],
            position_ids=torch.tensor([packed.positions], device=network.model.device),
        )
        path = torch.tensor(packed.paths[-1])
        self._states = [(keys[..., path, :], values[..., path, :]) for keys, values, *_ in cache]
        self._last = last
        return logits

    def _mask(self, visible: torch.Tensor) -> torch.Tensor:
        model = self._network.model
        mask = torch.full(visible.shape, torch.finfo(model.dtype).min, dtype=model.dtype).masked_fill_(visible, 0)
        return mask[None, None].to(model.device)
