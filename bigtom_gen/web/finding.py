"""The review's search and filter."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from bigtom_gen.generation.editing import Entry

MARKS = ("accepted", "rejected", "edited", "unreviewed")
_KEYBOARD = str.maketrans("‘’\u02bc“”\u2010\u2011–—øłđı", "'''\"\"----oldi")


@dataclass(frozen=True)
class Search:
    """It is passed on in each link, so that Next keeps to it."""

    q: str
    status: str

    @classmethod
    def of(cls, given: Mapping[str, str]) -> "Search":
        return cls(given.get("q", ""), given.get("status", ""))

    def link(self, **more: object) -> str:
        return urlencode(more | {name: value for name, value in vars(self).items() if value})

    def found(self, entries: Iterable[Entry]) -> list[Entry]:
        sought = _as_typed(self.q).split()
        listed = (each for each in entries if self.status in ("", *marks(each)))
        kept = (each for each in listed if not sought or all(map(_text(each).__contains__, sought)))
        return sorted(kept, key=lambda entry: entry.scenario.id)


def marks(entry: Entry) -> list[str]:
    actions = {step["action"] for step in entry.history}
    holds = (entry.accepted, not entry.accepted, "edit" in actions, not actions - {"add", "note"})
    return [mark for mark, held in zip(MARKS, holds, strict=True) if held]


def _text(entry: Entry) -> str:
    scenario = entry.scenario
    findings = (text for finding in entry.findings for text in (finding.fault, finding.detail))
    steering, notes = scenario.provenance.get("steering", {}).values(), (s.get("note", "") for s in entry.history)
    return _as_typed(" ".join([scenario.id, *scenario.slots.values(), *findings, *steering, *notes]))


def _as_typed(text: str) -> str:
    """Without case, accents or curly quotation marks."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_KEYBOARD))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
