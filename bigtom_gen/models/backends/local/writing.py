"""Text from a local model, held to a JSON schema where there is one.

Replies are written side by side. A short prompt's begins while the longer ones are still being read, and a finished one
gives up its row.
"""

import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

import llguidance
import llguidance.hf
import torch
import transformers

from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.requests import Reply, Request, Settings
from bigtom_gen.models.backends.local.network import Network, Tokens
from bigtom_gen.models.backends.local.rows import Reader

# Memory is first planned for replies of this length, and rows are set aside if they outgrow it.
_USUAL_TOKENS = 128
# Dropping rows copies the others, so it waits until this share of them is idle.
_IDLE_SHARE = 0.15


@dataclass
class _Draft:
    """`tokens` are the prompt's, up to `start`, and then the reply's, up to `end` at most."""

    index: int
    tokens: Tokens
    start: int
    end: int
    chance: Random
    matcher: llguidance.LLMatcher | None
    is_done: bool = False


class Writer:
    def __init__(
        self, network: Network, reader: Reader, tokenizer: Any, settings: Settings, stop: threading.Event
    ) -> None:
        self._network, self._reader, self._tokenizer = network, reader, tokenizer
        self._settings, self._stop = settings, stop
        configured = network.model.generation_config.eos_token_id
        ends = [tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])]
        self._ends = list(dict.fromkeys(token for token in ends if token is not None))

    def write(self, prompts: Sequence[Tokens], requests: Sequence[Request], room: int) -> Iterator[dict[int, Reply]]:
        """Yield replies as they end, by index. What is sampled for one follows from its request's id alone."""
        cap = self._settings.max_tokens or room
        waiting = [
            _Draft(index, [*prompt], len(prompt), min(room, len(prompt) + cap), Random(each.id), self._matcher(each))
            for index, (prompt, each) in enumerate(zip(prompts, requests, strict=True))
        ]
        # Reading a token at a time is slow, so that is kept short beside the writing.
        spread = max(_USUAL_TOKENS, cap // 4)
        while waiting and not self._stop.is_set():
            waiting.sort(key=lambda draft: len(draft.tokens))
            batch = next(self._reader.batches([draft.tokens for draft in waiting], min(cap, _USUAL_TOKENS), spread))
            waiting = waiting[batch.stop :] + (yield from self._together(waiting[: batch.stop]))

    def _together(self, drafts: list[_Draft]) -> Generator[dict[int, Reply], None, list[_Draft]]:
        """Return those that were set aside for lack of memory."""
        spare, aside = self._network.spare_memory, list[_Draft]()
        rows = self._reader.opened([draft.tokens[: len(drafts[0].tokens) - 1] for draft in drafts])
        while (busy := [row for row, draft in enumerate(drafts) if not draft.is_done]) and not self._stop.is_set():
            if rows.length % 16 == 0 and len(busy) > 1 and rows.size > spare:
                aside += [drafts[row] for row in busy[len(busy) // 2 :]]
                busy = busy[: len(busy) // 2]
            if len(busy) <= (1 - _IDLE_SHARE) * len(drafts):
                rows.keep(busy)
                drafts = [drafts[row] for row in busy]
            place = rows.length
            due = {row: each for row, each in enumerate(drafts) if len(each.tokens) == place + 1 and not each.is_done}
            new = [each.tokens[place : place + 1] or each.tokens[-1:] for each in drafts]
            logits = rows.read(new, [(row, 0) for row in due])
            if due and (ended := self._extend(list(due.values()), logits)):
                yield ended
        return aside

    @torch.inference_mode()
    def _extend(self, drafts: list[_Draft], logits: torch.Tensor) -> dict[int, Reply]:
        """Add a token to each, and return the replies that end with it."""
        for row, draft in zip(logits, drafts, strict=True):
            if draft.matcher:
                allowed = torch.frombuffer(bytearray(draft.matcher.compute_logit_bias()), dtype=torch.uint8)
                row.masked_fill_((allowed[: len(row)] == 0).to(row.device), float("-inf"))
        best, tokens = logits.max(-1)
        if not best.isfinite().all():
            raise CallFailed("the model's log-probabilities are not finite; try --dtype float32")
        tokens = self._sampled(drafts, logits) if self._settings.temperature else tokens
        for draft, token in zip(drafts, tokens.tolist(), strict=True):
            draft.tokens.append(token)
            draft.is_done = token in self._ends or len(draft.tokens) >= draft.end
            if draft.matcher and not draft.is_done:
                draft.matcher.consume_token(token)
        return {draft.index: self._reply(draft) for draft in drafts if draft.is_done}

    def _sampled(self, drafts: list[_Draft], logits: torch.Tensor) -> torch.Tensor:
        scores: Any = logits / (self._settings.temperature or 1)
        if self._settings.top_p:
            scores = transformers.TopPLogitsWarper(self._settings.top_p)(scores, scores)
        sums = scores.softmax(-1).cpu().double().cumsum(-1)
        draws = torch.tensor([[draft.chance.random()] for draft in drafts], dtype=sums.dtype)
        return torch.searchsorted(sums, draws * sums[:, -1:], right=True)[:, 0]

    def _reply(self, draft: _Draft) -> Reply:
        written, has_ended = draft.tokens[draft.start :], draft.tokens[-1] in self._ends
        return Reply(
            text=self._tokenizer.decode(written[:-1] if has_ended else written),
            finish="stop" if has_ended else "length",
            input_tokens=draft.start,
            output_tokens=len(written),
        )

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        size = max(len(self._tokenizer), self._network.config.vocab_size)
        return llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=size, eos_token=self._ends[0])

    def _matcher(self, request: Request) -> llguidance.LLMatcher | None:
        if request.schema is None:
            return None
        grammar = llguidance.LLMatcher.grammar_from_json_schema(
            request.schema, overrides={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        )
        return llguidance.LLMatcher(self._vocabulary, grammar, log_level=0)
