"""The turns of a talk at which a reply is wanted, and what a model says about them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.prompts import render
from bigtom_gen.core.text import one_line, words
from bigtom_gen.core.thinking import without_thinking
from bigtom_gen.games.social.talk import Act, Said, View
from bigtom_gen.models.structured import Form
from bigtom_gen.store.plays import Episode, load_play
from bigtom_gen.training.data import TEST_SHARE, divided, held_out

TOP = 10
SPEAKING = '{"action": "speak", "text": "'
Score = Annotated[float, Field(ge=0, le=TOP), WithJsonSchema({"type": "integer", "enum": list(range(TOP + 1))})]


@dataclass(frozen=True)
class Turn:
    """`situation` is what the agent was told. The two take turns in `dialogue`, and the partner has the last."""

    situation: str
    dialogue: tuple[str, ...]


class States(Form):
    """The partner's."""

    belief: str
    intent: str
    view_of_agent: str


class Rating(Form):
    score: Score


class Label(States):
    good_reply: str
    good_score: Score
    hard_negative: str
    negative_score: Score


def dialogue_rows(runs: StrPath | Sequence[StrPath]) -> list[dict[str, Any]]:
    """Every distinct turn of the agent that follows words of the partner, in the order of the situations."""
    found: dict[str, dict[str, Any]] = {}
    for run in as_list(runs):
        if (play := load_play(run)).manifest.game != "social":
            raise InputError(f"{play.path} is a run of {play.manifest.game}. Give one of `bigtom play social`.")
        for episode in play.episodes:
            for view in _views(episode):
                prompt = Act(view).prompt()
                found[prompt] = {
                    "prompt": [{"role": "user", "content": prompt}],
                    "situation": one_line(render("games/social_role", view=view)),
                    "dialogue": list(map(str, view.history)),
                    "scenario_id": episode.unit,
                }
    return sorted(found.values(), key=lambda row: row["scenario_id"])


def dialogue_data(runs: StrPath | Sequence[StrPath], *, test_share: float = TEST_SHARE) -> Any:
    """A `DatasetDict` of turns from runs of `play social`, for `MentalReward`. `test` has the last situations."""
    rows = dialogue_rows(runs)
    return divided(rows, held_out((row["scenario_id"] for row in rows), test_share))


def _views(episode: Episode) -> Iterator[View]:
    view, talk = View(**episode.setup["agent"] | {"history": ()}), [Said(**said) for said in episode.outcome["talk"]]
    for count, said in enumerate(talk, 1):
        if said.who != view.name and said.text and said.action != "leave" and count < view.turns:
            yield view.after(*talk[:count])


def spoken(reply: str) -> str | None:
    """The words of a reply, which is plain text or the game's JSON. None if it has none, or they never end."""
    text = without_thinking(reply).strip()
    if field := re.search(r'\{.*?"text"\s*:\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")', text, re.DOTALL):
        text = json.loads(field[1], strict=False).encode(errors="replace").decode()
    elif text.startswith(("{", "```")):
        return None
    return one_line(text) if words(text) else None
