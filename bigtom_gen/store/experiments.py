"""An experiment's folder, which holds a run for each suite."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bigtom_gen.core.files import read_manifest, release

FORMAT = 1
EXPERIMENT = "experiment.json"


class ExperimentManifest(BaseModel):
    format: int = FORMAT
    release: str = release()
    runs: list[str]


def experiment_runs(given: object) -> list[Path]:
    """If this is an experiment's folder, those of the runs that it has or is to have."""
    if not (isinstance(given, str | Path) and Path(given, EXPERIMENT).is_file()):
        return []
    wanted = read_manifest(Path(given, EXPERIMENT), ExperimentManifest, FORMAT).runs
    found = sorted(path.parent.name for path in Path(given).glob("*/run.json"))
    return [Path(given, Path(name).name) for name in dict.fromkeys([*wanted, *found])]


def runs_in(given: Iterable[Any]) -> list[Any]:
    """An experiment's folder stands for its runs."""
    begun = ([path for path in experiment_runs(each) if (path / "run.json").exists()] or [each] for each in given)
    return [run for own in begun for run in own]
