"""Scoring by log-probability, beside lm-eval's `hf` back end with the same prompts and weights.

Both are timed from the items to the log-probabilities, with the weights loaded. lm-eval is timed at each batch size,
and its best counts.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

import bigtom_gen
from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.requests import Request
from bigtom_gen.evaluation.methods.lookup import find_method
from bigtom_gen.families.kinds import KINDS
from bigtom_gen.models.backends.local.loading import LocalModel
from bigtom_gen.models.spec import ModelSpec

LETTERS = [" A", " B"]


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def ours(local: LocalModel, chats: list[Any]) -> list[float]:
    parts = local.answer([Request(chat, prefill=ANSWER, choices=LETTERS) for chat in chats], 0)
    replies = {index: reply for part in parts for index, reply in part.items()}
    return [logprob for index in range(len(chats)) for logprob in replies[index].logprobs]


def theirs(peer: HFLM, chats: list[Any]) -> list[float]:
    prompts = [peer.apply_chat_template(chat) + ANSWER for chat in chats]
    requests = [Instance("loglikelihood", {}, (prompt, letter), 0) for prompt in prompts for letter in LETTERS]
    return [logprob for logprob, _ in peer.loglikelihood(requests, disable_tqdm=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--limit", type=int, default=3, help="scenarios")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--methods", nargs="+", default=["0shot", "1shot"])
    parser.add_argument("--batch-sizes", nargs="+", type=int, default=[1, 4, 16])
    given = parser.parse_args()
    items = list(bigtom_gen.expand(given.split))[: 25 * given.limit]
    settings = bigtom_gen.Settings(device=given.device, dtype=given.dtype)
    local = LocalModel(ModelSpec.parse(f"hf/{given.model}"), settings)
    peer = HFLM(given.model, device=given.device, dtype=given.dtype)
    for method in map(find_method, given.methods):
        chats = [method.messages(Question.of(item, KINDS[item.kind])) for item in items]
        for work, scorer in ((ours, local), (theirs, peer)):
            work(scorer, [[{"role": "user", "content": "Warm up."}]])
        seconds, found = timed(ours, local, chats)
        runs = {}
        for peer.batch_size_per_gpu in given.batch_sizes:
            runs[peer.batch_size] = timed(theirs, peer, chats)
        best, expected = min(runs.values())
        print(
            f"{method.name}, {len(chats)} items, {given.dtype}: ours {seconds:.1f} s; lm-eval",
            ", ".join(f"{taken:.1f} s at batch size {size}" for size, (taken, _) in runs.items()) + ";",
            f"{best / seconds:.2f} times as fast; largest difference",
            f"{max(abs(one - two) for one, two in zip(found, expected, strict=True)):.1e}",
            flush=True,
        )


if __name__ == "__main__":
    main()
