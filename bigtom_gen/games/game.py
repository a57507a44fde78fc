"""The interface of a game, and the referee who runs one episode of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.yaml_files import Strict
from bigtom_gen.games.moves import M, Observation, move_of
from bigtom_gen.models.client import Model
from bigtom_gen.store.plays import Episode, Measure, Move


@dataclass(frozen=True)
class Referee:
    """`models` has None for a scripted player, and any judge last. What happens is written into `episode`."""

    episode: Episode
    models: Sequence[Model | None]
    seed: int

    async def ask(self, seat: int, observation: Observation[M]) -> M | None:
        """None is a pass."""
        episode, move = self.episode, Move(seat=seat, kind=observation.kind)
        episode.moves.append(move)
        if model := self.models[seat]:
            made = await move_of(model, observation, episode.number, move.attempts)
        else:
            made = observation.scripted(Dice(self.seed, episode.number, episode.arm, len(episode.moves)))
        move.made = made.model_dump(mode="json", by_alias=True) if made else None
        if move.attempts and not made:
            self.note(f"({episode.players[seat]} passes after two tries: {move.attempts[-1].fault})")
        return made

    def note(self, line: str) -> None:
        """Add to the transcript, which no player sees."""
        self.episode.transcript.append(line)

    def record(self, **facts: Any) -> None:
        self.episode.records.append(facts)


class Game(Strict, ABC):
    """Its fields are its options. That named by `factor` has several levels: the arms, played side by side."""

    factor: ClassVar[str] = ""
    is_judged: ClassVar[bool] = False

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(map(str, getattr(self, self.factor)))) if self.factor else [""]

    def prepare(self, players: Sequence[str], seed: int) -> object:
        """Load what play needs, or raise InputError. What is returned tells these rules from others."""
        return None

    @abstractmethod
    def seat(self, players: Sequence[str], number: int) -> list[str]:
        """Who sits where in an episode."""

    @abstractmethod
    async def play(self, referee: Referee, dice: Dice) -> None: ...

    @abstractmethod
    def measure(self, episodes: Sequence[Episode]) -> Iterable[Measure]: ...


def in_rotation(players: Sequence[str], seats: int, number: int) -> list[str]:
    """The players fill the seats in turn, and move on by one with each episode."""
    if len(players) > seats:
        raise InputError(f"this game has {seats} seats, and {len(players)} players are given.")
    return [players[(seat + number) % len(players)] for seat in range(seats)]
