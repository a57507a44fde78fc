"""A split while it is being generated: which attempts were accepted, and which rejected."""

from bisect import insort
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import bundled, read_records, read_text, write_lines
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.families.causal.template import Template
from bigtom_gen.generation.attempts import Attempt
from bigtom_gen.generation.duplicates import Neighbours
from bigtom_gen.generation.forms import Finding
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.store.canaries import canary_of
from bigtom_gen.store.splits import OWN_SUITE, OWN_TEMPLATE, Split, SplitManifest, find_target

REJECTED = "rejected.jsonl"
# What a split's scenarios have in common, and so what may not change when it is extended.
_FIXED = ("template", "suites", "seed", "topics")


class Rejected(Scenario):
    findings: list[Finding]


class Ledger:
    def __init__(self, path: Path, manifest: SplitManifest, recipe: Recipe) -> None:
        _, existing = find_target(path)
        self._recipe = recipe
        self.rejected = read_records(path / REJECTED, Rejected) if existing and (path / REJECTED).exists() else []
        self.split = Split(path, manifest, existing.scenarios if existing else [])
        if existing and (existing.scenarios or self.rejected):
            _refuse_mixing(existing, manifest, [*existing.scenarios, *self.rejected])
            _refuse_another_graph(existing, recipe.template)
            manifest.revision = existing.manifest.revision
        self.neighbours = Neighbours(recipe, self.split.scenarios)

    @property
    def decided(self) -> set[int]:
        return set(map(_attempt, (*self.split.scenarios, *self.rejected)))

    def enter(self, attempt: Attempt, provenance: Mapping[str, Any]) -> None:
        # Checked again, since attempts that ran together have not seen each other.
        findings = attempt.findings or self.neighbours.check(attempt.slots)
        others = [*self.split.scenarios, *self.rejected]
        # The canary is that of the first attempt, also where a failed call held that up.
        is_first = all(attempt.number < _attempt(each) for each in others)
        scenario = scenario_of(attempt, provenance, [] if is_first else others)
        for each in others if is_first else ():
            each.provenance["canary"] = scenario.provenance["canary"]
        if findings:
            insort(self.rejected, Rejected(**scenario.model_dump(), findings=findings), key=_attempt)
        else:
            # An attempt that a failed call held up takes the place that it would have had.
            insort(self.split.scenarios, scenario, key=_attempt)
            self.neighbours.add(scenario.id, scenario.slots)

    def save(self) -> None:
        split, template = self.split, self._recipe.template
        split.manifest.generation = (split.manifest.generation or {}) | counts(split.scenarios, self.rejected)
        if not template.is_bundled:
            write_lines(split.path / OWN_TEMPLATE, [read_text(template.path).rstrip("\n")])
        for suite in self._recipe.suites[:1]:
            if suite.path and suite.conditions and suite.path.parent != bundled("conditions"):
                write_lines(split.path / OWN_SUITE, [read_text(suite.path).rstrip("\n")])
        split.save()
        write_lines(split.path / REJECTED, (scenario.model_dump_json() for scenario in self.rejected))


def scenario_of(attempt: Attempt, provenance: Mapping[str, Any], others: Sequence[Scenario]) -> Scenario:
    own = {"attempt": attempt.number, "steering": attempt.steering, "revisions": attempt.revisions}
    provenance = {key: value for key, value in provenance.items() if key != "reviser" or attempt.revisions}
    scenario = Scenario.numbered(attempt.number, attempt.slots, **provenance, **own, blind=attempt.blind)
    scenario.provenance["canary"] = canary_of([scenario, *others])
    return scenario


def counts(accepted: Sequence[Scenario], rejected: Sequence[Scenario]) -> dict[str, int]:
    revised = sum(bool(scenario.provenance.get("revisions")) for scenario in accepted)
    return {"accepted": len(accepted), "revised": revised, "rejected": len(rejected)}


def _attempt(scenario: Scenario) -> int:
    return int(scenario.provenance.get("attempt", 0))


def _refuse_mixing(existing: Split, wanted: SplitManifest, decided: list[Scenario]) -> None:
    if existing.manifest.generation is None:
        raise InputError(f"{existing.path} is an imported split, which cannot be extended. Choose a new folder.")

    def fixed(manifest: SplitManifest) -> dict[str, object]:
        roles = {
            name: f"{role.label}={role.spec}" if role.label != role.spec else role.spec
            for name, role in manifest.roles.items()
        }
        return roles | {key: (manifest.generation or {}).get(key) for key in _FIXED}

    before, now = fixed(existing.manifest), fixed(wanted)
    # A role that has left no mark, perhaps because its name was mistyped, can still change hands.
    if not any(scenario.provenance.get("revisions") for scenario in decided):
        before.pop("reviser", None)
    if not existing.scenarios:
        before.pop("verifier", None)
    for key in before:
        if before[key] != now[key]:
            raise InputError(
                f"{existing.path} was made with {key} {before[key]}, not {now[key]}. "
                f"Give the same {key} to extend it, or choose a new folder; a copy of journal.sqlite in it "
                "saves repeating calls."
            )


def _refuse_another_graph(existing: Split, template: Template) -> None:
    """Briefs and rules may be mended on the way, but what was verified must keep its items and keys."""
    before, now = existing.template().spec, template.spec
    if before.variables != now.variables or before.slots.keys() != now.slots.keys():
        raise InputError(
            f"{template.path} has other variables or slots than the template that {existing.path} was made with. "
            "Choose a new folder."
        )
