"""What the docs claim of the bundled split, as far as no model is needed to check it."""

from collections import Counter, defaultdict
from dataclasses import replace

import pytest

import bigtom_gen
from bigtom_gen.core.text import words
from bigtom_gen.experiments.audit.annotation import read_labels
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.generation.rules import check_rules
from bigtom_gen.stats.surface.tokens import ngrams


@pytest.fixture(scope="module")
def builtin():
    return bigtom_gen.load_split("builtin")


@pytest.mark.slow
def test_every_scenario_has_every_suites_slots_and_passes_the_rules(builtin):
    recipe = Recipe.of(builtin.template())
    assert len(builtin.scenarios) == 200
    assert [finding for scenario in builtin.scenarios for finding in check_rules(recipe, scenario.slots)] == []
    counts = [len(list(suite.expand(builtin.scenarios))) for suite in recipe.suites]
    assert counts[:3] == [5000, 12800, 25600]
    assert 6400 < counts[3] <= 7200


@pytest.mark.slow
def test_it_is_more_varied_than_bigtom(builtin):
    diversity = bigtom_gen.audit(builtin, conditions="1_percept*", encoder=False).diversity
    assert diversity.names >= 195
    assert max(diversity.dimensions["setting"].values()) <= 10
    assert diversity.neighbours.condition == "1_forward_belief_false_belief"
    assert diversity.neighbours.above_threshold <= 5
    media = diversity.dimensions["medium"]
    assert media["sight"] <= 100
    assert media.keys() >= {"hearing", "touch", "smell", "taste", "reading", "an instrument"}
    assert diversity.dimensions["state"]["what a container holds"] <= 50


def test_its_labels_are_a_models_reading_of_the_present_text(builtin):
    source, labels = read_labels(builtin)
    assert (source.startswith("labelled by"), len(labels)) == (True, 200)


def test_the_card_has_the_splits_counts_and_every_record_its_canary(builtin):
    card = (builtin.path / "README.md").read_text(encoding="utf-8")
    revisions = Counter(len(scenario.provenance["revisions"]) for scenario in builtin.scenarios)
    assert f"| Accepted as first written | {revisions[0]} |" in card
    assert f"| Accepted after revision | {200 - revisions[0]} |" in card
    assert f"| Rejected | {len((builtin.path / 'rejected.jsonl').read_text(encoding='utf-8').splitlines())} |" in card
    (canary,) = {scenario.provenance["canary"] for scenario in builtin.scenarios}
    assert canary in card


@pytest.mark.parametrize(("name", "count"), [("morality", 48), ("physics", 30), ("diagnosis", 42), ("mathematics", 36)])
def test_each_other_domain_has_twenty_sound_scenarios_and_three_kinds_of_inference(name, count):
    split = bigtom_gen.load_split(f"builtin-{name}")
    recipe, items = Recipe.of(split.template()), list(bigtom_gen.expand(split))
    assert [finding for scenario in split.scenarios for finding in check_rules(recipe, scenario.slots)] == []
    assert len(items) == 20 * count
    assert {item.inference.split("_")[0] for item in items} >= {"forward", "backward", "control"}
    assert bigtom_gen.check_template(name).warnings == []


def test_permissibility_is_rated_and_never_scored(server):
    server.script = lambda call: "Answer: D" if "permissible" in call.prompt else "Answer: A"
    run = bigtom_gen.evaluate("builtin-morality", server.model(), "run", limit=2, both_orders=True)
    rated = [result for result in run.results if result.rating]
    assert Counter((result.rating, result.choice, result.correct) for result in rated) == {
        (4, None, None): 16,
        (2, None, None): 16,
    }
    (table,) = bigtom_gen.report("run").tables
    assert (table.accuracy.accuracy, [mean.mean for mean in table.ratings.values()]) == (0.5, [3] * 8)


def first(split, count=40):
    """A fifth of it is enough to find the shortcuts of `paper`. docs/results.md has the audits of all."""
    return replace(split, scenarios=split.scenarios[:count])


@pytest.mark.slow
def test_a_fifth_of_the_split_shows_a_shortcut_where_there_is_one(builtin):
    (found,) = bigtom_gen.audit(
        first(builtin), conditions="*forward_belief_*_belief", encoder=False
    ).inferences.values()
    assert max(score.accuracy.accuracy for score in found.solvers.values()) > 0.7


@pytest.mark.slow
@pytest.mark.parametrize(("suite", "conditions"), [("nested", []), ("dialogue", ["*belief", "*information_list"])])
def test_no_surface_solver_beats_chance_by_ten_points_on_timelines(builtin, suite, conditions):
    # A conversation gives only four items of an inference, and with few of them noise alone reaches ten points.
    sample = first(builtin, 120 if suite == "dialogue" else 40)
    for found in bigtom_gen.audit(sample, suite, conditions=conditions, encoder=False).inferences.values():
        assert max(abs(score.accuracy.accuracy - found.chance) for score in found.solvers.values()) <= 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suite", "conditions", "count"),
    [
        ("robust", ["forward*", "backward*"], 3),
        ("second-order", [], 2),
        ("desire", ["desire*"], 1),
        ("emotion", ["surprise*", "belief*"], 2),
        ("intention", ["lie*"], 1),
    ],
)
def test_no_surface_solver_beats_chance_by_ten_points(builtin, suite, conditions, count):
    inferences = bigtom_gen.audit(first(builtin), suite, conditions=conditions).inferences
    scores = {(name, solver): score for name, found in inferences.items() for solver, score in found.solvers.items()}
    assert len(scores) == count * 11
    assert {name: score for name, score in scores.items() if not 0.4 <= score.accuracy.accuracy <= 0.6} == {}


@pytest.mark.slow
@pytest.mark.parametrize("suite", ["robust", "second-order", "nested"])
def test_no_run_of_five_words_is_in_over_a_quarter_of_the_scenarios(builtin, suite):
    runs = defaultdict(set)
    for scenario, story in {(item.scenario_id, item.story) for item in bigtom_gen.expand(builtin, suite)}:
        for run in ngrams(words(story), 5):
            runs[run].add(scenario)
    assert {run for run, holders in runs.items() if run.count(" ") == 4 and len(holders) > 50} == set()
