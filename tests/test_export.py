import csv
import json
import re
import shutil
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from hub import Hub
from pins import SUITES
from samples import all_slots, read_jsonl, slots, write_jsonl, write_split
from test_generate import SOUND, SWAPPED, Crew

import bigtom_gen


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)


def test_each_suite_and_the_scenarios_are_a_config_that_loads(bigtom):
    write_split("split", 3, all_slots)
    assert bigtom("export split out --to hf").status == 0
    assert datasets.get_dataset_config_names("out") == [*SUITES, "scenarios"]
    rows = datasets.load_dataset("out", "robust", split="test").to_list()
    items = [json.loads(item.to_json()) for item in bigtom_gen.expand("split", "robust")]
    assert [{name: row[name] for name in items[0]} | {"factors": json.loads(row["factors"])} for row in rows] == items
    assert datasets.load_dataset("out", "scenarios")["test"]["slot_other"] == ["Jon"] * 3


def test_exporting_again_loads_the_new_rows_and_leaves_no_old_file(split):
    bigtom_gen.export_split(split, "out")
    Path("out/notes.txt").write_text("mine")
    assert datasets.load_dataset("out", split="test")[0]["story"].startswith("Mira")
    write_split(split, 4, lambda number: slots(number, "Nora"))
    bigtom_gen.export_split(split, "out")
    assert datasets.load_dataset("out", split="test")[0]["story"].startswith("Nora")
    assert (len(list(Path("out/data/paper").iterdir())), Path("out/notes.txt").read_text()) == (1, "mine")


def test_builtin_comes_back_but_for_its_rejected_drafts(bigtom):
    bigtom("export builtin out --to hf --suite paper --train-share 0.7")
    assert bigtom("import out back").status == 0
    builtin = bigtom_gen.load_split("builtin").path
    assert {path.name for path in builtin.iterdir()} ^ {path.name for path in Path("back").iterdir()} == {
        "rejected.jsonl"
    }
    for name in ("scenarios.jsonl", "split.json", "README.md"):
        assert Path("back", name).read_bytes() == (builtin / name).read_bytes()
    assert read_jsonl("back/labels.jsonl") == read_jsonl(builtin / "labels.jsonl")
    assert "Canary: bigtom-gen benchmark data" in Path("out/README.md").read_text()


def test_a_card_stands_alone_and_a_private_split_has_a_canary_of_its_own(server):
    def canaries(split):
        card = (bigtom_gen.export_split(split, f"{split}-out", "hf") / "README.md").read_text()
        assert "docs/" not in card
        return re.findall("Canary: (.*)", card)

    public = bigtom_gen.load_split("builtin").scenarios[0].provenance["canary"]
    Crew(server)
    for count in (1, 3):
        made = bigtom_gen.generate("new", server.model(), suites="paper", n=count, blind_items=0)
    write_split("old", 2, all_slots)
    write_jsonl(
        "old/scenarios.jsonl", [r | {"provenance": {"canary": public}} for r in read_jsonl("old/scenarios.jsonl")]
    )
    (new,), (old,) = canaries("new"), canaries("old")
    assert len({new, old, public}) == 3 and {each.provenance["canary"] for each in made.scenarios} == {new}
    assert "docs/" not in (bigtom_gen.load_split("builtin").path / "README.md").read_text()


def everything_in(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    return "".join(str(pq.read_table(p).to_pylist()) if p.suffix == ".parquet" else p.read_text() for p in paths)


def test_an_export_holds_no_rejected_draft_endpoint_or_local_path(bigtom, server, tmp_path):
    crew = Crew(server)
    crew.verdict = lambda call: SWAPPED if "ab2" in call.prompt else SOUND
    verifier, reviser = f"v={server.model(name=f'{tmp_path}/weights')}", f"file/{tmp_path}/my box"
    split = bigtom_gen.generate(
        "split", server.model(), verifier=verifier, reviser=reviser, n=3, rounds=0, suites="paper"
    )
    Path("split/README.md").write_text(f"Made in {tmp_path}/work, with http://127.0.0.1:1/v1.")
    assert "ab2" in Path("split/rejected.jsonl").read_text()
    assert (
        "lacks the slots of robust, second-order, alterations, desire, emotion"
        in bigtom("export split out --to hf").err
    )
    exported = everything_in("out")
    assert [text for text in ("ab2 ", "127.0.0.1", str(tmp_path), "openai/m") if text in exported] == ["openai/m"]
    assert list(bigtom_gen.expand(bigtom_gen.import_split("out", "back"))) == list(bigtom_gen.expand(split))


def test_the_card_of_a_split_that_was_cut_counts_what_is_left():
    shutil.copytree(bigtom_gen.load_split("builtin").path, "split")
    write_jsonl("split/scenarios.jsonl", read_jsonl("split/scenarios.jsonl")[:7])
    bigtom_gen.export_split("split", "out", suites="paper")
    card = Path("out/README.md").read_text()
    assert ("7 accepted" in card, re.findall(r"\b200\b", card + everything_in("out/source"))) == (True, [])


@pytest.mark.parametrize("method", ["0shot", "1shot-cot"])
def test_lm_evals_prompt_and_reply_fit_its_default_context(method):
    bigtom_gen.export_split(write_split("split", 2, all_slots), "out", "lm-eval", method=method)
    for path in Path("out").glob("*.yaml"):
        reply = int(re.search(r"max_gen_toks: (\d+)", path.read_text())[1])
        chats = (
            " ".join(turn["content"] for turn in row["messages"]) for row in read_jsonl(path.with_suffix(".jsonl"))
        )
        assert 256 <= reply < 2047 - 1.1 * max(len(re.findall(r"\w+|[^\w ]", chat)) for chat in chats)


def test_uneven_scenarios_come_back_whole(split):
    rows = read_jsonl("split/scenarios.jsonl")
    rows[1] |= {"note": {"by": None}, "provenance": {"at": "2024-01-01"}, "slots": all_slots(1) | {"clear": ""}}
    write_jsonl("split/scenarios.jsonl", rows)
    bigtom_gen.export_split(split, "out", suites="paper")
    assert bigtom_gen.import_split("out", "back").scenarios == bigtom_gen.load_split(split).scenarios


def test_train_and_test_share_no_scenario_and_keep_their_keys_balanced(bigtom):
    write_split("split", 10, all_slots)
    bigtom("export split out --to hf --train-share 0.6")
    tests = set(datasets.load_dataset("out", "scenarios")["test"]["id"])
    assert len(tests) == 4
    for config in ("paper", "robust"):
        parts = datasets.load_dataset("out", config)
        assert (set(parts["test"]["scenario_id"]), tests & set(parts["train"]["scenario_id"])) == (tests, set())
        assert 2 * sum(parts["test"]["answer"]) == len(parts["test"])


def test_a_generators_name_stays_text_in_the_card():
    write_split("split", 1, generator={"label": "<img src=x>\n# [a](b)"})
    card = (bigtom_gen.export_split("split", "out") / "README.md").read_text()
    assert r"- Generator: \<img src=x\> \# [a]\(b)" in card


def read_stories(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=";"))


def test_the_authors_file_gives_the_authors_folders(shared):
    def texts(path):
        return [["".join(cell.split()) for cell in row] for row in read_stories(path / "stories.csv")]

    out = bigtom_gen.export_split(bigtom_gen.import_split(shared / "bigtom/bigtom.csv", "authors"), "out", "bigtom-csv")
    differing = [
        path.name for path in (shared / "bigtom/conditions").iterdir() if texts(path) != texts(out / path.name)
    ]
    assert differing == ["1_percept_to_belief_true_belief"]


def test_stories_keep_their_separators_and_start_no_formula():
    write_split("split", 1, lambda number: all_slots() | {"context": '=Mira cooks; "well".'})
    out = bigtom_gen.export_split("split", "out", "bigtom-csv")
    ((story, _, right, wrong),) = read_stories(out / "1_forward_belief_false_belief/stories.csv")
    assert (story[:21], right[-6:], wrong[-5:]) == (' =Mira cooks; "well".', "sugar.", "salt.")
    assert len(list(out.glob("*/stories.csv"))) == 25


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export split split --to hf", "holds split.json"),
        ("export split mine --to hf", "holds README.md, which no export wrote"),
        ("export split done --to hf", "holds an export to inspect"),
        ("export split out --to hub", "unknown target"),
        ("export split out --to hf --suite robust", "needs slots"),
        ("export split out --to hf --train-share 80", "fraction"),
        ("export split out --to hf --train-share 0.01", "leaves one side empty"),
        ("export split out --to inspect --push me/set", "--to hf only"),
        ("import done out", "no export to hf"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_nothing_is_lost(bigtom, split, line, message):
    Path("mine").mkdir()
    Path("mine/README.md").write_text("mine")
    bigtom_gen.export_split(split, "done", "inspect")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    outcome = bigtom(line)
    assert (outcome.status, message in outcome.err) == (2, True)
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


@pytest.fixture
def hub(monkeypatch):
    with Hub() as running:
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", running.url)
        monkeypatch.setenv("HF_TOKEN", "token")
        yield running


def test_a_push_is_private_and_replaces_the_earlier_one(bigtom, hub, split):
    assert "(private)" in bigtom("export split out --to hf --push me/set").err
    Path("out/secret.txt").write_text("mine")
    write_split(split, 2)
    assert bigtom("export split out --to hf --push me/set").status == 0
    local = {str(path.relative_to("out")): path.read_bytes() for path in Path("out").rglob("*.*")}
    del local["secret.txt"]
    assert (hub.private, hub.files) == (True, local)


def test_a_public_repository_gets_nothing_unless_that_is_asked(bigtom, hub, split):
    hub.private = False
    outcome = bigtom("export split out --to hf --push me/set")
    assert (outcome.status, "is public" in outcome.err, hub.files) == (2, True, {})
    assert "(public)" in bigtom("export split out --to hf --push me/set --public").err


def test_a_push_that_is_refused_says_so_in_one_line(bigtom, hub, split, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "wrong")
    outcome = bigtom("export split out --to hf --push me/set")
    assert (outcome.status, "out is written, but was not pushed" in outcome.err.splitlines()[-1]) == (2, True)
