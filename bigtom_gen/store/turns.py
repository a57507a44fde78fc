"""The turns of scenarios that were stored without one: each takes the place at which it was first seen."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import read_records, write_lines
from bigtom_gen.core.scenarios import Scenario, Turn

FILE = "turns.jsonl"


class _Noted(BaseModel):
    id: str
    turn: Turn


def with_turns(scenarios: Iterable[Scenario], folder: Path | None = None) -> Iterator[Scenario]:
    """The turns are noted in the folder, so that deleting a scenario later moves no other."""
    path = folder and folder / FILE
    noted = {each.id: each for each in read_records(path, _Noted)} if path and path.exists() else {}
    known, number, earlier = len(noted), 0, Counter[frozenset[str]]()
    for scenario in scenarios:
        filled = frozenset(name for name, text in scenario.slots.items() if text.strip())
        if not scenario.turn and scenario.id not in noted:
            lacking = Counter[str]()
            for theirs, count in earlier.items():
                lacking[" ".join(sorted(filled - theirs))] += count if filled - theirs else 0
            noted[scenario.id] = _Noted(id=scenario.id, turn=Turn(number=number, lacking=dict(+lacking)))
        scenario.turn = scenario.turn or noted[scenario.id].turn
        number, earlier[filled] = scenario.turn.number + 1, earlier[filled] + 1
        yield scenario
    if path and len(noted) > known:
        # A folder that cannot be written cannot lose a scenario either.
        with suppress(OSError, InputError):
            write_lines(path, (each.model_dump_json() for each in noted.values()))
