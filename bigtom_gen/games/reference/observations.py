"""Naming a card, and saying where the target is."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np
from pydantic import WithJsonSchema, create_model

from bigtom_gen.core.seeds import Dice
from bigtom_gen.games.moves import Observation, Percent, form_of
from bigtom_gen.games.reference import crsa
from bigtom_gen.models.structured import Form

MARKS = ("AB", "12")


@dataclass(frozen=True)
class View:
    seat: int
    hand: str
    turns: int
    history: crsa.History

    @property
    def number(self) -> int:
        return int("".join(str(int(card == MARKS[self.seat][0])) for card in self.hand), 2)


@cache
def _speaking(cards: int) -> Any:
    position = Annotated[int, WithJsonSchema({"type": "integer", "enum": list(range(1, cards + 1))})]
    return create_model("Utterance", __base__=Form, position=position)


@dataclass(frozen=True)
class Speak(Observation[Any]):
    kind = "reference_speak"
    view: View

    @property
    def exact(self) -> np.ndarray:
        return np.asarray(crsa.turn(len(self.view.hand), self.view.history).speaker[self.view.number])

    def form(self) -> Any:
        return _speaking(len(self.view.hand))

    def fault(self, move: Any) -> str | None:
        true = np.flatnonzero(crsa.lexicon(len(self.view.hand))[self.view.number]) + 1
        return None if move.position in true else f"you may name only {' or '.join(map(str, true))}"

    def scripted(self, dice: Dice) -> Any:
        return self.form()(position=1 + dice.pick(np.flatnonzero(self.exact > self.exact.max() - 1e-9).tolist()))


@cache
def _listening(places: tuple[str, ...]) -> Any:
    return form_of("Belief", dict.fromkeys(places, Percent))


@dataclass(frozen=True)
class Listen(Observation[Any]):
    """The history ends with the partner's utterance."""

    kind = "reference_listen"
    view: View

    @property
    def places(self) -> tuple[str, ...]:
        return "none", *(f"card {n + 1}" for n in range(len(self.view.hand)))

    @property
    def exact(self) -> np.ndarray:
        cards, (*before, said) = len(self.view.hand), self.view.history
        turn = crsa.turn(cards, tuple(before))
        if said is not None:
            return np.asarray(turn.listener[said, self.view.number])
        weights = turn.beliefs[0] @ crsa.prior(cards)[:, self.view.number]
        return np.asarray(weights / weights.sum())

    def form(self) -> Any:
        return _listening(self.places)

    def fault(self, move: Any) -> str | None:
        return None if any(move.model_dump().values()) else "the probabilities are all 0"

    def scripted(self, dice: Dice) -> Any:
        return self.form()(**dict(zip(self.places, np.minimum(100, 100 * self.exact).tolist(), strict=True)))
