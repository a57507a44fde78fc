"""What was asked of a run that has no asked.jsonl, worked out from the arguments of its commands."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.evaluation.methods.lookup import stored_method
from bigtom_gen.evaluation.selection import matching, questions_of
from bigtom_gen.models.journal import Journal
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.store.results import Asked, Result, Trial
from bigtom_gen.store.runs import Run

Command = Mapping[str, Any]


def implied_gaps(run: Run) -> Iterator[tuple[Asked, list[Trial]]]:
    """Note the questions that are surely lost as asked, and yield those that count only if the journal has them.

    The arguments do not say how large the split was at the time, so it is sure only where the item has no row at all,
    or its scenario was answered by that time.
    """
    seen, commands = {(row.measure, row.question) for row in run.results}, run.manifest.commands
    used, scenarios = {row.item_id for row in run.results}, list(dict.fromkeys(i.scenario_id for i in run.items))
    selections = {str([command.get(name) for name in ("per_scenario", "conditions", "limit")]) for command in commands}
    ways = [list(_ways(run, command)) for command in commands]
    last = {way.measure: number for number, own in enumerate(ways) for way in own}
    items = {item.id: item for item in run.items}
    known_by: dict[str, int] = {}
    for measure, (item_id, *_) in seen:
        scenario = items[item_id].scenario_id
        known_by[scenario] = min(known_by.get(scenario, len(ways)), last.get(measure, len(ways)))
    for number, command in enumerate(commands):
        first, wanted = set(scenarios[: command.get("limit")]), []
        with suppress(InputError):
            wanted = [item for item in matching(run.items, command.get("conditions", ())) if item.scenario_id in first]
        questions = questions_of(wanted, command.get("both_orders", False), command.get("samples", 1))
        for way in ways[number]:
            measure = way.measure
            lacking = [question for question in questions if (measure, question) not in seen]
            seen.update((measure, question) for question in lacking)
            # A sample cannot be drawn again from among other commands' items.
            if command.get("per_scenario") and len(selections) > 1:
                lacking = [question for question in lacking if question[0] not in used]
            lost = [q for q in lacking if q[0] not in used or known_by[items[q[0]].scenario_id] <= number]
            if lost:
                run.ask(way, lost)
            yield way, sorted({*lacking} - {*lost})


def _ways(run: Run, command: Command) -> Iterator[Asked]:
    """A row tells the settings best, since a back end adds its defaults to a command's."""
    grader = ModelSpec.parse(command["grader"]).label if command.get("grader") else None
    settings = {name: value for name, value in command.get("settings", {}).items() if name != "device"}
    for label in (ModelSpec.parse(text).label for text in command.get("models", ())):
        for method in filter(None, map(stored_method, command.get("methods") or ["0shot"])):
            rows = (r for r in run.results if (r.model, r.method) == (label, method.name) and _fits(r, command))
            if row := max(rows, key=lambda row: (row.scoring == "logprob", row.grader == grader), default=None):
                yield Asked(**row.way)
            elif label in run.manifest.models:
                given: dict[str, Any] = {"settings": settings, "prompt": method.version, "grader": grader}
                given["system"] = command.get("system")
                yield Asked(model=label, method=method.name, scoring=command.get("scoring") or "text", **given)


def _fits(row: Result, command: Command) -> bool:
    settings = command.get("settings", {})
    names = ["temperature", "top_p", "reasoning_effort", "extra"] if row.scoring == "text" else []
    names += ["dtype"] if "dtype" in settings and "dtype" in row.settings else []
    is_alike = command.get("scoring") in (None, row.scoring) and command.get("system") == row.system
    return is_alike and all(row.settings.get(n) == settings.get(n) for n in names)


def add_defaults(asked: Asked, identity: str, journal: Journal) -> None:
    """Where all of a series' rows are lost, only the journal knows what the back end added to a command's settings."""
    for call, _ in journal.calls(identity):
        settings = ({"max_tokens": call.cap} if call.cap else {}) | call.asked["settings"]
        if not call.asked["choices"] and asked.settings.items() <= settings.items():
            asked.settings = settings
            return


def graders_in(run: Run) -> list[ModelSpec]:
    return [ModelSpec.parse(command["grader"]) for command in run.manifest.commands if command.get("grader")]
