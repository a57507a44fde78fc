"""A series: one model's answers under one method and settings, in one run. Nothing is pooled across series."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bigtom_gen.analysis.scores import Answer, grouped, scored
from bigtom_gen.errors import InputError
from bigtom_gen.evaluation.recovery import load_run
from bigtom_gen.evaluation.results import Result
from bigtom_gen.evaluation.runs import Run
from bigtom_gen.evaluation.selection import matching
from bigtom_gen.files import StrPath, as_list
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.seeds import digest

Runs = StrPath | Run | Sequence[StrPath | Run]


@dataclass(frozen=True, eq=False)
class Series:
    run: Run
    answers: list[Answer]
    name: str = ""

    @property
    def first(self) -> Result:
        return self.answers[0].result

    @property
    def suite(self) -> str:
        return self.run.manifest.suite

    @cached_property
    def questions(self) -> frozenset[tuple[str, tuple[int, ...]]]:
        return frozenset(answer.question for answer in scored(self.answers))

    @cached_property
    def scenarios(self) -> frozenset[str]:
        return frozenset(answer.item.scenario_id for answer in self.answers)

    @cached_property
    def item_set(self) -> str:
        """A hash of the questions that were scored. Only series that share it are compared."""
        return digest(self.suite, sorted(self.questions))[:8]

    @cached_property
    def fullness(self) -> tuple[int, bool]:
        return sum(answer.result.status == "answered" for answer in self.answers), self.first.rotated

    @property
    def spec(self) -> ModelSpec | None:
        used = self.run.manifest.models.get(self.first.model)
        return ModelSpec.parse(used.spec).labelled(self.first.model) if used else None

    @property
    def roles(self) -> list[str]:
        """The parts that this model had in making the split."""
        split, spec = self.run.manifest.split, self.spec
        held = {name: [role] for name, role in split.roles.items()}
        held |= {f"{name} in review": roles for name, roles in split.review_roles.items()}
        return [name for name, roles in held.items() if spec and any(spec.is_same(r.label, r.spec) for r in roles)]


def load_series(runs: Runs, conditions: Sequence[str] = ()) -> list[Series]:
    loaded = list({run.path.resolve(): run for run in map(load_run, as_list(runs))}.values())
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
        places = {item.id: (index, item) for index, item in enumerate(run.items) if item.id in wanted}
        for results in grouped(run.results, lambda result: result.series).values():
            if kept := sorted((r for r in results if r.item_id in places), key=lambda r: places[r.item_id][0]):
                found.append(Series(run, [Answer(places[result.item_id][1], result) for result in kept]))
    return list(_named(found))


def rivals_of(series: Series, among: Iterable[Series]) -> list[Series]:
    """Its run's series that differ from it at most in cap, grader, prompt or positions: the fullest first."""
    alike = [each for each in among if each.run is series.run and each.first.measure == series.first.measure]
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
        replace(each, answers=[a for a in each.answers if a.question in common or a.result.status == "error"])
        for each in series
    ]


def _named(series: list[Series]) -> Iterator[Series]:
    """Name each by its model, and by whatever else it takes to tell it from the others of its split and suite."""
    several_methods = len({each.first.method for each in series}) > 1
    for each in series:
        rivals = [
            _traits(other)
            for other in series
            if (other.first.model, other.first.method, other.suite) == (each.first.model, each.first.method, each.suite)
            and other is not each
            and other.scenarios & each.scenarios
        ]
        name = [each.first.model, *([each.first.method] if several_methods else [])]
        for index, trait in enumerate(_traits(each)):
            if any(rival[index] != trait for rival in rivals):
                name.append(trait)
                rivals = [rival for rival in rivals if rival[index] == trait]
        yield replace(each, name=", ".join(name))


def _traits(series: Series) -> tuple[str, ...]:
    first = series.first
    settings = " ".join(f"{name}={value}" for name, value in first.settings.items()) or "default settings"
    orders = "every position" if first.rotated else "order by order"
    grader, prompt = f"grader {first.grader or 'none'}", f"prompt {first.prompt}"
    return first.scoring, settings, grader, prompt, orders, str(series.run.path)
