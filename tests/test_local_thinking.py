"""Positions, thoughts and schemas, with a tiny random model behind real kinds of chat template."""

import json
from pathlib import Path

import pytest
from samples import write_jsonl

import bigtom_gen
from bigtom_gen.core.requests import Request

torch = pytest.importorskip("torch", reason="the `local` extra is not installed")
transformers = pytest.importorskip("transformers", reason="the `local` extra is not installed")
pytestmark = pytest.mark.slow

from tiny_models import saved, template, tokenizer_with, written  # noqa: E402


@pytest.mark.parametrize(
    ("chat_template", "ending"),
    [
        (template(), "<assistant>Answer:"),
        (template("{{ '<think>' if enable_thinking else '<think></think>' }}"), "<assistant><think></think>Answer:"),
        (template("<think>"), "<assistant><think>\n</think>\n\nAnswer:"),
        (template("<think>", "<think></think>"), "<assistant><think></think>Answer:"),
        (template("", "<|channel|>final<|message|>"), "<assistant><|channel|>final<|message|>Answer:"),
    ],
)
def test_letters_are_scored_outside_any_thought(chat_template, ending):
    from bigtom_gen.models.backends.local.prompts import Prompter

    request = Request([{"role": "user", "content": "Q"}], prefill="Answer:", choices=[" A", " B"])
    assert Prompter(tokenizer_with(chat_template)).text(request) == f"<user>Q{ending}"


def test_a_closed_thought_is_recorded_and_an_effort_lets_the_model_think(split):
    model, options = saved(template("<think>")), {"limit": 1, "conditions": "1_percept*"}
    bigtom_gen.evaluate(split, model, "run", **options)
    settings = bigtom_gen.Settings(reasoning_effort="high", max_tokens=3)
    scored, thought = bigtom_gen.evaluate(split, "hf/./tiny", "run", settings=settings, **options).results
    assert (scored.scoring, scored.settings["scored"]) == ("logprob", "after an empty thought")
    assert (thought.model, thought.scoring, thought.status) == (model, "text", "truncated")
    assert thought.reply.startswith("<think>")


@pytest.mark.parametrize(
    ("chat_template", "advice", "given", "expected"),
    [
        (template(), {}, {}, (2048, None, None)),
        (template("<think>"), {}, {}, (32_768, 0.6, 0.95)),
        (template("<think>"), {"temperature": 0.8, "top_p": 0.9}, {}, (32_768, 0.8, 0.9)),
        (template("<think>"), {"temperature": 0.8}, {"temperature": 0, "max_tokens": 5}, (5, 0, None)),
    ],
)
def test_a_model_that_thinks_is_sampled_as_advised_and_has_room(chat_template, advice, given, expected):
    from bigtom_gen.models.backends.local.loading import LocalModel
    from bigtom_gen.models.spec import ModelSpec

    spec = ModelSpec.parse(saved(chat_template))
    transformers.GenerationConfig(do_sample=True, **advice).save_pretrained("tiny")
    used = LocalModel(spec, bigtom_gen.Settings(**given)).settings
    assert (used.max_tokens, used.temperature, used.top_p) == expected


def test_the_default_score_does_not_depend_on_the_order_of_the_options(split):
    model, found = saved(template()), []
    items = [vars(item) for item in bigtom_gen.expand(split) if "percept" in item.condition]
    Path("mine.yaml").write_text("{name: mine, engine: fixed, items: mine.jsonl}")
    for number, options in enumerate([["red", "green", "blue"], ["green", "blue", "red"]]):
        write_jsonl("mine.jsonl", [item | {"options": options, "answer": options.index("red")} for item in items])
        run = bigtom_gen.evaluate(split, model, f"run{number}", suite="mine.yaml")
        found.append([[result.logprobs[options.index(name)] for name in sorted(options)] for result in run.results])
        assert [result.choice for result in run.results] == [r.logprobs.index(max(r.logprobs)) for r in run.results]
    torch.testing.assert_close(*found, atol=1e-4, rtol=0)
    apart = bigtom_gen.evaluate(split, model, "run1", suite="mine.yaml", both_orders=True)
    assert [result.logprobs for result in apart.results[4:7]] == apart.results[0].by_order
    assert [usage.calls for usage in bigtom_gen.report(apart).usage] == [12, 12]


def test_structured_output_may_be_as_long_as_the_cap_allows():
    saved(template())
    model, tokenizer = transformers.AutoModelForCausalLM.from_pretrained("tiny"), tokenizer_with(None)
    wanted = {"text": "x" * 700, "list": [1] * 20}
    script = [*tokenizer.encode(json.dumps(wanted)), tokenizer.eos_token_id]
    fields = {"text": {"type": "string"}, "list": {"type": "array", "items": {"type": "integer"}}}
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    assert json.loads(written(model, [[1]], tokenizer, [schema], script, max_tokens=900)[0].text) == wanted


def test_a_system_message_is_given_or_refused_and_never_dropped(bigtom, split):
    line = "eval split --limit 1 --condition 1_percept* --system Careful -o"
    assert bigtom(f"{line} run --model {saved(template())}").status == 0
    assert bigtom("eval split --limit 1 --condition 1_percept* -o run --model hf/tiny").status == 0
    first, second = bigtom_gen.load_run("run").results
    assert first.input_tokens - second.input_tokens == 2 * len("<system>Careful")
    dropping = template().replace("in messages", "in messages if m.role != 'system'")
    outcome = bigtom(f"{line} other --model {saved(dropping)}")
    assert (outcome.status, "drops a system message" in outcome.err) == (2, True)


def test_a_prompt_of_ones_own_is_read_as_text_unless_its_letters_are_asked_for(bigtom, split):
    Path("own.jinja").write_text("{{ story }} {{ question }} {{ options }} Think first. {{ instruction }}")
    line = f"eval split --limit 1 --condition 1_percept* --model {saved(template())} --method own.jinja --max-tokens 2"
    assert [bigtom(f"{line} -o run {more}").status for more in ("", "--scoring logprob")] == [0, 0]
    assert [result.scoring for result in bigtom_gen.load_run("run").results] == ["text", "logprob"]
