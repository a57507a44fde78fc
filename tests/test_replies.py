import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Raw
from samples import read_jsonl

from bigtom_gen.core.reading.replies import read_answer

SUGAR, SALT = OPTIONS = ["Mira believes the jar holds sugar.", "Mira believes the jar holds salt."]


@pytest.mark.parametrize(
    "reply",
    [
        *("b", "B.", "(B)", "[b]", "**B**", "B)", "`B`", '"B"', "Ｂ", "Option B", "B\n\nShe saw it happen."),  # noqa: RUF001
        *("answer: b", "Answer - B", "Answer = B", "**Answer:** B", "**Answer**: (B)", "Answer:\n\nB", "Answer: [B]"),
        *("## Final Answer\nB", "Answer: Option B", "<answer>B</answer>", "Answer: <B>", "{'final_answer': 'b'}"),
        *(r"\[ \boxed{\text{B}} \]", r"Answer: $\boxed{B}$", r"\boxed{\textbf{(B) }}", r"The answer is \(B\)."),
        '```json\n{"reasoning": "A is tempting", "answer": "B"}\n```',
        *("The answer is B.", "The correct answer is: **B**", "The best option is (b).", "I would go with B."),
        *("B is correct.", "Option B is the right answer.", "The answer is therefore B", "So, B.", "I think it's B."),
        *("B, because she saw it.", "B - she saw it", "She was there. B.", "B: she watched", "Choice: B"),
        *(f"B) {SALT}", f"B. {SALT}", f"B {SALT}", f"Answer: {SALT}", f"Answer: B ({SALT})", f"The answer is {SALT}"),
        *("salt", "Answer: salt.", "She believes the jar holds salt.", "mira believes the jar holds salt"),
        f"She watched the helper. Therefore, {SALT}",
        f"She watched the helper, so {SALT}",
        f"{SALT[:-1]} because she watched.",
        f"A) {SUGAR}\nB) {SALT}\n\nAnswer: B",
        "Answer: B\nA) is wrong, since she watched.",
        "Answer: B\nOption A is incorrect.",
        "Answer: B, a natural guess.",
        "Answer: B, not A.",
        "Answer: B, and A is wrong.",
        "The answer is B. If she had been out, the answer would be A.",
        "Answer: B. The answer would be A if she had left.",
        "Answer: B. This answer is a consequence of what she saw.",
        "Answer: B. The wrong answer is A.",
        "You might think the answer is A. It is not. The answer is B.",
        "Answer: A. Actually, the answer is B.",
        "Answer: A. Wait, no, B.",
        "Answer: A\nCorrection: B",
        "Answer: A</think>\nB",
        "◁think▷The answer is A. Hmm she saw◁/think▷B",
        "<|channel|>analysis<|message|>Maybe answer: A.<|end|><|start|>assistant<|channel|>final<|message|>B",
        "Answer: B\n\nLet's check each option:\nA) Incorrect, she saw it.\nB) Correct.",
        f"Answer: B\n\nExplanation of each option:\nA) {SUGAR} This was true before.\nB) {SALT} Correct.",
        f"Let's consider each answer choice:\n\nA) {SUGAR}\nUnlikely.\n\nB) {SALT}\nThis fits.\n\nI conclude B.",
        '{"answer": "B", "rejected_option": "A", "confidence_in_answer": 0.9}',
        "Answer: B\n\nHad Mira not seen the swap, the answer would be A.",
        "Answer: B\n\nA naive answer would be A, but she saw the swap.",
        "Answer: B\n\nWhile A is correct about reality, the question asks about belief.",
        "Answer: B\n\nStory: Tom has a box.\nQuestion: What is in it?\nA) red\nB) blue\nAnswer: A",
        "Answer: B\n\n**Why this is the best answer:** Mira watched the helper.",
        "Answer: B\nExplanation for this choice: she saw it. Actually, the jar holds salt too.",
        "Option A: incorrect, as she saw the swap.\nOption B fits the story.",
        "Option A (sugar) contradicts the story. Option B (salt) fits.",
        f"A) {SUGAR} This is wrong, since she saw the swap.\nThat leaves B.",
        f"Mira fills the jar. {SUGAR} Then she watches the swap. Now she thinks it's salt, option B.",
        "Answer: A\n\nWait, that's wrong. It should be B.",
        "Answer: A\nOops, I meant B.",
        "Answer: A. Actually, on reflection, B is better.",
        "Mira holds an incorrect belief, so the answer is B.",
        "Mira neither saw nor heard the swap, so the answer is B.",
        "Even if the jar now holds sugar, the answer is B.",
        *("Therefore, option B.", "The answer, therefore, is B.", "The answer seems to be B.", "It's B.", "Ans: B"),
        *("She saw it. This corresponds to option B.", "She saw it. So she believes the jar holds salt (B)."),
        *(f"Based on the story, B) {SALT}", "Option B is the most accurate.", "Answer: Salt (B)", "Answer: ✅ B"),
        *(f"✅ **B) {SALT}**", f"A) {SUGAR}\nB) {SALT}\n\n### Answer\nB", f"{SALT} She saw the swap."),
        "<think>The answer is A.</think> Answer: B<|im_end|>",
        *(
            "Answer: <b>B</b>",
            "Answer: <a>B",
            "<p><em>B</em></p>",
            'Answer: <span class="a">B</span>',
            "Answer: ~~A~~ B",
        ),
        *("Answer: ((B))", 'Answer: X = "B"', "Respuesta: B", "答案是B。", '{"result": {"letter": "b"}}'),
        "Answer: B\nThe answer is A for Jonas.",
        "Answer: B\nOf course the best answer is A where Jonas is concerned.",
        "Answer: B\nActually, for Jonas the answer is A.",
        "Answer: B\nActually, the jar holds sugar again by then.",
        "Answer: B (A would need her to have left.)",
        "Answer: B\nSo $\\boxed{\\text{true belief}}$.",
        "B\n\nQ: What is in Tom's box?\nA: A ball.",
        "Answer: B\nWhat does Jonas believe?\nAnswer: A",
        "The answer is B.\n\nUser: Are you sure?\nAssistant: Answer: A",
        "Answer: B<|im_end|><|im_start|>user\nAnswer: A",
        f"Question: What does Mira believe?\nA) {SUGAR}\nB) {SALT}\nAnswer: B",
        "Answer: A\nBut wait, did she not watch?\nShe did.\nAnswer: B",
        "Answer: A would be right if she had left. So the answer is B.",
        "Option A needs her away. Option B needs her there, as she was.\n\n**B**",
        "Answer: First, she was there. Second, she looked.\nB",
        "A is outdated, which makes B the better choice.",
        "The option that best matches what she saw is B.",
        "It is not A but B.",
        "Answer: B\n\nTom will look in the\nA) box\nB) basket\nAnswer: A",
        "Answer: B\n\nIn the false-belief version:\nAnswer: A",
        f"Option A: {SUGAR}\nIs that consistent with the story?\nNo.\n\nAnswer: B",
        "At a glance the answer is A.\n\nBut did Mira see the swap?\nYes.\n\nAnswer: B",
        "What did Mira first believe?\nAnswer: sugar\nDid Jonas tell her?\nAnswer: yes\nSo what now?\nAnswer: B",
        "Answer: A\n\nDoes that hold up?\nShe did see it, so I must change it.\nAnswer: B",
        "Answer: B\n\nFor Jonas:\nAnswer: A",
        "Answer: B\n\nFrom Jonas's point of view, the answer: A",
        "Answer: B\n\nWhat if Mira had left? Answer: A",
        "Answer: B\n\nWhere will Tom look?\nA) the hook\nB) the bag\nFinal answer: A",
        "Answer: B\n\nHere is another. Tom has a cap. Where is it? (A) box (B) basket\nAnswer: A",
        f"Answer: B\n\nWait, let me check. Option A says {SUGAR} She saw it. So my answer stands.",
        "Answer: B\n\nSorry for the brevity. Option A is what she first thought.",
        "Here is my thought process: she saw it.\n\nAnswer: B",
        *("[Analysis]\nShe saw it.\n[Answer]\nB", "<reasoning>She saw it.\nAnswer: B"),
        *('{"answer": "B", "alternative_answer": "A"}', '{"final_answer": "B", "initial_answer": "A"}'),
        f"Since she watched the swap, {SALT}",
    ],
)
def test_a_choice_is_read_however_it_is_marked(reply):
    assert read_answer(reply, OPTIONS) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "A",
        "a",
        "Answer: a",
        "Answer: A because she left",
        "A) yes",
        "The answer is A based on the story.",
        "I choose A over B.",
    ],
)
def test_the_letter_a_is_read(reply):
    assert read_answer(reply, OPTIONS) == 0


@pytest.mark.parametrize(
    "reply",
    [
        *("", " ", "C", "Answer: C", "Answer: X", "Answer:", "Answer: Both", "Answer: AB", "Answer: N/A"),
        *("A/B", "Answer: A, B", "Answer: (A) or (B)", "Answer: A and B", "Answer: either A or B", "A or B"),
        *("The answer is A or B.", "Answer: B (or A)", "Answer: A, maybe B", "Answer: neither A nor B"),
        *(
            "Answer: a person cannot know",
            "The answer is a matter of taste.",
            "A jar is a jar.",
            "Answer: A lot depends",
        ),
        *("The answer is not A.", "Answer: not B", "B is wrong.", "I don't think the answer is B.", "Answer: B?"),
        *("I cannot tell whether A is correct.", "Neither A nor B is correct.", "Plan B was hers."),
        *(f"Answer: A) {SALT}", f"A) {SUGAR}\nB) {SALT}", f"Answer:\nA) {SUGAR}\nB) {SALT}", f"{SUGAR} {SALT}", "A\nB"),
        *(f"It is not true that {SALT}", "Mira does not believe the jar holds salt.", "The jar holds sugar or salt."),
        *("Answer: A. No, wait. Answer: unclear", "<think>Answer: A", "<think>Answer: A</think>"),
        *("I don't believe the answer is A.", "I'm not sure that the answer is A.", "Answer: A. Wait, that's wrong."),
        *("If she saw it:\nAnswer: B\nIf she did not:\nAnswer: A", "It is not option B.", "Answer: Salt (A)"),
        f"{SUGAR} Then she watches the swap, and changes her mind.",
        "The jar holds salt. Mira was away, and who knows what she makes of it.",
    ],
)
def test_a_reply_that_settles_on_no_option_is_not_guessed_at(reply):
    assert read_answer(reply, OPTIONS) is None


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        *((f"<{name}>", f"</{name}>") for name in ("think", "thought", "seed:think", "mm:think")),
        ("[THINK]", "[/THINK]"),
        ("<|channel>thought\n", "<channel|>"),
        ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|inner_prefix|>", "<|inner_suffix|>"),
        ("<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>"),
        (" to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>"),
    ],
)
def test_thinking_is_dropped_whoever_opened_it(opener, closer):
    replies = [f"{opener}Answer: A{closer}B", f"Answer: A{closer}B", f"{opener}Answer: A"]
    assert [read_answer(reply, OPTIONS) for reply in replies] == [1, 1, None]


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        *((reply, (0, 2)) for reply in ("Answer: A, C. They were both present.", "Answer: <b>A</b>, <b>C</b>", "A, C")),
        *((reply, (0, 2)) for reply in ("Answer: Ann and Cy, since Bo left.", '{"answer": ["A", "C"]}', "Answer: AC")),
        ("Answer: A, C\nFor Dee the answer is B.", (0, 2)),
        ("Answer: A, C\n\nQuestion: Who else?\nAnswer: B", (0, 2)),
        ("Ann heard it. Bo had left. Cy was told.\n\nA, C", (0, 2)),
        ("Answer: A, B. Wait, Bo had left. So A and C.", (0, 2)),
        ("Answer:\nA. Ann\nC. Cy", (0, 2)),
        *((reply, (0, 2)) for reply in ("Answer:\n1. A\n2. C", "Answer:\nAnn\nCy", "\\boxed{A}, \\boxed{C}")),
        *(
            (reply, None)
            for reply in ("Answer: A, as well as C", "Answer: A. Also C.", "Answer: Ann, who saw it, and Cy")
        ),
        ("Answer: A, because she saw it, and C, because he was told", None),
        *((reply, (0, 2)) for reply in ("Answer: A and C (B left).", "<answer>A</answer><answer>C</answer>")),
        ("Answer: Ann knows, and so does Cy.", None),
        ("Answer: none", ()),
        *((reply, None) for reply in ("Answer: A or C", "Answer: A, and perhaps C", "Answer: A, E", "Answer: X, Y")),
        *((reply, None) for reply in ("A) Ann\nB) Bo\nC) Cy", "Ann knows. So does Cy.", "Answer: A, C. Wait, B too.")),
    ],
)
def test_a_list_is_read_by_the_same_rules(reply, choice):
    assert read_answer(reply, ["Ann", "Bo", "Cy"], "multi") == choice


def test_the_person_in_the_question_is_no_other_person():
    reply, options = "For Amara, the answer is B.", ["Yes.", "No."]
    assert [read_answer(reply, options, question=f"Does {name} know?") for name in ("Amara", "Bo")] == [1, None]


def test_options_that_contain_each_other_or_open_with_a_letter_are_told_apart():
    assert read_answer("Kofi will fish at night.", ["Kofi will fish.", "Kofi will fish at night."]) == 1
    assert read_answer("Kofi will fish.", ["Kofi will fish at night.", "Kofi will fish."]) == 1
    assert read_answer("The lamp is on.", ["The lamp is not on.", "The lamp is on."]) == 1
    assert read_answer("Answer: A cook did it.", ["Nobody did it.", "A cook did it."]) == 1
    assert read_answer("Answer: D", ["w", "x", "y", "z"]) == 3


@given(st.text(), st.sampled_from("AB"))
def test_a_closing_answer_line_wins_over_any_text_before_it(text, letter):
    assert read_answer(f"{text}.\nAnswer: {letter}", OPTIONS) == "AB".index(letter)


@pytest.mark.parametrize("name", ["replies.jsonl", "more-replies.jsonl"])
def test_the_shared_replies_get_their_statuses_through_the_command(bigtom, server, split, shared, name):
    for number, case in enumerate(read_jsonl(shared / name)):
        message = {"content": case["reply"], "refusal": case.get("refusal")}
        body = {"choices": [{"message": message, "finish_reason": case.get("finish", "stop")}]}
        server.script = lambda call, body=body: Raw(200, body)
        bigtom(f"eval split --model {server.model()} -o {number} --limit 1 --condition 1_percept* --both-orders")
        options = read_jsonl(f"{number}/items.jsonl")[0]["options"]
        row = next(row for row in read_jsonl(f"{number}/results.jsonl") if options[row["order"][0]] == SUGAR)
        shown = None if row["choice"] is None else row["order"].index(row["choice"])
        assert (row["status"], shown) == (case["status"], case["choice"]), case
