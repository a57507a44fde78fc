from pathlib import Path

import pytest
from samples import write_jsonl

import bigtom_gen

TEMPLATE = """\
name: lamp
slots:
  room: {about: Where it is.}
  leaves: {about: She goes out.}
  returns: {about: She comes back.}
  switch: {about: The lamp is switched off.}
variables:
  room: {says: $room}
  when:
    values: [LSR, LRS, SLR]
    order: {L: $leaves, R: $returns, S: $switch}
  saw:
    is: "not when.index('L') < when.index('S') < when.index('R')"
  belief:
    is: "'off' if saw else 'on'"
    question: What does she think?
    options: {on: It is on., off: It is off.}
"""
SUITE = """\
name: orders
conditions:
  - name: at_$when
    inference: belief
    show: [room, when]
    ask: belief
    factors: {saw: $saw}
    cross:
      when: [LSR, LRS, SLR]
"""


@pytest.fixture
def expand(split):
    def run(old="", new=""):
        assert old in TEMPLATE + SUITE
        Path("lamp.yaml").write_text(TEMPLATE.replace(old, new))
        Path("orders.yaml").write_text(SUITE.replace(old, new))
        slots = {"room": "A hall.", "leaves": "She leaves.", "returns": "She returns.", "switch": "Click."}
        write_jsonl("split/scenarios.jsonl", [{"id": "a", "slots": slots}])
        return list(bigtom_gen.expand(split, "orders.yaml", template="lamp.yaml"))

    return run


def test_a_users_suite_crosses_sentence_order_and_the_keys_follow(expand):
    assert [(item.condition, item.story, item.options[item.answer], item.factors["saw"]) for item in expand()] == [
        ("at_LSR", "A hall. She leaves. Click. She returns.", "It is on.", "false"),
        ("at_LRS", "A hall. She leaves. She returns. Click.", "It is off.", "true"),
        ("at_SLR", "A hall. Click. She leaves. She returns.", "It is off.", "true"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ("[room, when]", "[room]", "orders.yaml, line 3", "'at_LSR' is undecidable: when = LRS"),
        ("S: $switch", "S: $leaves", "orders.yaml, line 3", "undecidable"),
        ("not when.index('L')", "belief and not when.index('L')", "lamp.yaml, line 12", "saw → belief → saw"),
        ("says: $room", "says: <room>", "lamp.yaml, line 8", "room → room"),
        ("$returns", "$retruns", "lamp.yaml, line 11", "unknown slot 'retruns'. Did you mean 'returns'?"),
        ("if saw", "if swa", "lamp.yaml, line 15", "unknown variable 'swa'"),
        ("if saw", "if when == 'LSX'", "lamp.yaml, line 15", "when is never 'LSX'"),
        ("if saw", "if when in ['LRS', 'SRL']", "lamp.yaml, line 15", "when is never 'SRL'"),
        ("if saw", "if saw == 'true'", "lamp.yaml, line 15", "saw is never 'true'"),
        ("if saw", "if saw and when", "lamp.yaml, line 15", "when is text, and any text counts as true"),
        ("says: $room", "says: '{{ room }}'", "lamp.yaml, line 8", "A slot is written $room"),
        ("Where it is.", "Where, and when.", "lamp.yaml, line 3", "Put a text with a comma in quotes"),
        ("{on: It is on., off: It is off.}", "[a, [b]]", "lamp.yaml, line 17", "a text"),
        ("    inference: belief\n", "", "orders.yaml, line 3", "needs 'inference'"),
        ("'off' if", "'of' if", "lamp.yaml, line 17", "'off'"),
        (" else 'on'", "", "lamp.yaml, line 15", "has no 'else'"),
        (" else 'on'", " else 'on' 3", "lamp.yaml, line 15", "not a valid expression"),
        ("index('L')", "index('Q')", "lamp.yaml, line 13", "the mechanism fails at"),
        ("when.index('L')", "when.__class__", "lamp.yaml, line 13", "unknown method '__class__'"),
        ("when.index('L')", "9 ** 9 ** 9", "lamp.yaml, line 13", "cannot use Pow"),
        (", off: It is off.", "", "lamp.yaml, line 17", "no wording is given for belief = off"),
        (", S: $switch", "", "lamp.yaml, line 11", "the letter 'S'"),
        ("question:", "qestion:", "lamp.yaml, line 16", "unknown key 'qestion'"),
        ("  saw:", "  room:", "lamp.yaml, line 12", "duplicate key"),
        ("ask: belief", "ask: saw", "orders.yaml, line 6", "has no 'question'"),
        ("ask: belief", "ask: belief\n    set: {saw: true}", "orders.yaml, line 7", "derived by its mechanism"),
        ("      when: [LSR, LRS, SLR]", "      when: [RSL]", "orders.yaml, line 9", "when is never 'RSL'"),
        ("    cross:\n      when: [LSR, LRS, SLR]", "", "orders.yaml, line 3", "when, which is not set"),
        ("at_$when", "at", "orders.yaml, line 3", "two conditions are named 'at'"),
        ("at_$when", "at_$wen", "orders.yaml, line 3", "unknown factor 'wen'"),
        ("    inference", "\tinference", "orders.yaml, line 4", "not valid YAML"),
    ],
)
def test_a_fault_is_refused_with_its_file_and_line(expand, old, new, place, cause):
    with pytest.raises(bigtom_gen.InputError) as refusal:
        expand(old, new)
    assert str(refusal.value).startswith(place)
    assert cause in str(refusal.value)


def test_hiding_the_percept_in_the_bundled_template_is_undecidable(split):
    Path("mine.yaml").write_text(
        "name: mine\nconditions:\n"
        "- {name: c, inference: i, set: {event: causal, percept: true}, show: [context, event], ask: belief}"
    )
    with pytest.raises(bigtom_gen.InputError, match="undecidable: percept = false gives the same story"):
        bigtom_gen.expand(split, "mine.yaml")


def test_an_unknown_suite_names_the_nearest(bigtom, split):
    outcome = bigtom("expand split --suite Papers")
    assert outcome.status == 2
    assert "Did you mean 'paper'?" in outcome.err
