"""Changing a split by hand. Every change is noted in its scenario's provenance, under `review`."""

from bisect import insort
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from math import inf
from typing import Any

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import StrPath, read_records, write_lines
from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import one_line
from bigtom_gen.families.suites import fitting_suites
from bigtom_gen.generation.forms import Finding
from bigtom_gen.generation.ledger import REJECTED, Rejected, counts
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.store.locks import locked
from bigtom_gen.store.splits import Split, check_length, load_split, unfilled


class Stale(InputError):
    """The scenario has changed since the version that an edit was made to."""


@dataclass(frozen=True)
class Entry:
    """A scenario, which is rejected if it has findings."""

    scenario: Scenario
    findings: Sequence[Finding] = ()

    @property
    def accepted(self) -> bool:
        return not self.findings

    @property
    def history(self) -> list[dict[str, Any]]:
        return list(self.scenario.provenance.get("review", ()))

    @property
    def version(self) -> str:
        return digest(self.scenario.model_dump(), self.accepted)[:16]

    def noting(self, action: str, *, changes: bool = True, **more: object) -> "Entry":
        """`changes` says whether the step gives the split other items."""
        step = {"action": action, "changes": changes, "time": datetime.now(UTC).isoformat(timespec="seconds")}
        review = [*self.history, step | {name: value for name, value in more.items() if value}]
        provenance = self.scenario.provenance | {"review": review}
        return Entry(self.scenario.model_copy(update={"provenance": provenance}), self.findings)

    def edited(self, texts: Mapping[str, str], **more: Any) -> "Entry":
        """The id stays, so that runs and studies still know the scenario. Its items get new ids from their content."""
        slots = self.scenario.slots
        after = {name: one_line(text) for name, text in texts.items() if one_line(text) != slots.get(name, "")}
        if not after:
            return self
        changed = Entry(self.scenario.model_copy(update={"slots": slots | after}), self.findings)
        return changed.noting("edit", before={name: slots.get(name, "") for name in after}, after=after, **more)

    def before_last_edit(self) -> Scenario:
        edits = [step for step in self.history if step["action"] == "edit"]
        return self.scenario.model_copy(update={"slots": self.scenario.slots | (edits[-1]["before"] if edits else {})})

    def accepting(self, note: str) -> "Entry":
        overruled = [finding.model_dump() for finding in self.findings]
        return Entry(self.scenario).noting("accept", changes=not self.accepted, note=note, overruled=overruled)

    def rejecting(self, note: str) -> "Entry":
        findings = [*self.findings, Finding(fault="rejected_in_review", slot="", detail=note, check="review")]
        return Entry(self.scenario, findings).noting("reject", changes=self.accepted, note=note)


class Editor:
    """Reads the folder anew for each step, since other commands may write to it. Writers hold the folder's lock."""

    def __init__(self, split: StrPath | Split, suites: Sequence[StrPath] = ()) -> None:
        self.split = load_split(split)
        self.is_read_only = self.split.is_bundled
        template = self.split.template()
        known = self.split.scenarios or [entry.scenario for entry in self.entries().values()]
        self.recipe = Recipe.of(template, fitting_suites(suites, template, known))
        named = {suite.name for suite in self.recipe.suites}
        every = fitting_suites((), template, known) if suites else []
        self._others = [suite for suite in every if suite.name not in named]
        self.has_lock = False

    def locked(self) -> AbstractContextManager[None]:
        """While a model works for the review, the review has the lock already."""
        return nullcontext() if self.has_lock else locked(self.split.path)

    def entries(self) -> dict[str, Entry]:
        found = {scenario.id: Entry(scenario) for scenario in load_split(self.split.path).scenarios}
        path = self.split.path / REJECTED
        for rejected in read_records(path, Rejected) if path.exists() else ():
            entry = Entry(Scenario(**rejected.model_dump(exclude={"findings"})), rejected.findings)
            # A move that was cut off leaves a scenario in both files, and the later step holds.
            if rejected.id not in found or len(entry.history) > len(found[rejected.id].history):
                found[rejected.id] = entry
        return found

    def entry(self, scenario_id: str, version: str | None = None) -> Entry:
        if (entry := (entries := self.entries()).get(scenario_id)) is None:
            raise InputError(unknown("scenario", scenario_id, entries))
        if version is not None and version != entry.version:
            raise Stale("This scenario was changed elsewhere after you opened it, so nothing was saved.")
        return entry

    def items(self, scenario: Scenario) -> Iterator[Item]:
        """Raises InputError where the scenario would keep its split from being expanded."""
        check_length(scenario, f"scenario {scenario.id}")
        for suite in self.recipe.suites:
            yield from suite.expand([scenario])

    def check_other_suites(self, before: Scenario, after: Scenario) -> None:
        """An edit must not break a suite of the split that the review does not show."""
        for suite in self._others if before.slots != after.slots else ():
            if not suite.lacking(before):
                list(suite.expand([after]))

    def store(self, entry: Entry) -> None:
        """A scenario that is let in goes to the place of its turn, or last if it has none."""
        for name in entry.scenario.slots:
            if name not in self.recipe.template.spec.slots and any(name in s.get("after", ()) for s in entry.history):
                raise InputError(unknown("slot", name, self.recipe.template.spec.slots))
        check_length(entry.scenario, f"scenario {entry.scenario.id}")
        if entry.accepted:
            list(self.items(entry.scenario))
        entries, split = self.entries(), unfilled(self.split.path)
        before, was_accepted = _texts(entries), entry.scenario.id in entries and entries[entry.scenario.id].accepted
        if entry.accepted and entry.scenario.id in entries:
            self.check_other_suites(entries[entry.scenario.id].scenario, entry.scenario)
        entries[entry.scenario.id] = entry
        split.scenarios = [each.scenario for each in entries.values() if each.accepted]
        if entry.accepted and not was_accepted:
            split.scenarios.remove(entry.scenario)
            insort(split.scenarios, entry.scenario, key=lambda each: each.turn.number if each.turn else inf)
        rejected = [Rejected(**e.scenario.model_dump(), findings=[*e.findings]) for e in entries.values() if e.findings]
        if _texts(entries) != before:
            split.manifest.revision = (split.manifest.revision or 0) + 1
        if split.manifest.generation:
            split.manifest.generation |= counts(split.scenarios, rejected)
        # The revision goes first, then the file that gains the scenario, so that a crash can lose neither.
        files: dict[str, Sequence[Scenario]] = {REJECTED: rejected, "scenarios.jsonl": split.scenarios}
        write_lines(split.path / "split.json", [split.manifest.to_json()])
        for name in sorted(files, key=lambda name: (name == REJECTED) == entry.accepted):
            write_lines(split.path / name, (scenario.model_dump_json() for scenario in files[name]))


def _texts(entries: Mapping[str, Entry]) -> list[dict[str, str]]:
    return [entry.scenario.slots for entry in entries.values() if entry.accepted]
