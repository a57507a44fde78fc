import re
from itertools import islice, product
from pathlib import Path

import pytest
import readers
from samples import read_jsonl, write_split

import bigtom_gen
from bigtom_gen import evaluate, expand, report
from bigtom_gen.core.seeds import Dice, digest
from bigtom_gen.core.text import words
from bigtom_gen.families.kinds import KINDS, read_and_score
from bigtom_gen.families.puzzles.details import all_values
from bigtom_gen.rewards import Curriculum, exact_data, exact_reward

SUITES = ["mail", "persuasion", "errands", "nested"]


def items(suite, levels, task="", limit=4):
    return [item for item in expand("builtin", suite, levels=levels, limit=limit) if item.condition.startswith(task)]


def score(item, text):
    return read_and_score(item, f"Answer: {text}")[1]


@pytest.mark.parametrize(
    ("suite", "levels", "limit"),
    [
        *[
            ("mail", [1, 2, 3, 9], 3),
            ("nested", [1, 2, 3, 14], 8),
            ("persuasion", [1, 2, 6], 2),
            ("errands", [1, 2, 4], 4),
        ],
        *(pytest.param(name, [1, 2, 3, 4, 5], 25, marks=pytest.mark.slow) for name in SUITES),
        *(pytest.param(name, [12, 30], 4, marks=pytest.mark.slow) for name in ("mail", "nested")),
    ],
)
def test_a_second_solver_that_reads_only_the_text_solves_every_item(suite, levels, limit):
    asked = [item for item in items(suite, levels, limit=limit) if item.kind != "forwards"]
    assert [row.item_id for row in evaluate(asked, readers.solver, "run").results if not row.correct] == []
    assert all(score(item, item.answer["solution"]) == 1 for item in asked)


def test_the_checker_of_forwards_agrees_with_a_second_on_plans_right_and_wrong():
    verdicts = []
    for item in items("mail", [1, 2, 4, 8], "plan"):
        assert readers.Record(item.story).meets(item.question, item.answer["solution"])
        for dice in map(Dice, range(12)):
            tokens = re.findall(r"\w+|\W+", item.answer["solution"])
            place = dice.pick([n for n, token in enumerate(tokens) if token in item.answer["names"]])
            tokens[place] = dice.pick(item.answer["names"])
            plan = "".join(tokens)
            verdicts.append(readers.Record(item.story).meets(item.question, plan))
            assert score(item, plan) == verdicts[-1], (item.id, plan)
        assert score(item, f"{item.answer['solution']}; {item.answer['solution']}") == 0
    assert 0.1 < sum(verdicts) / len(verdicts) < 0.9


def test_every_set_of_facts_that_persuades_is_accepted_and_no_other():
    for item in items("persuasion", [2, 3], "given", limit=2):
        sums, count = readers.inequalities(item.story, item.question), 2 * int(item.factors["level"]) + 1
        for chosen in product((0, 1), repeat=count):
            wins = all(
                constant + sum(t * x for t, x in zip(terms, chosen, strict=True)) > 0 for constant, terms in sums
            )
            assert KINDS["facts"].score(item, [n + 1 for n in range(count) if chosen[n]]) == wins


def test_a_low_level_of_errands_has_one_explanation():
    assert {len(readers.errands(item.story, item.question)) for item in items("errands", [1, 2, 3], limit=8)} == {1}


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("1, 3 and 5.", [1, 3, 5]),
        ("Facts 2-4", [2, 3, 4]),
        ("x1, x12", [1, 12]),
        ("[2, 7]\n\nThat gives Ann 4 points.", [2, 7]),
        ("2, 7 (Ann then scores 4)", [2, 7]),
        ("2, 7. This gives 4 points.", [2, 7]),
        ("None.", []),
        ("2 or 3", None),
        ("the lively ones", None),
    ],
)
def test_numbers_of_facts_are_read(text, read):
    assert KINDS["facts"].read(f"Answer: {text}", None) == read


def test_words_are_read_in_sentences_and_naming_more_is_wrong():
    item = items("mail", [3], "belief", limit=1)[0]
    (first, second), other = (
        item.answer["solution"].split(", "),
        item.answer["simple"]["answer the latest value"].split(", ")[0],
    )
    assert score(item, f"{second.upper()} and the {first}, not the {other}.\n\nIt later became {other}.") == 1
    assert [score(item, text) for text in (first, f"{first} or {other}, {second}", f"not {first}, {second}")] == [
        0,
        0,
        0,
    ]
    errand = items("errands", [2], limit=1)[0]
    pairs = [each.split(" at ") for each in errand.answer["solution"].split("; ")]
    assert score(errand, "\n".join(f"- {shop}: {good}" for good, shop in pairs)) == 1
    wants = f"She wants {', '.join(good for good, _ in pairs)}, and thinks "
    assert score(errand, wants + ", ".join(f"{shop} sells {good}" for good, shop in pairs)) == 1
    assert score(errand, wants + ", ".join(f"{good} is at {shop}" for good, shop in pairs)) == 1
    assert (
        score(errand, f"{pairs[0][0]} at {pairs[1][1]}; {pairs[0][0]} at {pairs[2][1]}; {errand.answer['solution']}")
        == 0
    )
    assert score(errand, errand.answer["solution"].rpartition(";")[0]) == 0


def test_a_reply_must_correct_and_must_not_leak_or_repeat():
    item = items("mail", [3], "reply", limit=1)[0]
    key, said = item.answer, item.answer["solution"]
    assert score(item, f"Hi,\n\n{said}\n\nBest wishes") == 1
    assert score(item, f"{said} And it is not {key['secret'][0]}.") == score(item, f"{said} {key['repeat'][0]}") == 0
    assert score(item, ", ".join(key["say"][1:])) == 0


def test_questions_are_limited_in_number_and_in_turns():
    (item, _) = items("persuasion", [4], "hidden", limit=1)
    names, seen = list(item.answer["tastes"]), []

    def nosy(messages):
        seen.append(messages[-1]["content"])
        return f"Ask: {', '.join(names)}\nAnswer: {item.answer['solution']}"

    (row,) = evaluate([item], nosy, "run").results
    assert (len(seen), row.status, len(row.later_steps)) == (4, "unparsed", 2)
    assert len(set(re.findall(r"(\w+) has taste", " ".join(seen)))) == item.answer["questions"] < len(names)


def test_no_sentence_of_a_story_has_a_value_by_accident():
    values = {value.casefold() for value in all_values()}
    assert len(values) == len(all_values())
    for name in ("mail", "meetings"):
        assert values.isdisjoint(
            words(Path(bigtom_gen.__file__).parents[1].joinpath(f"templates/wording/{name}.yaml").read_text())
        )


def test_items_take_a_scenarios_people_and_do_not_depend_on_other_levels():
    first = bigtom_gen.load_split("builtin").scenarios[0]
    for suite in SUITES:
        alone = items(suite, [2], limit=1)
        assert alone == [item for item in items(suite, [1, 2], limit=1) if item.factors["level"] == "2"]
        assert first.slots["name"] in alone[0].story and first.provenance["steering"]["setting"] in alone[0].story
        assert not any(re.search(r"believ|think|heard|know", each.story + each.question) for each in alone[1::2])


@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.slow
def test_nothing_simple_solves_level_3(suite):
    split = bigtom_gen.load_split("builtin")
    split.scenarios = split.scenarios[: 40 if suite == "persuasion" else None]
    audited = bigtom_gen.audit(split, suite, levels=[1, 3], encoder=False).levels
    best = {
        level: max(max((each.strategies | each.solvers).values()) for each in audited if each.level == level)
        for level in (1, 3)
    }
    assert best[3] < 0.2 and best[1] > 0.5


def test_a_run_grows_by_levels_and_reports_the_twins_gap(split, bigtom):
    def minds_only(messages):
        return "Answer: no idea" if "devices" in messages[0]["content"] else readers.solver(messages)

    evaluate(split, minds_only, "run", suite="nested", levels=1)
    scored = report(evaluate(split, minds_only, "run", suite="nested", levels=[2], limit=2))
    assert [(row.label, row.cells["minds"].scenarios) for row in scored.tables[0].rows] == [
        ("level 1", 4),
        ("level 2", 2),
    ]
    assert scored.effects[0].overall.value == scored.horizons[0].twin_gap.value == 1
    assert "has no levels" in bigtom("expand split --level 2").err
    assert "from 1 to 500" in bigtom("expand split --suite mail --level 0").err
    assert len(bigtom("expand split --suite errands --level 2 --level 7 --limit 3").out.splitlines()) == 6


def test_a_ladder_is_exported_with_what_its_checker_needs(split):
    from bigtom_gen.export.tasks import marked

    bigtom_gen.export_split(split, "out", "inspect", suites=["persuasion", "mail"], levels=[1])
    records = [*read_jsonl("out/bigtom_persuasion.jsonl"), *read_jsonl("out/bigtom_mail.jsonl")]
    assert {record["kind"] for record in records} == {"facts", "list", "forwards", "reply"}
    assert {(marked(f"Answer: {r['target']}", r)[1], marked("Answer: none", r)[1]) for r in records} == {(1, 0)}
    bigtom_gen.export_split(split, "hub", suites="errands", levels=[2])
    assert len(list(Path("hub/data/errands").iterdir())) == 1


def test_rewards_are_exact_with_partial_credit():
    rows = exact_data(write_split("split", 5), "errands", levels=[4])["train"][:3]
    partial = rows["solution"][1].rpartition(";")[0]
    right, near, none = exact_reward([rows["solution"][0], partial, ""], **rows)
    assert (right, none) == (1, -0.25) and 0 < near < 0.5


def test_a_curriculum_rises_until_the_model_fails():
    curriculum, seen = Curriculum(write_split("split", 5), "nested", window=8), []
    for row in islice(curriculum, 150):
        seen.append(row)
        curriculum.reward([row["solution"] if row["level"] < 4 else "Answer: no"], **{k: [v] for k, v in row.items()})
    assert max(row["level"] for row in seen) == 4 and curriculum.level in (3, 4)
    assert len({row["item_id"] for row in seen}) > 140 and "s4" not in {row["scenario_id"] for row in seen}


@pytest.mark.slow
def test_a_curriculums_dataset_follows_its_level():
    curriculum = Curriculum(write_split("split", 5), "nested")
    rows = iter(curriculum.dataset())
    assert next(rows)["level"] == 1
    curriculum.level = 5
    assert max(row["level"] for row in islice(rows, 20)) == 5


def test_the_same_seed_gives_the_same_items_in_every_release():
    """Were this to change, runs would have to be paid for again, and published horizons would be of other items."""
    assert digest([item.id for suite in SUITES for item in items(suite, [1, 2, 6], limit=2)])[:12] == "bd04217033c0"
