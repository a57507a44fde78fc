"""How a variable is put into words.

A wording is a text, a list of texts of which each scenario draws one, or a table of those nested by the values of
variables. In a text, `$name` stands for a slot and `<name>` for what another variable says.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bigtom_gen.core.yaml_files import Place, Value, label

Wording = str | list[str] | dict[str, Any]

SLOT = re.compile(r"\$\{(\w+)\}|\$([^\W\d]\w*)")
VARIABLE = re.compile(r"<(\w+)>")


def slot_name(match: re.Match[str]) -> str:
    return match[1] or match[2]


def texts(wording: object, place: Place) -> Iterator[tuple[str, Place]]:
    if isinstance(wording, dict):
        for key, child in wording.items():
            yield from texts(child, place / key)
    elif isinstance(wording, list) and wording and all(isinstance(text, str) for text in wording):
        yield from ((text, place / number) for number, text in enumerate(wording))
    elif isinstance(wording, str):
        yield wording, place
    else:
        raise place.error('a text or a list of texts is expected. Put it in quotes, and write "" to say nothing.')


def check_table(wording: Wording, levels: Sequence[tuple[str, Sequence[Value]]], place: Place) -> None:
    """Check that each level of the table has exactly the values of its variable."""
    if not isinstance(wording, dict):
        return
    if not levels:
        raise place.error("this table is nested too deeply. Name the variables that it depends on under 'by'.")
    name, values = levels[0]
    labels = [label(value) for value in values]
    for key, child in wording.items():
        if key not in labels:
            raise (place / key).error(f"{name} is never {key!r}. The graph gives it only: {', '.join(labels)}.")
        check_table(child, levels[1:], place / key)
    if missing := [value for value in labels if value not in wording]:
        raise place.error(f"no wording is given for {name} = {missing[0]}.")


def select(wording: Wording, levels: Sequence[str], world: Mapping[str, Value]) -> str | list[str]:
    for name in levels:
        if isinstance(wording, dict):
            wording = wording[label(world[name])]
    return wording if isinstance(wording, list) else str(wording)
