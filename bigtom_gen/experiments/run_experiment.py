"""Running an experiment file: a run for each suite, and one report."""

import fnmatch
from pathlib import Path
from typing import Literal, overload

from bigtom_gen.core.errors import Incomplete, InputError, Waiting
from bigtom_gen.core.files import STORED, StrPath, write_lines
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.text import slug
from bigtom_gen.evaluation.execution import execute, rehearse
from bigtom_gen.evaluation.methods.lookup import find_method
from bigtom_gen.evaluation.plan import Choices, Entry, Plan, plan_of
from bigtom_gen.experiments.experiment_file import Experiment
from bigtom_gen.experiments.shares import Shares
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.forecast import Forecast, combined
from bigtom_gen.reports.report import Report, report
from bigtom_gen.store.experiments import EXPERIMENT, ExperimentManifest
from bigtom_gen.store.splits import bundled_splits, load_split

_SHARED = ("limit", "per_scenario", "open", "both_orders", "samples", "scoring", "seed", "levels")


@overload
def run_experiment(file: StrPath, *, dispatch: Dispatch | None = None, dry_run: Literal[False] = False) -> Report: ...
@overload
def run_experiment(file: StrPath, *, dispatch: Dispatch | None = None, dry_run: Literal[True]) -> Forecast: ...
def run_experiment(file: StrPath, *, dispatch: Dispatch | None = None, dry_run: bool = False) -> Report | Forecast:
    """Evaluate every model of a YAML file under each of its settings, methods and suites, and report on them all.

    The same call resumes, and a `max_cost` holds for the whole experiment. A dry run returns what is still to come.
    """
    experiment = Experiment.load(Path(file).expanduser())
    output, entries = Path(experiment.path(experiment.given.output)), list(experiment.entries())
    if taken := next((name for name in STORED if (output / name).exists()), None):
        raise (experiment.place / "output").error(f"{output} holds {taken}. Give the experiment a folder of its own.")
    # Every suite is checked before the first is paid for.
    plans = _plans(experiment, entries, output)
    graders = [Entry(spec, Settings()) for spec in filter(None, [plans[0].grader])]
    shares = Shares(output, ["*/"], [*entries, *graders], experiment.dispatch(dispatch or Dispatch()))
    specs = [entry.spec for entry in shares.entries]
    if dry_run:
        return combined(rehearse(plan, shares.dispatch) for plan in plans)
    write_lines(
        output / EXPERIMENT, [ExperimentManifest(runs=[plan.folder.name for plan in plans]).model_dump_json(indent=2)]
    )
    runs, stops = [], []
    for plan in plans:
        try:
            runs.append(execute(plan, shares.of(plan.folder, specs)))
        except (Incomplete, Waiting) as stop:
            stops.append(type(stop)(f"{plan.manifest.suite}: {stop}"))
            # The next suite would replace the requests that wait, and could not count a batch that is still out.
            if isinstance(stop, Waiting) or shares.dispatch.batch:
                break
    if stops:
        left = ", ".join(plan.manifest.suite for plan in plans[len(runs) + len(stops) :])
        raise type(stops[-1])("\n".join([*map(str, stops), *([f"Not begun yet: {left}."] if left else [])]))
    priced = {label: price for label, price in shares.dispatch.prices.items() if label in experiment.given.models}
    return report(runs, prices=priced, seed=experiment.given.seed)


def _plans(experiment: Experiment, entries: list[Entry], output: Path) -> list[Plan]:
    given, plans = experiment.given, dict[Path, Plan]()
    with experiment.at("split"):
        split = load_split(given.split if given.split in bundled_splits() else experiment.path(given.split))
    with experiment.at("grader"):
        # A grader may have the label of one of the models.
        known = {entry.spec.label: entry.spec for entry in entries}
        grader = given.grader and (known.get(given.grader) or experiment.spec(given.grader))
    template = given.template and experiment.located(given.template)
    shared = {name: getattr(given, name) for name in _SHARED}
    methods, unused = list(map(experiment.located, given.methods)), dict.fromkeys(given.conditions)
    for number, name in enumerate(given.suites):
        with experiment.at("suites", number):
            named = experiment.located(name) if name else split.made_for()
            suite = split.suite(named, template, levels=given.levels, any_kind=True)
            if (folder := output / slug(suite.name)) in plans:
                raise InputError(f"two suites are named {suite.name}. Leave one out, or rename it.")
        # Suites name their conditions differently, so each takes the patterns that fit it.
        names = [name.lower() for name in suite.family.conditions]
        conditions = [each for each in given.conditions if not names or fnmatch.filter(names, each.lower())]
        if given.conditions and not conditions:
            raise (experiment.place / "conditions").error(
                f"none matches a condition of {suite.name}, such as {names[0]}."
            )
        unused = {pattern: None for pattern in unused if pattern not in conditions}
        for place, method in enumerate(methods):
            with experiment.at("methods", place):
                find_method(method, suite)
        plans[folder] = plan_of(
            split,
            entries,
            folder,
            Choices(
                suite=named, methods=methods, conditions=conditions, grader=grader or None, template=template, **shared
            ),
        )
    if unused:
        raise (experiment.place / "conditions").error(f"{next(iter(unused))!r} matches no condition of these suites.")
    return list(plans.values())
