"""The method `track-lines`, and `track` on mail."""

import re

import pytest
from readers import Record
from replays import read_story, story_in
from samples import all_slots, write_split

import bigtom_gen
from bigtom_gen.evaluation.methods.notes import of_events


@pytest.fixture(autouse=True)
def full():
    return write_split("split", 2, fill=all_slots)


def notes_of(story):
    """From the text alone."""
    start, events = read_story(story)
    deeds = {"leave": "leaves", "arrive": "arrives", "watch": "watches", "distracted": "misses"}
    lines, after = [f"People: {', '.join(start)}"], []
    for kind, who, _, _, value, to in events:
        if kind in ("watch", "distracted"):
            after = [f"{who} {deeds[kind]}"]
        elif kind in deeds:
            lines.append(f"- {who.lower()} {deeds[kind]}.")
        else:
            said = (
                ""
                if kind == "change"
                else f"{who} {'tells' if kind == 'tell' else 'lies to'} {', '.join(to) or 'all'}: "
            )
            lines, after = [*lines, f"{said}The JAR = {value}", *after], []
    return "\n".join(["Here are my notes.", *lines])


def is_first_step(call):
    return len(call.body["messages"]) == 3


def trusting(call):
    """Takes good notes, and then only looks the answer up."""
    if is_first_step(call):
        return notes_of(story_in(call.body["messages"][-1]["content"]))
    options = re.findall(r"^([AB])\) (.*) believes that the jar holds (\w+)", call.prompt, re.MULTILINE)
    return next(
        f"Answer: {n}" for n, who, value in options if f"end, {who} believes that the JAR is {value}" in call.prompt
    )


def test_a_model_that_can_only_take_notes_gets_every_order_right_by_tracking(server):
    server.script = trusting
    run = bigtom_gen.evaluate("split", server.model(), "run", suite="nested", methods="track-lines", both_orders=True)
    assert [result.correct for result in run.results] == [True] * 96
    first_steps = [str(call.body) for call in server.calls if is_first_step(call)]
    assert len(first_steps) == 48
    assert not any("At the end, what does" in prompt for prompt in first_steps)
    (usage,) = bigtom_gen.report(run).usage
    assert (usage.calls, usage.input_tokens) == (48 + 96, 20 * (48 + 96))


def test_notes_of_mails_give_every_belief_and_whom_to_tell():
    def model(messages):
        text = messages[-1]["content"]
        if len(messages) == 3:
            record = Record(text)
            facts = [record.first.items(), *([mail["news"]] if mail["news"] else [] for mail in record.mails[1:])]
            return "\n".join(
                f"Mail {n}; from {m['from']}; to {', '.join(m['open'])}; bcc {', '.join(m['bcc'])}; "
                + f"quotes {m['quoted']}; "
                + "; ".join(map(" = ".join, own))
                for n, (m, own) in enumerate(zip(record.mails, facts, strict=True), 1)
            )
        if not (asked := re.search(r"(?:(\w+) wants to write|Who has not).* change to the ([^.?]*)", text)):
            return f"Answer: {', '.join(re.findall(r'believes that the .* is (.*)[.]', text))}"
        latest = re.search(f"In fact, the {asked[2]} is (.*)", text)[1]
        head = f"{asked[1]} thinks that " if asked[1] else ""
        held = re.findall(rf"end, {head}(\w+) believes that the {asked[2]} is (.*)", text)
        return f"Answer: {', '.join(who for who, value in held if value != latest)}"

    asked = {"suite": "mail", "levels": [1, 3, 7], "conditions": ["belief*minds", "tell*minds"], "limit": 5}
    run = bigtom_gen.evaluate("builtin", {"clerk": model}, "run", methods="track", **asked)
    assert [result.correct for result in run.results] == [True] * 30


def test_someone_whose_first_move_is_to_arrive_knew_only_how_things_stood():
    notes = of_events("People: Ann, Bo\nhour = noon\nroom = attic\nhour = dusk\nBo arrives\nroom = hall")
    assert [notes.believes(["bo"], fact) for fact in ("hour", "room")] == ["noon", "hall"]
