"""A change that fails here would void users' journals, or move their items or figures."""

import json
import shutil
from pathlib import Path

import pytest
from pins import PINS

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("name", PINS)
def test_items_prompts_and_journal_keys_are_those_of_the_first_release(name):
    work, argument = PINS[name]
    assert work(argument) == json.loads((FIXTURES / "pins.json").read_text())[name]


def shared_with(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return {name: shared_with(found[name], value) for name, value in expected.items()}
    if isinstance(expected, list):
        return [shared_with(*pair) for pair in zip(found, expected, strict=True)]
    return pytest.approx(found) if isinstance(found, float) else found


def test_a_stored_run_gives_the_json_report_of_the_first_release(bigtom):
    shutil.copytree(FIXTURES / "format-1", Path(), dirs_exist_ok=True)
    outcome, expected = bigtom("report api-run --json"), json.loads(Path("api-report.json").read_text())
    assert (outcome.status, shared_with(json.loads(outcome.out), expected)) == (0, expected)
