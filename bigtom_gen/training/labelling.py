"""Having a model label turns, and fitting the small reward model to them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from bigtom_gen.core.errors import InputError, require_at_least
from bigtom_gen.core.files import StrPath, refuse_used, write_lines
from bigtom_gen.core.printable import Printable
from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.models.concurrency import run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import open_pool
from bigtom_gen.models.spec import ModelLike, ModelSpec
from bigtom_gen.models.structured import ask_for
from bigtom_gen.reports.sheets import Sheet, as_text, percent, points
from bigtom_gen.stats.estimates import Estimate, share_of
from bigtom_gen.stats.means import mean_of
from bigtom_gen.training.dialogues import Label, Turn, dialogue_rows, exact_labels
from bigtom_gen.training.reward_model import MANIFEST, Examples, check_encoder, fit_reward_model

FOLDS = 5
WITH, WITHOUT, LONGER = "with mental states", "without them", "the longer reply wins"


@dataclass(frozen=True)
class RewardFit(Printable):
    """`accuracy` is held out and pairwise, as fractions. `gain` is what the states add, with its interval."""

    labeller: str
    turns: int
    pairs: int
    situations: int
    accuracy: dict[str, Estimate | None]
    gain: tuple[float, float | None, float | None]

    def __str__(self) -> str:
        note = (
            f"Percent of {self.pairs} pairs in which the good reply is scored above the hard negative, held out in "
            f"{FOLDS} folds of the {self.situations} situations. Chance is 50. The 95% intervals are over those."
        )
        rows = [["", "right"], *([name, percent(figure)] for name, figure in self.accuracy.items())]
        title = f"A reward model from {self.turns} turns, labelled by {self.labeller}"
        return as_text([Sheet(title, [note], [*rows, ["what the states add", points(*self.gain)]])])


def fit_reward(
    runs: StrPath | Sequence[StrPath],
    model: ModelLike | None,
    folder: StrPath,
    *,
    labels: int = 400,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
) -> RewardFit:
    """Have `model` label at most `labels` turns from runs of `play social`, and save a small reward model in `folder`.

    Runs of `play favour` need no model. Raises Incomplete or Waiting, after which the same call goes on.
    """
    require_at_least(1, labels=labels)
    spec, folder = ModelSpec.of(model) if model else None, Path(folder)
    if spec:
        rows = shuffled(dialogue_rows(runs), seed)[:labels]
        chosen, ids = [Turn(r["situation"], tuple(r["dialogue"])) for r in rows], [r["scenario_id"] for r in rows]
    else:
        exact = shuffled(exact_labels(runs, seed), seed)[:labels]
        ids, chosen, given = [each[0] for each in exact], [each[1] for each in exact], [each[2] for each in exact]
    if len(set(ids)) < FOLDS:
        raise InputError(f"these turns are of {len(set(ids))} situations, and {FOLDS} are needed. Play more episodes.")
    refuse_used(folder, MANIFEST)
    check_encoder()
    if spec:
        given = run_sync(_label(chosen, spec, folder, settings or Settings(), dispatch or Dispatch()))
    labeller = spec.label if spec else "the game's rules"
    examples = Examples.of(chosen, given, ids)
    fit = held_out_fit(labeller, examples, given)
    labelled = zip(ids, chosen, given, strict=True)
    records = ({"scenario_id": name, **asdict(turn), **label.model_dump()} for name, turn, label in labelled)
    write_lines(folder / "labels.jsonl", (json.dumps(record, ensure_ascii=False) for record in records))
    fit_reward_model(examples).save(folder, seed=seed, **json.loads(fit.to_json()))
    return fit


def held_out_fit(labeller: str, examples: Examples, labels: Sequence[Label]) -> RewardFit:
    ranked = examples.scores[:, 0] > examples.scores[:, 1]
    if len(set(units := examples.situations[ranked])) < FOLDS:
        raise InputError(f"{labeller} seldom scored its good reply above its hard negative. Use a stronger model.")
    margins = {WITH: _held_out(examples, with_states=True), WITHOUT: _held_out(examples, with_states=False)}
    margins[LONGER] = np.array([len(label.good_reply) - len(label.hard_negative) for label in labels])
    right = {name: (1 + np.sign(each[ranked])) / 2 for name, each in margins.items()}
    accuracy = {name: share_of(zip(units, each, strict=True)) for name, each in right.items()}
    gain = mean_of(zip(units, right[WITH] - right[WITHOUT], strict=True))
    assert gain
    situations = len(set(examples.situations))
    return RewardFit(labeller, len(labels), len(units), situations, accuracy, (gain.value, *gain.bounds))


async def _label(
    turns: list[Turn], spec: ModelSpec, folder: Path, settings: Settings, dispatch: Dispatch
) -> list[Label]:
    async with open_pool(folder, dispatch) as pool:
        model = pool.add(spec, settings)
        await pool.start()
        return await pool.gather("turns", turns, lambda turn: ask_for(Label, model, render("rewards/label", turn=turn)))


def _held_out(examples: Examples, *, with_states: bool) -> np.ndarray:
    """By how much each good reply leads, for a model that saw no turn of its situation."""
    margins = np.zeros(len(examples.scores))
    for fold in examples.folds(FOLDS):
        small = fit_reward_model(examples[~fold], with_states=with_states)
        margins[fold] = small.logits(examples.contexts[fold], examples.replies[fold]) @ [1, -1]
    return margins
