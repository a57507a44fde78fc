"""Making the runs that circularity needs, from generators alone."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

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
from bigtom_gen.models.pool import spent_in
from bigtom_gen.models.prices import check_labels
from bigtom_gen.models.running import run_sync
from bigtom_gen.models.spec import ModelSpec, parse_specs
from bigtom_gen.splits.store import Split
from bigtom_gen.suites import load_suite
from bigtom_gen.text import slug

log = logging.getLogger(__name__)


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
    A `max_cost` holds for the whole folder.
    """
    writers = list(dict.fromkeys(as_list(generators)))
    evaluators = [*writers, *as_list(models)]
    names = list(dict.fromkeys(slug(spec.label) for spec in parse_specs(writers)))
    if len(writers) < 2:
        raise InputError("circularity needs two generators or more. Give --generator for each.")
    if len(names) < len(writers):
        raise InputError("two generators' labels are too alike to name their folders. Give each one, as in a=SPEC.")
    # What `evaluate` would refuse is refused now, before any generation is paid for.
    specs, settings = parse_specs(evaluators), settings or Settings()
    methods = [find_method(name).name for name in as_list(methods)]
    matching_names(list(load_suite(suite, load_template(template)).engine.conditions), as_list(conditions))
    checker = [ModelSpec.parse(verifier)] if verifier else []
    shares = _Shares(Path(folder), [*specs, *checker], settings, dispatch or Dispatch())
    for what, given in [("price", shares.dispatch.prices), ("key", shares.dispatch.keys)]:
        check_labels(what, given, [spec.label for spec in shares.specs])

    def write(number: int) -> Split:
        path = Path(folder, "splits", names[number])
        own = shares.of(path, [ModelSpec.parse(writers[number]), *checker])
        return generate(
            path,
            writers[number],
            verifier=verifier,
            template=template,
            suites=suite,
            n=n,
            seed=seed,
            settings=settings,
            dispatch=own,
        )

    def answer(split: Split) -> Run:
        log.info("Evaluating on %s.", split.name)
        path = Path(folder, "runs", split.path.name)
        return evaluate(
            split,
            evaluators,
            path,
            suite=suite,
            methods=methods,
            conditions=conditions,
            seed=seed,
            settings=settings,
            dispatch=shares.of(path, specs),
        )

    return list(map(answer, list(map(write, range(len(writers))))))


@dataclass(frozen=True)
class _Shares:
    """What one split or run gets of the flags that were given for all."""

    folder: Path
    specs: list[ModelSpec]
    settings: Settings
    dispatch: Dispatch

    def of(self, part: Path, used: Sequence[ModelSpec]) -> Dispatch:
        labels = {spec.label for spec in used}
        prices = {label: price for label, price in self.dispatch.prices.items() if label in labels}
        keys = {label: variable for label, variable in self.dispatch.keys.items() if label in labels}
        if (limit := self.dispatch.max_cost) is not None:
            others = [path for kind in ("splits", "runs") for path in self.folder.glob(f"{kind}/*/") if path != part]
            limit = max(0, limit - run_sync(spent_in(others, self.specs, self.settings, self.dispatch)))
        return replace(self.dispatch, prices=prices, keys=keys, max_cost=limit)
