import json
import sys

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


def test_a_missing_extra_names_its_install_command(bigtom, split, monkeypatch):
    for module in [name for name in sys.modules if name.startswith("bigtom_gen.models.backends.local.")]:
        monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert 'pip install "accelerate>=1.1" "llguidance>=1.9"' in bigtom("eval split --model hf/any -o run").err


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
    from tiny_models import written

    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOL)
    model = transformers.AutoModelForCausalLM.from_pretrained(SMOL, dtype="float32")
    schema = {"type": "object", "properties": {"q": {"enum": ["zq"]}}, "required": ["q"], "additionalProperties": False}
    prompts = [tokenizer.encode("Once"), tokenizer.encode("One, two, three,")]
    held, free = written(model, prompts, tokenizer, [schema, None], max_tokens=12)
    assert (json.loads(held.text), held.finish) == ({"q": "zq"}, "stop")
    assert free.text.startswith(" four")
