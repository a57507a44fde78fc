"""A split's folder."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from bigtom_gen.core.errors import InputError, require_at_least
from bigtom_gen.core.files import (
    StrPath,
    as_list,
    bundled,
    find_yaml,
    read_manifest,
    read_records,
    release,
    stream_records,
    write_bytes,
    write_lines,
)
from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import Levels
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.families.causal.template import Template, load_template
from bigtom_gen.families.fixed import Fixed
from bigtom_gen.families.suites import Suite, SuiteLike, bundled_suites, load_suite
from bigtom_gen.store.frames import Frame, flattened, items_frame, scenarios_frame
from bigtom_gen.store.turns import with_turns

FORMAT = 1
BUILTIN = "builtin"
OWN_TEMPLATE, OWN_SUITE, OWN_ITEMS = "template.yaml", "suite.yaml", "items.jsonl"
MAX_SLOT = 10_000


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
    # How often a review has changed the scenarios.
    revision: int | None = None

    @property
    def roles(self) -> dict[str, Role]:
        roles = {"generator": self.generator, "verifier": self.verifier, "reviser": self.reviser}
        return {name: role for name, role in roles.items() if role}

    def to_json(self) -> str:
        return self.model_dump_json(indent=2, exclude_none=True)


@dataclass
class Split:
    """A folder of scenarios, or of imported questions, whose clusters stand for scenarios."""

    path: Path
    manifest: SplitManifest
    scenarios: list[Scenario]

    def __repr__(self) -> str:
        return f"<split {self.name}: {len(self.scenarios):,} scenarios>"

    @property
    def is_bundled(self) -> bool:
        return self.path.parent == bundled("data")

    @property
    def name(self) -> str:
        return self.path.name if self.is_bundled else str(self.path)

    @property
    def review_roles(self) -> dict[str, list[Role]]:
        """The models that had a part in these scenarios in a review, where a role can change hands at each start."""
        found: dict[str, list[Role]] = {}
        for step in (step for scenario in self.scenarios for step in scenario.provenance.get("review", ())):
            for name, stored in step.get("roles", {}).items():
                if (role := Role.model_validate(stored)) not in found.setdefault(name, []):
                    found[name].append(role)
        return found

    @property
    def questions(self) -> str | None:
        """The name of its one suite, if it holds imported questions."""
        return (self.manifest.imported or {}).get("questions")

    def template(self, override: StrPath | None = None) -> Template:
        if self.questions:
            raise InputError(
                f"{self.name} holds imported questions, which have no template and no other suite. Use it with expand, "
                "eval, audit, study or export, without --suite and --template."
            )
        return load_template(
            override or find_yaml("template", self.manifest.template, bundled("templates"), self.path / "split.json")
        )

    def suite(
        self, name: SuiteLike | None, template: StrPath | None = None, *, levels: Levels = (), any_kind: bool = False
    ) -> Suite:
        if self.questions and not template and name in (None, self.questions, self.path / OWN_SUITE):
            # The one-shot methods take their example from this template.
            name, loaded = self.path / OWN_SUITE, load_template("tom")
        else:
            loaded = self.template(template)
        suite = load_suite(name or (None if loaded.spec.suites else self.made_for()), loaded)
        return self.checked(suite.at(as_list(levels)), any_kind=any_kind)

    def made_for(self) -> StrPath | None:
        """The first suite that it was generated for, unless the template's first was among them."""
        names = (self.manifest.generation or {}).get("suites")
        if not names or next(iter(self.template().spec.suites), None) in names:
            return None
        if (self.path / OWN_SUITE).exists():
            return self.path / OWN_SUITE
        return next((name for name in bundled_suites() if name == names[0]), None)

    def to_pandas(self, suite: SuiteLike | None = None, *, seed: int = 0) -> Frame:
        """A row for each scenario, with a column for each slot; or for each item of a suite or question set."""
        if suite or self.questions:
            return flattened(items_frame(list(expand(self, suite, seed=seed))))
        return scenarios_frame(self.scenarios)

    def checked(self, suite: Suite, *, any_kind: bool = False) -> Suite:
        """Refuse finished items that are of no scenario of this split. Those of a rejected one are left out."""
        if suite.family.kinds and not any_kind:
            raise InputError(f"{suite.name} has answer kinds of its own, which only `eval` and `expand` can use.")
        if isinstance(suite.family, Fixed):
            accepted = {each.id for each in self.scenarios or _Stored(self.path / "scenarios.jsonl")}
            path = self.path / "rejected.jsonl"
            rejected = {each.id for each in read_records(path, Scenario)} if path.exists() else set()
            suite.family.require_scenarios(accepted, rejected, self.name)
        return suite

    def set_apart(self, held_out: Container[str]) -> "Split":
        """The same split, in which these scenarios have only the phrasings that the others lack."""
        return replace(self, scenarios=[each.set_apart(held_out=each.id in held_out) for each in self.scenarios])

    def copy(self, path: Path, scenario_ids: Container[str]) -> None:
        """Save some of the scenarios as a split of their own."""
        for name in (OWN_TEMPLATE, *([OWN_SUITE] if self.questions else [])):
            if (self.path / name).exists():
                write_bytes(path / name, [(self.path / name).read_bytes()])
        if self.questions:
            write_lines(path / OWN_ITEMS, (item.to_json() for item in expand(self) if item.scenario_id in scenario_ids))
        Split(path, self.manifest, [scenario for scenario in self.scenarios if scenario.id in scenario_ids]).save()

    def save(self) -> None:
        write_lines(self.path / "scenarios.jsonl", (scenario.model_dump_json() for scenario in self.scenarios))
        write_lines(self.path / "split.json", [self.manifest.to_json()])


@dataclass(frozen=True)
class _Stored:
    """A file's scenarios, which are read anew each time that they are gone through."""

    path: Path

    def __iter__(self) -> Iterator[Scenario]:
        return with_turns(self._checked(), self.path.parent)

    def _checked(self) -> Iterator[Scenario]:
        ids = set()
        for place, scenario in stream_records(self.path, Scenario):
            if scenario.id in ids:
                raise InputError(f"{place}: 2 scenarios have the id {scenario.id!r}. Change one.")
            ids.add(scenario.id)
            check_length(scenario, place)
            yield scenario


def bundled_splits() -> list[str]:
    return sorted(path.name for path in bundled("data").glob(f"{BUILTIN}*"))


def check_length(scenario: Scenario, place: str) -> None:
    for name, text in scenario.slots.items():
        if len(text) > MAX_SLOT:
            raise InputError(f"{place}: the slot {name} has {len(text):,} characters; the limit is {MAX_SLOT:,}.")


def load_split(split: StrPath | Split) -> Split:
    """Open a split's folder, or a bundled split by its name, such as `builtin`."""
    if not isinstance(split, Split):
        split = unfilled(split)
        split.scenarios = list(_Stored(split.path / "scenarios.jsonl"))
    return split


def unfilled(split: StrPath) -> Split:
    """A split without its scenarios."""
    path = bundled("data") / split if split in bundled_splits() else Path(split)
    if not (path / "split.json").is_file():
        raise InputError(
            f"{split}: not a split (it has no split.json). Make one with `bigtom generate` or `bigtom import`, "
            f"or use a bundled one: {', '.join(bundled_splits())}."
        )
    return Split(path, read_manifest(path / "split.json", SplitManifest, FORMAT), [])


def find_target(split: StrPath) -> tuple[Path, Split | None]:
    """Check a folder that is about to be written as a split, and return what it holds already."""
    if split in bundled_splits():
        raise InputError(f"{split!r} is the name of a bundled split. Choose another folder.")
    path = Path(split)
    if (path / "split.json").exists():
        return path, load_split(path)
    for name in ("scenarios.jsonl", "rejected.jsonl", "run.json"):
        if (path / name).exists() and (path / name).stat().st_size:
            raise InputError(f"{path} holds {name} but is not a split. Choose a new folder.")
    return path, None


def expand(
    split: StrPath | Split,
    suite: SuiteLike | None = None,
    *,
    levels: Levels = (),
    limit: int | None = None,
    seed: int = 0,
    template: StrPath | None = None,
) -> Iterator[Item]:
    """Yield each scenario of a split under each condition of a suite. A folder is read as the items are taken.

    `levels` are those of a ladder, and `limit` keeps the first so many scenarios.
    """
    require_at_least(1, limit=limit)
    opened = split if isinstance(split, Split) else unfilled(split)
    scenarios: Iterable[Scenario] = opened.scenarios if opened is split else _Stored(opened.path / "scenarios.jsonl")
    chosen = opened.suite(suite, template, levels=levels, any_kind=True)
    return chosen.expand(list(islice(scenarios, limit)) if limit else scenarios, seed)
