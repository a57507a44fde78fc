"""A series: one model's answers under one method and settings, in one run. Nothing is pooled across series."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Order
from bigtom_gen.core.ladders import LEVEL
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import one_line, quoted
from bigtom_gen.evaluation.recovery import load_run
from bigtom_gen.evaluation.selection import matching
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.reports.scores import scored, statuses
from bigtom_gen.store.experiments import runs_in
from bigtom_gen.store.frames import Frame, answers_frame
from bigtom_gen.store.results import Way
from bigtom_gen.store.runs import Run

Runs = StrPath | Run | Sequence[StrPath | Run]


@dataclass(frozen=True, eq=False)
class Series:
    run: Run
    way: Way
    answers: Frame
    name: str = ""

    @property
    def suite(self) -> str:
        return self.run.manifest.suite

    @property
    def questions(self) -> frozenset[tuple[str, tuple[int, ...]]]:
        """Each item in each order of its options: what two series must share to be compared."""
        return frozenset(_questions(scored(self.answers)))

    @cached_property
    def scenarios(self) -> frozenset[str]:
        return frozenset(self.answers["scenario_id"])

    @cached_property
    def item_set(self) -> str:
        """A hash of the questions that were scored. Only series that share it are compared."""
        return digest(self.suite, sorted(self.questions))[:8]

    @cached_property
    def fullness(self) -> tuple[int, bool]:
        return statuses(self.answers)["answered"], self.way.rotated

    @property
    def spec(self) -> ModelSpec | None:
        used = self.run.manifest.models.get(self.way.model)
        return ModelSpec.parse(used.spec).labelled(self.way.model) if used else None

    @property
    def roles(self) -> list[str]:
        """The parts that this model had in making the split."""
        split, spec = self.run.manifest.split, self.spec
        held = {name: [role] for name, role in split.roles.items()}
        held |= {f"{name} in review": roles for name, roles in split.review_roles.items()}
        return [name for name, roles in held.items() if spec and any(spec.is_same(r.label, r.spec) for r in roles)]


def load_series(runs: Runs, conditions: Sequence[str] = ()) -> list[Series]:
    loaded = list({run.path.resolve(): run for run in map(load_run, runs_in(as_list(runs)))}.values())
    if not loaded:
        raise InputError("no run is given.")
    return series_of(loaded, {item.id for item in matching([i for run in loaded for i in run.items], conditions)})


def series_of(loaded: Sequence[Run], wanted: Container[str]) -> list[Series]:
    """`wanted` holds the ids of the items to keep."""
    found = []
    for run in loaded:
        if run.manifest.kind != "eval":
            raise InputError(
                f"{run.path} is a run of `bigtom {run.manifest.kind}`, and one of `bigtom eval` is needed."
            )
        if not run.results:
            raise InputError(f"{run.path} has no results yet. Run its `bigtom eval` command again.")
        # A sample gives scenarios different conditions. By scenario, a whole could then lie outside its parts.
        by_question = run.manifest.table.by_question or any(each.get("per_scenario") for each in run.manifest.commands)
        ranks = {name: rank for rank, name in enumerate(run.manifest.sampled_from)}
        items = sorted(run.items, key=lambda item: ranks.get(item.condition, 0)) if ranks else run.items
        places = {item.id: place for place, item in enumerate(items) if item.id in wanted}
        for results in grouped(run.results, lambda result: result.series).values():
            if kept := sorted((r for r in results if r.item_id in places), key=lambda r: places[r.item_id]):
                found.append(Series(run, kept[0], answers_frame(run.items, kept, by_question=by_question)))
    return list(_named(found))


def rivals_of(series: Series, among: Iterable[Series]) -> list[Series]:
    """Its run's series that differ from it at most in cap, grader, prompt or positions: the fullest way."""
    alike = [each for each in among if each.run is series.run and each.way.measure == series.way.measure]
    return sorted(alike, key=lambda each: each.fullness)[::-1]


def by_split(series: Sequence[Series]) -> list[list[Series]]:
    """Gather the series that share scenarios. Ids hold a hash of their content, so folders' names do not matter."""
    splits: list[list[Series]] = []
    for each in series:
        shared = [split for split in splits if any(each.scenarios & other.scenarios for other in split)]
        splits = [*(split for split in splits if split not in shared), [*(s for split in shared for s in split), each]]
    ordered = (sorted(split, key=series.index) for split in splits)
    return sorted(ordered, key=lambda split: series.index(split[0]))


def on_common_questions(series: Sequence[Series]) -> list[Series]:
    """Cut series of one split and suite down to what all of them answered. Failed calls stay, and stay flagged."""
    common = frozenset.intersection(*(each.questions for each in series))
    if not common:
        runs = ", ".join(dict.fromkeys(str(each.run.path) for each in series))
        raise InputError(f"{runs}: no item was answered by every model. Ask all the same conditions, with one --seed.")
    return [
        replace(
            each,
            answers=each.answers[
                (each.answers["status"] == "error").to_numpy() | [q in common for q in _questions(each.answers)]
            ],
        )
        for each in series
    ]


def settings_of(settings: Mapping[str, Any]) -> list[str]:
    plain = (pair for pair in settings.items() if pair[0] != "extra")
    return [f"{name}={value}" for name, value in [*plain, *settings.get("extra", {}).items()]]


def system_of(text: str | None) -> str:
    """Short, and yet different for each text."""
    if not text:
        return "no system message"
    return (
        f"system {quoted(text)}"
        if len(text) <= 40 and text == one_line(text)
        else f"system {quoted(f'{text[:30]}…')} {digest(text)[:6]}"
    )


def _questions(answers: Frame) -> Iterator[tuple[str, Order]]:
    return zip(answers["item_id"], answers["order"], strict=True)


def _named(series: list[Series]) -> Iterator[Series]:
    """Name each by its model, and by whatever else it takes to tell it from the others of its split and suite."""
    several_methods = len({each.way.method for each in series}) > 1
    for each in series:
        rivals = [
            _traits(other)
            for other in series
            if (other.way.model, other.way.method, other.suite) == (each.way.model, each.way.method, each.suite)
            and other is not each
            and other.scenarios & each.scenarios
            and other.answers["suite"].isin(each.answers["suite"].unique()).any()
        ]
        name = [each.way.model, *([each.way.method] if several_methods else [])]
        for index, trait in enumerate(_traits(each)):
            if any(rival[index] != trait for rival in rivals):
                name.append(trait)
                rivals = [rival for rival in rivals if rival[index] == trait]
        yield replace(each, name=", ".join(name))


def _traits(series: Series) -> tuple[str, ...]:
    way = series.way
    settings = " ".join(settings_of(way.settings)) or "default settings"
    orders = "every position" if way.rotated else "order by order"
    grader, prompt = f"grader {way.grader or 'none'}", f"prompt {way.prompt}"
    return way.scoring, settings, system_of(way.system), grader, prompt, orders, str(series.run.path)


def mixed_versions(series: Sequence[Series]) -> list[str]:
    """A sentence for each suite that these answered in several versions. A suite's ladder has items of its own."""
    notes, plain = [], (each for each in series if LEVEL not in each.answers)
    for suite, own in grouped(plain, lambda each: each.suite).items():
        runs = sorted({(each.run.manifest.suite_version, str(each.run.path)) for each in own})
        if runs[0][0] != runs[-1][0]:
            which = ", ".join(f"{path} has version {version}" for version, path in runs)
            notes.append(f"Scores on different versions of {suite} are not comparable: {which}.")
    return notes
