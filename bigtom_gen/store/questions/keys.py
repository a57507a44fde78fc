"""Which option an answer names. It may be a text, a letter or a number, and the whole column decides which."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.items import LETTERS
from bigtom_gen.core.text import folded


class Given(NamedTuple):
    place: str
    answer: str
    options: Sequence[str]


def _text(given: Given) -> int | None:
    for form in (str, folded, lambda text: folded(text).rstrip(".")):
        if (answer := form(given.answer)) in (options := list(map(form, given.options))):
            return options.index(answer)
    return None


def _letter(given: Given) -> int | None:
    """It may have stray punctuation, or its option's text after it."""
    found = re.fullmatch(r"(?:option|choice|answer)?[\s:_(\[]*([a-z])(?:\W*|\W+(\w.*))", given.answer, re.I | re.A)
    index = LETTERS.index(found[1].upper()) if found else None
    return index if found and (not found[2] or _text(given._replace(answer=found[2])) == index) else None


def _number(base: int) -> Callable[[Given], int | None]:
    return lambda given: int(float(given.answer)) - base if _is_number(given) else None


def _is_number(given: Given) -> bool:
    return bool(re.fullmatch(r"\d{1,9}(\.0*)?", given.answer, re.A))


_READINGS = {
    "answer_text": (_text, "an option's text"),
    "answer_letter": (_letter, "a letter"),
    "answer_from_0": (_number(0), "a number from 0"),
    "answer_from_1": (_number(1), "a number from 1"),
}


def index_of(given: Given, reading: str) -> int | None:
    index = _READINGS[reading][0](given)
    return index if index is not None and 0 <= index < len(given.options) and given.options[index] else None


def parts_of(given: Given) -> list[Given]:
    """Several letters, as in "A, C", are several keys."""
    is_several = re.fullmatch(r"[A-Z](?:(?: ?[,;|&] ?| and )[A-Z])+", given.answer) and _text(given) is None
    return [given._replace(answer=each) for each in re.findall("[A-Z]", given.answer)] if is_several else [given]


def settle(answers: Sequence[Given], reading: str, column: str) -> list[int]:
    """Each answer's option. Where two readings fit the column and differ, nothing is guessed."""
    if reading != "answer":
        return [_alone(given, [reading], column) for given in answers]
    numbers, others = ([given for given in answers if _is_number(given) == wanted] for wanted in (True, False))
    usable = {True: _fitting(numbers, ["answer_text", "answer_from_0", "answer_from_1"])}
    if not usable[True]:
        raise _no_base(numbers)
    # Texts and letters can be told apart row by row, so a column may mix them.
    usable[False] = _fitting(others, ["answer_text", "answer_letter"]) or ["answer_text", "answer_letter"]
    return [_alone(given, usable[_is_number(given)], column) for given in answers]


def _fitting(answers: Sequence[Given], readings: Sequence[str]) -> list[str]:
    return [reading for reading in readings if all(index_of(given, reading) is not None for given in answers)]


def _alone(given: Given, readings: Sequence[str], column: str) -> int:
    found = {reading: index for reading in readings if (index := index_of(given, reading)) is not None}
    if not found:
        raise _no_option(given, " or ".join(_READINGS[reading][1] for reading in readings))
    if len(set(found.values())) > 1:
        meanings = ", and ".join(f"{given.options[n][:40]!r} as {_READINGS[name][1]}" for name, n in found.items())
        raise InputError(
            f"{given.place}: the answer {given.answer!r} means {meanings}. No other row shows which is meant. Say so "
            f"with {' or '.join(f'--field {name}={column}' for name in found)}."
        )
    return next(iter(found.values()))


def _no_option(given: Given, how: str) -> InputError:
    options = " | ".join(given.options)
    return InputError(
        f"{given.place}: the answer {given.answer[:60]!r} names none of the options, read as {how}: {options:.200}."
    )


def _no_base(numbers: Sequence[Given]) -> InputError:
    """Blame the first row that breaks the reading which fits most."""
    readings = [reading for reading in _READINGS if reading != "answer_letter"]
    misfits = {reading: [given for given in numbers if index_of(given, reading) is None] for reading in readings}
    best = min(readings, key=lambda reading: len(misfits[reading]))
    return _no_option(misfits[best][0], f"{_READINGS[best][1]}, which fits the column best")
