"""The log-probabilities of the tokens that may follow each prompt.

A scenario's prompts share most of their tokens, so they are packed into a tree in which each distinct prefix is
computed once: a token attends to its ancestors only, and keeps the position that it has in its own prompt.
"""

import inspect
import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Any

import torch

from bigtom_gen.models.calls import CallFailed, Reply

Tokens = list[int]
PACK_TOKENS = 768


@dataclass
class _Tree:
    tokens: Tokens = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)


class Scorer:
    def __init__(self, model: Any, stop: threading.Event) -> None:
        self._model, self._stop = model, stop
        self._parameters = set(inspect.signature(model.forward).parameters)
        self.packs = self._may_pack() and self._packing_agrees()

    def score(self, prompts: Sequence[Tokens], choices: Sequence[Tokens]) -> list[Reply]:
        order = sorted(range(len(prompts)), key=prompts.__getitem__)
        ordered = [prompts[index] for index in order]
        replies = {}
        for index, row in zip(order, self._packed(ordered) if self.packs else map(self._plain, ordered), strict=True):
            logprobs = row[choices[index]].tolist()
            if self._stop.is_set():
                raise CallFailed("interrupted")
            if not all(map(math.isfinite, logprobs)):
                raise CallFailed("the model's log-probabilities are not finite; try --dtype float32")
            replies[index] = Reply(logprobs=logprobs, input_tokens=len(prompts[index]), output_tokens=1)
        return [replies[index] for index in range(len(prompts))]

    def _plain(self, prompt: Tokens) -> torch.Tensor:
        keep = {"logits_to_keep": 1} if "logits_to_keep" in self._parameters else {}
        logits: torch.Tensor = self._model(self._tensor([prompt]), use_cache=False, **keep).logits
        return logits[0, -1].float().log_softmax(-1)

    def _packed(self, prompts: Sequence[Tokens]) -> Iterator[torch.Tensor]:
        for tree in _trees(prompts):
            size, dtype = len(tree.tokens), self._model.dtype
            related = torch.zeros(size, size, dtype=torch.bool)
            for path in map(torch.tensor, tree.paths):
                related[path[:, None], path] = True
            mask = torch.zeros(size, size, dtype=dtype).masked_fill(~related.tril(), torch.finfo(dtype).min)
            logits = self._model(
                self._tensor([tree.tokens]),
                attention_mask=mask[None, None].to(self._model.device),
                position_ids=self._tensor([tree.positions]),
                logits_to_keep=self._tensor([path[-1] for path in tree.paths]),
                use_cache=False,
            ).logits
            yield from logits[0].float().log_softmax(-1)

    def _may_pack(self) -> bool:
        """A window, or a layer that carries state along the sequence, would not follow the tree's mask."""
        config = self._model.config.get_text_config()
        layers = set(getattr(config, "layer_types", None) or getattr(config, "attention_layers", None) or [])
        windows = ("sliding_window", "attention_chunk_size", "window_size")
        full = layers == {"full_attention"} if layers else not any(getattr(config, name, None) for name in windows)
        return full and {"position_ids", "attention_mask", "logits_to_keep"} <= self._parameters

    def _packing_agrees(self) -> bool:
        """Check the tree by its defining property: another branch's tokens change nothing, and nor does its length."""
        stem, probe = [5, 6, 7, 8], [5, 6, 7, 8, 40, 41, 42]
        try:
            with torch.inference_mode():
                *_, packed = self._packed([[*stem, *range(9, 39)], probe])
                plain = self._plain(probe)
        except (RuntimeError, ValueError, TypeError, IndexError):
            return False
        tolerance = 1e-3 if self._model.dtype == torch.float32 else 0.1
        return bool((packed - plain).abs().mean() < tolerance)

    def _tensor(self, values: Any) -> torch.Tensor:
        return torch.tensor(values, device=self._model.device)


def _trees(prompts: Sequence[Tokens]) -> Iterator[_Tree]:
    """Pack sorted prompts: each shares its longest prefix with the one before."""
    tree, previous = _Tree(), list[int]()
    for prompt in prompts:
        shared = len(commonprefix([previous, prompt]))
        if tree.paths and len(tree.tokens) + len(prompt) - shared > PACK_TOKENS:
            yield tree
            tree, shared = _Tree(), 0
        stem = tree.paths[-1][:shared] if shared else []
        tree.paths.append([*stem, *range(len(tree.tokens), len(tree.tokens) + len(prompt) - shared)])
        tree.tokens += prompt[shared:]
        tree.positions += range(shared, len(prompt))
        previous = prompt
    yield tree
