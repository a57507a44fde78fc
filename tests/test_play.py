import csv
import io
import json
from pathlib import Path

import pytest
from loopback import error
from players import at_random, figure

from bigtom_gen import Incomplete, evaluate, play, report


def test_a_bad_move_gets_one_explanation_and_a_retry_and_is_then_a_pass(server):
    def script(call):
        is_retry = len(call.body["messages"]) > 1
        return {"position": 9} if call.kind == "Utterance" else at_random(call) if is_retry else "No idea."

    server.script = script
    run = play("reference", server.model(), "run", episodes=1, turns=1)
    assert [call.kind for call in server.calls] == ["Utterance", "Utterance", "Belief", "Belief"]
    assert server.calls[1].prompt.startswith("That move is illegal: you may name only")
    assert "your partner said nothing" in server.calls[2].prompt
    rates = [
        [figure(run, "Illegal moves", k, c).value for c in ("illegal", "unreadable", "passes")]
        for k in ("speak", "listen")
    ]
    assert rates == [[1, 0, 1], [0, 1, 0]]


def test_a_failed_call_is_no_pass_and_the_run_resumes_without_paying_twice(server):
    server.script = at_random
    whole = play("reference", server.model(), "whole", episodes=3)
    needed = len(server.calls)
    server.calls.clear()
    server.script = lambda call: error(400, "no") if len(server.calls) == 20 else at_random(call)
    with pytest.raises(Incomplete):
        play("reference", server.model(), "run", episodes=3)
    assert "INCOMPLETE" in str(report("run"))
    assert play("reference", server.model(), "run", episodes=3).episodes == whole.episodes
    assert len(server.calls) == needed + 1


def test_a_seed_repeats_and_a_longer_run_extends_a_shorter():
    play("trade", "scripted", "grown", episodes=2, order=1)
    for name, seed in [("grown", 0), ("whole", 0), ("other", 1)]:
        play("trade", "scripted", name, episodes=4, order=1, seed=seed)
    grown, whole, other = (Path(name, "episodes.jsonl").read_bytes() for name in ("grown", "whole", "other"))
    assert grown == whole != other


def test_players_answer_through_files(bigtom):
    line = "play reference --player file/box --player scripted -o run --episodes 1 --turns 1"
    assert bigtom(line).status == 3
    (request,) = map(json.loads, Path("box/requests.jsonl").read_text().splitlines())
    position = 1 + request["body"]["messages"][0]["content"].split("You see the letters: ")[1].index(" is A") // 13
    Path("box/answers.jsonl").write_text(
        json.dumps({"custom_id": request["custom_id"], "content": {"position": position}})
    )
    assert "Finding the target" in bigtom(line).out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chess --player scripted", "unknown game 'chess'"),
        ("reference --player scripted --order 1", "reference takes no --order"),
        ("trade --player scripted --order 3", "--order 3"),
        ("trade --player scripted --policy w1", "give a name and a number"),
        ("trade --player scripted --judge file/box", "takes no --judge"),
        ("reference --player scripted --player scripted --player scripted", "2 seats"),
        ("social --player scripted --agent stom", "need a model"),
        ("social --player scripted --split builtin", "--template social"),
        ("reference --player scripted --seed 1", "holds episodes with other seed"),
    ],
)
def test_bad_usage_is_explained(bigtom, line, message):
    play("reference", "scripted", "run", episodes=1)
    outcome = bigtom(f"play {line} -o run")
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err


def test_a_report_has_figures_plots_and_transcripts_in_which_a_players_words_stay_text(server):
    server.script = lambda call: at_random(call) | {"message": "<script>x</script>", "reply": "<script>x</script>"}
    run = play("trade", [f"m={server.model()}", "scripted"], "run", episodes=4, order=1, turns=4)
    made = report("run")
    page = made.to_html()
    assert "&lt;script&gt;x" in page
    assert "<script>x" not in page
    assert len(made.save_plots("plots", "svg")) == 2
    won = figure(run, "Wins", "order 1", "turns", "m").value
    assert f"{won:.2f} [" in str(made)
    assert any(str(won) in row.values() for row in csv.DictReader(io.StringIO(made.to_csv())))
    assert json.loads(made.to_json())["games"][0]["game"] == "trade"


def test_what_a_model_says_stands_beside_what_it_does(server, split):
    server.script = lambda call: at_random(call) if call.schema else "Answer: A"
    evaluate(split, f"m={server.model()}", "said", conditions="1_forward_belief_*")
    play("reference", [f"m={server.model()}", "scripted"], "done", episodes=2)
    shown = report(["said", "done"]).to_text(["saying"])
    assert all(part in shown for part in ("Saying and doing: m", "Says: accuracy", "Acts: utterances that are best"))
    assert "scripted" not in shown
