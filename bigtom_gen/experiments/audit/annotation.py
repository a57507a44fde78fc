"""What each scenario is about, in the dimensions that steering draws: as a model reads it, or else as it was drawn."""

from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import read_records, write_lines
from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import one_line
from bigtom_gen.generation.steering import Steering
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import open_pool
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.models.structured import Form, ask_for
from bigtom_gen.store.splits import Split

FILE = "labels.jsonl"
OTHER = "other or unclear"


class Labels(BaseModel):
    scenario_id: str
    slots_digest: str
    annotator: str
    labels: dict[str, str]


def read_labels(split: Split) -> tuple[str | None, list[dict[str, str]]]:
    """Return where the labels come from, and those of each scenario. Labels of an edited scenario no longer count."""
    stored = read_records(split.path / FILE, Labels) if (split.path / FILE).exists() else []
    by_digest = {labels.slots_digest: labels for labels in stored}
    current = [by_digest[key] for scenario in split.scenarios if (key := _digest(scenario)) in by_digest]
    if current and len(current) == len(split.scenarios):
        return f"labelled by {current[0].annotator}", [labels.labels for labels in current]
    drawn = [scenario.provenance["steering"] for scenario in split.scenarios if "steering" in scenario.provenance]
    names = {name for name, slot in split.template().spec.slots.items() if slot.steered}
    labels = [{name: value for name, value in steering.items() if name not in names} for steering in drawn]
    return ("as drawn for the generator" if drawn else None), labels


async def annotate(split: Split, spec: ModelSpec, settings: Settings, dispatch: Dispatch) -> None:
    """Have a model label every scenario, and store the labels with the split."""
    if split.is_bundled:
        raise InputError(f"the bundled split is not written to. Copy {split.path} to label it with another model.")
    template = split.template()
    dimensions = {name: d for name, d in Steering(template, 0).dimensions.items() if d.labelled}
    choices = {name: [*d.distinct_values(), OTHER] for name, d in dimensions.items() if d.labelled == "by_value"}
    fields: dict[str, Any] = {
        f"label_{name}": (Literal[tuple(choices[name])] if name in choices else str, Field(alias=name))
        for name in dimensions
    }
    if not fields:
        raise InputError(
            f"{template.path}: no dimension of its steering is marked `labelled`, so there is none to label."
        )
    form = create_model("labels", __base__=Form, **fields)

    async def label(scenario: Scenario) -> str:
        slots = {name: scenario.slots.get(name) for name, slot in template.spec.slots.items() if not slot.optional}
        reply = await ask_for(form, model, render("label", slots=slots, dimensions=dimensions, choices=choices))
        given = reply.model_dump(by_alias=True)
        labels = {name: text if name in choices else one_line(text).lower() for name, text in given.items()}
        return Labels(
            scenario_id=scenario.id, slots_digest=_digest(scenario), annotator=spec.label, labels=labels
        ).model_dump_json()

    async with open_pool(split.path, dispatch) as pool:
        model = pool.add(spec, settings)
        await pool.start()
        write_lines(split.path / FILE, await pool.gather("labels", split.scenarios, label))


def _digest(scenario: Scenario) -> str:
    return digest(scenario.slots)[:16]
