"""Which of a table's columns hold the story, the question, the options and the answer."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.text import column_name

# Each of the last four names the answer's column, and says how to read it.
ANSWERS = ("answer", "answer_text", "answer_letter", "answer_from_0", "answer_from_1")
FIELDS = ("story", "question", "options", "cluster", "group", *ANSWERS)
_OPTIONS = ("options", "choices")
_PREFIXES = ("option", "options", "choice", "choices", "")


@dataclass(frozen=True)
class Columns:
    """`options` has one column with a list, or one for each option. `reading` is the field that named the answer's."""

    story: str
    question: str
    options: tuple[str, ...]
    answer: str
    reading: str
    cluster: str | None
    group: str | None

    @classmethod
    def of(cls, names: Collection[str], fields: Mapping[str, str], place: str) -> "Columns":
        def column(field: str, default: str | None = None) -> str:
            if (name := column_name(fields.get(field, default))) in names:
                return name
            if field in fields:
                raise InputError(f"{place}: --field {field}: {unknown('column', fields[field], names)}")
            raise InputError(
                f"{place}: no column is named {field}. Name it with --field {field}=COLUMN. The columns are: "
                f"{', '.join(names):.300}."
            )

        reading = next((field for field in ANSWERS if field in fields), "answer")
        story, question, answer = column("story", "story"), column("question", "question"), column(reading, "answer")
        cluster, group = (column(field) if field in fields else None for field in ("cluster", "group"))
        others = [name for name in names if name not in (story, question, answer)]
        return cls(story, question, _options(others, fields.get("options"), place), answer, reading, cluster, group)

    @property
    def used(self) -> set[str]:
        return {self.story, self.question, self.answer, *self.options}


def checked_fields(given: Mapping[str, str]) -> dict[str, str]:
    fields = {column_name(name): column for name, column in given.items()}
    for name in fields:
        if name not in FIELDS:
            raise InputError(
                f"--field: {unknown('field', name, FIELDS)} Every other column is a factor without a flag."
            )
    if len(answers := [name for name in ANSWERS if name in fields]) > 1:
        raise InputError(f"--field {answers[0]} and --field {answers[1]} both name the answer. Give one.")
    return fields


def header_fit(fields: Mapping[str, str], cells: Sequence[str]) -> int:
    wanted = {"story", "question", "answer", *_OPTIONS, *map(column_name, fields.values())}
    return len(wanted & {column_name(cell) for cell in cells if len(cell) < 200})


def _options(names: Sequence[str], given: str | None, place: str) -> tuple[str, ...]:
    """What is given is a column, several with commas between, or what their names begin with."""
    if given is None:
        found = [*((name,) for name in _OPTIONS if name in names), *(_series(names, each, place) for each in _PREFIXES)]
        return next(filter(None, found), ())
    listed = tuple(map(column_name, [given] if column_name(given) in names else given.split(",")))
    if not (missing := [name for name in listed if name not in names]):
        return listed
    if series := _series(names, column_name(given), place):
        return series
    raise InputError(f"{place}: --field options: {unknown('column', missing[0], names)}")


def _series(names: Sequence[str], prefix: str, place: str) -> tuple[str, ...]:
    """In the order of their letters or numbers, wherever they stand."""
    found = (re.fullmatch(rf"{re.escape(prefix)}_?(?:([a-z])|(\d\d?))", name) for name in names if name != "options")
    places = {
        ord(each[1]) - ord("a") if each[1] else int(each[2]): each[0] for each in found if each and (prefix or each[1])
    }
    if not prefix:
        places = {n: name for n, name in places.items() if all(earlier in places for earlier in range(n))}
    if len(places) < 2:
        return ()
    first = places[min(places)]
    if len(places) <= max(places) - min(places) or min(places) > first[-1].isdigit():
        raise InputError(
            f"{place}: an option's column is missing among {', '.join(places.values())}. Add or rename it."
        )
    return tuple(places[n] for n in sorted(places))
