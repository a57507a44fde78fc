"""Text from a local model, held to a JSON schema where there is one."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import llguidance
import llguidance.hf
import torch
import transformers

from bigtom_gen.core.requests import Reply, Settings

Schema = dict[str, Any]


class Writer:
    def __init__(self, model: Any, tokenizer: Any, settings: Settings, stop: threading.Event) -> None:
        self._model, self._tokenizer, self._settings, self._stop = model, tokenizer, settings, stop
        configured = model.generation_config.eos_token_id
        ends = [tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])]
        self._ends = list(dict.fromkeys(token for token in ends if token is not None))
        # The checkpoint's own sampling defaults would otherwise apply without being recorded.
        model.generation_config = transformers.GenerationConfig()

    @torch.inference_mode()
    def write(
        self, prompts: Sequence[list[int]], schemas: Sequence[Schema | None], room: int, seed: int
    ) -> list[Reply]:
        width, pad = max(map(len, prompts)), self._ends[0]
        tokens = torch.tensor([[pad] * (width - len(prompt)) + prompt for prompt in prompts])
        mask = torch.tensor([[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts])
        temperature, top_p = self._settings.temperature, self._settings.top_p or 1.0
        sampling = {"do_sample": True, "temperature": temperature, "top_k": 0, "top_p": top_p} if temperature else {}
        torch.manual_seed(seed)
        output = self._model.generate(
            input_ids=tokens.to(self._model.device),
            attention_mask=mask.to(self._model.device),
            max_new_tokens=min(self._settings.max_tokens or room, room - width),
            eos_token_id=self._ends,
            pad_token_id=pad,
            logits_processor=[_Grammar([self._matcher(schema) for schema in schemas], width)],
            stopping_criteria=[lambda ids, *_, **__: torch.full_like(ids[:, 0], self._stop.is_set(), dtype=torch.bool)],
            **sampling,
        )
        return [self._reply(prompt, row) for prompt, row in zip(prompts, output[:, width:].tolist(), strict=True)]

    def _reply(self, prompt: list[int], written: list[int]) -> Reply:
        end = next((index for index, token in enumerate(written) if token in self._ends), None)
        return Reply(
            text=self._tokenizer.decode(written[:end]),
            finish="length" if end is None else "stop",
            input_tokens=len(prompt),
            output_tokens=len(written) if end is None else end + 1,
        )

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        size = max(len(self._tokenizer), self._model.config.get_text_config().vocab_size)
        return llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=size, eos_token=self._ends[0])

    def _matcher(self, schema: Schema | None) -> llguidance.LLMatcher | None:
        if schema is None:
            return None
        grammar = llguidance.LLMatcher.grammar_from_json_schema(
            schema, overrides={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        )
        return llguidance.LLMatcher(self._vocabulary, grammar, log_level=0)


class _Grammar:
    """A logits processor that rules out every token that a row's schema does not allow next."""

    def __init__(self, matchers: Sequence[llguidance.LLMatcher | None], start: int) -> None:
        self._matchers, self._start = matchers, start

    def __call__(self, tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        for row, matcher in enumerate(self._matchers):
            if matcher is None:
                continue
            if tokens.shape[1] > self._start and not matcher.is_stopped():
                matcher.consume_token(int(tokens[row, -1]))
            allowed = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)
            scores[row].masked_fill_((allowed[: scores.shape[1]] == 0).to(scores.device), float("-inf"))
        return scores
