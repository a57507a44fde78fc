import inspect
import re
import subprocess
import sys
import tomllib
import typing
import zipfile
from pathlib import Path

import pytest

import bigtom_gen
from bigtom_gen import rewards

ROOT = Path(__file__).parents[1]


def test_every_public_name_loads():
    assert [getattr(bigtom_gen, name).__name__ for name in bigtom_gen.__all__] == bigtom_gen.__all__


def test_the_command_and_the_citation_name_the_release(bigtom):
    release = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert bigtom("--version").out == f"bigtom-gen {release}\n"
    assert f"\nversion: {release}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


def test_what_a_notebook_shows_of_a_split_or_a_run_is_one_line(server):
    split = bigtom_gen.load_split("builtin")
    run = bigtom_gen.evaluate(split, server.model(), "run", limit=1)
    played = bigtom_gen.play("reference", "scripted", "game", episodes=2, cards=2)
    assert repr([split, run, played]) == (
        "[<split builtin: 200 scenarios>, <run run: 25 answers to 25 items>, <run game: 2 episodes of reference>]"
    )


def test_the_manual_has_every_public_name():
    pages = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("python.md", "training.md"))
    assert [name for name in [*bigtom_gen.__all__, *rewards.__all__] if not re.search(rf"\b{name}\b", pages)] == []


@pytest.mark.parametrize(
    "imported", ["import bigtom_gen.cli", "from bigtom_gen import evaluate, generate, play, report, rewards, train"]
)
def test_importing_loads_no_heavy_dependency(imported):
    code = (
        f"import sys; {imported}; print({{'torch', 'datasets', 'pandas', 'openai', 'anthropic'}} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.slow
def test_the_wheel_holds_the_bundled_folders_and_works_away_from_the_clone():
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT], check=True)
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        wheel.extractall()
    code = "import bigtom_gen; print(bigtom_gen.load_split('builtin').path)"
    assert Path(subprocess.check_output([sys.executable, "-c", code], text=True).strip()).is_relative_to(Path.cwd())
    for command in ("eval builtin --model file/box -o run --limit 1 --method 1shot", "generate new --model file/box"):
        assert subprocess.run([sys.executable, "-m", "bigtom_gen", *command.split()], check=False).returncode == 3


@pytest.mark.parametrize("name", ["cross_evaluate", "evaluate", "generate", "play"])
def test_an_editor_sees_every_keyword(name):
    function = getattr(bigtom_gen, name)
    parameters = inspect.signature(function).parameters.values()
    keywords = {each.name: each.annotation for each in parameters if each.kind == each.KEYWORD_ONLY}
    assert len(keywords) > 10 and all(each.kind != each.VAR_KEYWORD for each in parameters)
    for overload in typing.get_overloads(function):
        (listed,) = typing.get_args(overload.__annotations__["keywords"])
        assert listed.__annotations__ | {"dry_run": bool} == keywords
