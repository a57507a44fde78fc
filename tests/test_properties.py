"""Seeded property tests of expansion, import, reply reading and the near-duplicate check."""

import csv
import tempfile
from collections import Counter
from math import sqrt
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from samples import all_slots

import bigtom_gen
from bigtom_gen.core.reading.replies import read_answer
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.families.causal.template import load_template
from bigtom_gen.generation.duplicates import Neighbours
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.store.bigtom_columns import COLUMNS
from bigtom_gen.store.bigtom_csv import STORY

RECIPE = Recipe.of(load_template("tom"))
OPTIONS = ["Mira believes the jar holds sugar.", "Mira believes the jar holds salt."]
PIECES = ["{{ 7*7 }}", "${name}", "$name", "<event>", "\\1", "%s", "\n", "é", "'", " ", "x"]
WORDS = ["tea", "3.5 kg", "Dr. Li", "salt,", "one; two", '"so"', "a|b", "café", "it's", "=1+1", "5 p.m. sharp"]
texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
phrases = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)


@settings(max_examples=30)
@given(st.sampled_from(RECIPE.suites), texts, st.integers(), st.integers(1, 3))
def test_text_and_seed_change_no_key_and_keys_are_balanced(suite, text, seed, pairs):
    def marked(slots):
        return {name: f"[{name}{text}]" for name in slots}

    scenarios = [Scenario.numbered(n + 1, marked(all_slots())) for n in range(2 * pairs)]
    items = list(suite.expand(scenarios, seed))
    plain = suite.expand([Scenario(id=s.id, slots={name: f"[{name}]" for name in all_slots()}) for s in scenarios])
    expected = {(item.scenario_id, item.condition): (item.story, item.options[item.answer]) for item in plain}
    for item in items:
        found = (item.story, item.options[item.answer])
        assert tuple(part.replace(f"{text}]", "]") for part in found) == expected[item.scenario_id, item.condition]
    assert set(Counter((item.condition, item.answer) for item in items).values()) == {pairs}
    assert len({item.id for item in items}) == len(items)


@settings(max_examples=25)
@given(st.lists(phrases, min_size=1, max_size=2, unique=True), st.sampled_from(";,\t"), st.booleans(), st.booleans())
def test_any_saved_table_imports_to_the_slots_that_it_was_written_from(rows, separator, header, windows):
    names = (*STORY, *COLUMNS[1:])
    written = [
        {n: " ".join(f"The {n} has {row} here{'?' if n.endswith('question') else '.'}".split()) for n in names}
        for row in rows
    ]
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "in.csv").open("w", newline="", encoding="utf-8-sig" if windows else "utf-8") as file:
            table = csv.writer(file, delimiter=separator, lineterminator="\r\n" if windows else "\n")
            table.writerows([COLUMNS, []] if header else [])
            table.writerows([" ".join(row[n] for n in STORY), *(row[n] for n in COLUMNS[1:])] for row in written)
        imported = bigtom_gen.import_split(Path(folder, "in.csv"), Path(folder, "split"))
    assert [scenario.slots for scenario in imported.scenarios] == written


@given(
    st.sampled_from(["", "She was out.\n", "<think>Answer: A or B</think>", "Let me see. A jar is a jar.\n\n"]),
    st.sampled_from(
        ["Answer: {}", "**Answer:** {}", "The answer is {}.", "answer: ({})", "\\boxed{{{}}}", "Answer: {}) {}"]
    ),
    st.sampled_from(["", "\n", "\r\n\r\n"]),
    st.permutations(OPTIONS),
    st.integers(0, 1),
)
def test_a_committed_letter_is_read_in_any_dress(before, form, after, options, choice):
    assert read_answer(before + form.format("AB"[choice], options[choice]) + after, options) == choice


@given(st.lists(st.sampled_from([*PIECES, *OPTIONS, "Answer:", "A", "B", "C", "or", "not", "(", ".", "</think>"])))
def test_any_reply_gives_an_option_that_it_names_or_none(pieces):
    reply = " ".join(pieces)
    choice = read_answer(reply, OPTIONS)
    assert choice is None or "AB"[choice] in pieces or OPTIONS[choice] in pieces


@given(st.lists(st.sets(st.integers(0, 14), min_size=1), min_size=2, max_size=8))
def test_the_near_duplicate_check_agrees_with_comparing_every_pair(stories):
    draft, *others = stories
    neighbours = Neighbours(RECIPE)
    for number, story in enumerate(others):
        neighbours.add(str(number), {"context": " ".join(f"w{word}" for word in story)})
    closest = max(len(draft & story) / sqrt(len(draft) * len(story)) for story in others)
    assert bool(neighbours.check({"context": " ".join(f"w{word}" for word in draft)})) == (closest >= 0.6)
