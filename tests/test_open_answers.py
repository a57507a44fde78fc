import pytest
from samples import read_jsonl

import bigtom_gen
from bigtom_gen import Incomplete, InputError, Item, evaluate, report
from bigtom_gen.families.kinds import read_and_score

ASKED = {"story": "Sally hides the ball.", "question": "Where will Sally look for the ball?"}
LONG = Item.of(**ASKED, answer="wherever she last saw it before she left")


def score(reply, key="red_box", **fields):
    return read_and_score(Item.of(**ASKED | fields, answer=key), reply)[1]


@pytest.mark.parametrize(
    "reply",
    [
        "red box",
        "The Red Box.",
        "**Answer:** in the red_box",
        "Answer: red box, because she did not see it move",
        "Answer: the red box.\n\nShe never saw it go into the blue box.",
        "It was in the blue box later.\nFinal answer: red-box",
        "<think>blue box</think>Sally will look for the ball in the red box.",
        '{"answer": "red box"}',
        "\\boxed{\\text{red box}}",
        "Answer: red box\n\nQuestion: Where is it really?\nAnswer: blue box",
    ],
)
def test_a_short_key_is_matched_after_normalising(reply):
    assert score(reply) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "not the red box",
        "Answer: Sally will not look in the red box",
        "Answer: the blue box or the red box",
        "Answer: red box, blue box",
        "Answer: red box (or blue box)",
        "Answer:\n- red box\n- blue box",
        "Answer: red box. Or maybe she will try the blue box.",
        "Answer: red box\nWait, no, she will look in the blue box.",
        "The ball is in the red box. Anne moves it, so she looks in the blue box.",
        "Answer: dark red box",
        "Answer: box",
        "Answer: under the red box",
        "Anne will look in the red box",
        "Answer:",
    ],
)
def test_a_part_of_a_reply_is_never_a_match(reply):
    assert score(reply) == 0


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("3", "Three.", "-3"),
        ("3.5", "3.5", "35"),
        ("box A", "Box A", "box"),
        ("on the table", "table", "in the table"),
        ("no", "No, she does not.", "No, or yes"),
        (["sofa", "couch"], "the couch", "sofa couch"),
    ],
)
def test_normalising_keeps_what_matters(key, right, wrong):
    assert (score(f"Answer: {right}", key), score(f"Answer: {wrong}", key)) == (1, 0)


def test_a_question_that_offers_both_answers_cannot_be_echoed():
    assert score("in the blue box in the red box", question="Is it in the blue box or in the red box?") == 0


def test_only_long_keys_go_to_the_grader_which_sees_the_key_and_not_the_model():
    seen = []

    def grader(messages):
        seen.append(messages[0]["content"])
        return "Verdict: right"

    items, model = [LONG, Item.of(**ASKED, answer="red box")], {"secret-name": lambda _: "Answer: not the red box"}
    with pytest.raises(InputError, match="--grader"):
        evaluate(items, model, "run")
    run = evaluate(items, model, "run", grader=grader)
    assert [(row.correct, row.graded) for row in bigtom_gen.load_run("run").results] == [(True, True), (False, False)]
    assert len(seen) == 1 and LONG.answer in seen[0] and "secret-name" not in seen[0]
    assert "1 open answers have the key among other words" in str(report(run))


@pytest.mark.parametrize("verdict", ["I cannot say.", "Verdict: right or wrong", "The reply is not right."])
def test_without_a_verdict_an_answer_is_missing_and_not_wrong(verdict):
    with pytest.raises(Incomplete, match="no verdict"):
        evaluate([LONG], lambda _: "Answer: there", "run", grader={"grader": lambda _: verdict})
    assert [row["status"] for row in read_jsonl("run/results.jsonl")] == ["error"]


def test_a_suite_is_asked_without_its_options_and_without_the_humans(split, server, bigtom):
    def script(call):
        prompt = call.body["messages"][-1]["content"]
        if "Key:" in prompt:
            return f"Verdict: {'right' if 'salt' in prompt.split('Key:')[1].splitlines()[0] else 'wrong'}"
        assert "A)" not in prompt
        return "Answer: salt, I think"

    server.script = script
    line = f"eval split --open --condition 1_forward_belief_*_belief -o run --model {server.model()}"
    printed = bigtom(f"{line} --grader {server.model()}").out
    (row,) = report("run").tables[0].rows
    assert {name: cell.value for name, cell in row.cells.items()} == {"true belief": 1, "false belief": 0, "joint": 0}
    assert "suite paper-open" in printed and "humans" not in printed
