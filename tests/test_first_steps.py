"""The methods `track` and `simtom`."""

import re

import pytest
from loopback import Says
from replays import read_story, story_in, view
from samples import all_slots, read_jsonl, write_split

import bigtom_gen


@pytest.fixture(autouse=True)
def full():
    return write_split("split", 2, fill=all_slots)


def extraction(story):
    """Who perceived each event, from the text alone."""
    start, events = read_story(story)
    events = [event._replace(fact=str(number)) for number, event in enumerate(events)]
    plain = [event for event in events if event.kind not in ("watch", "distracted")]
    found = []
    for event in (event for event in events if event.value):
        did, seemed = (
            {who for who in start if event.fact in [seen.fact for seen in view(start, told, who)]}
            for told in (events, plain)
        )
        how = {"change": "happens", "tell": "told", "lie": "lie"}[event.kind]
        found.append(
            {"fact": " The JAR", "value": event.value, "how": how, "speaker": event.who}
            | {"perceived_by": [who.lower() for who in did & seemed]}
            | {"secretly_perceived_by": [*did - seemed], "secretly_missed_by": [*seemed - did]}
        )
    return {"people": [*start], "events": found}


def trusting(call):
    """Extracts well, and then only looks the answer up."""
    if call.schema:
        return extraction(story_in(call.prompt))
    options = re.findall(r"^([AB])\) (.*) believes that the jar holds (\w+)", call.prompt, re.MULTILINE)
    return next(f"Answer: {letter}" for letter, who, value in options if f"- {who} believes: {value}" in call.prompt)


def test_a_model_that_can_only_extract_gets_every_order_right_by_tracking(server):
    server.script = trusting
    run = bigtom_gen.evaluate("split", server.model(), "run", suite="nested", methods="track", both_orders=True)
    assert [result.correct for result in run.results] == [True] * 96
    first_steps = [call.prompt for call in server.calls if call.schema]
    assert len(first_steps) == 48
    assert not any("At the end, what does" in prompt for prompt in first_steps)
    (usage,) = bigtom_gen.report(run).usage
    assert (usage.calls, usage.input_tokens) == (48 + 96, 20 * (48 + 96))


def test_simtom_answers_from_what_was_kept(server):
    server.script = lambda call: "Answer: B" if "Question:" in call.prompt else "<think>Hm.</think>Mira cooks."
    (result,) = bigtom_gen.evaluate(
        "split", server.model(), "run", methods="simtom", conditions="1_per*", limit=1
    ).results
    first, second = (call.prompt for call in server.calls)
    assert "A) " not in first
    assert "Story: Mira cooks.\n" in second
    assert "sweet tea" not in second
    assert (result.status, result.first_step.reply) == ("answered", "<think>Hm.</think>Mira cooks.")


@pytest.mark.parametrize(("reply", "status"), [("Answer: A", "unparsed"), (Says('{"people', "length"), "truncated")])
def test_a_first_step_that_fails_counts_as_wrong(bigtom, server, reply, status):
    server.script = lambda call: reply
    assert bigtom(f"eval split --model {server.model()} -o run --method track --condition 1_per* --limit 1").status == 0
    assert [(row["status"], row["correct"]) for row in read_jsonl("run/results.jsonl")] == [(status, False)]
    assert len(server.calls) == 1


def test_a_dry_run_counts_both_steps_and_none_once_they_are_done(bigtom, server):
    line = f"eval split --model {server.model()} -o run --method simtom --condition 1_per*"
    assert ": 4 calls," in bigtom(f"{line} --dry-run").out
    server.script = lambda call: re.search(r"Story: (.*)", call.prompt)[1]
    bigtom(line)
    assert ": 0 calls (4 more are in the journal)" in bigtom(f"{line} --dry-run").out


def test_other_harnesses_are_not_given_half_a_method(bigtom):
    assert "takes two calls" in bigtom("export split task --to lm-eval --method track").err
