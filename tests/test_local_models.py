import json
import sys
import threading

import pytest
from samples import read_jsonl

import bigtom_gen
from bigtom_gen.core.interfaces import Question
from bigtom_gen.evaluation.methods.lookup import ZERO_SHOT
from bigtom_gen.families.kinds import KINDS

torch = pytest.importorskip("torch", reason="the `local` extra is not installed")
transformers = pytest.importorskip("transformers", reason="the `local` extra is not installed")
pytestmark = pytest.mark.slow

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TINY = {"vocab_size": 64, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.3}
GATED = {"intermediate_size": 32, "num_key_value_heads": 2}


@pytest.mark.parametrize(
    ("architecture", "options", "packs"),
    [
        ("llama", GATED, True),
        ("gpt2", {"bos_token_id": 0, "eos_token_id": 0}, True),
        ("mistral", GATED | {"sliding_window": 45}, False),
        ("qwen3", GATED, True),
        (
            "llama",
            GATED | {"max_position_embeddings": 60, "rope_parameters": {"rope_type": "dynamic", "factor": 4.0}},
            False,
        ),
        ("bloom", {}, False),
        ("falcon", {"alibi": True}, False),
        ("mamba", {}, False),
    ],
)
def test_shared_prefixes_give_the_scores_of_separate_passes(monkeypatch, architecture, options, packs):
    from bigtom_gen.models.backends.local import scoring

    monkeypatch.setattr(scoring, "PACK_TOKENS", {"cpu": 45})
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, **TINY, **options)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    stem = torch.randint(64, (50,)).tolist()
    prompts = [stem[:cut] + torch.randint(64, (20,)).tolist() for cut in (50, 10, 50, 30, 0)] + [stem, stem]
    scorer, found = scoring.Scorer(model), {}
    # The second call starts from what the first has kept.
    for start, end in ((0, 3), (3, 7)):
        for part in scorer.score(prompts[start:end], [[3, 9]] * (end - start)):
            found |= {start + index: reply.logprobs for index, reply in part.items()}
    found = [found[index] for index in range(7)]
    with torch.inference_mode():
        expected = [model(torch.tensor([p])).logits[0, -1].log_softmax(-1)[[3, 9]].tolist() for p in prompts]
    assert scorer.packs == packs
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_each_distinct_prefix_is_computed_once_and_no_pass_grows_with_the_prompts(monkeypatch):
    from bigtom_gen.models.backends.local import scoring

    monkeypatch.setattr(scoring, "PACK_TOKENS", {"cpu": 50})
    model = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.for_model("llama", **TINY, **GATED))
    scorer, passes = scoring.Scorer(model.eval()), []
    model.register_forward_pre_hook(lambda _, __, given: passes.append(given["attention_mask"].shape), with_kwargs=True)
    prompts = [[1] * 20 + [a] * 8 + [b] * 4 for b in range(10, 20) for a in range(2, 32)]
    assert sum(map(len, scorer.score(prompts, [[3]] * 300))) == 300
    assert sum(shape[2] for shape in passes) == 20 + 30 * 8 + 300 * 4
    assert max(shape[3] for shape in passes) <= 50 + 32


def test_a_missing_extra_names_its_install_command(bigtom, split, monkeypatch):
    for module in [name for name in sys.modules if name.startswith("bigtom_gen.models.backends.local.")]:
        monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert (
        'pip install "llguidance>=1.9" "torch>=2.6" "transformers>=5.27"'
        in bigtom("eval split --model hf/any -o run").err
    )


def test_a_folder_without_a_model_stops_with_one_line(bigtom, split):
    outcome = bigtom("eval split --model hf/split -o run")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "cannot load" in outcome.err


def test_a_real_model_is_scored_by_the_log_probability_of_each_letter(split):
    run = bigtom_gen.evaluate(split, f"hf/{SMOL}", "run", limit=1, conditions="1_forward_*_belief", both_orders=True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOL)
    model = transformers.AutoModelForCausalLM.from_pretrained(SMOL, dtype="float32")
    letters = [tokenizer.encode(letter)[0] for letter in (" A", " B")]
    assert len(run.results) == 8
    for result in run.results:
        item = next(item for item in run.items if item.id == result.item_id)
        chat = ZERO_SHOT.messages(Question.of(item, KINDS["choice"], result.order))
        text = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True) + "Answer:"
        shown = model(**tokenizer(text, return_tensors="pt")).logits[0, -1].log_softmax(-1)[letters]
        assert [result.logprobs[index] for index in result.order] == pytest.approx(shown.tolist(), abs=1e-3)
        assert (result.scoring, result.choice) == ("logprob", result.order[shown.argmax()])


def test_a_real_model_writes_text_when_it_reasons_or_is_asked_to(bigtom, split):
    line = f"eval split --model hf/{SMOL} -o run --limit 2 --condition 1_percept*"
    assert bigtom(f"{line} --method 1shot-cot --max-tokens 2").status == 0
    assert bigtom(f"{line} --method 1shot --scoring text --max-tokens 40").status == 0
    rows = [(row["scoring"], row["status"], bool(row["reply"])) for row in read_jsonl("run/results.jsonl")]
    assert rows == [("text", "truncated", True)] * 2 + [("text", "answered", True)] * 2


def test_a_real_model_is_held_to_the_schema():
    from bigtom_gen.models.backends.local.writing import Writer

    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOL)
    model = transformers.AutoModelForCausalLM.from_pretrained(SMOL, dtype="float32")
    schema = {"type": "object", "properties": {"q": {"enum": ["zq"]}}, "required": ["q"], "additionalProperties": False}
    writer = Writer(model, tokenizer, bigtom_gen.Settings(max_tokens=12), threading.Event())
    held, free = writer.write([tokenizer.encode("Once"), tokenizer.encode("One, two, three,")], [schema, None], 99, 0)
    assert (json.loads(held.text), held.finish) == ({"q": "zq"}, "stop")
    assert free.text.startswith(" four")
