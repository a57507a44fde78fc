"""The mental-model reward: infer the partner's states, then score a reply given those."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath
from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Settings
from bigtom_gen.models.client import Model
from bigtom_gen.models.concurrency import together
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.session import Session
from bigtom_gen.models.structured import ask_for
from bigtom_gen.training.data import MALFORMED, Text, contents, replies
from bigtom_gen.training.dialogues import TOP, Rating, States, Turn, spoken
from bigtom_gen.training.reward_model import MANIFEST, load_reward_model


class MentalReward:
    """Scores replies from 0 to 1, and a malformed one -0.25.

    `model` is a folder that `fit_reward` wrote, or else any model to ask, whose calls are journalled in `folder`.
    """

    def __init__(
        self,
        model: StrPath,
        folder: StrPath | None = None,
        *,
        settings: Settings | None = None,
        dispatch: Dispatch | None = None,
    ) -> None:
        self._session = None
        if Path(model, MANIFEST).is_file():
            self._score = load_reward_model(Path(model)).score
        elif folder is None or (Path(model).is_dir() and not str(model).startswith("file/")):
            raise InputError(f"{model} has no {MANIFEST}. Give a folder of `bigtom reward`, or a model and a folder.")
        else:
            session = self._session = Session(str(model), folder, settings, dispatch)
            self._score = lambda turns, said: session.run(partial(_asked, turns, said))

    def __call__(
        self,
        prompts: Sequence[Text],
        completions: Sequence[Text],
        *,
        situation: Sequence[str] | None = None,
        dialogue: Sequence[Sequence[str]] | None = None,
        prefill: Sequence[str] | None = None,
        **_: Any,
    ) -> list[float]:
        """Without the columns of `dialogue_data`, a prompt's first message is the situation and the rest the talk."""
        messages = list(map(contents, prompts))
        situation, dialogue = situation or [each[0] for each in messages], dialogue or [each[1:] for each in messages]
        turns = [Turn(told, tuple(lines)) for told, lines in zip(situation, dialogue, strict=True)]
        said = {place: text for place, reply in enumerate(replies(completions, prefill)) if (text := spoken(reply))}
        scores = self._score([turns[place] for place in said], list(said.values())) if said else []
        by_place = dict(zip(said, scores, strict=True))
        return [by_place.get(place, MALFORMED) for place in range(len(completions))]

    def close(self) -> None:
        if self._session:
            self._session.close()


async def _asked(turns: Sequence[Turn], said: Sequence[str], model: Model) -> list[float]:
    """The states are inferred before any reply is seen, so those of one turn take one call."""

    async def score(turn: Turn, reply: str) -> float:
        states = await ask_for(States, model, render("rewards/states", turn=turn))
        return (
            await ask_for(Rating, model, render("rewards/score", turn=turn, states=states, reply=reply))
        ).score / TOP

    return await together(map(score, turns, said))
