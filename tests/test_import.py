import csv
import io
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import pytest
from samples import slots

import bigtom_gen
from bigtom_gen.store.bigtom_columns import COLUMNS

HEADER = "Story,Aware,Not aware,Action new,Action old,BQ,DQ,AQ,B1,D1,A1,B0,D0,A0,Random,Aware R,Not aware R,Source,Flag"


def row(number=0, **changes):
    text = slots(number) | {"unaware": "Mira does not see the helper, who is quiet."} | changes
    story = " ".join(text[name] for name in ("context", "desire", "initial_percept", "initial_belief", "event"))
    wants = "Mira wants sweet tea, café style."
    return [
        *(story, text["aware"], text["unaware"], text["action_new"], text["action_old"]),
        *(text["belief_question"], "What does Mira want?", text["action_question"]),
        *(text["belief_new"], wants, text["will_new"], text["belief_old"], wants, text["will_old"]),
        *(text["random_event"], text["aware_random"], text["unaware_random"], "auto", "0"),
    ]


def imported(rows, folder="split", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"delimiter": ";", "lineterminator": "\n"} | dialect).writerows(rows)
    Path("stories.csv").write_bytes(text.getvalue().encode(encoding))
    return bigtom_gen.import_split("stories.csv", folder).scenarios


def test_the_authors_file_gives_their_conditions_and_the_corrected_25th(shared):
    ours = defaultdict(list)
    for item in bigtom_gen.expand(bigtom_gen.import_split(shared / "bigtom/bigtom.csv", "authors")):
        ours[item.condition].append(
            [item.story, item.question, item.options[item.answer], item.options[1 - item.answer]]
        )
    theirs = {}
    for path in (shared / "bigtom/conditions").glob("*/stories.csv"):
        rows = csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter=";")
        theirs[path.parent.name] = [[" ".join(cell.split()) for cell in cells] for cells in rows]
    for cells in theirs["1_percept_to_belief_true_belief"]:
        cells[2], cells[3] = cells[3], cells[2]
    assert (len(theirs), sum(map(len, theirs.values()))) == (25, 5000)
    assert ours == theirs


def test_each_column_goes_to_its_slot():
    expected = slots() | {"unaware": "Mira does not see the helper, who is quiet."}
    found = imported([row()])[0].slots
    assert {name for name in expected if found.get(name) != expected[name]} == {"name", "state_old", "state_new"}


@pytest.mark.parametrize("delimiter", ";,\t")
@pytest.mark.parametrize(
    ("edit", "options"),
    [
        (lambda rows: rows, {"encoding": "utf-8-sig", "lineterminator": "\r\n"}),
        (lambda rows: rows, {"quoting": csv.QUOTE_ALL, "lineterminator": "\r"}),
        (lambda rows: [HEADER.split(","), *rows], {}),
        (lambda rows: [["BigToM stories. Do not edit."], [], HEADER.upper().split(","), *rows], {}),
        (lambda rows: [["Stories", "2026", *[""] * 17], rows[0], [""] * 19, [], rows[1], [" "]], {}),
        (lambda rows: [["", *range(19)], *([n, *cells] for n, cells in enumerate(rows))], {}),
        (lambda rows: [[f" {cell} " for cell in cells[:17]] for cells in rows], {}),
        (lambda rows: [[*cells[:3], "", *cells[3:]] for cells in rows], {}),
        (lambda rows: [[*cells, "", "a note."] for cells in rows], {}),
        (lambda rows: [[cell.replace(". ", ".\n") for cell in cells] for cells in rows], {}),
    ],
)
def test_a_file_saved_again_gives_the_same_scenarios(delimiter, edit, options):
    rows = [row(0), row(1)]
    assert imported(edit(rows), "resaved", delimiter=delimiter, **options) == imported(rows)


@pytest.mark.parametrize(
    "sentence",
    [
        "Mira wants 3.5 spoons of sugar for Dr. Okafor.",
        "Mira wants tea by 5 p.m.",
        "Mira wants tea by 5 p.m. Friday, e.g. Assam from J. R. Lee of St. Ives.",
        'Mira wants the tea that is called "sweet."',
        "Dr. Mira wants tea No. 5 from the U.S. Navy, as does plan B.",
        "Mira wants tea from Mrs. A. Lee on Main St.",
        "Mira wants tea for Gov. Brown and Dr. He on Jan. 5, from Smith Bros. Coffee.",
        'Mira wants the tea marked "Sweet. Keep dry."',
        "Mira wants tea so much!",
    ],
)
def test_a_full_stop_inside_a_sentence_does_not_end_it(sentence):
    assert imported([row(desire=sentence, initial_percept="She fills the jar.")])[0].slots["desire"] == sentence


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (row(1, desire=""), "row 2: the story has 4 sentences, and 5 are needed"),
        (row(1)[:9], "row 2: the row has 9 columns"),
        (row(1, aware=""), r"row 2: column 2 \(aware\) should hold a sentence"),
        (["", *row(1)[1:]], r"row 2: column 5 \(action_old\) should hold a sentence"),
        (row(1)[:9] + row(1)[10:], r"row 2: column 17 \(unaware_random\)"),
        ([*row(1)[:9], "Mira is here.", *row(1)[9:]], "row 2: the row has a sentence too many"),
        (row(1, belief_new="Mira believes the jar holds sugar."), "row 2, .* the same option twice"),
    ],
)
def test_a_damaged_row_is_named_and_nothing_is_written(damaged, message):
    with pytest.raises(bigtom_gen.InputError, match=f"stories.csv, {message}"):
        imported([row(), damaged])
    assert not Path("split").exists()


def test_a_damaged_first_row_is_not_taken_for_a_title():
    with pytest.raises(bigtom_gen.InputError, match="row 1: the row has 1 columns"):
        imported([row()[:1], row(1)])


@pytest.mark.parametrize(("first", "second"), [(2, 3), (4, 5), (9, 12), (11, 14)])
def test_exchanged_columns_are_refused(first, second):
    rows = [row(number) for number in range(3)]
    for cells in rows:
        cells[first - 1], cells[second - 1] = cells[second - 1], cells[first - 1]
    with pytest.raises(bigtom_gen.InputError, match=f"{first} and {second}.* seem to be exchanged"):
        imported(rows)


@pytest.mark.parametrize(
    "header",
    [
        HEADER.split(",")[:17],
        list(COLUMNS),
        [
            *("story", "percept_tb", "percept_fb", "Action true belief", "Action false belief"),
            *(
                "belief_q",
                "desire_q",
                "action_q",
                "belief_tb",
                "desire_tb",
                "will_tb",
                "belief_fb",
                "desire_fb",
                "will_fb",
            ),
            *("random_event", "random_tb", "random_fb"),
        ],
        [
            *("Story", "Aware of event", "Not Aware of event", "Action given new state", "Action given initial state"),
            *("Belief Question", "Desire Question", "Action Question", "Belief Aware", "Desire Aware", "Action Aware"),
            *("Belief not Aware", "Desire not Aware", "Action not Aware"),
            *("Random Event", "Aware of random event", "Not aware of random event"),
        ],
    ],
)
def test_named_columns_are_read_by_name_in_any_order(header):
    expected = imported([row()])
    for one, other in combinations(range(17), 2):
        order = [{one: other, other: one}.get(column, column) for column in range(17)]
        assert imported([[cells[column] for column in order] for cells in (header, row())]) == expected


def test_columns_out_of_order_whose_names_are_unclear_are_refused():
    header = ["Story", "Not aware", "Aware", *(f"Column {number}" for number in range(4, 18))]
    with pytest.raises(bigtom_gen.InputError, match=r"row 1: .* no column for action_new"):
        imported([header, row()])


def test_a_repeated_row_counts_once():
    assert [scenario.id[:4] for scenario in imported([row(0), row(1), row(0), row(2)])] == ["0001", "0002", "0004"]


def test_line_breaks_settle_where_sentences_end():
    cells = row(initial_percept="Tea is in jar B.", initial_belief="Sugar is what she expects.")
    with pytest.raises(bigtom_gen.InputError, match="its own line"):
        imported([cells])
    cells[0] = cells[0].replace(". ", ".\n")
    assert imported([cells])[0].slots["initial_percept"] == "Tea is in jar B."


def test_another_encoding_is_named_as_the_cause():
    with pytest.raises(bigtom_gen.InputError, match="Save it as UTF-8"):
        imported([row()], encoding="cp1252")


def test_importing_again_is_harmless_but_never_replaces_another_split(bigtom):
    first = imported([row()])
    assert bigtom("import stories.csv split --generator gpt-4").status == 0
    with pytest.raises(bigtom_gen.InputError, match="holds another split"):
        imported([row(1)])
    kept = bigtom_gen.load_split("split")
    assert (kept.scenarios, kept.manifest.generator.label) == (first, "gpt-4")
