"""Checking runs for circularity, and making those runs from generators alone."""

import logging
from collections.abc import Sequence
from pathlib import Path

from bigtom_gen.analysis.circularity.matrix import build_matrix
from bigtom_gen.analysis.circularity.result import Circularity
from bigtom_gen.analysis.scores import grouped
from bigtom_gen.analysis.series import Runs, load_series
from bigtom_gen.causal.template import load_template
from bigtom_gen.errors import InputError
from bigtom_gen.evaluation.methods import find_method
from bigtom_gen.evaluation.runner import evaluate
from bigtom_gen.evaluation.runs import Run
from bigtom_gen.evaluation.selection import matching_names
from bigtom_gen.files import StrPath, as_list
from bigtom_gen.generation.runner import generate
from bigtom_gen.models.calls import Settings
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.spec import parse_specs
from bigtom_gen.suites import load_suite
from bigtom_gen.text import slug

log = logging.getLogger(__name__)


def circularity(runs: Runs, *, methods: str | Sequence[str] = (), conditions: str | Sequence[str] = ()) -> Circularity:
    """Ask whether models do better on the splits that they generated, from runs on several generators' splits."""
    series = load_series(runs, as_list(conditions))
    if wanted := [find_method(name).name for name in as_list(methods)]:
        if absent := set(wanted) - {each.first.method for each in series}:
            raise InputError(f"these runs have no answers under {', '.join(sorted(absent))}.")
        series = [each for each in series if each.first.method in wanted]
    alike = grouped(series, lambda each: (each.suite, each.first.method))
    return Circularity([build_matrix(found) for found in alike.values()])


def cross_evaluate(
    generators: Sequence[str],
    folder: StrPath,
    *,
    models: str | Sequence[str] = (),
    verifier: str | None = None,
    template: StrPath = "tom",
    suite: StrPath | None = None,
    methods: str | Sequence[str] = "0shot",
    conditions: str | Sequence[str] = (),
    n: int = 200,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
) -> list[Run]:
    """Have each generator write a split in `folder`, and evaluate the generators and `models` on all of them.

    The splits share their steering, so they differ in their writer and not in their topics. The same call resumes.
    A `max_cost` holds for each split and each run apart.
    """
    writers = list(dict.fromkeys(as_list(generators)))
    evaluators = [*writers, *as_list(models)]
    names = list(dict.fromkeys(slug(spec.label) for spec in parse_specs(writers)))
    if len(writers) < 2:
        raise InputError("circularity needs two generators or more. Give --generator for each.")
    if len(names) < len(writers):
        raise InputError("two generators' labels are too alike to name their folders. Give each one, as in a=SPEC.")
    # What `evaluate` would refuse is refused now, before any generation is paid for.
    parse_specs(evaluators)
    methods = [find_method(name).name for name in as_list(methods)]
    matching_names([each.name for each in load_suite(suite, load_template(template)).conditions], as_list(conditions))
    splits, runs = [], []
    for writer, name in zip(writers, names, strict=True):
        made = generate(
            Path(folder, "splits", name),
            writer,
            verifier=verifier,
            template=template,
            suites=suite,
            n=n,
            seed=seed,
            settings=settings,
            dispatch=dispatch,
        )
        splits.append(made)
    for split in splits:
        log.info("Evaluating on %s.", split.name)
        run = evaluate(
            split,
            evaluators,
            Path(folder, "runs", split.path.name),
            suite=suite,
            methods=methods,
            conditions=conditions,
            settings=settings,
            dispatch=dispatch,
            seed=seed,
        )
        runs.append(run)
    return runs
