"""Making the runs that circularity needs, from generators alone."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, cast, overload

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.items import Item
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.text import slug
from bigtom_gen.evaluation.evaluate import evaluate
from bigtom_gen.evaluation.methods.lookup import MethodLike, find_method
from bigtom_gen.evaluation.plan import Entry
from bigtom_gen.evaluation.selection import matching_names
from bigtom_gen.experiments.shares import Shares
from bigtom_gen.families.causal.template import load_template
from bigtom_gen.families.suites import load_suite
from bigtom_gen.generation.checking import check_template
from bigtom_gen.generation.generate import generate
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.forecast import Forecast, combined
from bigtom_gen.models.spec import ModelLike, Models, ModelSpec, listed_models, parse_specs
from bigtom_gen.store.runs import Run
from bigtom_gen.store.splits import Split, find_target

log = logging.getLogger(__name__)
UNWRITTEN = "For scenarios that are not written yet, the template's examples stand in."


class _Keywords(TypedDict, total=False):
    models: Models
    verifier: ModelLike | None
    template: StrPath
    suite: StrPath | None
    methods: MethodLike | Sequence[MethodLike]
    conditions: str | Sequence[str]
    n: int
    seed: int
    topics: str | Sequence[str]
    settings: Settings | None
    dispatch: Dispatch | None


@overload
def cross_evaluate(
    generators: Models, folder: StrPath, *, dry_run: Literal[False] = False, **keywords: Unpack[_Keywords]
) -> list[Run]: ...
@overload
def cross_evaluate(
    generators: Models, folder: StrPath, *, dry_run: Literal[True], **keywords: Unpack[_Keywords]
) -> Forecast: ...
def cross_evaluate(
    generators: Models,
    folder: StrPath,
    *,
    models: Models = (),
    verifier: ModelLike | None = None,
    template: StrPath = "tom",
    suite: StrPath | None = None,
    methods: MethodLike | Sequence[MethodLike] = "0shot",
    conditions: str | Sequence[str] = (),
    n: int = 200,
    seed: int = 0,
    topics: str | Sequence[str] = (),
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
    dry_run: bool = False,
) -> list[Run] | Forecast:
    """Have each generator write a split in `folder`, and evaluate the generators and `models` on all of them.

    The splits share their steering, so they differ in their writer and not in their topics. The same call resumes.
    A `max_cost` holds for the whole folder. A dry run returns the calls, tokens and cost that are still to come.
    """
    writers, settings = parse_specs(generators), settings or Settings()
    if len(writers) < 2:
        raise InputError("circularity needs two generators or more. Give --generator for each.")
    if len({slug(spec.label) for spec in writers}) < len(writers):
        raise InputError("two generators' labels are too alike to name their folders. Give each one, as in a=SPEC.")
    specs, checker = parse_specs([*writers, *listed_models(models)]), [ModelSpec.of(verifier)] if verifier else []
    entries = [Entry(spec, settings) for spec in [*specs, *checker]]
    shares = Shares(Path(folder), ["splits/*/", "runs/*/"], entries, dispatch or Dispatch())
    # What `evaluate` would refuse is refused now, before any generation is paid for.
    chosen = load_suite(suite, load_template(template))
    named = suite or (chosen.name if chosen.template.is_bundled else str(chosen.path))
    asked = list({each.name: each for each in (find_method(method, chosen) for method in as_list(methods))}.values())
    matching_names(list(chosen.family.conditions), as_list(conditions))

    def write(writer: ModelSpec) -> Any:
        path = Path(folder, "splits", slug(writer.label))
        return cast(Any, generate)(
            path,
            writer,
            verifier=verifier,
            template=template,
            suites=named,
            n=n,
            seed=seed,
            topics=topics,
            settings=settings,
            dispatch=shares.of(path, [writer, *checker]),
            dry_run=dry_run,
        )

    def answer(source: Split | list[Item], name: str) -> Any:
        path, is_split = Path(folder, "runs", name), isinstance(source, Split)
        return cast(Any, evaluate)(
            source,
            specs,
            path,
            suite=named if is_split else None,
            methods=methods if is_split else asked,
            conditions=conditions,
            seed=seed,
            settings=settings,
            dispatch=shares.of(path, specs),
            dry_run=dry_run,
        )

    written = list(map(write, writers))
    if not dry_run:
        log.info("Evaluating on each split.")
        return [answer(split, split.path.name) for split in written]
    each_scenario = answer(check_template(template, suites=named).items, ".example")
    for name in (slug(writer.label) for writer in writers):
        _, split = find_target(Path(folder, "splits", name))
        done = len(split.scenarios) if split else 0
        written += [answer(split, name)] if split and done else []
        written += [replace(each_scenario, notes=[UNWRITTEN])] * (n - done)
    return combined(written)
