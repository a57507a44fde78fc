import gc
import os
import signal
import socket
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import typer.main
from hypothesis import settings
from loopback import Server
from samples import write_split

from bigtom_gen.cli import main

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")
# Started in the background, pytest ignores Ctrl-C, and the commands that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_ignore_collect(collection_path, config):
    """A file of nothing but slow tests would load torch for nothing."""
    is_test = config.option.markexpr == "not slow" and collection_path.match("test_*.py")
    return (is_test and "\npytestmark = pytest.mark.slow\n" in collection_path.read_text(encoding="utf-8")) or None


def pytest_collection_modifyitems(items):
    """The slow tests go first, so that no core is left waiting for one at the end."""
    items.sort(key=lambda item: "slow" not in item.keywords)
    # What has been imported stays, so the collector need not search it again and again.
    gc.freeze()


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path):
    """Each test has an empty folder, no API keys and, unless it downloads a model, no network beyond loopback."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr("bigtom_gen.models.pacing.FIRST_DELAY_S", 0.002)
    monkeypatch.setattr("bigtom_gen.models.batches.FIRST_POLL_S", 0.01)
    monkeypatch.setattr("bigtom_gen.models.batches.QUIET_S", 0.02)
    monkeypatch.setattr("bigtom_gen.models.journal.FLUSHED_FIRST", 0)
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    if "slow" not in request.keywords:
        resolve = socket.getaddrinfo

        def loopback_only(host, *args, **kwargs):
            assert host in ("127.0.0.1", b"127.0.0.1"), f"a test tried to reach {host}"
            return resolve(host, *args, **kwargs)

        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture(autouse=True)
def own_modules(monkeypatch, tmp_path):
    """The modules that a test writes are gone after it."""
    monkeypatch.setattr(sys, "path", [*sys.path])
    count = len(sys.modules)
    yield
    for name in list(sys.modules)[count:]:
        if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@dataclass
class Outcome:
    status: int
    out: str
    err: str


# A process of its own builds the parser once too.
built_once = cache(typer.main.get_command)


@pytest.fixture
def bigtom(monkeypatch, capsys):
    """Run the command as a user types it."""
    monkeypatch.setattr(typer.main, "get_command", built_once)

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["bigtom", *line.split(), *map(str, more)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def split():
    """A folder `split` with four scenarios."""
    return write_split("split", 4)


@pytest.fixture
def shared():
    if not (SHARED / "bigtom").is_dir():
        pytest.skip("the BigToM authors' data is not in ../shared/bigtom")
    return SHARED
