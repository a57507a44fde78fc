"""A run's folder."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from bigtom_gen.errors import InputError
from bigtom_gen.files import StrPath, read_manifest, read_records, release, write_lines
from bigtom_gen.records import Choice, Item
from bigtom_gen.splits.store import Role, Split
from bigtom_gen.suites import Layout

FORMAT = 1
Scoring = Literal["text", "logprob"]
Status = Literal["answered", "unparsed", "truncated", "refused", "error"]


def _if_given() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class StepTaken(BaseModel):
    """A method's first step. Rows that have the same `call` share it."""

    call: str
    reply: str | None
    input_tokens: int | None
    output_tokens: int | None


class Result(BaseModel):
    """A row of results.jsonl. `choice` and `logprobs` follow the item's own options, and `order` is as shown."""

    item_id: str
    model: str
    method: str
    status: Status
    reply: str | None = None
    reasoning: str | None = None
    choice: Choice
    correct: bool | None
    order: tuple[int, ...]
    sample: int
    scoring: Scoring
    logprobs: list[float] | None = None
    settings: dict[str, Any] = {}
    prompt: str | None = None
    grader: str | None = None
    graded: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str | None = None
    first_step: StepTaken | None = _if_given()
    # The point of a rating item's scale, from 1.
    rating: int | None = _if_given()
    # Of a study: who answered, how long they took, and what they made of an item that they rated.
    participant: str | None = _if_given()
    seconds: float | None = _if_given()
    quality: dict[str, int] | None = _if_given()

    @property
    def series(self) -> tuple[Any, ...]:
        """What rows must share to be pooled."""
        return self.model, self.method, self.scoring, tuple(sorted(self.settings.items())), self.prompt, self.grader

    @property
    def place(self) -> tuple[Any, ...]:
        """What a later row must share to replace this one. A new cap, grader or prompt corrects the same measure."""
        settings = tuple(sorted(pair for pair in self.settings.items() if pair[0] != "max_tokens"))
        return self.model, self.method, self.scoring, settings, self.item_id, self.order, self.sample, self.participant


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


class _Kind(BaseModel):
    kind: str = "eval"


class RunManifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT
    release: str = release()
    kind: Literal["eval", "study"] = "eval"
    split: SplitUsed
    # Of a study: its design, and the further splits whose items are rated.
    study: dict[str, Any] | None = _if_given()
    mixed_with: list[SplitUsed] | None = _if_given()
    suite: str
    seed: int
    table: Layout = Layout()
    models: dict[str, ModelUsed] = {}
    commands: list[dict[str, Any]] = []


@dataclass
class Run:
    """A folder with models' or people's answers to items."""

    path: Path
    manifest: RunManifest
    items: list[Item] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<run {self.path}: {len(self.results):,} answers to {len(self.items):,} items>"

    def add(self, results: Iterable[Result]) -> None:
        self.results = list({result.place: result for result in (*self.results, *results)}.values())

    def save(self) -> None:
        # In this order, a folder left between two writes has no result without its item and model.
        write_lines(self.path / "run.json", [self.manifest.model_dump_json(indent=2)])
        write_lines(self.path / "items.jsonl", (item.to_json() for item in self.items))
        write_lines(self.path / "results.jsonl", (result.model_dump_json() for result in self.results))


def holds_run(folder: Path, kind: str) -> bool:
    """Check a folder that is about to be written as a run of this kind."""
    if not (folder / "run.json").exists():
        for name in ("split.json", "results.jsonl", "items.jsonl", "episodes.jsonl"):
            if (folder / name).exists():
                raise InputError(f"{folder} holds {name} but is not a run. Give the run a folder of its own.")
        return False
    if (found := run_kind(folder)) != kind:
        raise InputError(f"{folder} holds a run of `bigtom {found}`. Give this run a folder of its own.")
    return True


def existing_run(folder: Path, kind: str) -> Run | None:
    return load_run(folder) if holds_run(folder, kind) else None


def run_kind(run: StrPath | Run) -> str:
    if isinstance(run, Run):
        return run.manifest.kind
    if not Path(run, "run.json").is_file():
        raise InputError(f"{run}: not a run (it has no run.json). Make one with `bigtom eval`, or let that finish.")
    return read_manifest(Path(run, "run.json"), _Kind, FORMAT).kind


def load_run(run: StrPath | Run) -> Run:
    """Open a run's folder."""
    if isinstance(run, Run):
        return run
    if run_kind(path := Path(run)) == "play":
        raise InputError(f"{path} holds episodes of a game, and no answers to items. `bigtom report` shows it.")
    loaded = Run(path, read_manifest(path / "run.json", RunManifest, FORMAT))
    if (path / "results.jsonl").exists():
        loaded.items = read_records(path / "items.jsonl", Item)
        loaded.results = read_records(path / "results.jsonl", Result)
    _check(loaded)
    return loaded


def _check(run: Run) -> None:
    items, file = {item.id: item for item in run.items}, run.path / "results.jsonl"
    for result in run.results:
        if (item := items.get(result.item_id)) is None:
            raise InputError(f"{file}: the item {result.item_id} is not in items.jsonl. Restore that file.")
        if result.status != "error" and not result.quality and result.correct != item.mark(result.choice):
            raise InputError(f"{file}: 'correct' disagrees with the key of {item.id}. Restore the edited file.")
    if len({result.place for result in run.results}) < len(run.results):
        raise InputError(f"{file}: an answer stands twice. Remove the repeated rows.")
