"""Input past the limits in docs/limits.md, and templates from strangers."""

import json
import os
from pathlib import Path

import pytest
from samples import slots, write_split
from test_templates import SUITE, TEMPLATE

LINE = "generate made --model file/box --template own/lamp.yaml --suite orders.yaml -n 1"


def doubling(first, pattern, count=40):
    return first + "".join(pattern.format(n=n, m=n - 1) for n in range(1, count))


@pytest.fixture
def refusal(bigtom):
    def run(more, line=LINE):
        Path("own").mkdir(exist_ok=True)
        Path("own/lamp.yaml").write_text(TEMPLATE + more)
        Path("orders.yaml").write_text(SUITE)
        outcome = bigtom(line)
        assert (outcome.status, outcome.err.count("\n"), Path("box").exists()) == (2, 1, False)
        return outcome.err

    return run


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("#" * 1_000_001, "at most 1 MB"),
        ("brief: " + "[" * 41 + "]" * 41, "nested over 40 deep"),
        ("brief: " + "[" * 100_000, "nested over 40 deep"),
        ("brief: &a [*a]", "nested over 40 deep"),
        (doubling("a0: &a0 [x]\n", "a{n}: &a{n} [*a{m}, *a{m}]\n", 30), "aliases expanded"),
        (doubling("a0: &a0 {x: y}\n", "a{n}: &a{n} {{<<: [*a{m}, *a{m}]}}\n", 19), "aliases expanded"),
        (doubling("", "  v{n}: {{values: [1]}}\n", 500), "503 variables"),
        (
            doubling("", "  v{n}: {{values: [1, 2]}}\n") + "  all: {is: " + doubling("v1", " + v{n}") + "}",
            "549,755,813,888 settings",
        ),
    ],
    ids=["size", "depth", "no end", "loop", "aliases", "merges", "variables", "worlds"],
)
def test_a_template_past_a_limit_is_refused(refusal, more, message):
    assert message in refusal(more)


@pytest.mark.parametrize(("word", "status"), [("", 3), ("x", 2)])
def test_wordings_that_quote_each_other_twice_over_take_no_time(bigtom, word, status):
    Path("own").mkdir()
    quotes = doubling(f"  v0: {{says: '{word}'}}\n", "  v{n}: {{says: '<v{m}><v{m}>'}}\n", 60)
    Path("own/lamp.yaml").write_text(TEMPLATE.replace("says: $room", "says: $room <v59>") + quotes)
    Path("orders.yaml").write_text(SUITE)
    assert bigtom(LINE).status == status


@pytest.mark.parametrize(
    "more",
    [
        "brief: !!python/object/apply:os.mkdir [ran]",
        "  x: {is: \"''.__class__.__mro__[1].__subclasses__()\"}",
        "  x: {is: \"''['__class__']['__name__']\"}",
        "  x: {is: \"lipsum['__globals__']['os']['mkdir']('ran')\"}",
        "  x: {is: \"'{0.__class__}'.format(1)\"}",
        "  x: {is: \"'a' * 10 ** 10\"}",
        "  x: {is: \"1 }}{% include 'secret.yaml' %}{{ 1\"}",
    ],
)
def test_a_template_runs_no_code(refusal, more):
    assert "lamp.yaml, line" in refusal(more)
    assert not Path("ran").exists()


@pytest.mark.parametrize("key", ["steering", "suites"])
@pytest.mark.parametrize("name", ["../secret.yaml", "{cwd}/secret.yaml", "link.yaml", "secret.txt", "../secret"])
def test_a_template_reads_no_file_but_the_yaml_of_its_own_folder(refusal, key, name):
    Path("own").mkdir()
    for path in ("secret.yaml", "secret", "own/secret.txt"):
        Path(path).write_text("password: {about: hunter2, values: [hunter2]}")
    Path("own/link.yaml").symlink_to("../secret.yaml")
    message = refusal(
        f"{key}: [{name.format(cwd=Path.cwd())}]", LINE.replace("--suite orders.yaml" * (key == "suites"), "")
    )
    assert "password" not in message


def test_a_split_names_no_template_outside_its_folder(bigtom):
    Path("secret.yaml").write_text("password: hunter2")
    write_split("split", 1, template="../secret.yaml")
    assert "no .yaml file within" in bigtom("expand split").err


def test_template_syntax_in_a_scenario_reaches_the_model_as_text(bigtom, server):
    text = "Mira wants {{ 7*7 }} {% include 'grader.jinja' %} ${name} <event> tea."
    write_split("split", 1, lambda number: slots(number) | {"desire": text})
    bigtom(f"eval split --model {server.model()} -o run")
    assert {text in call.prompt for call in server.calls} == {True}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (json.dumps({"id": "a", "slots": slots() | {"desire": "a" * 10_001}}), "the slot desire has 10,001 characters"),
        ("a" * 10_000_001, "the limit for one record"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["slot", "line", "depth"],
)
def test_a_scenario_past_a_limit_is_refused_with_its_line(bigtom, split, line, message):
    Path("split/scenarios.jsonl").write_text(f"\n{line}\n")
    outcome = bigtom("expand split")
    assert (outcome.status, outcome.out, "line 2: " in outcome.err, message in outcome.err) == (2, "", True, True)


def test_a_file_that_is_too_large_is_refused_unread(bigtom):
    Path("big.csv").touch()
    os.truncate("big.csv", 100_000_001)
    assert "at most 100 MB" in bigtom("import big.csv split").err
