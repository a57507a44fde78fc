import json
import re

import pytest
from samples import all_slots, read_jsonl, slots, write_jsonl, write_split

import bigtom_gen


def best(audit, inference):
    return max(score.accuracy.accuracy for score in audit.inferences[inference].solvers.values())


def scores(audit, inference="forward_belief"):
    return {name: score.accuracy.accuracy for name, score in audit.inferences[inference].solvers.items()}


def cueless(number):
    """The two percepts differ only in a word that no other scenario has, so nothing learnt carries over."""
    return slots(number) | {"aware": f"Mira is x{number}p.", "unaware": f"Mira is x{number}q."}


def audit_pairs(fill):
    split = write_split("split", 30, fill=fill)
    return bigtom_gen.audit(split, conditions="?_forward_belief_*_belief", encoder=False)


@pytest.mark.slow
def test_without_a_cue_no_solver_succeeds_since_none_is_tested_on_what_it_learnt_from():
    audit = audit_pairs(cueless)
    assert best(audit, "forward_belief") < 0.6
    assert audit.inferences["forward_belief"].cues == []
    assert (audit.inferences["forward_belief"].items, audit.inferences["forward_belief"].solved) == (120, 108)
    assert scores(audit)["option position"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("unaware", "solvers", "cue"),
    [
        ("Mira is zebra.", {"n-grams", "n-grams of the person's sentences"}, "zebra"),
        ("Mira is never.", {"negation", "overlap, length and negation"}, "never|negation"),
    ],
)
def test_a_planted_cue_is_found_and_named(unaware, solvers, cue):
    audit = audit_pairs(lambda number: cueless(number) | {"unaware": unaware})
    solved = {name for name, accuracy in scores(audit).items() if accuracy > 0.9}
    assert solvers <= solved
    assert not solved & {"option position", "option length", "question and options alone", "overlap"}
    assert re.search(f"Cue: where .*({cue})", str(audit))
    assert audit.inferences["forward_belief"].solvers[min(solvers)].joint > 0.9


@pytest.mark.slow
def test_a_cue_in_the_options_or_in_the_overlap_is_found():
    def fill(number):
        return cueless(number) | {
            "aware": "Mira is salt.",
            "will_old": "Mira will carry on spooning from the same jar.",
        }

    split = write_split("split", 30, fill=fill)
    audit = bigtom_gen.audit(split, conditions=["*forward_action*control", "*forward_belief*belief"], encoder=False)
    assert scores(audit)["overlap"] > 0.9
    assert scores(audit, "forward_action")["option length"] == 1
    assert scores(audit, "forward_action")["question and options alone"] == 1


@pytest.mark.slow
def test_the_shortcuts_of_the_authors_items_are_found(shared):
    split = bigtom_gen.import_split(shared / "bigtom/bigtom.csv", "authors")
    audit = bigtom_gen.audit(split, conditions="1_forward_belief_*_belief", encoder=False)
    assert best(audit, "forward_belief") > 0.93
    assert re.search("negation|not", audit.inferences["forward_belief"].cues[0].sign)
    diversity = audit.diversity
    assert (diversity.names, diversity.opening_words["village"], diversity.neighbours.above_threshold) == (121, 54, 66)


@pytest.mark.slow
def test_repeats_balance_and_overlap_are_counted(bigtom):
    write_split("split", 6, fill=all_slots)
    scenarios = read_jsonl("split/scenarios.jsonl")
    write_split("other", 0)
    write_jsonl("other/scenarios.jsonl", [{"id": "z", "slots": slots(0)}, {"id": "y", "slots": slots(1, "Ola")}])
    audit = json.loads(bigtom("audit split --json --no-encoder --against other --condition *backward*control").out)
    assert (audit["items"], audit["repeated_items"]) == (24, 12)
    assert audit["inferences"]["backward_belief"]["keys"] == {"A": 12, "B": 12}
    assert (audit["against"]["identical_scenarios"], audit["against"]["identical_items"]) == (1, 4)
    assert audit["against"]["close_scenarios"] >= 2
    outcome = bigtom("audit split --no-encoder --against other --suite robust --condition memory*")
    assert "1 identical scenarios" in outcome.out
    write_jsonl("split/scenarios.jsonl", scenarios[:4])
    assert "cross-validation needs 5" in bigtom("audit split").err


@pytest.mark.slow
def test_a_model_labels_a_split_and_an_edit_outdates_the_labels(bigtom, server):
    def label(call):
        given = {name: field.get("enum", ["Cook"])[0] for name, field in call.schema["properties"].items()}
        return given | {"medium": "smell" if "ab0" in call.prompt else "sight"}

    server.script = label
    line = f"audit {write_split('split', 5)} --no-encoder --condition 1_percept*"
    assert "--annotator" in bigtom(line).out
    bigtom(f"{line} --annotator judge={server.model()}")
    printed = bigtom(line).out
    assert "Medium (2 values, labelled by judge): sight 4, smell 1" in printed
    assert "cook (woman (she) 5)" in printed
    write_split("split", 5, fill=cueless)
    assert "labelled by" not in bigtom(line).out


@pytest.mark.slow
def test_the_encoder_finds_a_cue_of_meaning_that_shares_no_word():
    pytest.importorskip("torch")
    asleep = "asleep dozing napping slumbering snoozing snoring drowsy sleepy unconscious dreaming"
    alert = "watching observing looking staring gazing peering watchful attentive alert vigilant"
    pairs = list(zip(asleep.split(), alert.split(), strict=True))
    split = write_split(
        "split",
        10,
        fill=lambda n: slots(n) | {"unaware": f"Mira is {pairs[n][0]}.", "aware": f"Mira is {pairs[n][1]}."},
    )
    found = scores(bigtom_gen.audit(split, conditions="?_forward_belief_*_belief"))
    assert found["sentence encoder"] > 0.8 > found["n-grams"]
