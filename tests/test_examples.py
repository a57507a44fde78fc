"""The examples of the manual and of --help. All are parsed, and those that need no real model or browser are run."""

import csv
import re
import shlex
from collections import defaultdict
from pathlib import Path
from typing import get_args

import pytest
from batch_server import BatchServer
from players import at_random
from samples import all_slots, write_split
from test_docs import PAGES, ROOT, blocks
from test_generate import SOUND, name_in, other_in
from test_import import row
from typer.main import get_command

import bigtom_gen
from bigtom_gen.cli.commands import app

COMMANDS = get_command(app).commands
MANUAL = [page for page in PAGES if page.parent != ROOT / "data/builtin" and page.name != "results.md"]
SMALLER = {
    "generate": "-n 6",
    "circularity": "-n 2",
    "eval": "--limit 1",
    "horizon": "--items 4",
    "play": "--episodes 5 --turns 4",
    "harden": "--budget 16 --keep 1 --fresh 1",
    "audit": "--no-encoder",
}
# These have tests of their own.
NOT_RUN = re.compile(
    r"^(review|study|retell|reward)|hf/|prose/|runs/people|--template NAME|--template physics|(?i:tomi|hi-tom|tombench)"
    r"|--scoring logprob"
)


FILE = re.compile(r"\{?# (\w+\.(?:py|yaml|jinja))\b")


def save_files(page, changed=str):
    """A block that begins with a file's name is that file."""
    for text in blocks(page, "(?:python|yaml|jinja)"):
        if named := FILE.match(text):
            Path(named[1]).write_text(changed(text))


def commands_on(page):
    text = "".join(blocks(page, "sh")).replace("\\\n", "")
    return [
        shlex.split(line.rstrip(" &"), comments=True)[1:] for line in text.splitlines() if line.startswith("bigtom ")
    ]


def parse(words):
    return COMMANDS[words[0]].make_context(words[0], words[1:])


def test_every_command_has_an_example_that_parses_and_the_four_jobs_come_first(bigtom):
    for name, command in COMMANDS.items():
        (example,) = re.findall(r"Example: `bigtom (.*)`", command.help)
        assert parse(shlex.split(example)).info_name == name
    listed = re.findall(rf"^\W+ ({'|'.join(COMMANDS)})  ", bigtom("--help").out, re.M)
    assert (listed[:4], len(listed)) == (["generate", "eval", "circularity", "export"], len(COMMANDS))


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    kinds = defaultdict(set)
    for command in app.registered_commands:
        for name, annotation in command.callback.__annotations__.items():
            kinds[name].add(frozenset(re.findall(r"\b(?:int|float|bool|str|Path)\b", str(get_args(annotation)[:1]))))
    assert [name for name, own in kinds.items() if len(own) > 1] == []


def test_every_command_of_the_manual_parses():
    parsed = [parse(words).info_name for page in PAGES for words in commands_on(page)]
    assert {*parsed, "check"} == set(COMMANDS)


def script(call):
    if call.kind == "draft":
        number = int(re.search(r"This is scenario (\d+)", call.prompt)[1]) + 100 * ("max_tokens" in call.body)
        named = "- name: " in call.prompt
        text = all_slots(number, name_in(call), other_in(call)) if named else {}
        return {slot: text.get(slot, f"It is {slot}{number}.") for slot in call.schema["properties"]}
    if "Verdict: right" in call.prompt:
        return "Verdict: right"
    return SOUND if call.kind == "verdict" else at_random(call) if call.schema else "Answer: A"


def prepare(text, model):
    """What a page takes the reader to have already."""

    def evaluated(split, run):
        bigtom_gen.evaluate(split, f"m={model}", run, limit=1, conditions="1_*")

    with Path("bigtom.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows(map(row, range(6)))
    for name, yaml in zip(("lamp.yaml", "orders.yaml"), blocks("templates.md", "yaml"), strict=True):
        Path(name).write_text(yaml)
    Path("questions.csv").write_text(*blocks("importing.md", "csv"))
    makers = {
        "my-split": lambda name: write_split(name, 6, all_slots),
        "authors": lambda name: bigtom_gen.import_split("bigtom.csv", name),
        "runs/social": lambda name: bigtom_gen.play("social", "scripted", name, episodes=2),
        **dict.fromkeys(["runs/first", "runs/second"], lambda name: evaluated("builtin", name)),
        **dict.fromkeys(
            ["runs/on-a", "runs/on-b"],
            lambda name: evaluated(bigtom_gen.generate(name[-1], model, n=1, seed=ord(name[-1])), name),
        ),
    }
    for name, make in makers.items():
        if name in text and not re.search(rf"(-o|generate|\.csv) {name}", text):
            make(name)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in MANUAL if blocks(page, "(?:sh|python)")], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(bigtom, page):
    with BatchServer() as server:
        server.script = script

        def local(text):
            return re.sub(r"(openai|anthropic)/([A-Z]+)", lambda found: server.model(found[1], found[2]), text)

        prepare("".join(blocks(page, "(?:sh|python)")), server.model())
        save_files(page, local)
        for words in commands_on(page):
            if not NOT_RUN.search(line := re.sub(" --push \\S+", "", shlex.join(words))):
                smaller = SMALLER.get(words[0], "")
                for flag in re.findall(r"(-[\w-]+) \d", smaller):
                    line = re.sub(rf" {flag} \d+", "", line)
                priced = " --price openai/NAME=1/1" if "--max-cost" in line else ""
                outcome = bigtom("", *shlex.split(local(f"{line} {smaller}{priced}")))
                assert outcome.status == (3 if "file/" in line else 0), (line, outcome.err)
        for code in (code for code in blocks(page, "python") if not FILE.match(code)):
            exec(re.sub(r"\b(n|limit)=\d+", r"\1=1", local(code)), {})


def test_the_test_of_ones_own_prints_what_it_shows_and_imports_nothing_private(capsys, monkeypatch):
    save_files("own-test.md")
    monkeypatch.syspath_prepend(Path.cwd())
    saved, code = blocks("own-test.md", "python")
    exec(code, {})
    assert [capsys.readouterr().out] == blocks("own-test.md", "text")
    assert set(re.findall(r"^(?:from|import) (bigtom\S+)", saved + code, re.M)) == {"bigtom_gen"}
