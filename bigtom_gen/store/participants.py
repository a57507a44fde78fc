"""Who took part in a study and how far they came, as its folder has it. Nothing here knows a platform's id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import read_records, read_text
from bigtom_gen.core.items import Item
from bigtom_gen.store.results import Result
from bigtom_gen.store.runs import Run
from bigtom_gen.store.study_design import Design

EVENTS, RESULTS, EXCLUDED = "events.jsonl", "results.jsonl", "excluded.txt"
Standing = Literal["counted", "unfinished", "failed_check", "excluded_by_researcher"]


class Event(BaseModel):
    """`joined` has a hash of the consent text, `shown` an item or a check with its order, and `checked` the outcome."""

    participant: str
    event: Literal["joined", "shown", "checked"]
    time: float
    consent: str | None = None
    item_id: str | None = None
    check: int | None = None
    order: tuple[int, ...] | None = None
    passed: bool | None = None


@dataclass
class Participant:
    pseudonym: str
    last_seen: float
    shown: list[Event] = field(default_factory=list)
    checks: list[bool] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    @property
    def done(self) -> int:
        return len(self.checks) + len(self.results)

    def note(self, event: Event) -> None:
        self.last_seen = event.time
        self.shown += [event] if event.event == "shown" else []
        self.checks += [bool(event.passed)] if event.event == "checked" else []

    def standing(self, steps: int, excluded: set[str]) -> Standing:
        if self.pseudonym in excluded:
            return "excluded_by_researcher"
        return "failed_check" if not all(self.checks) else "unfinished" if self.done < steps else "counted"


def design_of(run: Run) -> tuple[Design, int]:
    """A study's design, and the pages that a participant has to answer."""
    try:
        return Design.model_validate((run.manifest.study or {})["design"]), int((run.manifest.study or {})["steps"])
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{run.path / 'run.json'}: the study's design is damaged. Restore the file.") from None


def read_participants(run: Run) -> dict[str, Participant]:
    people: dict[str, Participant] = {}
    for event in read_records(run.path / EVENTS, Event):
        people.setdefault(event.participant, Participant(event.participant, event.time)).note(event)
    for result in run.results:
        if result.participant not in people:
            raise InputError(f"{run.path / EVENTS} lacks the participant {result.participant}. Restore that file.")
        people[result.participant].results.append(result)
    return people


def read_excluded(folder: Path, people: dict[str, Participant]) -> set[str]:
    """The pseudonyms that the researcher has listed, one at the start of each line. The rest of it is theirs."""
    excluded = set()
    for place, line in _listed(folder):
        if words := re.findall(r"\w+", line.lower().partition("#")[0]):
            first = words[0]
            if first not in people:
                raise InputError(f"{place}: {unknown('pseudonym', first, people)}")
            if others := [word for word in words if word in people and word != first]:
                raise InputError(
                    f"{place}: {others[0]} follows {first}. Give it a line of its own to exclude it, or put # before "
                    "it to make it a comment."
                )
            excluded.add(first)
    return excluded


def _listed(folder: Path) -> Iterator[tuple[str, str]]:
    """The lines of excluded.txt, in whatever case and with whatever ending an editor has saved it."""
    for path in sorted(folder.iterdir()):
        name = path.name.lower()
        if re.fullmatch(r"exclu(ded?|sions?)(\.(txt|text|csv|md))*", name):
            yield from ((f"{path}, line {n}", line) for n, line in enumerate(read_text(path).splitlines(), 1))
        elif name.startswith("exclu") and not name.endswith(("~", ".bak", ".swp")):
            raise InputError(f"{path} is not read. Save it as plain text named {EXCLUDED}, or move it away.")


# Where splits are mixed, a scenario's id has its split's number and this in front.
MIXED = "::"


def scenario_of(item: Item) -> str:
    """The same in two splits that share a scenario."""
    return item.scenario_id.rpartition(MIXED)[2]
