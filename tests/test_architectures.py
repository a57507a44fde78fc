"""Whatever is shared between prompts, each architecture gives what it gives for a prompt alone."""

import json
from pathlib import Path

import pytest

import bigtom_gen

torch = pytest.importorskip("torch", reason="the `local` extra is not installed")
transformers = pytest.importorskip("transformers", reason="the `local` extra is not installed")
pytestmark = pytest.mark.slow

from tiny_models import saved, template, tiny_config, tiny_model, written  # noqa: E402

from bigtom_gen.models.backends.local import network, scoring  # noqa: E402
from bigtom_gen.models.backends.local.rows import Reader  # noqa: E402

MIXED = {"layer_types": ["sliding_attention", "full_attention"] * 2}
RESCALED = {"max_position_embeddings": 60, "rope_parameters": {"rope_type": "dynamic", "factor": 4.0}}
# An architecture, its options, and the most that it may compute of the prompts' tokens. Each window is 40 tokens.
SHARING = [
    *((name, {}, 0.5) for name in ("llama", "gpt2", "qwen3", "qwen3_moe", "smollm3", "granite", "olmo3", "phi3")),
    *((name, {}, 0.5) for name in ("mistral", "ministral3", "gpt_oss", "gemma2", "deepseek_v3", "glm4_moe")),
    *((name, MIXED, 0.5) for name in ("gemma3_text", "gemma4_text")),
    *((name, {}, 0.75) for name in ("qwen3_next", "qwen3_5_text", "falcon_h1", "nemotron_h", "llama4_text", "bloom")),
    ("granitemoehybrid", {"layer_types": ["mamba", "attention"] * 2}, 0.75),
    ("lfm2", {"layer_types": ["conv", "full_attention"] * 2}, 0.75),
    ("falcon", {"alibi": True}, 0.75),
    ("llama", RESCALED, 1),
    ("mamba", {}, 1),
]
LINE = "eval split --limit 1 --condition 1_percept* --model hf/tiny -o run"


def scorer_of(model):
    own = network.Network(model)
    return scoring.Scorer(own, Reader(own))


def prompts_of(cuts):
    torch.manual_seed(1)
    stem = torch.randint(1, 64, (50,)).tolist()
    return [stem[:cut] + torch.randint(1, 64, (12,)).tolist() for cut in cuts] + [stem, stem]


@pytest.mark.parametrize(("architecture", "options", "share"), SHARING)
def test_shared_prefixes_give_the_scores_of_separate_passes(monkeypatch, architecture, options, share):
    monkeypatch.setattr(scoring, "PACK_TOKENS", {"cpu": 45})
    model, prompts = tiny_model(architecture, **options), prompts_of([50, 10, 50, 30, 0, 50, 50, 50, 50])
    with torch.inference_mode():
        expected = [model(torch.tensor([p])).logits[0, -1].log_softmax(-1)[[3, 9]].tolist() for p in prompts]
    scorer, computed = scorer_of(model), []
    # The second call starts from what the first has kept.
    for own in (prompts[:3], prompts):
        computed.clear()
        with model.register_forward_pre_hook(lambda _, given: computed.append(given[0].numel())):
            found = {i: reply.logprobs for part in scorer.score(own, [[3, 9]] * 11) for i, reply in part.items()}
        torch.testing.assert_close([found[index] for index in range(len(own))], expected[: len(own)], atol=2e-4, rtol=0)
    assert sum(computed) <= share * sum(map(len, prompts))


@pytest.mark.parametrize("architecture", ["llama", "gpt_oss", "qwen3_next", "mamba"])
@pytest.mark.parametrize("memory", [1 << 30, 1])
def test_replies_written_together_are_those_written_alone(monkeypatch, architecture, memory):
    monkeypatch.setattr(network, "_CPU_MEMORY", memory)
    model, prompts = tiny_model(architecture), prompts_of([0, 30, 50])
    alone = [model.generate(torch.tensor([p]), max_new_tokens=20)[0, len(p) :].tolist() for p in prompts]
    found = written(model, prompts, max_tokens=20)
    assert [json.loads(reply.text) + [0] * (reply.finish == "stop") for reply in found] == alone


def test_a_sampled_reply_does_not_depend_on_its_neighbours():
    model, prompts = tiny_model("llama"), prompts_of([0, 30, 50])
    together = written(model, prompts, max_tokens=20, temperature=1.0)
    assert written(model, prompts[1:2], max_tokens=20, temperature=1.0) == together[1:2]
    assert together != written(model, prompts, max_tokens=20)


def test_each_distinct_prefix_is_computed_once_and_no_pass_grows_with_the_prompts(monkeypatch):
    monkeypatch.setattr(scoring, "PACK_TOKENS", {"cpu": 50})
    model = tiny_model("llama")
    scorer, passes = scorer_of(model), []
    model.register_forward_pre_hook(lambda _, __, given: passes.append(given["attention_mask"].shape), with_kwargs=True)
    prompts = [[1] * 20 + [a] * 8 + [b] * 4 for b in range(10, 20) for a in range(2, 32)]
    assert sum(map(len, scorer.score(prompts, [[3]] * 300))) == 300
    assert sum(shape[2] for shape in passes) == 20 + 30 * 8 + 300 * 4
    assert max(shape[3] for shape in passes) <= 50 + 32


@pytest.mark.parametrize("device", ["cpu", "auto"])
def test_a_model_that_also_sees_is_scored_on_its_text(split, device):
    vision = transformers.PixtralVisionConfig(hidden_size=16, intermediate_size=16, num_hidden_layers=1)
    config = transformers.Mistral3Config(vision_config=vision, text_config=tiny_config("mistral", vocab_size=260))
    model = saved(template(), transformers.Mistral3ForConditionalGeneration(config))
    options = {"limit": 1, "conditions": "1_percept*", "settings": bigtom_gen.Settings(device=device)}
    (result,) = bigtom_gen.evaluate(split, model, "run", **options).results
    assert (result.status, result.scoring) == ("answered", "logprob")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"quantization_config": {"quant_method": "gptq", "bits": 4}}, "It is quantised"),
        ({"quantization_config": {"quant_method": "bitsandbytes", "load_in_4bit": True}}, "It is quantised"),
        ({"num_hidden_layers": 2}, "lacks 9 of the model's weights"),
        ({"intermediate_size": 10**12}, "GB at float32, and this machine has"),
    ],
)
def test_a_checkpoint_that_cannot_run_stops_with_its_cause(bigtom, split, change, cause):
    saved(template())
    config = Path("tiny/config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    outcome = bigtom(LINE)
    assert outcome.status == 2
    assert cause in outcome.err.splitlines()[-1]


def test_running_out_of_memory_while_loading_stops_with_one_line(bigtom, split, monkeypatch):
    saved(template())
    monkeypatch.setattr(transformers.LlamaForCausalLM, "from_pretrained", lambda *_, **__: torch.empty(1 << 50))
    outcome = bigtom(LINE)
    assert (outcome.status, outcome.err.count("\n"), "out of memory while loading" in outcome.err) == (2, 1, True)
