"""Importing the BigToM authors' `bigtom.csv`, as published or as a spreadsheet saves it again."""

import csv
import io
import logging
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, read_text
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import NEGATIONS, one_line, sentences, words
from bigtom_gen.families.causal.expansion import AmbiguousScenario
from bigtom_gen.families.causal.template import load_template
from bigtom_gen.families.suites import load_suite
from bigtom_gen.store.bigtom_columns import COLUMNS, named_places
from bigtom_gen.store.splits import Role, Split, SplitManifest, check_length, find_target

log = logging.getLogger(__name__)

MAX_BYTES = 100 * 10**6
STORY = ("context", "desire", "initial_percept", "initial_belief", "event")
# Of each pair, the first as a rule shares more words with the slot named third, or else has the negation.
_PAIRS = (
    ("unaware", "aware", None),
    ("unaware_random", "aware_random", None),
    ("belief_old", "belief_new", "initial_belief"),
    ("will_old", "will_new", "action_old"),
)


def import_bigtom(file: StrPath, split: StrPath, *, generator: str | None = None) -> Split:
    """Make a split from a file in the layout of `bigtom.csv`. `generator` names the model that wrote it."""
    file = Path(file)
    path, existing = find_target(split)
    scenarios = _read_scenarios(file)
    if existing and (existing.manifest.generation or existing.scenarios != scenarios):
        raise InputError(f"{path} holds another split already. Choose a new folder.")
    manifest = existing.manifest if existing else SplitManifest()
    manifest.imported = {"file": file.name, "digest": digest([scenario.slots for scenario in scenarios])}
    if generator:
        manifest.generator = Role(label=generator)
    imported = Split(path, manifest, scenarios)
    imported.save()
    return imported


def _read_scenarios(file: Path) -> list[Scenario]:
    paper = load_suite("paper", load_template("tom"))
    scenarios: list[Scenario] = []
    for place, cells in _data_rows(file):
        scenario = Scenario.numbered(len(scenarios) + 1, _slots(cells, place), origin="import")
        check_length(scenario, place)
        try:
            list(paper.expand([scenario]))
        except AmbiguousScenario as error:
            raise InputError(f"{place}, {error}") from None
        scenarios.append(scenario)
    if not scenarios:
        raise InputError(f"{file}: no scenarios found. Each row needs the {len(COLUMNS)} text columns of bigtom.csv.")
    _refuse_exchanged_columns(scenarios, file)
    distinct = {digest(scenario.slots): scenario for scenario in reversed(scenarios)}
    if repeats := len(scenarios) - len(distinct):
        log.warning("%s: %d rows repeat an earlier row, and are left out.", file, repeats)
    return [scenario for scenario in scenarios if distinct[digest(scenario.slots)] is scenario]


def _data_rows(file: Path) -> Iterator[tuple[str, list[str]]]:
    text = read_text(file, MAX_BYTES)
    try:
        tables = [list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ";,\t|"]
    except csv.Error as error:
        raise InputError(f"{file}: not readable as CSV ({error}). Look for a quote that is not closed.") from None
    # Prose holds commas too, but only the true separator follows the questions.
    table = max(tables, key=lambda rows: sum(cell.rstrip().endswith("?") for row in rows for cell in row))
    used = {column for row in table for column, cell in enumerate(row) if cell.strip()}
    started, places = False, None
    for number, row in enumerate(table, 1):
        kept = (cell.strip() for column, cell in enumerate(row) if column in used)
        cells = list(dropwhile(lambda cell: not cell or cell.isdigit(), kept))
        if not any(cells):
            continue
        if not _is_heading(cells, started):
            started = True
            named = places and [row[column].strip() if column < len(row) else "" for column in places]
            yield f"{file}, row {number}", named or cells
        elif sum(map(bool, cells)) > len(COLUMNS) / 2:
            places = named_places([cell.strip() for cell in row], f"{file}, row {number}")


def _is_heading(cells: list[str], started: bool) -> bool:
    """Tell a header, or a title above the data, from a row of data, even a damaged one."""
    filled = [cell for cell in cells if cell]
    if len(sentences(cells[0])) >= len(STORY) - 1 or sum(cell.endswith(".") for cell in filled) > 2:
        return False
    return not started or len(filled) >= len(COLUMNS)


def _slots(cells: list[str], place: str) -> dict[str, str]:
    lines = [one_line(line) for line in cells[0].splitlines() if line.strip()]
    cells = list(map(one_line, cells))
    if len(cells) < len(COLUMNS):
        raise InputError(f"{place}: the row has {len(cells)} columns, and at least {len(COLUMNS)} are needed.")
    for number, (name, cell) in enumerate(zip(COLUMNS, cells, strict=False), 1):
        question = name.endswith("_question")
        if " " not in cell or cell.endswith("?") != question:
            raise InputError(
                f"{place}: column {number} ({name}) should hold a {'question' if question else 'sentence'}, not "
                f"{cell[:60]!r}. The columns are, in order: {', '.join(COLUMNS)}."
            )
    if len(cells) > len(COLUMNS) and " " in cells[len(COLUMNS)] and cells[len(COLUMNS)].endswith("."):
        raise InputError(
            f"{place}: the row has a sentence too many. Quote any cell that holds the separator, "
            "and keep notes after column 19."
        )
    story = sentences(cells[0])
    if len(story) != len(STORY) and len(lines) == len(STORY) and all(line[-1] in '.!?"”' for line in lines):
        story = lines
    if len(story) != len(STORY):
        raise InputError(
            f"{place}: the story has {len(story)} sentences, and {len(STORY)} are needed (context, desire, percept, "
            f"belief, event). They end: {' | '.join(f'…{sentence[-20:]}' for sentence in story[:8])} If that is "
            "misread, give each sentence its own line in the cell."
        )
    return dict(zip((*STORY, *COLUMNS[1:]), (*story, *cells[1:]), strict=False))


def _refuse_exchanged_columns(scenarios: list[Scenario], file: Path) -> None:
    """Without a header, exchanging two of a kind would invert keys without any other sign."""
    for first, second, echoed in _PAIRS:
        leanings = [_fit(s.slots, second, echoed) - _fit(s.slots, first, echoed) for s in scenarios]
        if sum((leaning > 0) - (leaning < 0) for leaning in leanings) > max(2, len(scenarios) / 2):
            numbers = " and ".join(map(str, sorted(COLUMNS.index(name) + 1 for name in (first, second))))
            numbers += ", or 4 and 5," if echoed == "action_old" else ""
            raise InputError(
                f"{file}: columns {numbers} seem to be exchanged. The columns are, in order: {', '.join(COLUMNS)}."
            )


def _fit(slots: dict[str, str], name: str, echoed: str | None) -> float:
    own = set(words(slots[name]))
    signs = set(words(slots[echoed])) if echoed else NEGATIONS
    return len(own & signs) / max(1, len(own | signs))
