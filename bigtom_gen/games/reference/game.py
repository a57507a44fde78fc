"""The course of an episode, and its measures."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from pydantic import Field

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.seeds import Dice
from bigtom_gen.games.cells import mean, row, share
from bigtom_gen.games.game import Game, Referee, in_rotation
from bigtom_gen.games.reference import crsa
from bigtom_gen.games.reference.observations import MARKS, Listen, Speak, View
from bigtom_gen.store.plays import Episode, Measure, MeasureRow


class Reference(Game):
    cards: int = Field(default=6, ge=2, le=8)
    turns: int = Field(default=6, ge=1, le=20)

    def seat(self, players: Sequence[str], number: int) -> list[str]:
        return in_rotation(players, 2, number)

    async def play(self, referee: Referee, dice: Dice) -> None:
        *numbers, target = dice.pick(np.argwhere(crsa.prior(self.cards)).tolist())
        hands = ["".join(MARKS[n][not mark] for mark in crsa.marks(self.cards)[hand]) for n, hand in enumerate(numbers)]
        referee.episode.setup, players = {"hands": hands, "target": target}, referee.episode.players
        referee.note(f"{players[0]} sees {hands[0]}, and {players[1]} sees {hands[1]}. The target: {target or 'none'}.")
        history: crsa.History = ()
        for turn in range(1, self.turns + 1):
            speaker, listener = (turn - 1) % 2, turn % 2
            speak = Speak(View(speaker, hands[speaker], self.turns, history))
            spoken = await referee.ask(speaker, speak)
            history += (said := spoken.position - 1 if spoken else None,)
            listen = Listen(View(listener, hands[listener], self.turns, history))
            heard = await referee.ask(listener, listen)
            belief = np.array(list(heard.model_dump().values())) if heard else None
            belief = None if belief is None else belief / belief.sum()
            referee.record(
                turn=turn,
                speaker=speaker,
                said=said,
                exact_speaker=speak.exact.tolist(),
                belief=None if belief is None else belief.tolist(),
                exact_belief=listen.exact.tolist(),
            )
            referee.note(
                f"Turn {turn}: the {('letters', 'digits')[speaker]} say {'nothing' if said is None else said + 1}. "
                f"The listener holds {_percents(belief)}; exactly, {_percents(listen.exact)}."
            )

    def measure(self, episodes: Sequence[Episode]) -> Iterator[Measure]:
        turns = [(episode, record) for episode in episodes for record in episode.records]
        found, distances, overall = list[MeasureRow](), list[MeasureRow](), list[MeasureRow]()
        for player in dict.fromkeys(player for episode in episodes for player in episode.players):
            spoke, heard = ([(e, r) for e, r in turns if e.players[r["speaker"] ^ side] == player] for side in (0, 1))
            for turn, own in sorted(grouped(heard, lambda pair: pair[1]["turn"]).items()):
                beliefs = {"reported": "belief", "exact": "exact_belief"}.items()
                right = {n: share((e.unit, _best(r[key], e.setup["target"])) for e, r in own) for n, key in beliefs}
                found.append(row(player, turn, right))
                distances.append(row(player, turn, {"distance": mean(_distances(own))}))
            best = ((e.unit, r["said"] is not None and _best(r["exact_speaker"], r["said"]) > 0) for e, r in spoke)
            cells = {
                "distance": mean(_distances(heard), "Says: distance of its beliefs from the exact ones"),
                "best utterance": share(best, "Acts: utterances that are best, given what the partner knows"),
                "if at random": share((e.unit, _by_chance(r["exact_speaker"])) for e, r in spoke),
            }
            overall.append(row(player, "all turns", cells))
        note = "Percent of listeners whose likeliest place is the target. Ties share it, and a pass is wrong."
        yield Measure(title="Finding the target", note=note, rows=found, axes=("turn", "% right"))
        note = "Total variation from CRSA's belief, from 0 to 1. That belief takes the speaker to follow CRSA too."
        yield Measure(title="Beliefs by turn", note=note, rows=distances, axes=("turn", "distance from exact"))
        note = "The best utterance is CRSA's likeliest. Beside it is how often a random true one would be that."
        yield Measure(title="Beliefs and utterances", note=note, rows=overall)


def _percents(belief: np.ndarray | None) -> str:
    places = () if belief is None else enumerate(belief)
    return ", ".join(f"{place or 'none'}: {chance:.0%}" for place, chance in places if chance >= 0.005) or "nothing"


def _best(chances: list[float] | None, place: int) -> float:
    best = [chance > max(chances) - 1e-9 for chance in chances] if chances else []
    return best[place] / sum(best) if best else 0.0


def _by_chance(chances: list[float]) -> float:
    return sum(_best(chances, place) > 0 for place in range(len(chances))) / sum(map(bool, chances))


def _distances(turns: list[tuple[Episode, dict[str, Any]]]) -> Iterator[tuple[str, float]]:
    for episode, record in turns:
        if record["belief"]:
            yield episode.unit, float(np.abs(np.subtract(record["belief"], record["exact_belief"])).sum() / 2)
