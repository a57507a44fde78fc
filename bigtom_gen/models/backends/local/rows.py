"""Prompts read side by side, all at the same position, which works for any architecture.

Prompts that begin alike share a row, which is copied where they part. Nothing is masked or padded before a prompt's
end, so a recurrent state stays true.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from os.path import commonprefix
from typing import Any

import torch
from torch.utils._pytree import tree_leaves
from transformers import DynamicLayer

from bigtom_gen.models.backends.local.network import PROBES, Network, Place, Tokens

MOST_ROWS = 64
# The most tokens of a pass, and what a pass and each of its rows cost beyond their tokens, in tokens.
_PASS_TOKENS, _PASS_COST, _ROW_COST = 2048, 24, 2
_SPARE_TOKENS = 64


class Rows:
    """Sequences of one length, and what the model remembers of them. It can add `stride` tokens to that at once."""

    def __init__(self, network: Network, stride: float) -> None:
        self._network, self._stride = network, stride
        self._tokens = torch.empty(1, 0, dtype=torch.long)
        self._cache: Any = None

    @property
    def length(self) -> int:
        return self._tokens.shape[1]

    @property
    def size(self) -> int:
        """In bytes."""
        held = tree_leaves([vars(layer) for layer in getattr(self._cache, "layers", ())])
        storages = {part.untyped_storage() for part in held if isinstance(part, torch.Tensor)}
        return sum(storage.nbytes() for storage in storages)

    @torch.inference_mode()
    def keep(self, rows: list[int]) -> None:
        """Go on with these, of which some may be named several times."""
        if rows != list(range(len(self._tokens))):
            self._tokens = self._tokens[rows]
            if self._cache is not None:
                self._cache.reorder_cache(torch.tensor(rows))

    def read(self, new: Sequence[Tokens], wanted: Sequence[Place]) -> torch.Tensor:
        """Add as many tokens to each row, and return the logits at some of them."""
        start, self._tokens = self.length, torch.cat([self._tokens, torch.tensor(new)], dim=1)
        if len(new[0]) > self._stride or start <= self._network.rescaled_after < self.length:
            self._cache = None
        unread = 0 if self._cache is None else start
        places = [(row, column + start - unread) for row, column in wanted]
        tokens, is_kept = self._tokens[:, unread:], bool(self._stride)
        logits, self._cache = self._network.forward(tokens, places, self._cache, use_cache=is_kept)
        for layer in getattr(self._cache, "layers", ()):
            if type(layer) is DynamicLayer:
                layer.__class__ = _RoomyLayer
        return logits


class _RoomyLayer(DynamicLayer):
    """It keeps room for the next tokens, where its base copies all keys and values for each."""

    def update(self, key_states: torch.Tensor, value_states: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
        self.keys, self.values = _extended(self.keys, key_states), _extended(self.values, value_states)
        return self.keys, self.values


def _extended(old: Any, new: torch.Tensor) -> torch.Tensor:
    rows, heads, length, width = old.shape
    end = length + new.shape[2]
    if old.stride(1) < end * width or old.stride(2) != width:
        roomy = old.new_empty(rows, heads, end + (_SPARE_TOKENS if new.shape[2] == 1 else 0), width)
        old = roomy[:, :, :length].copy_(old)
    whole: torch.Tensor = old.as_strided((rows, heads, end, width), old.stride())
    whole[:, :, length:] = new
    return whole


class Reader:
    """Finds out how a model can go on from its cache, and how much memory that takes."""

    def __init__(self, network: Network) -> None:
        self._network = network
        # In steps of any size or of one token, or else by reading everything again.
        strides = (math.inf, 1) if network.cache_name in network.parameters else ()
        self.stride = next((stride for stride in strides if network.agrees(partial(self._probed, stride))), 0)
        rows, sizes = Rows(network, self.stride), []
        for _ in range(2):
            rows.read([PROBES[0][:16]], [])
            sizes.append(rows.size)
        self._token_bytes = (sizes[1] - sizes[0]) // 16
        self._row_bytes = sizes[0]

    def batches(self, prompts: Sequence[Tokens], more: int = 0, spread: float = math.inf) -> Iterator[range]:
        """Runs of prompts that fit in memory with `more` tokens each, and whose lengths differ by at most `spread`."""
        start, spare = 0, self._network.spare_memory
        for end in range(1, len(prompts)):
            lengths = [len(prompt) for prompt in prompts[start : end + 1]]
            size = len(lengths) * (self._row_bytes + self._token_bytes * (max(lengths) + more))
            is_one_scale = max(lengths) <= self._network.rescaled_after and self.stride > 1
            is_alike = max(lengths) - min(lengths) <= (spread if is_one_scale or more else 0)
            if len(lengths) > MOST_ROWS or size > spare or not is_alike:
                yield range(start, end)
                start = end
        yield from [range(start, len(prompts))] if prompts else []

    def logits(self, prompts: Sequence[Tokens]) -> Iterator[torch.Tensor]:
        """Yield those that follow the sorted prompts, a batch at a time."""
        for batch in self.batches(prompts):
            own = prompts[batch.start : batch.stop]
            yield _read(Rows(self._network, self.stride), own, self._stops(own))[0]

    def opened(self, prompts: Sequence[Tokens]) -> Rows:
        """A row for each of these, which have one length."""
        rows = Rows(self._network, self.stride)
        rows.keep(_read(rows, prompts, self._stops(prompts))[1] if prompts[0] else [0] * len(prompts))
        return rows

    def _probed(self, stride: float, probes: list[Tokens]) -> list[torch.Tensor]:
        longest = len(probes[0])
        stops = [4, 6, longest] if stride > 1 else [*range(4, 9), longest]
        return [_read(Rows(self._network, stride), probes, stops)[0]]

    def _stops(self, prompts: Sequence[Tokens]) -> list[int]:
        """The positions at which to copy rows. Each costs a pass, and saves the tokens that are shared up to it."""
        longest = max(map(len, prompts))
        if self.stride <= 1 or longest > self._network.rescaled_after:
            return [longest]
        shared = [0, *(len(commonprefix(pair)) for pair in pairwise(sorted(prompts)))]
        lengths = [len(prompt) for prompt in sorted(prompts)]
        plans: dict[int, tuple[float, list[int]]] = {0: (0, [])}
        for stop in sorted({*shared, *lengths} - {0}):
            own = [length for common, length in zip(shared, lengths, strict=True) if common < stop]
            options = []
            for start, (cost, stops) in plans.items():
                count = sum(length > start for length in own)
                steps = range(start, stop, max(1, _PASS_TOKENS // max(1, count)))[1:]
                passes = (len(steps) + 1) * (_PASS_COST + _ROW_COST * count)
                options.append((cost + passes + count * (stop - start), stops, steps))
            cost, stops, steps = min(options, key=lambda option: option[0])
            plans[stop] = cost, [*stops, *steps, stop]
        return plans[longest][1]


def _read(rows: Rows, prompts: Sequence[Tokens], stops: Sequence[int]) -> tuple[torch.Tensor, list[int]]:
    """The logits that follow each prompt, and the row in which it ended."""
    row_of, found = [0] * len(prompts), dict[int, torch.Tensor]()
    for start, stop in pairwise([0, *stops]):
        forks: dict[tuple[int, ...], int] = {}
        for index, prompt in enumerate(prompts):
            if len(prompt) > start:
                row_of[index] = forks.setdefault((row_of[index], *prompt[start:stop]), len(forks))
        ends = {index: len(prompt) - 1 - start for index, prompt in enumerate(prompts) if start < len(prompt) <= stop}
        rows.keep([parent for parent, *_ in forks])
        new = [tokens + tokens[-1:] * (stop - start - len(tokens)) for _, *tokens in forks]
        found |= zip(ends, rows.read(new, [(row_of[index], end) for index, end in ends.items()]), strict=True)
    return torch.stack([found[index] for index in range(len(prompts))]), row_of
