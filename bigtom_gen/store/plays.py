"""The folder of a run of `bigtom play`. Its measures are stored as tables, so that a report needs to know no game."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, read_manifest, read_records, release, write_lines
from bigtom_gen.store.frames import Frame, frame_of
from bigtom_gen.store.runs import FORMAT, ModelUsed, run_kind

SCRIPTED = "scripted"


class Attempt(BaseModel):
    """A model's reply, and why it was not taken if it was not."""

    reply: str | None
    status: Literal["legal", "illegal", "unreadable"]
    fault: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class Move(BaseModel):
    """`made` is None for a pass. A scripted player has no attempts."""

    seat: int
    kind: str
    made: dict[str, Any] | None = None
    attempts: list[Attempt] = []


class Episode(BaseModel):
    """Episodes of one `number` start alike in every `arm`. Those of one `unit` are not independent.

    The measures are computed from `records`. `moves` keep the reply and any fault of every attempt.
    """

    number: int
    arm: str
    unit: str
    players: list[str]
    setup: dict[str, Any] = {}
    outcome: dict[str, Any] = {}
    records: list[dict[str, Any]] = []
    moves: list[Move] = []
    transcript: list[str] = []


class MeasureCell(BaseModel):
    """A figure as it is stored. `beside` says what it is where it stands beside a model's answers about beliefs."""

    value: float
    low: float | None = None
    high: float | None = None
    episodes: int | None = None
    form: Literal["share", "number", "count"] = "number"
    beside: str = ""


class MeasureRow(BaseModel):
    player: str
    label: str
    cells: dict[str, MeasureCell]


class Measure(BaseModel):
    """A table. With `axes` it is plotted: its `points` by player, or else a line for each column over the turns."""

    title: str
    note: str
    rows: list[MeasureRow]
    axes: tuple[str, str] | None = None
    points: dict[str, list[tuple[float, float]]] = {}


class PlayManifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT
    release: str = release()
    kind: Literal["play"] = "play"
    game: str
    options: dict[str, Any]
    # A hash of the rules or situations.
    materials: str = ""
    players: list[str]
    judge: str | None = None
    models: dict[str, ModelUsed] = {}
    settings: dict[str, Any] = {}
    seed: int
    # The episodes that were asked for, in each arm.
    wanted: dict[str, int] = {}


@dataclass
class Play:
    """A folder with episodes of a game."""

    path: Path
    manifest: PlayManifest
    episodes: list[Episode] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<run {self.path}: {len(self.episodes):,} episodes of {self.manifest.game}>"

    def to_pandas(self) -> Frame:
        """A row for each episode."""
        return frame_of([episode.model_dump() for episode in self.episodes], Episode.model_fields)

    @property
    def missing(self) -> int:
        return sum(self.manifest.wanted.values()) - len(self.episodes)

    def save_manifest(self) -> None:
        write_lines(self.path / "run.json", [self.manifest.model_dump_json(indent=2)])

    def save(self) -> None:
        self.save_manifest()
        write_lines(self.path / "measures.jsonl", (measure.model_dump_json() for measure in self.measures))
        write_lines(self.path / "episodes.jsonl", (episode.model_dump_json() for episode in self.episodes))


def load_play(run: StrPath | Play) -> Play:
    if isinstance(run, Play):
        return run
    if (kind := run_kind(run)) != "play":
        raise InputError(f"{run} holds a run of `bigtom {kind}`. Give one of `bigtom play`.")
    play = Play(Path(run), read_manifest(Path(run, "run.json"), PlayManifest, FORMAT))
    if (play.path / "episodes.jsonl").exists():
        play.episodes = read_records(play.path / "episodes.jsonl", Episode)
        play.measures = read_records(play.path / "measures.jsonl", Measure)
    return play
