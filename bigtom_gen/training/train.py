"""Training a model with a reward, and checking it on scenarios that were held out."""

import json
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

from bigtom_gen.core.errors import InputError, require_at_least
from bigtom_gen.core.extras import missing_extra
from bigtom_gen.core.files import StrPath, read_manifest, release, write_lines
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.ladders import Levels
from bigtom_gen.core.printable import Printable
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.seeds import Dice, digest, shuffled
from bigtom_gen.evaluation.methods.lookup import find_method
from bigtom_gen.games.cells import mean
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.spec import ModelSpec
from bigtom_gen.reports.games import shown
from bigtom_gen.reports.sheets import Sheet, as_text
from bigtom_gen.store.plays import MeasureCell
from bigtom_gen.store.splits import load_split
from bigtom_gen.training.curriculum import REVIEW
from bigtom_gen.training.dialogues import SPEAKING, dialogue_data
from bigtom_gen.training.exact import exact_data, exact_reward
from bigtom_gen.training.mental import MentalReward
from bigtom_gen.training.recipe import Recipe, load_recipe

FORMAT = 1
MANIFEST, HELD_OUT, EXACT = "training.json", "held-out", "exact"


@dataclass(frozen=True)
class Training(Printable):
    """The mean reward of greedy replies to so many held-out `prompts`: before, after, and the paired change.

    `solved` has the same for the percent that are wholly right, where the reward is exact.
    """

    model: str
    prompts: int
    rewards: dict[str, MeasureCell | None]
    solved: dict[str, MeasureCell | None]

    def __str__(self) -> str:
        note = f"On {self.prompts} held-out prompts, with 95% intervals over their scenarios."
        columns = {"mean reward": self.rewards} | ({"% solved": self.solved} if self.solved else {})
        rows = [["", *columns], *([name, *(shown(own[name]) for own in columns.values())] for name in self.rewards)]
        return as_text([Sheet(f"Saved as {self.model}", [note], rows)])


def train(
    source: Any,
    model: str,
    folder: StrPath,
    *,
    reward: StrPath = EXACT,
    suite: StrPath | None = None,
    levels: Levels = (),
    sft: bool = False,
    recipe: StrPath = "cpu",
    steps: int | None = None,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
) -> Training:
    """Train an `hf/` model with LoRA and GRPO, and save it in `folder` as an ordinary model. The same call resumes.

    With the exact reward, `source` is a split, and `sft` fine-tunes on its keys instead. A ladder's `levels` are
    taken from the lowest up. With any other reward, which is a folder of `fit_reward` or a model to ask, `source` is a
    run of talks. Its last fifth is held out.
    """
    require_at_least(1, steps=steps)
    spec, folder, settings, is_exact = ModelSpec.parse(model), Path(folder), settings or Settings(), reward == EXACT
    if spec.provider != "hf":
        raise InputError(f"{spec.label} cannot be trained here. Give an hf/ model.")
    if not is_exact and (sft or suite or levels):
        raise InputError("--sft, --suite and --level go with a split and the exact reward.")
    if is_exact and isinstance(source, str | Path) and Path(source, "run.json").exists():
        raise InputError(f"{source} is a run, which has no keys to reward. Give a split, or else --reward.")
    plan = load_recipe(recipe)
    plan = plan.model_copy(update=plan.sft.model_dump() if sft and plan.sft else {})
    changes = {"steps": steps or plan.steps, "dtype": settings.dtype or plan.dtype}
    plan = plan.model_copy(update=changes | {"method": _method(plan, source, suite, levels, sft) if is_exact else None})
    try:
        from bigtom_gen.models.backends.local.loading import LocalModel
        from bigtom_gen.training.tuning import Task, tune
    except ModuleNotFoundError:
        raise missing_extra("training", "train") from None
    local = LocalModel(spec, Settings(device=settings.device, dtype=plan.dtype))
    data = _exact_data(plan, source, suite, levels, seed) if is_exact else dialogue_data(source)
    rows = _in_order(data["train"].to_list(), plan.steps * plan.prompts, seed)
    test = shuffled(data["test"].to_list(), seed)[: plan.checks]
    if len(rows) < plan.prompts:
        raise InputError(f"there are {len(rows)} prompts to train on, and a step of this recipe takes {plan.prompts}.")
    with ExitStack() as cleanup:
        score: Any = exact_reward
        if not is_exact:
            score = cleanup.enter_context(
                closing(MentalReward(reward, folder / "reward-calls", settings=settings, dispatch=dispatch))
            )
        facts = {"model": spec.spec, "reward": str(reward), "sft": sft, "seed": seed, "recipe": plan.model_dump()}
        _claim(folder, facts | {"data": digest(rows, test)[:12]})
        if is_exact:
            held_out = set(data["test"]["scenario_id"])
            load_split(source).set_apart(held_out).copy(folder / HELD_OUT, held_out)
        prefill, tokens = _reply(plan, [*rows, *test]) if is_exact else (SPEAKING, plan.reply_tokens)
        written = tune(local, Task(rows, test, prefill, tokens, None if sft else score), plan, folder, seed)
        return _check(folder, test, [[prefill + text for text in each] for each in written], score)


def _method(recipe: Recipe, source: Any, suite: StrPath | None, levels: Levels, sft: bool) -> str:
    """A model reasons where the suite can show it how. Elsewhere there is only a key to fine-tune on."""
    split = load_split(source)
    loaded = split.suite(suite, levels=levels)
    is_worked = any(map(loaded.family.reasoning, loaded.expand(split.scenarios[:1])))
    usual = "0shot-cot" if is_worked else "0shot"
    return usual if sft else recipe.method or usual


def _exact_data(recipe: Recipe, source: Any, suite: StrPath | None, levels: Levels, seed: int) -> Any:
    """A ladder is drawn from until no item need come twice."""
    drawn = partial(exact_data, source, suite, levels=levels, method=recipe.method or "0shot", seed=seed)
    data = drawn()
    draws = max(ceil(recipe.steps * recipe.prompts / len(data["train"])), ceil(recipe.checks / len(data["test"])))
    return drawn(draws=draws) if draws > 1 and data["train"][0]["level"] else data


def _in_order(rows: list[dict[str, Any]], count: int, seed: int) -> list[dict[str, Any]]:
    """Each level in turn, and a share of every lower one among those after it. Too few rows are gone through again."""
    chosen, dice = shuffled(rows, seed)[:count], Dice(seed, "review")
    top = max(row.get("level", 0) for row in chosen)

    def stage(row: dict[str, Any]) -> tuple[int, float]:
        level = row.get("level", 0)
        return dice.pick(range(level, top + 1)) if dice.chance(2 * REVIEW) else level, dice.random()

    return sorted(chosen, key=stage)


def _reply(recipe: Recipe, rows: Sequence[dict[str, Any]]) -> tuple[str, int]:
    """Without reasoning a reply is one letter, as `evaluate` scores an hf/ model."""
    if find_method(recipe.method or "0shot").reasons is not False:
        return "", recipe.reply_tokens
    return ANSWER, 1 if all(row["kind"] == "choice" for row in rows) else recipe.reply_tokens


def _claim(folder: Path, facts: dict[str, Any]) -> None:
    if (folder / MANIFEST).exists():
        stored = read_manifest(folder / MANIFEST, dict[str, Any], FORMAT)
        if differing := next((name for name in facts if facts[name] != stored.get(name)), None):
            raise InputError(f"{folder} holds a training with another {differing}. Choose a new folder.")
    elif folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty, and this command did not write it. Choose a new folder.")
    else:
        write_lines(folder / MANIFEST, [json.dumps({"format": FORMAT, "release": release(), **facts}, indent=2)])


def _check(folder: Path, rows: list[dict[str, Any]], written: list[list[str]], reward: Any) -> Training:
    columns = {name: 2 * [row[name] for row in rows] for name in rows[0]}
    scores = reward(prompts=columns.pop("prompt"), completions=[*written[0], *written[1]], **columns)
    before, after = scores[: len(rows)], scores[len(rows) :]
    records = (
        row | {"before": first, "after": second, "rewards": pair}
        for row, first, second, *pair in zip(rows, *written, before, after, strict=True)
    )
    write_lines(folder / "checks.jsonl", (json.dumps(record, ensure_ascii=False) for record in records))
    units = [row["scenario_id"] for row in rows]

    def compared(old: list[float], new: list[float]) -> dict[str, MeasureCell | None]:
        figures = {"before": old, "after": new, "change": [b - a for a, b in zip(old, new, strict=True)]}
        return {name: mean(zip(units, each, strict=True)) for name, each in figures.items()}

    right = [[100.0 * (score == 1) for score in own] for own in (before, after)]
    return Training(
        f"hf/{folder}", len(rows), compared(before, after), compared(*right) if reward is exact_reward else {}
    )
