"""A run's folder."""

import os
import shutil
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, adapter_of, read_manifest, read_records, release, stream_records, write_lines
from bigtom_gen.core.items import LETTERED, Item
from bigtom_gen.families.kinds import KINDS
from bigtom_gen.families.suites import Layout, Suite
from bigtom_gen.store.experiments import EXPERIMENT, experiment_runs
from bigtom_gen.store.frames import Frame, answers_frame, flattened
from bigtom_gen.store.results import Asked, Result, Trial, Way, if_given
from bigtom_gen.store.splits import Role, Split

FORMAT = 1
ASKED = "asked.jsonl"
W = TypeVar("W", Asked, Result)


class SplitUsed(BaseModel):
    name: str
    roles: dict[str, Role] = {}
    review_roles: dict[str, list[Role]] = {}
    revision: int = 0
    # From the run's folder, so that the two can be moved together.
    folder: str | None = None

    @classmethod
    def of(cls, split: Split, run: Path) -> "SplitUsed":
        folder = None
        with suppress(ValueError):
            folder = None if split.is_bundled else os.path.relpath(split.path.resolve(), run.resolve())
        return cls(
            name=split.name,
            roles=split.manifest.roles,
            review_roles=split.review_roles,
            revision=split.manifest.revision or 0,
            folder=folder,
        )


class ModelUsed(BaseModel):
    spec: str
    identity: str
    # The names that its server gave.
    served_by: list[str] = Field(default=[], exclude_if=lambda names: not names)
    # Its code was changed after it had failed, and it went on from its earlier answers.
    mended: bool = Field(default=False, exclude_if=lambda mended: not mended)


class GraderUsed(ModelUsed):
    settings: dict[str, Any] = {}


class _Kind(BaseModel):
    kind: str = "eval"


class RunManifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT
    release: str = release()
    kind: Literal["eval", "study"] = "eval"
    split: SplitUsed
    # Of a study: its design, and the further splits whose items are rated.
    study: dict[str, Any] | None = if_given()
    mixed_with: list[SplitUsed] | None = if_given()
    # Of `bigtom horizon`: a hash of what its items are drawn from.
    horizon: str | None = if_given()
    suite: str
    suite_version: int = 1
    seed: int
    table: Layout = Layout()
    # Where a sample of each scenario's items was asked: the conditions, in the suite's order.
    sampled_from: list[str] = Field(default=[], exclude_if=lambda conditions: not conditions)
    models: dict[str, ModelUsed] = {}
    graders: dict[str, GraderUsed] = Field(default={}, exclude_if=lambda graders: not graders)
    # The text of each method's Jinja file, by the hash that its results have as `prompt`.
    prompts: dict[str, str] = Field(default={}, exclude_if=lambda prompts: not prompts)
    commands: list[dict[str, Any]] = []

    @classmethod
    def of(cls, split: SplitUsed, suite: Suite, seed: int, kind: Literal["eval", "study"] = "eval") -> "RunManifest":
        version = suite.family.version
        return cls(kind=kind, split=split, suite=suite.name, suite_version=version, seed=seed, table=suite.layout)


@dataclass
class Run:
    """A folder with models' or people's answers to items.

    `damaged` counts the lines of its results that are no rows. It `is_planned` if its asked.jsonl is there and whole.
    `latest` has the series that the call which returned it asked for.
    """

    path: Path
    manifest: RunManifest
    items: list[Item] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)
    damaged: int = 0
    is_planned: bool = False
    latest: list[tuple[Any, ...]] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<run {self.path}: {len(self.results):,} answers to {len(self.items):,} items>"

    def to_pandas(self) -> Frame:
        """A row for each answer, with its item's fields and a column for each factor."""
        return flattened(answers_frame(self.items, self.results))

    def ask(self, way: Way, questions: Iterable[Trial]) -> None:
        if not (asked := next((each for each in self.asked if each.series == way.series), None)):
            self.asked.append(asked := Asked(**way.way))
        asked.questions = list(dict.fromkeys([*asked.questions, *questions]))

    def add(self, results: Iterable[Result]) -> None:
        """A failure never takes the place of an answer."""
        rows = {result.place: result for result in self.results}
        for result in results:
            if rows.setdefault(place := result.place, result).status == "error" or result.status != "error":
                rows[place] = result
        self.results = list(rows.values())

    def save_manifest(self) -> None:
        write_lines(self.path / "run.json", [self.manifest.model_dump_json(indent=2)])

    def save_plan(self) -> None:
        # In this order, a folder left between two writes has no question without its item and model.
        self.save_manifest()
        write_lines(self.path / "items.jsonl", (item.to_json() for item in self.items))
        if self.asked:
            write_lines(self.path / ASKED, (asked.to_json() for asked in self.asked))

    @contextmanager
    def appending(self) -> Iterator[Callable[[Result], object]]:
        """Yield a function that adds a row at once, so that a command which is killed keeps it."""
        path = self.path / "results.jsonl"
        with path.open("ab", buffering=0) as file:
            # The last line may have lost its end.
            file.write(b"\n" if file.tell() else b"")
            yield lambda result: file.write(f"{result.to_json()}\n".encode())

    def save_results(self) -> None:
        if self.damaged:
            shutil.copyfile(self.path / "results.jsonl", self.path / "results.jsonl.damaged")
        write_lines(self.path / "results.jsonl", (result.to_json() for result in self.results))
        self.damaged = 0


def holds_run(folder: Path, kind: str) -> bool:
    """Check a folder that is about to be written as a run of this kind."""
    if not (folder / "run.json").exists():
        for name in ("split.json", EXPERIMENT, "results.jsonl", "items.jsonl", "episodes.jsonl"):
            if (folder / name).exists():
                raise InputError(f"{folder} holds {name} but is not a run. Give the run a folder of its own.")
        return False
    if (found := run_kind(folder)) != kind:
        raise InputError(f"{folder} holds a run of `bigtom {found}`. Give this run a folder of its own.")
    return True


def existing_run(folder: Path, kind: str) -> Run | None:
    return read_run(folder) if holds_run(folder, kind) else None


def run_kind(run: StrPath | Run) -> str:
    if isinstance(run, Run):
        return run.manifest.kind
    if inside := experiment_runs(run):
        raise InputError(f"{run} is an experiment. Let it finish, or give one of: {', '.join(map(str, inside))}.")
    if not Path(run, "run.json").is_file():
        raise InputError(f"{run}: not a run (it has no run.json). Make one with `bigtom eval`, or let that finish.")
    return read_manifest(Path(run, "run.json"), _Kind, FORMAT).kind


def read_run(path: Path) -> Run:
    """A run as its files have it, which may be less than was asked or answered."""
    if run_kind(path) == "play":
        raise InputError(f"{path} holds episodes of a game, and no answers to items. `bigtom report` shows it.")
    run = Run(path, read_manifest(path / "run.json", RunManifest, FORMAT))
    if any((path / name).exists() for name in ("items.jsonl", "results.jsonl", ASKED)):
        run.items = [item.compact() for _, item in stream_records(path / "items.jsonl", Item)]
    ids = {item.id: item.id for item in run.items}
    if (path / ASKED).exists():
        run.asked, unreadable = _sound_rows(path / ASKED, Asked, ids)
        run.is_planned = bool(run.asked) and not unreadable
    if (path / "results.jsonl").exists():
        _read_results(run, ids)
    _check(run)
    return run


def _read_results(run: Run, ids: dict[str, str]) -> None:
    """A model's damaged rows can be rebuilt from the journal, and people's cannot."""
    if run.manifest.kind != "eval":
        run.results = read_records(run.path / "results.jsonl", Result)
        return
    rows, run.damaged = _sound_rows(run.path / "results.jsonl", Result, ids)
    # An answer may have been appended after the failure of an earlier command.
    answered = {row.place for row in rows if row.status != "error"} if any(row.error for row in rows) else ()
    run.results = [row for row in rows if row.status != "error" or row.place not in answered]


def _sound_rows(path: Path, kind: type[W], ids: dict[str, str]) -> tuple[list[W], int]:
    """The rows, and the number of lines that are none."""
    rows, unreadable = [], 0
    with path.open("rb") as file:
        for line in filter(bytes.strip, file):
            try:
                rows.append(adapter_of(kind).validate_json(line.removeprefix(BOM_UTF8)).sharing(ids))
            except ValidationError:
                unreadable += 1
    return rows, unreadable


def _check(run: Run) -> None:
    items, file = {item.id: item for item in run.items}, run.path / "results.jsonl"
    asked = (question[0] for each in run.asked for question in each.questions)
    if lost := next((name for name in (*(r.item_id for r in run.results), *asked) if name not in items), None):
        raise InputError(
            f"{run.path}: the item {lost} is not in items.jsonl. Restore that file, or replace it with the output of "
            "`bigtom expand` for the run's split, suite and seed."
        )
    for result in run.results:
        item = items[result.item_id]
        is_checked = result.status != "error" and not result.quality and item.kind in LETTERED
        if is_checked and result.correct != KINDS[item.kind].score(item, result.choice):
            raise InputError(f"{file}: 'correct' disagrees with the key of {item.id}. Delete that row.")
    if len({result.place for result in run.results}) < len(run.results):
        raise InputError(f"{file}: an answer stands twice. Remove the repeated rows.")
