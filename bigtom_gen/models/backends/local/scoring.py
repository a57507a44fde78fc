"""The log-probabilities of the tokens that may follow each prompt.

A scenario's prompts share most of their tokens, so they are packed into a tree in which each distinct prefix is
computed once: a token attends to its ancestors only, and keeps the position that it has in its own prompt. The tree is
walked a few hundred tokens at a time. Between passes only the keys and values of the last prompt are kept, which is all
that a later prompt in sorted order can share. So neither memory nor the mask grows with the number of prompts.
"""

import inspect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Any

import torch
from transformers import DynamicCache

from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.requests import Reply
from bigtom_gen.models.calls import Outcome

Tokens = list[int]
# New tokens in a pass. More fill the processor better, and waste more attention on pairs that are masked.
PACK_TOKENS = {"cpu": 384}
PACK_TOKENS_ELSEWHERE = 2048


@dataclass
class _Tree:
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

    def visible(self) -> torch.Tensor:
        """For each new node, whether each node is it or its ancestor."""
        related = torch.zeros(len(self.tokens), self.kept + len(self.tokens), dtype=torch.bool)
        done = self.kept
        for path in map(torch.tensor, self.paths):
            related[path[path >= done, None] - self.kept, path] = True
            done = int(path[-1]) + 1
        return related.tril(self.kept)


class Scorer:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._parameters = set(inspect.signature(model.forward).parameters)
        self._cache_name = "cache" if "cache" in self._parameters else "past_key_values"
        self._pack = PACK_TOKENS.get(model.device.type, PACK_TOKENS_ELSEWHERE)
        self._last: Tokens = []
        self._states: list[tuple[torch.Tensor, torch.Tensor]] = []
        self.packs = self._may_pack() and self._packing_agrees()

    def score(self, prompts: Sequence[Tokens], choices: Sequence[Tokens]) -> Iterator[dict[int, Outcome]]:
        """Yield the outcomes of each pass, by their prompts' indices."""
        order = sorted(range(len(prompts)), key=prompts.__getitem__)
        ordered, indices = [prompts[index] for index in order], iter(order)
        for rows in self._packed(ordered, self._pack) if self.packs else map(self._plain, ordered):
            pairs = zip(rows, indices, strict=False)
            yield {index: _outcome(row[choices[index]].tolist(), len(prompts[index])) for row, index in pairs}

    @torch.inference_mode()
    def _plain(self, prompt: Tokens) -> torch.Tensor:
        keep = {"logits_to_keep": 1} if "logits_to_keep" in self._parameters else {}
        logits: torch.Tensor = self._model(self._tensor([prompt]), use_cache=False, **keep).logits
        return logits[:, -1].float().log_softmax(-1).cpu()

    def _packed(self, prompts: Sequence[Tokens], size: int) -> Iterator[torch.Tensor]:
        tree, previous = None, self._last
        for prompt in prompts:
            # A prompt's last token is always computed, since its logits are needed.
            shared = len(commonprefix([previous, prompt[:-1]]))
            if tree and len(tree.tokens) + len(prompt) - shared > size:
                yield self._pass(tree, previous)
                tree = None
            tree = tree or _Tree(kept=shared)
            tree.add(prompt, shared)
            previous = prompt
        if tree:
            yield self._pass(tree, previous)

    @torch.inference_mode()
    def _pass(self, tree: _Tree, last: Tokens) -> torch.Tensor:
        dtype, kept = self._model.dtype, tree.kept
        cache = DynamicCache([(k[..., :kept, :], v[..., :kept, :]) for k, v in self._states] if kept else None)
        mask = torch.where(tree.visible(), 0, torch.finfo(dtype).min).to(self._model.device, dtype)
        logits: torch.Tensor = self._model(
            self._tensor([tree.tokens]),
            attention_mask=mask[None, None],
            position_ids=self._tensor([tree.positions]),
            logits_to_keep=self._tensor([path[-1] - kept for path in tree.paths]),
            use_cache=True,
            **{self._cache_name: cache},
        ).logits
        path = self._tensor(tree.paths[-1])
        self._states = [(keys.index_select(-2, path), values.index_select(-2, path)) for keys, values, *_ in cache]
        self._last = last
        return logits[0].float().log_softmax(-1).cpu()

    def _may_pack(self) -> bool:
        """A window, state carried along the sequence, or positions scaled to the input would not follow the tree."""
        config = self._model.config.get_text_config()
        layers = set(getattr(config, "layer_types", None) or getattr(config, "attention_layers", None) or [])
        windows = ("sliding_window", "attention_chunk_size", "window_size")
        full = layers == {"full_attention"} if layers else not any(getattr(config, name, None) for name in windows)
        rescaled = any(kind in str(getattr(config, "rope_parameters", "")) for kind in ("dynamic", "longrope"))
        needed = {"position_ids", "attention_mask", "logits_to_keep", self._cache_name}
        return full and not rescaled and needed <= self._parameters

    def _packing_agrees(self) -> bool:
        """Check the tree by its defining property: another branch changes nothing, in its own pass or in the next."""
        stem = [5, 6, 7, 8]
        probes = [[*stem, 40, 41, 42], [*stem, 40, 41, 43, 44]]
        try:
            packed = torch.cat(list(self._packed([[*stem, *range(9, 39)], *probes], size=37)))[1:]
            plain = torch.cat([self._plain(probe) for probe in probes])
        except (RuntimeError, ValueError, TypeError, IndexError, AttributeError):
            return False
        tolerance = 1e-3 if self._model.dtype == torch.float32 else 0.1
        return bool((packed - plain).abs().mean(-1).max() < tolerance)

    def _tensor(self, values: Any) -> torch.Tensor:
        return torch.tensor(values, device=self._model.device)


def _outcome(logprobs: list[float], length: int) -> Outcome:
    if not all(map(math.isfinite, logprobs)):
        return CallFailed("the model's log-probabilities are not finite; try --dtype float32")
    return Reply(logprobs=logprobs, input_tokens=length, output_tokens=1)
