"""What an edit does to a scenario's items."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.generation.editing import Editor
from bigtom_gen.generation.forms import Finding
from bigtom_gen.generation.rules import check_slots

# A text in pieces, each with whether it is new.
Marked = list[tuple[str, bool]]


@dataclass(frozen=True)
class Changed:
    item: Item
    story: Marked
    question: Marked
    options: list[Marked]


@dataclass(frozen=True)
class Preview:
    """`fault` says why no items can be made, and `removed` which suites lose some."""

    fault: str
    warnings: list[Finding]
    removed: str
    changed: list[Changed]
    inferences: dict[tuple[str, str], list[Item]]


def preview(editor: Editor, stored: Scenario, edited: Scenario) -> Preview:
    before, after, fault = list[Item](), list[Item](), ""
    with suppress(InputError):
        before = list(editor.items(stored))
    try:
        after = before if edited is stored and before else list(editor.items(edited))
        editor.check_other_suites(stored, edited)
    except InputError as error:
        fault = str(error)
    ids, earlier = {item.id for item in before}, {(item.suite, item.condition): item for item in before}
    changed = [_changed(item, earlier.get((item.suite, item.condition))) for item in after if item.id not in ids]
    inferences = grouped(after, lambda item: (item.suite, item.inference))
    warnings = check_slots(editor.recipe, edited.slots)
    return Preview(fault, warnings, "" if fault else _removed(before, after), changed, inferences)


def _removed(before: Sequence[Item], after: Sequence[Item]) -> str:
    had, has = (Counter(item.suite for item in items) for items in (before, after))
    return ", and ".join(f"{suite} from {had[suite]} items to {has[suite]}" for suite in had - has)


def _changed(item: Item, old: Item | None) -> Changed:
    story, question, options = (old.story, old.question, old.options) if old else ("", "", ())
    nearest = (max(options or [""], key=lambda each: SequenceMatcher(None, each, own).ratio()) for own in item.options)
    marked = list(map(_marked, nearest, item.options))
    return Changed(item, _marked(story, item.story), _marked(question, item.question), marked)


def _marked(old: str, new: str) -> Marked:
    before, after = (re.findall(r"\s*\S+", text) for text in (old, new))
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [("".join(after[start:end]), step != "equal") for step, _, _, start, end in steps if end > start]
