"""A run's folder."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from bigtom_gen.errors import InputError
from bigtom_gen.files import StrPath, read_manifest, read_records, release, write_lines
from bigtom_gen.records import Item
from bigtom_gen.splits.store import Role
from bigtom_gen.suites import Layout

FORMAT = 1
Scoring = Literal["text", "logprob"]
Status = Literal["answered", "unparsed", "truncated", "refused", "error"]


class Result(BaseModel):
    """A row of results.jsonl. `choice` and `logprobs` follow the item's own options, and `order` is as shown."""

    item_id: str
    model: str
    method: str
    status: Status
    reply: str | None = None
    reasoning: str | None = None
    choice: int | None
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

    @property
    def series(self) -> tuple[Any, ...]:
        """What rows must share to be pooled."""
        return self.model, self.method, self.scoring, tuple(sorted(self.settings.items())), self.prompt, self.grader

    @property
    def place(self) -> tuple[Any, ...]:
        """What a later row must share to replace this one. A new cap, grader or prompt corrects the same measure."""
        settings = tuple(sorted(pair for pair in self.settings.items() if pair[0] != "max_tokens"))
        return self.model, self.method, self.scoring, settings, self.item_id, self.order, self.sample


class SplitUsed(BaseModel):
    name: str
    roles: dict[str, Role] = {}


class ModelUsed(BaseModel):
    spec: str
    identity: str


class RunManifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT
    release: str = release()
    kind: Literal["eval"] = "eval"
    split: SplitUsed
    suite: str
    seed: int
    table: Layout = Layout()
    models: dict[str, ModelUsed] = {}
    commands: list[dict[str, Any]] = []


@dataclass
class Run:
    """A folder with models' answers to items."""

    path: Path
    manifest: RunManifest
    items: list[Item] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    def add(self, results: Iterable[Result]) -> None:
        self.results = list({result.place: result for result in (*self.results, *results)}.values())

    def save(self) -> None:
        # In this order, a folder left between two writes has no result without its item and model.
        write_lines(self.path / "run.json", [self.manifest.model_dump_json(indent=2)])
        write_lines(self.path / "items.jsonl", (item.to_json() for item in self.items))
        write_lines(self.path / "results.jsonl", (result.model_dump_json() for result in self.results))


def load_run(run: StrPath | Run) -> Run:
    """Open a run's folder."""
    if isinstance(run, Run):
        return run
    path = Path(run)
    if not (path / "run.json").is_file():
        raise InputError(f"{path}: not a run (it has no run.json). Make one with `bigtom eval`, or let that finish.")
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
        if result.status != "error" and result.correct != (result.choice == item.answer):
            raise InputError(f"{file}: 'correct' disagrees with the key of {item.id}. Restore the edited file.")
    if len({result.place for result in run.results}) < len(run.results):
        raise InputError(f"{file}: an answer stands twice. Remove the repeated rows.")
