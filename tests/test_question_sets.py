import csv
import io
import json
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from samples import write_jsonl

import bigtom_gen
from bigtom_gen import InputError, expand, import_split
from bigtom_gen.core.seeds import Dice
from bigtom_gen.stats.surface.cues import find_cues
from bigtom_gen.stats.surface.tokens import Surface

ROWS = [
    {
        "story": f'Zoë hides key {n // 2}, says "shh"; and leaves.\nOmar moves it.',
        "question": f"Where will {who} look?",
        "options": ["the box, upstairs", "the drawer", "Omar's bag"],
        "answer": "ABC"[n % 3],
        "level": "easy" if n < 4 else "hard",
    }
    for n, who in enumerate(["Zoë", "Omar"] * 6)
]
WANTED = [(row["story"], row["question"], tuple(row["options"]), "ABC".index(row["answer"])) for row in ROWS]
WIDE = [
    {"Story": r["story"], "QUESTION": r["question"], "Answer": r["answer"], "Level": r["level"]}
    | {f"Option {letter}": text for letter, text in reversed([*zip("ABC", r["options"], strict=True)])}
    for r in ROWS
]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return text.getvalue()


def read(split="set"):
    return [(item.story, item.question, item.options, item.answer) for item in expand(split)]


def imported(rows, **fields):
    write_jsonl("q.jsonl", rows)
    return list(expand(import_split("q.jsonl", "set", fields=fields)))


def listed(form):
    return as_csv([row | {"options": form(row["options"])} for row in ROWS])


TEXTS = {
    "plain.csv": as_csv(WIDE),
    "titled.CSV": f"\ufeffsep=;\nOur questions, version 2\n;;\n{as_csv(WIDE, ';')};;;;;;\n\n",
    "tabs.txt": as_csv(WIDE, "\t"),
    "twice-headed.csv": as_csv(WIDE[:5]) + as_csv(WIDE[5:]),
    "json-cell.csv": listed(json.dumps),
    "python-cell.csv": listed(repr),
    "numpy-cell.csv": listed(lambda options: f"[{' '.join(map(repr, options))}]"),
    "bars.csv": listed(" | ".join),
    "lines.csv": listed("\n".join),
    "lettered.csv": listed(lambda options: "A. {}, B. {}, C. {}".format(*options)),
    "list.json": json.dumps(ROWS),
    "wrapped.json": json.dumps({"version": 1, "train": ROWS[:1], "test": ROWS}, indent=1),
    "lines.json": "\n".join(map(json.dumps, WIDE)),
    "object.jsonl": "\n\n".join(json.dumps(r | {"options": dict(zip("ABC", r["options"], strict=True))}) for r in ROWS),
}


@pytest.mark.parametrize("name", TEXTS)
def test_every_form_of_a_file_gives_the_same_items(name):
    Path(name).write_text(TEXTS[name], encoding="utf-8", newline="")
    import_split(name, "set")
    assert read() == WANTED
    assert list(expand("set")) == imported(ROWS)


def test_parquet_and_a_workbook_are_read():
    pd.DataFrame(ROWS).to_parquet("q.parquet")
    with pd.ExcelWriter("q.xlsx") as book:
        pd.DataFrame([{"about": "notes"}]).to_excel(book, sheet_name="Notes")
        pd.DataFrame(WIDE).to_excel(book, sheet_name="Items", startrow=2, startcol=1)
    assert read(import_split("q.parquet", "a")) == read(import_split("q.xlsx", "b")) == WANTED


@pytest.mark.slow
def test_a_dataset_is_read_with_its_labels_names():
    from datasets import ClassLabel, Dataset, DatasetDict

    data = Dataset.from_list([row | {"answer": "ABC".index(row["answer"])} for row in ROWS[:2]])
    data = data.cast_column("answer", ClassLabel(names=[*"ABC"]))
    DatasetDict(dev=data, extra=data).save_to_disk("saved")
    with pytest.raises(InputError, match="several splits: dev, extra"):
        import_split("saved", "a")
    data.to_parquet("repo/data/test-0.parquet")
    assert read(import_split("saved", "a", part="dev")) == read(import_split("repo", "b")) == WANTED[:2]


@pytest.mark.parametrize(
    "answers",
    [
        ["a", "(B)", "C."],
        ["The box, upstairs.", "B", "C) Omar's bag"],
        [0, 1, 2],
        ["1", 2.0, 3],
        [["A"], ["B"], ["C"]],
    ],
)
def test_an_answer_is_a_letter_a_text_or_a_number_of_clear_base(answers):
    items = imported([row | {"answer": answer} for row, answer in zip(ROWS, answers, strict=False)])
    assert [item.answer for item in items] == [0, 1, 2]


def test_an_unclear_base_is_refused_until_it_is_named():
    rows = [ROWS[0] | {"answer": 1}, ROWS[1] | {"answer": 2}]
    with pytest.raises(InputError, match=r"line 1: .*'the drawer' as a number from 0.*--field answer_from_1=answer"):
        imported(rows)
    assert [item.answer for item in imported(rows, answer_from_1="answer")] == [0, 1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([{}, {"answer": "D"}], "line 2: the answer 'D' names none"),
        ([{}, {"answer": "B) Omar's bag"}], "line 2: .* names none"),
        ([{"answer": 0}, {"answer": 3}], "line 2: the answer '3' names none"),
        ([{"options": ["2", "1", "5"], "answer": 2}], "means '2' as an option's text"),
        ([{"options": ["B", "A"], "answer": "A"}], "as a letter"),
        ([{}, {"story": " "}], "line 2: the story is empty"),
        ([{}, {"answer": float("nan")}], "line 2: the answer is empty"),
        ([{}, {"options": []}], "line 2: the answer 'B' names an option, and the row has none"),
        ([{"options": None, "answer": 1}], "line 1: the answer '1' names an option"),
        ([{"options": ["box", "Box"]}], "line 1: it needs 2 to 26 options, all different"),
        ([{"options": "in the box, which is red and small, in the bag"}], "cannot be told apart"),
        ([{"Story": "Twice."}], "two columns are named 'story'"),
    ],
)
def test_bad_input_names_its_row_and_writes_nothing(changes, message):
    with pytest.raises(InputError, match=f"q.jsonl, .*{message}"):
        imported([row | change for row, change in zip(ROWS, changes, strict=False)])
    assert not Path("set").exists()


def test_a_row_with_an_unquoted_separator_is_refused(bigtom):
    Path("q.csv").write_text("story,question,answer\nAnn left, sadly.,Who left?,Ann\n")
    assert "q.csv, row 2: the row has 4 cells" in bigtom("import q.csv set").err
    Path("q.csv").write_text("text,prompt,label\nAnn left.,Who left?,Ann\n")
    assert "--field story=COLUMN" in bigtom("import q.csv set").err
    assert bigtom("import q.csv set --field story=Text --field question=prompt --field answer=label").status == 0
    assert read() == [("Ann left.", "Who left?", (), "Ann")]


def test_a_gap_among_the_options_does_not_move_the_key():
    (item,) = imported([WIDE[2] | {"Option B": None}])
    assert (item.options, item.answer) == (("the box, upstairs", "Omar's bag"), 1)


def test_a_folder_keeps_what_it_holds():
    imported(ROWS)
    with pytest.raises(InputError, match="another split"):
        imported(ROWS[:3])
    write_jsonl("items.jsonl", ROWS)
    with pytest.raises(InputError, match="would replace"):
        import_split("items.jsonl", ".")
    assert read() == WANTED


def test_stories_that_share_a_group_are_one_cluster():
    rows = [row | {"pair": n // 4, "half": n % 2} for n, row in enumerate(ROWS)]
    items = imported(rows, group="pair")
    assert [len({getattr(item, name) for item in items}) for name in ("scenario_id", "group")] == [3, 3]
    assert {item.group_size for item in items} == {4}
    with pytest.raises(InputError, match="must lie within one cluster"):
        import_split("q.jsonl", "other", fields={"group": "pair", "cluster": "half"})
    assert len(import_split("q.jsonl", "other", fields={"cluster": "level"}).scenarios) == 2


def test_every_question_weighs_the_same_and_columns_are_factors():
    """The first model is right on all nine questions of one story, and on no other story."""
    imported(
        [
            r | {"story": "Long."} | {"question": f"{n}?", "answer": "A"} if n < 9 else r | {"answer": "B"}
            for n, r in enumerate(ROWS)
        ]
    )
    models = {"a": lambda messages: "Answer: A", "c": lambda messages: "Answer: C"}
    scored = bigtom_gen.report(bigtom_gen.evaluate("set", models, "run"), by="Level")
    assert (scored.tables[0].accuracy.value, scored.tables[0].accuracy.scenarios) == (pytest.approx(9 / 12), 3)
    assert [row.cells["all"].value for row in scored.tables[0].rows] == pytest.approx([1, 5 / 8])
    assert (scored.comparisons[0].overall.value, scored.comparisons[0].overall.p) == (pytest.approx(-9 / 12), 1)


def test_conflicting_keys_are_warned_of_and_audited(bigtom):
    twin = ROWS[0] | {"options": ROWS[0]["options"][::-1]}
    write_jsonl("q.jsonl", [*ROWS, ROWS[1], twin, ROWS[2] | {"options": twin["options"], "answer": "A"}])
    assert (
        "1 questions stand more than once with different keys, such as q.jsonl, line 1 and q.jsonl, line 14"
        in bigtom("import q.jsonl set").err
    )
    audited = bigtom_gen.audit("set", encoder=False, against="set")
    assert (audited.repeated_items, len(audited.conflicts), audited.ceiling) == (3, 1, pytest.approx(14 / 15))
    assert audited.against.identical_items == 15


def test_the_audit_finds_a_shortcut_in_open_questions_and_none_where_there_is_none():
    def best(name, key):
        places = [(f"box {n % 7}", f"bag {n % 5}")[:: 1 if n % 2 else -1] for n in range(60)]
        rows = [
            {"story": f"Day {n}. It is in {a}. Then it is in {b}.", "question": "Where?", "answer": key(n, a, b)}
            for n, (a, b) in enumerate(places)
        ]
        write_jsonl(f"{name}.jsonl", rows)
        return bigtom_gen.audit(import_split(f"{name}.jsonl", name), encoder=False).inferences["question"]

    leaky = best("leaky", lambda n, a, b: b)
    assert (leaky.chance, leaky.solvers["overlap"].accuracy.value) == (0.5, 1)
    # Keys that stand only in their own stories would give themselves away as candidates.
    assert best("unique", lambda n, a, b: f"day {n}").untried == 60


@pytest.mark.parametrize("to", ["hf", "inspect", "lm-eval", "bigtom-csv"])
def test_a_set_is_exported_without_a_flag(to):
    items = imported([*ROWS, ROWS[0] | {"options": None, "answer": ["red box", "crate"]}])
    bigtom_gen.export_split("set", "out", to)
    if to == "hf":
        assert list(expand(import_split("out", "back"))) == items
        assert pd.read_parquet(next(Path("out/data/questions").iterdir()))["answer_text"].dropna().tolist() == [
            "red box"
        ]
    else:
        assert "Omar's bag" in "".join(path.read_text(encoding="utf-8") for path in Path("out").rglob("*.*"))


@pytest.mark.parametrize(
    "line", ["expand set --suite robust", "harden set --model file/f -o h", "generate set --model file/f"]
)
def test_what_needs_a_template_says_so(bigtom, line):
    imported(ROWS)
    outcome = bigtom(line)
    assert (outcome.status, "import" in outcome.err, read()) == (2, True, WANTED)


def test_tombench_rows_with_quirks_are_mended_or_named(bigtom):
    row = {"能力\nABILITY": "Belief: Content", "STORY": "Li counts.", "QUESTION": "How many?", "答案\nANSWER": "C. "}
    cells = [[1, "B. 2", 3.0, float("nan")], ["Two", "One", "two", "Six"], ["Yes", "No", None, None]]
    write_jsonl("Counting.jsonl", [row | {f"OPTION-{x}": y for x, y in zip("ABCD", own, strict=True)} for own in cells])
    said = bigtom("import Counting.jsonl set").err
    assert [each[2:] for each in read()] == [(("1", "2", "3"), 2), (("Two", "One", "Six"), 0)]
    assert "line 2: an option stands twice" in said and "line 3: left out" in said


@pytest.mark.slow
class TestPublished:
    def test_tomi(self, shared):
        archive = shared / "benchmarks/tomi_balanced_story_types.zip"
        items = list(expand(import_split(archive, "set")))
        ZipFile(archive).extractall("raw")
        (file,) = Path("raw").glob("*/*test.txt")
        lines = [line.split(" ", 1)[1].split("\t")[:2] for line in file.read_text().splitlines() if "\t" in line]
        assert Counter((item.question, item.answer) for item in items) == Counter(map(tuple, lines))
        assert (len(items), {item.group_size for item in items}) == (5994, {6})
        assert all(("really" in item.question) == (item.inference == "reality") for item in items)
        assert list(expand(import_split(file, "unpacked"))) == items

    def test_hi_tom(self, shared, bigtom):
        file = shared / "benchmarks/Hi-ToM_data.json"
        assert "138 questions" in bigtom("import", file, "set").err
        keys = {str(row["sample_id"]): row["answer"] for row in json.loads(file.read_text())["data"]}
        items = list(expand("set"))
        assert {item.factors["sample_id"]: item.options[item.answer] for item in items} == keys
        assert {(len(item.options), item.story[:2]) for item in items} == {(15, "1 ")}

    def test_tombench(self, shared):
        folder = shared / "benchmarks/tombench"
        rows = [json.loads(line) for file in folder.iterdir() for line in file.read_text(encoding="utf-8").splitlines()]
        items = list(expand(import_split(folder, "set")))
        keys = Counter((row["QUESTION"].strip(), row["答案\nANSWER"]) for row in rows)
        assert Counter((item.question, "ABCD"[item.answer]) for item in items) == keys
        assert not any(option.startswith(("A.", "B.", "nan")) for item in items for option in item.options)


def test_many_options_with_random_keys_show_no_cue():
    def row(n):
        dice = Dice(n)
        return {
            "story": f"Story {n}.",
            "question": "Which?",
            "options": dice.some([f"box{k}" for k in range(60)], 15),
            "answer": dice.pick("ABCDEFGHIJKLMNO"),
        }

    assert find_cues([Surface(item) for item in imported(map(row, range(120)))]) == []
