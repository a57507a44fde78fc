"""Rewriting nested stories as prose, which is kept only if a reader finds the same events in it."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from bigtom_gen.core.errors import InputError, require_at_least
from bigtom_gen.core.files import StrPath, as_list, refuse_used, write_lines
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.text import folded, one_line
from bigtom_gen.core.yaml_files import dump_yaml
from bigtom_gen.evaluation.selection import matching_names
from bigtom_gen.families.suites import load_stories
from bigtom_gen.families.timeline.nested import Telling
from bigtom_gen.families.timeline.plots import FIRST, MOVES, Plot
from bigtom_gen.families.timeline.tracker import Event
from bigtom_gen.models.client import Model
from bigtom_gen.models.concurrency import run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import open_pool
from bigtom_gen.models.spec import ModelLike, ModelSpec
from bigtom_gen.models.structured import Form, ask_for
from bigtom_gen.store.splits import Split, load_split

log = logging.getLogger(__name__)

# An event's kind, who, to whom, and the number of its state.
Read = tuple[str, str, str, int]


class Prose(Form):
    first: str
    second: str


class EventRead(Form):
    kind: Literal["leave", "arrive", "change", "tell", "lie", "watch", "distracted"]
    who: str
    to: str
    state: int


class Reading(Form):
    present_at_first: list[str]
    state_at_first: int
    events: list[EventRead]
    names_a_belief: bool


class Retold(NamedTuple):
    items: list[Item]
    fault: str | None


def retell(
    split: StrPath | Split,
    model: ModelLike,
    folder: StrPath,
    *,
    verifier: ModelLike | None = None,
    suite: StrPath = "nested",
    conditions: str | list[str] | None = None,
    limit: int | None = None,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
) -> Path:
    """Have a model rewrite a suite's stories as prose, and return the path of a suite of the pairs that were kept.

    A pair is kept if the verifier, which sees one story at a time, reads exactly the plot's events back from both.
    """
    require_at_least(1, limit=limit)
    split, folder = load_split(split), Path(folder)
    chosen, stories = load_stories(suite, split.template(), split.scenarios[:limit])
    wanted = matching_names(stories.conditions, as_list(conditions or ()))
    every = (telling for scenario in split.scenarios[:limit] for telling in stories.tellings(scenario, seed))
    tellings = [telling for telling in every if any(item.condition in wanted for item in telling.items)]
    specs = ModelSpec.of(model), ModelSpec.of(verifier or model)
    refuse_used(folder, "dropped.jsonl")
    retold = run_sync(_retell_all(tellings, specs, folder, settings or Settings(), dispatch or Dispatch()))
    dropped = [{"fault": fault, "stories": [item.story for item in items]} for items, fault in retold if fault]
    write_lines(folder / "dropped.jsonl", (json.dumps(each, ensure_ascii=False) for each in dropped))
    if len(dropped) == len(retold):
        raise InputError(f"no pair could be read back, as {folder / 'dropped.jsonl'} shows. Use stronger models.")
    name = f"{chosen.name}-prose"
    kept = (replace(item, suite=name) for items, fault in retold if not fault for item in items)
    write_lines(folder / "prose.jsonl", (item.to_json() for item in kept))
    about = f"Stories of {chosen.name} (seed {seed}), rewritten by {specs[0].label} and read back by {specs[1].label}."
    table = chosen.layout.model_dump(mode="json", exclude_defaults=True)
    spec = {"name": name, "about": about, "engine": "fixed", "items": "prose.jsonl", "table": table}
    write_lines(folder / "suite.yaml", [dump_yaml(spec)])
    log.info("%s: %d of %d pairs were kept.", folder / "suite.yaml", len(retold) - len(dropped), len(retold))
    return folder / "suite.yaml"


async def _retell_all(
    tellings: list[Telling], specs: tuple[ModelSpec, ModelSpec], folder: Path, settings: Settings, dispatch: Dispatch
) -> list[Retold]:
    async with open_pool(folder, dispatch) as pool:
        writer, reader = (pool.add(spec, settings) for spec in specs)
        await pool.start()
        written = await pool.gather("rewritten", tellings, lambda telling: _rewrite(telling, writer))
        stories = [(told, *each) for told in written for each in zip(told.pair, told.items, strict=True)]
        faults = await pool.gather("read back", stories, lambda story: _read_back(*story, reader))
    return [Retold(told.items, a or b) for told, a, b in zip(written, faults[::2], faults[1::2], strict=True)]


async def _rewrite(telling: Telling, writer: Model) -> Telling:
    first, second = (item.story for item in telling.items)
    prose = await ask_for(Prose, writer, render("retell", first=first, second=second))
    texts = map(one_line, (prose.first, prose.second))
    return replace(telling, items=[item.retold(text) for item, text in zip(telling.items, texts, strict=True)])


async def _read_back(telling: Telling, plot: Plot, item: Item, reader: Model) -> str | None:
    """Say how what is read differs from the plot. The states are numbered alphabetically, which tells nothing."""
    states, names = sorted(telling.states, key=telling.states.__getitem__), telling.names
    prompt = render("read_back", story=item.story, states=map(telling.states.get, states))
    read = await ask_for(Reading, reader, prompt)

    def planned(event: Event) -> Read:
        who, to = (names.get(person, "").casefold() for person in (event.who, "".join(event.to)))
        return event.kind, who, to, states.index(event.value) + 1 if event.value else 0

    if {*map(folded, read.present_at_first)} != {*map(folded, names.values())}:
        return f"at first, it has {', '.join(read.present_at_first) or 'nobody'} present"
    if read.state_at_first != states.index(FIRST) + 1:
        return "it starts from the other state"
    found = ((e.kind, "" if e.kind == "change" else folded(e.who), folded(e.to), e.state) for e in read.events)
    for number, (wanted, got) in enumerate(zip_longest(_net(map(planned, plot.events)), _net(found)), 1):
        if wanted != got:
            return f"event {number} was read as {got}, not {wanted}"
    return "it says what someone believes" if read.names_a_belief else None


def _net(events: Iterable[Read]) -> Iterator[Read]:
    """Of the moves between two other events, only where they leave each person bears on a belief."""
    for are_moves, run in groupby(events, lambda event: event[0] in MOVES):
        if are_moves:
            by_person = grouped(run, lambda event: event[1]).values()
            yield from sorted(own[-1] for own in by_person if own[0][0] == own[-1][0])
        else:
            yield from run
