"""What a template's YAML file holds."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from bigtom_gen.core.errors import unknown
from bigtom_gen.core.files import StrPath, bundled, find_yaml, read_text
from bigtom_gen.core.yaml_files import MAX_BYTES, Place, Strict, load_yaml
from bigtom_gen.families.causal.graph import Graph, Variable


class Rule(Strict):
    """A check on one slot that needs no model. Breaking any of its clauses is the named fault."""

    fault: str
    mentions: list[str] = []
    omits: list[str] = []
    avoids: list[str] = []
    hides: tuple[str, str] | None = None


class Slot(Strict):
    about: str
    example: str | None = None
    form: Literal["sentence", "question", "phrase"] = "sentence"
    stage: str = "story"
    optional: bool = False
    may_be_empty: bool = False
    steered: bool = False
    rules: list[Rule] = []


class Stage(Strict):
    """Slots that are written together, with the advice and the faults that concern them."""

    brief: str = ""
    faults: dict[str, str] = {}


class TemplateFile(Strict):
    name: str
    brief: str = ""
    suites: list[str] = []
    more_suites: list[str] = []
    steering: list[str] = []
    slots: dict[str, Slot] = Field(min_length=1)
    variables: dict[str, Variable] = Field(min_length=1)
    stages: dict[str, Stage] = {"story": Stage()}


@dataclass(frozen=True, eq=False)
class Template:
    path: Path
    spec: TemplateFile
    graph: Graph

    @property
    def is_bundled(self) -> bool:
        return self.path.parent == bundled("templates")


def load_template(name: StrPath) -> Template:
    """Load and check a bundled template by its name, or any other by its path."""
    path = find_yaml("template", name, bundled("templates"))
    return _compiled(path, read_text(path, MAX_BYTES))


@lru_cache(maxsize=16)
def _compiled(path: Path, text: str) -> Template:
    """A command loads its template several times. The `text` keeps an edited file apart."""
    spec = load_yaml(path, TemplateFile)
    _check_slots(spec, Place(path) / "slots")
    return Template(path, spec, Graph(spec.slots).extended(spec.variables, Place(path) / "variables"))


def _check_slots(spec: TemplateFile, place: Place) -> None:
    faults = {fault: None for stage in spec.stages.values() for fault in stage.faults}
    for name, slot in spec.slots.items():
        references: list[tuple[str, str, dict[str, Any]]] = [("stage", slot.stage, spec.stages)]
        for rule in slot.rules:
            references.append(("fault", rule.fault, faults))
            references += [("slot", other, spec.slots) for other in (*rule.mentions, *rule.omits, *(rule.hides or ()))]
        for kind, reference, known in references:
            if reference not in known:
                raise (place / name).error(unknown(kind, reference, known))
