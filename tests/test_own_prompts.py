"""System messages, request fields, Jinja files, methods of one's own, and the worked example."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from batch_server import BatchServer
from commands import PROVIDERS
from loopback import Raw, Says
from samples import read_jsonl, slots, write_split

import bigtom_gen
from bigtom_gen import Dispatch, InputError, Method, Settings, evaluate, report

ONE = {"limit": 1, "conditions": "1_percept*"}


@pytest.fixture
def line(server, split):
    return f"eval split --model m={server.model()} -o run --limit 1 --condition 1_percept*"


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_system_message_and_extra_fields_reach_each_provider(split, provider, batch):
    with BatchServer() as server:
        given = {"settings": Settings(extra={"stop": ["x"]}), "dispatch": Dispatch(batch=batch)}
        evaluate(split, server.model(provider), "run", system="Be brief.", **given, **ONE)
    (body,) = (call.body for call in server.calls)
    system = body["system"] if provider == "anthropic" else body["messages"].pop(0)["content"]
    assert (system, body["stop"], [turn["role"] for turn in body["messages"]]) == ("Be brief.", ["x"], ["user"])


@pytest.mark.parametrize("name", ["max_completion_tokens", "model", "n", "stream"])
def test_extra_cannot_set_what_the_record_or_the_cost_rests_on(name):
    with pytest.raises(InputError, match=f"extra cannot set {name}"):
        Settings(extra={name: 2})


def test_system_messages_are_recorded_and_never_pooled(bigtom, server, line):
    texts = [f"You are a very careful reader of stories. {ending}" for ending in ("Be brief.", "Be slow.")]
    for more in ([], ["--system", texts[0]], ["--system", texts[1]], ["--system", texts[0]], ["--top-p", 0.5]):
        assert bigtom(line, *more).status == 0
    found = report("run")
    assert [table.system for table in found.tables] == [None, *texts, None]
    assert (len({table.name for table in found.tables}), len(server.calls), server.calls[3].body["top_p"]) == (
        4,
        4,
        0.5,
    )
    Path("run/results.jsonl").unlink()
    assert report("run").to_json() == found.to_json()


def test_a_jinja_file_is_filled_once_recorded_and_kept_apart_from_its_next_wording(bigtom, server, line):
    write_split("split", 1, lambda number: slots() | {"context": "Mira reads {{ 7 * 7 }}."})
    for mark in "|/|":
        Path("terse.jinja").write_text(
            mark.join(["{{ story }}", "{{ question }}", "{{ options }}", "{{ instruction }}"])
        )
        assert bigtom(line, "--method", "terse.jinja").status == 0
    (item,), (story, question, options, instruction) = (
        bigtom_gen.load_run("run").items,
        server.calls[0].prompt.split("|"),
    )
    assert (story, question, options) == (item.story, item.question, "A) {}\nB) {}".format(*item.options))
    assert "{{ 7 * 7 }}" in story and '"Answer: X"' in instruction
    prompts = json.loads(Path("run/run.json").read_text())["prompts"]
    assert [(table.method, prompts[table.prompt][11]) for table in report("run").tables] == [
        ("terse.jinja", "|"),
        ("terse.jinja", "/"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ story }}\n{{ qestion }}", "own.jinja, line 2: unknown variable 'qestion'. Did you mean 'question'?"),
        (
            "{{ story }}{% if answer %}!{% endif %}",
            "unknown variable 'answer'. A method's file can use story, question",
        ),
        ("{{ story }", "own.jinja, line 1: unexpected '}'"),
        ("{{ story }} {question}", "{question} would be sent as it is"),
        ("Pick one.", "the same for every item"),
        ("{{ story }} {{ instruction }}", "does not show {{ options }}"),
        ("{% for each in options %}{{ each }}{% endfor %}", "as one text"),
        ("A) {{ options[0] }}", "as one text"),
        ("{{ story.__class__.__mro__ }}", "unsafe"),
        ("{{ story }}{% include 'other.jinja' %}", "no loader"),
        ("{{ story.first }}", "has no attribute 'first'"),
    ],
)
def test_a_bad_jinja_file_is_refused_before_any_call(bigtom, server, line, text, message):
    Path("own.jinja").write_text(text)
    outcome = bigtom(line, "--method", "own.jinja")
    assert (outcome.status, message in outcome.err, server.calls) == (2, True, []), outcome.err


def test_a_jinja_file_can_be_exported(split):
    Path("own.jinja").write_text("Q: {{ question }}")
    bigtom_gen.export_split(split, "out", "inspect", suites="paper", method="own.jinja")
    record = read_jsonl("out/bigtom_paper.jsonl")[0]
    assert record["messages"] == [{"role": "user", "content": f"Q: {record['question']}"}]


def test_a_method_in_one_file_draws_a_sample_for_each_repeat_and_its_calls_are_counted(bigtom, server, line):
    Path("own.py").write_text("""
from statistics import mode
async def vote(question, ask):
    return mode([(await ask(question.prompt())).text for _ in range(3)]).upper()
""")
    server.script = lambda call: "Answer: A" if len(server.calls) == 1 else "Answer: B"
    assert [bigtom(line, "--method", "own:vote").status for _ in range(2)] == [0, 0]
    Path("own.py").write_text("raise SystemExit('A run never imports code.')")
    (result,), (usage,) = bigtom_gen.load_run("run").results, report("run").usage
    assert (result.method, result.choice, len(server.calls), usage.calls, usage.output_tokens) == ("vote", 1, 3, 3, 15)


def test_a_text_taken_from_a_reply_that_was_cut_off_is_not_scored(server, split):
    async def trimmed(question, ask):
        return (await ask(f"{await ask('Notes?')} {question.prompt()}")).text.strip(".")

    server.script = lambda call: Says("Answer: A.", "length") if call.prompt.startswith("None. Read") else "None."
    assert evaluate(split, server.model(), "run", methods=trimmed, **ONE).results[0].status == "truncated"


def test_a_failed_call_is_no_answer_even_if_the_method_catches_it(server, split):
    async def forgiving(question, ask):
        with suppress(Exception):
            return await ask(question.prompt())
        return "I do not know."

    server.script = lambda call: Raw(500, "down")
    with pytest.raises(bigtom_gen.Incomplete):
        evaluate(split, server.model(), "run", methods=forgiving, **ONE)
    assert [result.status for result in bigtom_gen.load_run("run").results] == ["error"]


def test_methods_that_differ_only_in_their_examples_stand_apart(server, split):
    def showing(shots):
        async def few_shot(question, ask):
            return await ask("".join(shots) + question.prompt())

        return few_shot

    assert len(evaluate(split, server.model(), "run", methods=[showing(["A"]), showing(["B"])], **ONE).results) == 2
    with pytest.raises(InputError, match="cannot be told apart"):
        evaluate(split, server.model(), "run", methods=[showing([b"A"]), showing([b"B"])], **ONE)


def test_a_dry_run_counts_the_calls_that_a_method_declares(server, split):
    class Twice(Method):
        name, calls = "twice", 2

        async def __call__(self, question, ask):
            return await ask(f"{(await ask(question.story)).text} {question.prompt()}", final=True)

    assert evaluate(split, server.model(), "run", methods=Twice, dry_run=True, **ONE).loads[0].calls == 2
    evaluate(split, server.model(), "run", methods=Twice(), **ONE)
    assert len(server.calls) == 2


def test_an_exception_in_a_method_stops_the_command_and_loses_no_call(server, split):
    Path("broken").touch()

    async def fragile(question, ask):
        reply = await ask(question.prompt())
        return reply if "ab2" not in question.story or not Path("broken").exists() else 1 / 0

    with pytest.raises(InputError, match=r"ZeroDivisionError.*test_own_prompts.py, line"):
        evaluate(split, server.model(), "run", methods=fragile, conditions="1_percept*")
    Path("broken").unlink()
    evaluate(split, server.model(), "run", methods=fragile, conditions="1_percept*")
    assert (len(server.calls), report("run").complete) == (4, True)


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("physics", "pendulum"),
        ("diagnosis", "Vorrowick"),
        ("mathematics", "denominator"),
        ("morality", "gate"),
        ("social", "tap"),
    ],
)
def test_one_shot_shows_an_example_of_the_splits_template_with_its_key(server, name, word):
    evaluate(f"builtin-{name}", server.model(), "run", methods="1shot-cot", limit=1, per_scenario=1)
    shown, reply, _ = (turn["content"] for turn in server.calls[0].body["messages"])
    (item, *_) = (
        item for item in bigtom_gen.check_template(name).items if item.story in shown and item.question in shown
    )
    assert word in shown and word in reply and "Tamsin" not in shown
    assert shown.endswith(f"{reply[-1]}) {item.options[item.answer]}")


def test_an_example_of_another_condition_restates_its_story(bigtom, server):
    line = f"eval builtin-physics --model {server.model()} -o run --limit 1 --per-scenario 1 --method"
    assert bigtom(line, "1shot-cot@backward_difference_p_p").status == 0
    assert server.calls[0].body["messages"][1]["content"].endswith("and the other is 30 cm long.\nAnswer: B")
    assert "a condition of `physics`" in bigtom(line, "1shot@1_forward_belief_true_belief").err


def test_a_method_that_was_mended_completes_the_run_and_the_old_answers_stay(server, split):
    def method(fails_on):
        async def own(question, ask):
            reply = await ask(question.prompt())
            return 1 / 0 if fails_on in question.story else reply

        return own

    given = {"conditions": "1_percept*", "dispatch": Dispatch(concurrency=1)}
    with pytest.raises(InputError, match="ZeroDivisionError"):
        evaluate(split, server.model(), "run", methods=method("ab3"), **given)
    evaluate(split, server.model(), "run", methods=method("nothing"), **given)
    old, new = (found := report("run")).tables
    assert (old.statuses["answered"], new.statuses["answered"], found.complete, len(server.calls)) == (3, 4, True, 4)
    assert "FULLER" in old.flags[0]
