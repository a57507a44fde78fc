"""The speed of `hf/`, beside peers that get the same prompts and weights.

    python benchmarks/local_models.py scoring    # against lm-eval and llama-server, at every order of the options
    python benchmarks/local_models.py writing    # chain-of-thought replies, against lm-eval
    python benchmarks/local_models.py twins      # other architectures, against their twins with full attention

Each is timed with its weights loaded. A peer is timed in several set-ups, and its best counts.
"""

import argparse
import json
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from tools import llama_server

import bigtom_gen
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.evaluation.methods.lookup import find_method
from bigtom_gen.families.kinds import KINDS
from bigtom_gen.models.backends.local.loading import LocalModel
from bigtom_gen.models.backends.local.network import Network
from bigtom_gen.models.backends.local.rows import Reader
from bigtom_gen.models.backends.local.scoring import Scorer
from bigtom_gen.models.backends.server_scores import scoring_body, with_scores
from bigtom_gen.models.spec import ModelSpec

LETTERS, WRITTEN = [" A", " B"], 128
WARM_UP = [Request([{"role": "user", "content": "Say A or B."}], prefill=ANSWER, choices=LETTERS)]
# Random models of about SmolLM2-135M's width. Each has its own kind of layer in three of four, and its twin in none.
SHAPE = {"hidden_size": 512, "intermediate_size": 1536, "num_hidden_layers": 12, "vocab_size": 49152}
SHAPE |= {"num_attention_heads": 8, "num_key_value_heads": 2}
TWINS = [
    ("gemma3_text", "sliding_attention", {"sliding_window": 4096, "head_dim": 64}),
    ("gemma3_text", "sliding_attention", {"sliding_window": 128, "head_dim": 64}),
    ("lfm2", "conv", {}),
    ("qwen3_5_text", "linear_attention", {"head_dim": 64, "linear_num_key_heads": 4, "linear_num_value_heads": 4}),
]


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def asked(given: argparse.Namespace, method: str) -> list[Request]:
    return [
        Request(chat, prefill=ANSWER, choices=LETTERS, scenario=item.scenario_id)
        for item in islice(bigtom_gen.expand(given.split), 25 * given.limit)
        for order in permutations(range(2))
        for chat in [find_method(method).messages(Question.of(item, KINDS[item.kind], order))]
    ]


def loaded(given: argparse.Namespace) -> LocalModel:
    settings = bigtom_gen.Settings(device=given.device, dtype=given.dtype, max_tokens=WRITTEN)
    local = LocalModel(ModelSpec.parse(f"hf/{given.model}"), settings)
    ours(local, WARM_UP)
    return local


def ours(local: LocalModel, requests: list[Request]) -> list[Any]:
    replies = {index: reply for part in local.answer(requests) for index, reply in part.items()}
    return [replies[index].logprobs or replies[index].text for index in range(len(requests))]


def harness(peer: HFLM, requests: list[Request]) -> list[Any]:
    prompts = [peer.apply_chat_template(request.messages) + request.prefill for request in requests]
    if not requests[0].choices:
        options = {"max_gen_toks": WRITTEN, "do_sample": False}
        return peer.generate_until([Instance("generate_until", {}, (p, options), 0) for p in prompts], True)
    pairs = [Instance("loglikelihood", {}, (prompt, letter), 0) for prompt in prompts for letter in LETTERS]
    return torch.tensor(peer.loglikelihood(pairs, disable_tqdm=True))[:, 0].view(-1, 2).tolist()


def served(url: str, slots: int, requests: list[Request]) -> list[Any]:
    """Each scenario's prompts are sent one after another in sorted order, which suits the cache best."""
    found = {}

    def send(lane: list[Request]) -> None:
        for request in sorted(lane, key=lambda request: str(request.messages)):
            body, headers = json.dumps(scoring_body("m", request)).encode(), {"content-type": "application/json"}
            with urllib.request.urlopen(urllib.request.Request(f"{url}/chat/completions", body, headers)) as reply:
                found[id(request)] = with_scores("m", request, json.load(reply), Reply("")).logprobs

    with ThreadPoolExecutor(slots) as pool:
        list(pool.map(send, grouped(requests, lambda request: request.scenario).values()))
    return [found[id(request)] for request in requests]


def by_batch_size(peer: HFLM, sizes: list[int], requests: list[Request]) -> dict[str, tuple[float, Any]]:
    harness(peer, WARM_UP)
    runs = {}
    for peer.batch_size_per_gpu in sizes:
        runs[f"batch size {peer.batch_size}"] = timed(harness, peer, requests)
    return runs


def by_server_setup(weights: Path, requests: list[Request]) -> dict[str, tuple[float, Any]]:
    runs = {}
    for slots, flash in ((1, "on"), (1, "off"), (2, "off")):
        options = ("--parallel", slots, "--flash-attn", flash, "--threads", torch.get_num_threads())
        with llama_server(weights, *options) as url:
            served(url, slots, WARM_UP)
            runs[f"{slots} slots, flash attention {flash}"] = timed(served, url, slots, requests)
    return runs


def show(peer: str, own: tuple[float, Any], runs: dict[str, tuple[float, Any]]) -> None:
    (seconds, found), (best, expected) = own, min(runs.values())
    if isinstance(found[0], str):
        agreement = f"{sum(map(str.__eq__, found, expected))} of {len(found)} replies are the same"
    else:
        agreement = f"largest difference {(torch.tensor(found) - torch.tensor(expected)).abs().max():.1e}"
    times = "; ".join(f"{taken:.1f} s with {name}" for name, (taken, _) in runs.items())
    print(f"  {seconds:.1f} s, {best / seconds:.2f} times as fast as {peer} ({times}); {agreement}", flush=True)


def scoring(given: argparse.Namespace) -> None:
    local, peer = loaded(given), HFLM(given.model, device=given.device, dtype=given.dtype)
    with TemporaryDirectory() as folder:
        copies = [Path(folder, f"{precision}.gguf") for precision in ("F32", "Q8_0")]
        for copy in copies:
            script = Path(__file__).parents[1] / "scripts/gguf_copy.py"
            subprocess.run([sys.executable, script, given.model, copy, copy.stem], check=True)
        for method in ("0shot", "1shot"):
            requests = asked(given, method)
            print(f"{method}, {len(requests)} prompts")
            own = timed(ours, local, requests)
            show("lm-eval", own, by_batch_size(peer, given.batch_sizes or [4, 16], requests))
            for weights in copies:
                show(f"llama-server at {weights.stem}", own, by_server_setup(weights, requests))


def writing(given: argparse.Namespace) -> None:
    local, peer = loaded(given), HFLM(given.model, device=given.device, dtype=given.dtype)
    requests = [replace(request, prefill="", choices=()) for request in asked(given, "1shot-cot")[::2]][:48]
    print(f"1shot-cot, {len(requests)} replies of at most {WRITTEN} tokens")
    show("lm-eval", timed(ours, local, requests), by_batch_size(peer, given.batch_sizes or [16, 48], requests))


def twins(given: argparse.Namespace) -> None:
    prompter = loaded(given).prompter
    prompts, letters = zip(*map(prompter.encode_choices, asked(given, "0shot")), strict=True)

    def scored(architecture: str, kind: str, options: dict[str, int]) -> tuple[float, float]:
        config = transformers.AutoConfig.for_model(
            architecture, layer_types=[kind, kind, kind, "full_attention"] * 3, **SHAPE, **options
        )
        model = transformers.AutoModelForCausalLM.from_config(config).eval()
        scorer = Scorer(network := Network(model), Reader(network))
        seconds, parts = min((timed(list, scorer.score(prompts, letters)) for _ in range(2)), key=lambda run: run[0])
        found = {index: reply.logprobs for part in parts for index, reply in part.items()}
        with torch.inference_mode():
            alone = {i: model(torch.tensor([prompts[i]])).logits[0, -1].log_softmax(-1) for i in list(found)[::10]}
        return seconds, max((row[letters[i]] - torch.tensor(found[i])).abs().max().item() for i, row in alone.items())

    for architecture, kind, options in TWINS:
        (seconds, gap), (twin, _) = (scored(architecture, own, options) for own in (kind, "full_attention"))
        name = f"{architecture}, {kind} {options.get('sliding_window', '')}".strip()
        print(
            f"{name}: {seconds:.1f} s, {seconds / twin:.2f} times its twin's; largest difference {gap:.1e}", flush=True
        )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (scoring, writing, twins)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--split", default="builtin")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--limit", type=int, default=2, help="scenarios")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch-sizes", nargs="+", type=int)
    arguments = parser.parse_args()
    jobs[arguments.job](arguments)
