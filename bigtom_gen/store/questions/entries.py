"""From a table's rows to questions with keys."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from sys import intern
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.text import one_line
from bigtom_gen.store.questions.cells import as_listed, options_in, text_of
from bigtom_gen.store.questions.columns import Columns
from bigtom_gen.store.questions.keys import Given, parts_of, settle
from bigtom_gen.store.questions.tables import Row

log = logging.getLogger(__name__)

MAX_QUESTIONS, MAX_LEVEL = 10**6, 200
EMPTY = "(empty)"


@dataclass(slots=True)
class Entry:
    """A question before it has an id. `cluster` and `group` are names, if it has any."""

    place: str
    story: str
    question: str
    options: list[str]
    answer: Any
    factors: dict[str, str] = field(default_factory=dict)
    condition: str = "question"
    inference: str = "question"
    cluster: str | None = None
    group: str | None = None


def entries_of(rows: Iterable[Row], fields: Mapping[str, str]) -> list[Entry]:
    entries, known, unfit = list[Entry](), dict[tuple[str, ...], Columns](), dict[str, None]()
    for row in rows:
        if len(entries) == MAX_QUESTIONS:
            raise InputError(f"{row.place}: more than {MAX_QUESTIONS:,} questions, which is the limit.")
        # Records of JSON need not all have the same columns.
        if (names := tuple(row.cells)) not in known:
            known[names] = Columns.of(names, _own(fields, row) if known else fields, row.place)
        entries.append(_entry(row, known[names], unfit))
    if not entries:
        return []
    _find_keys(entries, next(iter(known.values())))
    factors = dict.fromkeys(name for entry in entries for name in entry.factors if name not in unfit)
    for entry in entries:
        entry.factors = {name: entry.factors.get(name) or EMPTY for name in factors}
        entry.condition = entry.factors.get("condition", entry.condition)
    if unfit:
        log.warning("These columns hold lists or long texts, and are left out: %s.", ", ".join(unfit))
    return entries


def _own(fields: Mapping[str, str], row: Row) -> Mapping[str, str]:
    """A record that lacks the options' column is an open question."""
    try:
        Columns.of(row.cells, fields, row.place)
    except InputError:
        return {name: column for name, column in fields.items() if name != "options"}
    return fields


def _entry(row: Row, columns: Columns, unfit: dict[str, None]) -> Entry:
    def filled(name: str, column: str, cell: Any) -> str:
        if text := text_of(cell, f"{row.place}, column {column}"):
            return text
        raise InputError(f"{row.place}: the {name} is empty (column {column}). Fill it in, or delete the row.")

    cells, answer = row.cells, as_listed(row.cells[columns.answer])
    story = cells[columns.story]
    story = "\n".join(story) if isinstance(story, list) and all(isinstance(line, str) for line in story) else story
    entry = Entry(
        row.place,
        intern(filled("story", columns.story, story)),
        filled("question", columns.question, cells[columns.question]),
        options_in([cells[name] for name in columns.options], row.place),
        [
            one_line(filled("answer", columns.answer, each))
            for each in (answer if isinstance(answer, list) and answer else [answer])
        ],
        cluster=columns.cluster and filled("cluster", columns.cluster, cells[columns.cluster]),
        group=columns.group and (text_of(cells[columns.group], row.place) or None),
    )
    for name in cells.keys() - columns.used:
        if isinstance(cells[name], list | dict | bytes) or len(text_of(cells[name], row.place)) > MAX_LEVEL:
            unfit[name] = None
    entry.factors = {
        n: _level(cell, row.place) for n, cell in cells.items() if n not in columns.used and n not in unfit
    }
    return entry


def _level(cell: Any, place: str) -> str:
    """A spreadsheet writes TRUE for JSON's true."""
    text = one_line(text_of(cell, place))
    return intern(text.lower() if text.lower() in ("true", "false") else text)


def _find_keys(entries: list[Entry], columns: Columns) -> None:
    """Turn each entry's list of answers into its key, and drop its empty options."""
    choices, opens = [each for each in entries if each.options], [each for each in entries if not each.options]
    _refuse_lost_options(opens, choices, columns)
    given = [list(_given(entry)) for entry in choices]
    found = iter(settle([each for own in given for each in own], columns.reading, columns.answer))
    for entry, own in zip(choices, given, strict=True):
        keys = sorted({sum(map(bool, entry.options[: next(found)])) for _ in own})
        entry.options, entry.answer = list(filter(None, entry.options)), keys if len(keys) > 1 else keys[0]
    for entry in opens:
        entry.answer = entry.answer if len(entry.answer) > 1 else entry.answer[0]


def _given(entry: Entry) -> Iterator[Given]:
    return (part for answer in entry.answer for part in parts_of(Given(entry.place, answer, entry.options)))


def _refuse_lost_options(opens: list[Entry], choices: list[Entry], columns: Columns) -> None:
    """A letter or an index would become the key of an open question, which no model could answer."""
    counts = not choices or any(each.answer[0].isdigit() for each in choices)
    label = rf"\W*[A-Za-z{'0-9' * counts}]\W*"
    lost = opens if columns.reading != "answer" else [each for each in opens if re.fullmatch(label, each.answer[0])]
    if lost and columns.reading != "answer_text" and (choices or len(lost) == len(opens)):
        raise InputError(
            f"{lost[0].place}: the answer {lost[0].answer[0]!r} names an option, and the row has none. Name their "
            f"columns with --field options=A,B, or take the answers as words with --field answer_text={columns.answer}."
        )
