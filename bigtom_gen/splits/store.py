"""A split's folder."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from bigtom_gen.causal.template import Template, load_template
from bigtom_gen.errors import InputError
from bigtom_gen.files import StrPath, bundled, read_manifest, read_records, release, write_lines
from bigtom_gen.records import Item, Scenario
from bigtom_gen.suites import load_suite

FORMAT = 1
BUILTIN = "builtin"
OWN_TEMPLATE = "template.yaml"


class Role(BaseModel):
    """A model that helped to make a split. An imported split knows its generator by label alone."""

    label: str
    spec: str | None = None


class SplitManifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT
    release: str = release()
    template: str = "tom"
    generator: Role | None = None
    verifier: Role | None = None
    reviser: Role | None = None
    imported: dict[str, str] | None = None
    generation: dict[str, Any] | None = None

    @property
    def roles(self) -> dict[str, Role]:
        roles = {"generator": self.generator, "verifier": self.verifier, "reviser": self.reviser}
        return {name: role for name, role in roles.items() if role}

    def to_json(self) -> str:
        return self.model_dump_json(indent=2, exclude_none=True)


@dataclass
class Split:
    """A folder of scenarios."""

    path: Path
    manifest: SplitManifest
    scenarios: list[Scenario]

    @property
    def name(self) -> str:
        return BUILTIN if self.path == bundled("data") / BUILTIN else str(self.path)

    def template(self, override: StrPath | None = None) -> Template:
        own = self.manifest.template == OWN_TEMPLATE
        return load_template(override or (self.path / OWN_TEMPLATE if own else self.manifest.template))

    def save(self) -> None:
        write_lines(self.path / "scenarios.jsonl", (scenario.model_dump_json() for scenario in self.scenarios))
        write_lines(self.path / "split.json", [self.manifest.to_json()])


def load_split(split: StrPath | Split) -> Split:
    """Open a split's folder, or the bundled split by the name `builtin`."""
    if isinstance(split, Split):
        return split
    path = bundled("data") / BUILTIN if split == BUILTIN else Path(split)
    if not (path / "split.json").is_file():
        raise InputError(
            f"{split}: not a split (it has no split.json). Make one with `bigtom generate` or `bigtom import`, "
            f"or use `{BUILTIN}`."
        )
    manifest = read_manifest(path / "split.json", SplitManifest, FORMAT)
    scenarios = read_records(path / "scenarios.jsonl", Scenario)
    for scenario_id, count in Counter(scenario.id for scenario in scenarios).items():
        if count > 1:
            raise InputError(f"{path / 'scenarios.jsonl'}: {count} scenarios have the id {scenario_id!r}. Change one.")
    return Split(path, manifest, scenarios)


def find_target(split: StrPath) -> tuple[Path, Split | None]:
    """Check a folder that is about to be written as a split, and return what it holds already."""
    if split == BUILTIN:
        raise InputError(f"{BUILTIN!r} is the name of the bundled split. Choose another folder.")
    path = Path(split)
    if (path / "split.json").exists():
        return path, load_split(path)
    for name in ("scenarios.jsonl", "rejected.jsonl", "run.json"):
        if (path / name).exists() and (path / name).stat().st_size:
            raise InputError(f"{path} holds {name} but is not a split. Choose a new folder.")
    return path, None


def expand(
    split: StrPath | Split, suite: StrPath = "paper", *, seed: int = 0, template: StrPath | None = None
) -> Iterator[Item]:
    """Yield each scenario of a split under each condition of a suite."""
    split = load_split(split)
    return load_suite(suite, split.template(template)).expand(split.scenarios, seed)
