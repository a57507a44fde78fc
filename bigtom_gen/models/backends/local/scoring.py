"""The log-probabilities of the tokens that may follow each prompt, with what prompts share computed once.

On loading, each way of sharing is checked against the model's result for a prompt alone, and the first that agrees is
used. Models with full attention or a sliding window (Llama, Qwen3, Gemma, gpt-oss, Mistral) are scored as a `Tree`.
Those with recurrent layers or ALiBi (Qwen3.5, LFM2, Granite 4, Nemotron-H, BLOOM) are scored side by side by a
`Reader`. Nothing is shared for Mamba, or for a prompt long enough to rescale the model's positions.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.requests import Reply
from bigtom_gen.models.backends.local.network import Network, Tokens
from bigtom_gen.models.backends.local.rows import Reader
from bigtom_gen.models.backends.local.tree import Tree
from bigtom_gen.models.calls import Outcome

# New tokens in a pass of a tree. More fill the processor better, and waste more attention on pairs that are masked.
PACK_TOKENS = {"cpu": 384}
PACK_TOKENS_ELSEWHERE = 2048


class Scorer:
    def __init__(self, network: Network, reader: Reader) -> None:
        self.tree, self._reader = Tree(network), reader
        self._pack = PACK_TOKENS.get(network.model.device.type, PACK_TOKENS_ELSEWHERE)

    def score(self, prompts: Sequence[Tokens], choices: Sequence[Tokens]) -> Iterator[dict[int, Outcome]]:
        """Yield the outcomes of each pass, by their prompts' indices."""
        self.tree.check_window(max(prompts, key=len, default=[]))
        order = sorted(range(len(prompts)), key=lambda index: (len(prompts[index]) > self.tree.longest, prompts[index]))
        ordered, indices = [prompts[index] for index in order], iter(order)
        packed = sum(len(prompt) <= self.tree.longest for prompt in prompts)
        for logits in chain(self.tree.logits(ordered[:packed], self._pack), self._reader.logits(ordered[packed:])):
            pairs = zip(logits.log_softmax(-1).cpu(), indices, strict=False)
            yield {index: _outcome(row[choices[index]].tolist(), len(prompts[index])) for row, index in pairs}


def _outcome(logprobs: list[float], length: int) -> Outcome:
    if not all(map(math.isfinite, logprobs)):
        return CallFailed("the model's log-probabilities are not finite; try --dtype float32")
    return Reply(logprobs=logprobs, input_tokens=length, output_tokens=1)
