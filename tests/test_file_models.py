import re
import shutil
from pathlib import Path

import pytest
from loopback import Says, completion
from samples import mind_reader, read_jsonl, write_jsonl

LINE = "eval split --model file/box -o run"


def answers(requests):
    return [
        {"custom_id": r["custom_id"], "content": mind_reader(r["body"]["messages"][0]["content"])} for r in requests
    ]


def in_batch_format(answer):
    response = {"status_code": 200, "body": completion(Says(answer["content"]))}
    return {"id": "x", "custom_id": answer["custom_id"], "response": response, "error": None}


def test_requests_go_out_in_batch_format_and_give_no_key_away(bigtom, split):
    outcome = bigtom(LINE)
    requests = read_jsonl("box/requests.jsonl")
    assert (outcome.status, len(requests)) == (3, 92)
    assert "92 requests in box/requests.jsonl" in outcome.err
    assert {(r["method"], r["url"], r["body"]["model"]) for r in requests} == {("POST", "/v1/chat/completions", "box")}
    assert all(re.fullmatch(r"[0-9a-f]{24}", request["custom_id"]) for request in requests)
    scenarios = [re.search(r"ab\d", str(request))[0] for request in requests]
    assert scenarios != sorted(scenarios)
    assert not re.search("true_|false_|control", str(requests))


def test_answers_are_taken_up_in_parts_in_either_format(bigtom, split):
    bigtom(LINE)
    shutil.copy("box/requests.jsonl", "box/copy.jsonl")
    given = answers(read_jsonl("box/requests.jsonl"))
    failed = {"custom_id": given[0]["custom_id"], "response": None, "error": {"message": "expired"}}
    write_jsonl("box/output.jsonl", [failed, *map(in_batch_format, given[:1:-1])])
    assert bigtom(LINE).status == 3
    assert [r["custom_id"] for r in read_jsonl("box/requests.jsonl")] == [answer["custom_id"] for answer in given[:2]]
    write_jsonl("box/output.jsonl", given[:2])
    assert bigtom(LINE).status == 0
    assert [row["correct"] for row in read_jsonl("run/results.jsonl")] == [True] * 100
    assert not Path("box/requests.jsonl").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Answer: A", "line 2: not valid JSON"),
        ('{"content": "A"}', 'line 2: an answer is a JSON object with the "custom_id"'),
        ('{"custom_id": "ID", "text": "A"}', 'line 2: an answer needs "content"'),
        ('{"custom_id": "ID", "content": "Something else"}', "line 2: a second, different answer"),
    ],
)
def test_a_bad_answer_is_named_and_the_requests_stay(bigtom, split, line, message):
    bigtom(LINE)
    before = Path("box/requests.jsonl").read_text()
    first = answers(read_jsonl("box/requests.jsonl"))[0]
    write_jsonl("box/answers.jsonl", [first])
    with Path("box/answers.jsonl").open("a") as file:
        file.write(line.replace("ID", first["custom_id"]))
    outcome = bigtom(LINE)
    assert outcome.status == 2
    assert f"box/answers.jsonl, {message}" in outcome.err
    assert Path("box/requests.jsonl").read_text() == before


@pytest.mark.parametrize("name", ["answers.JSONL", "Answers.jsonl.txt"])
def test_answers_are_found_under_the_names_that_editors_give(bigtom, split, name):
    bigtom(LINE)
    write_jsonl("box/answers.json", answers(read_jsonl("box/requests.jsonl")))
    assert "box/answers.json was not read" in bigtom(LINE).err
    Path("box/answers.json").rename(f"box/{name}")
    assert bigtom(LINE).status == 0


@pytest.mark.parametrize("label", ["", "m="])
def test_a_folder_typed_as_another_path_is_the_same_model(bigtom, split, label, tmp_path, monkeypatch):
    bigtom(f"eval split --model {label}file/box -o run")
    given = answers(read_jsonl("box/requests.jsonl"))
    write_jsonl("box/answers.jsonl", given[:40])
    assert (
        bigtom(f"eval split --model {label}file/{tmp_path}/box/ -o run").status,
        len(read_jsonl("box/requests.jsonl")),
    ) == (3, 52)
    write_jsonl("box/answers.jsonl", given[40:])
    monkeypatch.chdir("box")
    assert bigtom(f"eval ../split --model {label}file/../box -o ../run").status == 0
    assert [row["correct"] for row in read_jsonl("../run/results.jsonl")] == [True] * 100


def test_a_labelled_folder_can_be_renamed(bigtom, split):
    bigtom("eval split --model m=file/box -o run")
    write_jsonl("box/answers.jsonl", answers(read_jsonl("box/requests.jsonl")))
    Path("box").rename("done")
    assert [bigtom("eval split --model m=file/done -o run").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("journal_is_gone", [False, True])
def test_corrected_answers_are_refused_and_count_in_a_new_run(bigtom, split, journal_is_gone):
    bigtom(LINE)
    given = answers(read_jsonl("box/requests.jsonl"))
    write_jsonl("box/answers.jsonl", [given[0] | {"content": "Pass."}, *given[1:]])
    bigtom(LINE)
    write_jsonl("box/answers.jsonl", given)
    if journal_is_gone:
        Path("run/journal.sqlite").unlink()
    outcome = bigtom(LINE)
    assert (outcome.status, "box/answers.jsonl, line 1: this answer differs" in outcome.err) == (2, True)
    advised = re.search(r"the model (\S+);", outcome.err)[1]
    assert "Accuracy 100.0" in bigtom(f"eval split --model {advised} -o new").out


def test_answers_saved_over_the_requests_are_not_lost(bigtom, split):
    bigtom(LINE)
    given = answers(read_jsonl("box/requests.jsonl"))
    write_jsonl("box/requests.jsonl", given)
    outcome = bigtom(LINE)
    assert (outcome.status, read_jsonl("box/requests.jsonl")) == (2, given)
    assert "Rename" in outcome.err


def test_one_models_answers_never_count_for_another_label(bigtom, split):
    bigtom("eval split --model a=file/box -o run --limit 1")
    write_jsonl("box/answers.jsonl", answers(read_jsonl("box/requests.jsonl")))
    outcome = bigtom("eval split --model b=file/box -o other --limit 1")
    assert outcome.status == 3
    assert "23 answers in box are to requests that this command did not make" in outcome.err
    assert bigtom("eval split --model a=file/box -o run --limit 1").status == 0
    assert len(read_jsonl("box/requests.jsonl")) == 23
    bigtom("eval split --model b=file/box --model c=file/box -o other --limit 1")
    assert sorted(request["body"]["model"] for request in read_jsonl("box/requests.jsonl")) == ["b"] * 23 + ["c"] * 23
