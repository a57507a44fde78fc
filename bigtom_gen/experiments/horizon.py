"""Finding a model's horizon on ladders, by asking in rounds, each at the levels that the earlier ones point to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bigtom_gen.core.errors import InputError, require_at_least, unknown
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import TWINNED, Ladder
from bigtom_gen.core.own_code import blaming
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import digest, draw
from bigtom_gen.evaluation.execution import execute
from bigtom_gen.evaluation.methods.lookup import MethodLike
from bigtom_gen.evaluation.plan import Choices, Entry, Plan, commands_of, methods_of
from bigtom_gen.families.kinds import first_fault, with_kinds
from bigtom_gen.families.suites import Layout, Suite, SuiteLike
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.spec import Models, parse_specs
from bigtom_gen.stats.horizons import next_round
from bigtom_gen.store.results import Result
from bigtom_gen.store.runs import Run, RunManifest, SplitUsed, holds_run
from bigtom_gen.store.splits import Split, load_split

SUITE = "horizon"


@dataclass
class _Climb:
    """One ladder. The nth item of a level is the same for every model, and the levels follow from the answers.

    So nothing need be stored but those, and going through the rounds again resumes exactly.
    """

    suite: Suite
    tasks: Sequence[str]
    scenarios: Sequence[Scenario]
    seed: int
    most: int
    top: int
    twins: bool
    # The items that the run holds.
    held: Mapping[str, Item]
    _made: dict[tuple[int, int], list[Item]] = field(default_factory=dict)

    def items(self, answers: Mapping[str, Result]) -> Iterator[Item]:
        """Those of the rounds that are answered, and of the next."""
        solved, asked = Counter[int](), Counter[int]()
        while levels := next_round({n: (solved[n], asked[n]) for n in sorted(asked)}, self.top)[
            : self.most - asked.total()
        ]:
            is_answered = True
            for level in levels:
                item, *twin = self._item(level, asked[level])
                yield from [item, *(twin if self.twins else ())]
                is_answered &= item.id in answers
                asked[level] += 1
                solved[level] += bool(item.id in answers and answers[item.id].correct)
            if not is_answered:
                return

    def _item(self, level: int, number: int) -> list[Item]:
        """Tasks and scenarios take turns. When the scenarios run out, they come again with another seed."""
        if (level, number) not in self._made:
            start, (lap, place) = draw(2**32, self.seed, self.suite.name, level), divmod(number, len(self.scenarios))
            scenario = self.scenarios[(start + place) % len(self.scenarios)]
            task, seed = (
                self.tasks[(start + number) % len(self.tasks)],
                draw(2**32, self.seed, lap) if lap else self.seed,
            )
            with blaming(where := f"the suite {self.suite.name!r}, level {level}"):
                self._made[level, number] = made = list(self.suite.ladder.drawn(scenario, level, task, seed))
            if fault := first_fault(made, self.suite.kinds):
                raise InputError(f"{where}: {fault[1]}.")
            if not lap and made[0].id not in self.held and any(_is_rival(made[0], old) for old in self.held.values()):
                raise InputError(
                    f"{where}: the run holds other items, so the ladder or its split has changed. Use a new folder; a "
                    "copy of journal.sqlite in it saves asking unchanged items again."
                )
        return self._made[level, number]


def _is_rival(item: Item, other: Item) -> bool:
    return (item.suite, item.scenario_id, item.condition) == (other.suite, other.scenario_id, other.condition)


def horizon(
    split: StrPath | Split,
    models: Models,
    run: StrPath,
    *,
    suites: SuiteLike | Sequence[SuiteLike],
    methods: MethodLike | Sequence[MethodLike] = "0shot",
    system: str | None = None,
    tasks: str | Sequence[str] = (),
    items: int = 120,
    max_level: int = 64,
    twins: bool = False,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
) -> Run:
    """Ask each model up to so many `items` of each ladder, near its horizon. `report(run).horizons` has those.

    It raises Waiting and Incomplete as `evaluate` does. The same call then resumes, and one with more `items` goes on.
    """
    require_at_least(1, items=items, max_level=max_level)
    split, folder = load_split(split), Path(run)
    chosen = {
        each.name: each for each in (split.suite(name, levels=[max_level], any_kind=True) for name in as_list(suites))
    }
    if not chosen or not split.scenarios:
        raise InputError("a horizon needs a suite, and a split with scenarios.")
    wanted = _tasks([suite.ladder for suite in chosen.values()], as_list(tasks))
    for suite in chosen.values():
        suite.require_slots(split.scenarios)
    held: dict[str, Item] = {}
    climbs = [_Climb(s, wanted[s.name], split.scenarios, seed, items, max_level, twins, held) for s in chosen.values()]
    manifest = RunManifest(
        split=SplitUsed.of(split, folder), suite=SUITE, seed=seed, table=Layout.model_validate(TWINNED)
    )
    manifest.horizon = digest(seed, [scenario.id for scenario in split.scenarios])[:12]
    entries = [Entry(spec, settings or Settings(), system) for spec in parse_specs(models)]
    choices = Choices(methods=as_list(methods) or ["0shot"], scoring="text", seed=seed)
    more = {"suites": list(chosen), "tasks": as_list(tasks), "items": items, "max_level": max_level, "twins": twins}
    manifest.commands = [command | more for command in commands_of(manifest, entries, choices)]
    holds_run(folder, "eval")
    plan = Plan(
        *(folder, manifest, held, [], entries, methods_of(choices.methods, None)),
        kinds=with_kinds(kind for suite in chosen.values() for kind in as_list(suite.family.kinds)),
        scoring="text",
        both_orders=False,
        grader=None,
        choose=lambda answers: list({item.id: item for climb in climbs for item in climb.items(answers)}.values()),
    )
    while True:
        done = execute(plan, dispatch or Dispatch())
        asked = (each for each in done.asked if each.series in done.latest)
        if all({*plan.questions_for(each, done.results)} <= {*each.questions} for each in asked):
            return done


def _tasks(ladders: Sequence[Ladder], given: Sequence[str]) -> dict[str, Sequence[str]]:
    """A ladder that has none of the tasks that are named keeps all its own."""
    known = dict.fromkeys(task for ladder in ladders for task in ladder.tasks)
    if strange := [task for task in given if task.lower() not in map(str.lower, known)]:
        raise InputError(unknown("task", strange[0], known))
    named = {task.lower() for task in given}
    return {each.name: [task for task in each.tasks if task.lower() in named] or each.tasks for each in ladders}
