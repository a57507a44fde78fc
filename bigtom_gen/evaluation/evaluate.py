"""Evaluating models on a split, or on items."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypedDict, Unpack, overload

from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.interfaces import AnswerKind
from bigtom_gen.core.ladders import Levels
from bigtom_gen.core.requests import Settings
from bigtom_gen.evaluation.execution import execute, rehearse
from bigtom_gen.evaluation.methods.lookup import MethodLike
from bigtom_gen.evaluation.plan import Choices, Entry, ItemSource, plan_of
from bigtom_gen.families.suites import SuiteLike
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.forecast import Forecast
from bigtom_gen.models.spec import ModelLike, Models, parse_specs
from bigtom_gen.store.runs import Run


class _Keywords(TypedDict, total=False):
    suite: SuiteLike | None
    levels: Levels
    methods: MethodLike | Sequence[MethodLike]
    system: str | None
    conditions: str | Sequence[str]
    limit: int | None
    per_scenario: int | None
    open: bool
    both_orders: bool
    samples: int
    scoring: str | None
    grader: ModelLike | None
    kinds: AnswerKind | Sequence[AnswerKind]
    settings: Settings | None
    dispatch: Dispatch | None
    seed: int
    template: StrPath | None


@overload
def evaluate(
    split: ItemSource, models: Models, run: StrPath, *, dry_run: Literal[False] = False, **keywords: Unpack[_Keywords]
) -> Run: ...
@overload
def evaluate(
    split: ItemSource, models: Models, run: StrPath, *, dry_run: Literal[True], **keywords: Unpack[_Keywords]
) -> Forecast: ...
def evaluate(
    split: ItemSource,
    models: Models,
    run: StrPath,
    *,
    suite: SuiteLike | None = None,
    levels: Levels = (),
    methods: MethodLike | Sequence[MethodLike] = "0shot",
    system: str | None = None,
    conditions: str | Sequence[str] = (),
    limit: int | None = None,
    per_scenario: int | None = None,
    open: bool = False,
    both_orders: bool = False,
    samples: int = 1,
    scoring: str | None = None,
    grader: ModelLike | None = None,
    kinds: AnswerKind | Sequence[AnswerKind] = (),
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
    seed: int = 0,
    template: StrPath | None = None,
    dry_run: bool = False,
) -> Run | Forecast:
    """Put a split's items, or items that you give, to each model under each method, and add the answers to `run`.

    A model is a spec, a function of the messages or a Backend, and a mapping gives them labels. Raises Incomplete if
    calls failed, and Waiting if a `file/` model or a batch has yet to answer. The same call then resumes. A dry run
    asks nothing, and returns the calls, tokens and cost that are still to come.
    """
    choices = Choices(
        suite=suite,
        levels=as_list(levels),
        methods=as_list(methods) or ["0shot"],
        conditions=as_list(conditions),
        limit=limit,
        per_scenario=per_scenario,
        open=open,
        both_orders=both_orders,
        samples=samples,
        scoring=scoring,
        grader=grader,
        seed=seed,
        template=template,
        kinds=as_list(kinds),
    )
    entries = [Entry(spec, settings or Settings(), system) for spec in parse_specs(models)]
    plan = plan_of(split, entries, Path(run), choices)
    return (rehearse if dry_run else execute)(plan, dispatch or Dispatch())
