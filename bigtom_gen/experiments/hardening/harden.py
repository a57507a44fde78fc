"""Searching for plots that a model fails, and checking them on fresh stories."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import exp
from pathlib import Path

from bigtom_gen.core.errors import InputError, require_at_least
from bigtom_gen.core.files import StrPath, refuse_used, write_lines
from bigtom_gen.core.interfaces import Method
from bigtom_gen.core.items import NO_SUITE, Item
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice, shuffled
from bigtom_gen.core.text import unused
from bigtom_gen.core.yaml_files import dump_yaml
from bigtom_gen.evaluation.answering import Candidate, choose_scoring
from bigtom_gen.evaluation.asking import Entrant, ask_all
from bigtom_gen.evaluation.evaluate import evaluate
from bigtom_gen.evaluation.methods.lookup import MethodLike, find_method
from bigtom_gen.evaluation.selection import questions_of
from bigtom_gen.experiments.hardening.result import SOURCES, Check, Hardening
from bigtom_gen.experiments.hardening.search import ROUNDS, Search
from bigtom_gen.families.suites import load_stories
from bigtom_gen.families.timeline.drawing import Pair
from bigtom_gen.families.timeline.nested import Dials, Typed, tell
from bigtom_gen.models.concurrency import run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import Pool, open_pool
from bigtom_gen.models.spec import ModelLike, ModelSpec, parse_specs
from bigtom_gen.reports.scores import accuracy, answered, parts
from bigtom_gen.reports.series import Series, load_series
from bigtom_gen.store.results import Result
from bigtom_gen.store.runs import ASKED, read_run, run_kind
from bigtom_gen.store.splits import Split, load_split

SUITE = "hardened"
_RUN_FILES = ("run.json", "items.jsonl", ASKED, "results.jsonl")


@dataclass(frozen=True)
class _Plan:
    folder: Path
    specs: list[ModelSpec]
    method: Method
    dials: Dials
    searched: list[Scenario]
    fresh: list[Scenario]
    trials: int
    keep: int
    compare: bool
    seed: int


def harden(
    split: StrPath | Split,
    model: ModelLike,
    folder: StrPath,
    *,
    second: ModelLike | None = None,
    suite: StrPath = "nested",
    method: MethodLike = "0shot",
    budget: int = 800,
    keep: int = 5,
    fresh: int = 20,
    compare: bool = False,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
) -> Hardening:
    """Search within a suite's dials for plots that a model fails, and save them as `folder`/suite.yaml.

    The search makes at most `budget` calls. The `keep` plots are then scored in `fresh` other scenarios, by the model
    and by `second`, and those answers make the folder a run. `compare` spends the same budget on random plots too.
    """
    require_at_least(1, keep=keep, fresh=fresh)
    split, chosen = load_split(split), find_method(method)
    # A story is asked both ways round, after any earlier calls of the method.
    calls = chosen.calls + 1
    require_at_least(ROUNDS * keep * calls, budget=budget)
    _, stories = load_stories(suite, split.template(), split.scenarios)
    if stories.dials.plots:
        raise InputError(f"{suite} lists its plots, so there is nothing to search. Give a suite with dials: nested.")
    if len(scenarios := shuffled(split.scenarios, seed)) <= fresh:
        raise InputError(f"{split.name} has {len(scenarios)} scenarios, and the search needs some. Lower --fresh.")
    if not _earlier_items(Path(folder)):
        refuse_used(Path(folder), "harden.json")
    specs = parse_specs([model, *filter(None, [second])])
    parts = scenarios[fresh:], scenarios[:fresh]
    plan = _Plan(Path(folder), specs, chosen, stories.dials, *parts, budget // calls, keep, compare, seed)
    found = run_sync(_search(plan, settings or Settings(), dispatch or Dispatch()))
    items = list(_fresh_items(plan, found))
    _make_way(plan.folder, items)
    run = evaluate(
        items, specs, folder, methods=chosen, both_orders=True, seed=seed, settings=settings, dispatch=dispatch
    )
    checks = [check for each in load_series(run) if each.way.series in run.latest for check in _checks(each)]
    result = Hardening(
        str(plan.folder / "suite.yaml"), chosen.name, seed, plan.trials * calls, len(found["search"]), checks
    )
    write_lines(plan.folder / "harden.json", [result.to_json()])
    write_lines(plan.folder / "suite.yaml", [_suite(plan, found["search"])])
    return result


async def _search(plan: _Plan, settings: Settings, dispatch: Dispatch) -> dict[str, list[Pair]]:
    async with open_pool(plan.folder, dispatch) as pool:
        model, *_ = [pool.add(spec, settings) for spec in plan.specs]
        target = Candidate(model.label, model, plan.method, choose_scoring(model.spec, plan.method, settings))
        await pool.start()
        names = ["search", "random"] if plan.compare else ["search"]
        searches = {name: Search(plan.dials, Dice(plan.seed, "search"), plan.keep, name == "search") for name in names}
        # The searches share their rounds, which halves the batches and gives both the same conditions.
        for number in range(ROUNDS):
            tried = [(search, pair) for search in searches.values() for pair in search.chosen(number, plan.trials)]
            stories = [_items(plan, pair, each.dice.pick(plan.searched), each.dice, "")[0] for each, pair in tried]
            failed = await _try(pool, Entrant(model, None, [target]), stories)
            for (search, pair), failure in zip(tried, failed, strict=True):
                search.note(pair, failure)
        return {name: search.ranked()[: plan.keep] for name, search in searches.items()}


async def _try(pool: Pool, target: Entrant, stories: list[Item]) -> list[float]:
    items = {item.id: item for item in stories}
    questions = questions_of(stories, True, 1)
    results, failures = await ask_all(items, lambda _: questions, [target], {})
    if failures:
        pool.finish(failures)
    failed = [_failure(items[result.item_id], result) for result in results]
    return [(first + second) / 2 for first, second in zip(failed[::2], failed[1::2], strict=True)]


def _failure(item: Item, result: Result) -> float:
    """A reply that cannot be read is no failure here, or the search would find plots that make a model ramble."""
    if scores := result.logprobs:
        weights = [exp(score - max(scores)) for score in scores]
        return 1 - weights[item.keyed[0]] / sum(weights)
    return float(result.status == "answered" and not result.correct)


def _fresh_items(plan: _Plan, found: dict[str, list[Pair]]) -> Iterator[Item]:
    """The unselected plots are drawn anew for each scenario, so that they stand for the whole suite."""
    random = Search(plan.dials, Dice(plan.seed, "unselected"), plan.keep)
    for scenario in plan.fresh:
        for name, pairs in (found | {"unselected": [random.draw() for _ in range(plan.keep)]}).items():
            for number, pair in enumerate(pairs):
                told = _items(plan, pair, scenario, Dice(plan.seed, scenario.id, number), f"{name}_{number}")
                yield from (
                    replace(item, inference=SOURCES[name], factors=item.factors | {"plots": name}) for item in told
                )


def _checks(series: Series) -> Iterator[Check]:
    for name, own in parts(series.answers, "plots"):
        story, twin = (accuracy(own[own["version"] == version]) for version in Pair._fields)
        yield Check(series.way.model, name, story, twin, accuracy(own, joint=True), len(own) - len(answered(own)))


def _earlier_items(folder: Path) -> list[Item]:
    run = read_run(folder) if (folder / "run.json").exists() and run_kind(folder) == "eval" else None
    return run.items if run and run.manifest.suite == SUITE and run.manifest.split.name == NO_SUITE else []


def _make_way(folder: Path, items: list[Item]) -> None:
    """The run of a search that found other plots moves to a folder of its own."""
    if {item.id for item in _earlier_items(folder)} - {item.id for item in items}:
        (aside := folder / unused("earlier", [path.name for path in folder.iterdir()])).mkdir()
        for path in filter(Path.exists, (folder / name for name in _RUN_FILES)):
            path.rename(aside / path.name)


def _items(plan: _Plan, pair: Pair, scenario: Scenario, dice: Dice, group: str) -> list[Item]:
    return tell(pair, scenario, dice.pick(plan.dials.distractors), dice, SUITE, group).items


def _suite(plan: _Plan, pairs: list[Pair]) -> str:
    stories = {"distractors": plan.dials.distractors, "plots": [Typed.of(pair).model_dump() for pair in pairs]}
    about = f"The plots that {plan.specs[0].label} failed most in a search under {plan.method.name}, and their twins."
    table = {"rows": ["version"], "labels": {"version": {version: version for version in Pair._fields}}}
    return dump_yaml({"name": SUITE, "about": about, "engine": "timeline", "stories": stories, "table": table})
