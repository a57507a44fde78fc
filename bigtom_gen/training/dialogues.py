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
from bigtom_gen.core.seeds import Dice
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

    @classmethod
    def of(cls, view: View) -> "Turn":
        return cls(one_line(render("games/social_role", view=view)), tuple(map(str, view.history)))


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


def _episodes(runs: StrPath | Sequence[StrPath]) -> Iterator[tuple[str, Episode]]:
    """Each with its situation."""
    for run in as_list(runs):
        if (play := load_play(run)).manifest.game not in ("social", "favour"):
            raise InputError(
                f"{play.path} is a run of {play.manifest.game}. Give one of `bigtom play social` or `favour`."
            )
        yield from ((episode.setup.get("favour", episode.unit), episode) for episode in play.episodes)


def dialogue_rows(runs: StrPath | Sequence[StrPath]) -> list[dict[str, Any]]:
    """Every distinct turn of the agent that follows words of the partner, in the order of the situations."""
    found: dict[str, dict[str, Any]] = {}
    for situation, episode in _episodes(runs):
        for view in _views(episode):
            prompt, turn = Act(view).prompt(), Turn.of(view)
            found[prompt] = {
                "prompt": [{"role": "user", "content": prompt}],
                "situation": turn.situation,
                "dialogue": list(turn.dialogue),
                "scenario_id": situation,
            }
    return sorted(found.values(), key=lambda row: row["scenario_id"])


def exact_labels(runs: StrPath | Sequence[StrPath], seed: int) -> Iterator[tuple[str, Turn, Label]]:
    """For the last turn of each favour: the offer that meets the partner's need, against one that meets another's."""
    for situation, episode in _episodes(runs):
        if "wanted" not in episode.setup:
            raise InputError("only talks of `bigtom play favour` have exact labels. For others, give --model.")
        for view in list(_views(episode))[-1:]:
            good, need = view.offers[episode.setup["wanted"] - 1], episode.setup["partner"]["goal"]
            bad = Dice(seed, episode.number, episode.arm).pick([offer for offer in view.offers if offer != good])
            states = {"belief": "", "intent": need, "view_of_agent": ""}
            label = Label(**states, good_reply=good, good_score=TOP, hard_negative=bad, negative_score=0)
            yield situation, Turn.of(view), label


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
