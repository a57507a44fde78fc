"""Searching for plots that a model fails, and checking them on fresh stories."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import exp
from pathlib import Path

from bigtom_gen.analysis.hardening.result import Check, Hardening
from bigtom_gen.analysis.hardening.search import ROUNDS, Search
from bigtom_gen.analysis.intervals import estimate
from bigtom_gen.analysis.scores import Answer, accuracy, joint_outcomes
from bigtom_gen.documents import dump_yaml
from bigtom_gen.errors import InputError, require_at_least
from bigtom_gen.evaluation.answering import Candidate, choose_scoring
from bigtom_gen.evaluation.methods import Method, find_method
from bigtom_gen.files import StrPath, refuse_used, write_lines
from bigtom_gen.models.calls import Settings
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import Pool, open_pool
from bigtom_gen.models.running import run_sync
from bigtom_gen.models.spec import ModelSpec, parse_specs
from bigtom_gen.records import Item, Scenario
from bigtom_gen.seeds import Dice, shuffled
from bigtom_gen.splits.store import Split, load_split
from bigtom_gen.suites import load_stories
from bigtom_gen.timeline.drawing import Pair
from bigtom_gen.timeline.nested import Dials, Typed, tell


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
    model: str,
    folder: StrPath,
    *,
    second: str | None = None,
    suite: StrPath = "nested",
    method: str = "0shot",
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
    and by `second`. `compare` spends the same budget on random plots too. Incomplete and Waiting resume as ever.
    """
    require_at_least(1, keep=keep, fresh=fresh)
    split, chosen = load_split(split), find_method(method)
    # A story is asked both ways round, after a first step if the method has one.
    calls = 3 if chosen.first_step else 2
    require_at_least(ROUNDS * keep * calls, budget=budget)
    _, stories = load_stories(suite, split.template(), split.scenarios)
    if stories.dials.plots:
        raise InputError(f"{suite} lists its plots, so there is nothing to search. Give a suite with dials: nested.")
    if len(scenarios := shuffled(split.scenarios, seed)) <= fresh:
        raise InputError(f"{split.name} has {len(scenarios)} scenarios, and the search needs some. Lower --fresh.")
    refuse_used(Path(folder), "harden.json")
    specs = parse_specs([model, *filter(None, [second])])
    parts = scenarios[fresh:], scenarios[:fresh]
    plan = _Plan(Path(folder), specs, chosen, stories.dials, *parts, budget // calls, keep, compare, seed)
    found, checks = run_sync(_harden(plan, settings or Settings(), dispatch or Dispatch()))
    result = Hardening(str(plan.folder / "suite.yaml"), chosen.name, seed, plan.trials * calls, len(found), checks)
    write_lines(plan.folder / "harden.json", [result.to_json()])
    write_lines(plan.folder / "suite.yaml", [_suite(plan, found)])
    return result


async def _harden(plan: _Plan, settings: Settings, dispatch: Dispatch) -> tuple[list[Pair], list[Check]]:
    async with open_pool(plan.folder, dispatch) as pool:
        candidates = [
            Candidate(spec.label, pool.add(spec, settings), plan.method, choose_scoring(spec, plan.method, settings))
            for spec in plan.specs
        ]
        await pool.start()
        found, trial = {}, partial(_try, plan, pool, candidates[0])
        for name in ["search", "random"] if plan.compare else ["search"]:
            search = Search(plan.dials, Dice(plan.seed, "search"), plan.keep, varies=name == "search")
            found[name] = await search.run(plan.trials, trial)
        checks = []
        for spec, candidate in zip(plan.specs, candidates, strict=True):
            checks += await _check(plan, pool, candidate, found)
            if (backend := pool.add(spec, settings).backend).is_local:
                await backend.close()
        return found["search"], checks


async def _try(plan: _Plan, pool: Pool, candidate: Candidate, pairs: Sequence[Pair], dice: Dice) -> list[float]:
    stories = [_items(plan, pair, dice.pick(plan.searched), dice, "")[0] for pair in pairs]
    answers = await _ask(pool, candidate, stories)
    return [(_failure(first) + _failure(second)) / 2 for first, second in zip(answers[::2], answers[1::2], strict=True)]


def _failure(answer: Answer) -> float:
    """A reply that cannot be read is no failure here, or the search would find plots that make a model ramble."""
    item, result = answer
    if scores := result.logprobs:
        weights = [exp(score - max(scores)) for score in scores]
        return 1 - weights[item.keyed[0]] / sum(weights)
    return float(result.status == "answered" and not result.correct)


async def _check(plan: _Plan, pool: Pool, candidate: Candidate, found: dict[str, list[Pair]]) -> list[Check]:
    """The unselected plots are drawn anew for each scenario, so that they stand for the whole suite."""
    random, items = Search(plan.dials, Dice(plan.seed, "unselected"), plan.keep), list[Item]()
    for scenario in plan.fresh:
        for name, pairs in (found | {"unselected": [random.draw() for _ in range(plan.keep)]}).items():
            for number, pair in enumerate(pairs):
                items += _items(plan, pair, scenario, Dice(plan.seed, scenario.id, number), f"{name}_{number}")
    answers, checks = await _ask(pool, candidate, items), []
    for name in [*found, "unselected"]:
        own = [answer for answer in answers if answer.item.condition.startswith(name)]
        story, twin = (accuracy(a for a in own if a.item.factors["version"] == version) for version in Pair._fields)
        unread = sum(answer.result.status != "answered" for answer in own)
        checks.append(Check(candidate.label, name, story, twin, estimate(joint_outcomes(own).values()), unread))
    return checks


def _items(plan: _Plan, pair: Pair, scenario: Scenario, dice: Dice, group: str) -> list[Item]:
    return tell(pair, scenario, dice.pick(plan.dials.distractors), dice, "hardened", group).items


async def _ask(pool: Pool, candidate: Candidate, items: list[Item]) -> list[Answer]:
    questions = [(item, order) for item in items for order in item.orders]
    results = await pool.gather("answers", questions, lambda asked: candidate.answer(*asked))
    return [Answer(item, result) for (item, _), result in zip(questions, results, strict=True)]


def _suite(plan: _Plan, pairs: list[Pair]) -> str:
    stories = {"distractors": plan.dials.distractors, "plots": [Typed.of(pair).model_dump() for pair in pairs]}
    about = f"The plots that {plan.specs[0].label} failed most in a search under {plan.method.name}, and their twins."
    table = {"rows": ["version"], "labels": {"version": {version: version for version in Pair._fields}}}
    return dump_yaml({"name": "hardened", "about": about, "engine": "timeline", "stories": stories, "table": table})
