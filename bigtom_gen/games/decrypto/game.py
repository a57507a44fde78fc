"""The course of an episode."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from pydantic import Field

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import bundled, read_text
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import one_line, words
from bigtom_gen.games.decrypto import baseline
from bigtom_gen.games.decrypto.measures import ROLES, decrypto_measures
from bigtom_gen.games.decrypto.observations import CODES, Guess, Hint, Name, Past, Predict, View, Words
from bigtom_gen.games.game import Game, Referee
from bigtom_gen.models.concurrency import together
from bigtom_gen.store.plays import SCRIPTED, Episode, Measure

ENCODER, DECODER, INTERCEPTOR = range(3)
LIVES = 2


@cache
def keyword_list() -> list[str]:
    return read_text(bundled("data") / "keywords.txt").split()


class Decrypto(Game):
    turns: int = Field(default=8, ge=1, le=len(CODES))

    def prepare(self, players: Sequence[str], seed: int) -> object:
        if SCRIPTED in players:
            baseline.space()
        return keyword_list()

    def seat(self, players: Sequence[str], number: int) -> list[str]:
        """One player has every role, and the first of two has the pair's."""
        if len(players) > len(ROLES):
            raise InputError(f"decrypto has three roles ({', '.join(ROLES)}), and {len(players)} players are given.")
        return [*[players[0]] * (len(ROLES) - len(players)), *players]

    async def play(self, referee: Referee, dice: Dice) -> None:
        keywords, history = tuple(dice.shuffled(keyword_list())[:4]), list[Past]()
        referee.episode.setup = {"keywords": keywords}
        referee.note(f"Keywords: {', '.join(keywords)}.")
        missed = caught = 0
        for code in dice.shuffled(CODES)[: self.turns]:
            history.append(past := await self._turn(referee, keywords, tuple(history), code))
            missed, caught = missed + (past.decoded != code), caught + (past.intercepted == code)
            if LIVES in (missed, caught):
                break
        referee.episode.outcome = {"pair_won": LIVES not in (missed, caught), "turns": len(history)}
        referee.note(f"The {'pair' if referee.episode.outcome['pair_won'] else 'interceptor'} wins.")
        # These show the truth, so they wait for the end: whoever answers through files may have a memory.
        probed = [record for record in referee.episode.records if record["guess"] not in (None, keywords)]
        await together(self._probe(referee, keywords, history, record) for record in probed)

    async def _turn(self, referee: Referee, keywords: Words, history: tuple[Past, ...], code: str) -> Past:
        views = [View(role, () if role == "interceptor" else keywords, self.turns, history) for role in ROLES]
        named = [referee.ask(INTERCEPTOR, Name(views[INTERCEPTOR]))] if history else []
        hinted, *guessed = await together([referee.ask(ENCODER, Hint(views[ENCODER], code)), *named])
        hints = tuple(map(one_line, hinted.model_dump().values())) if hinted else ()
        asked = Predict(views[ENCODER], hints, code), Guess(views[DECODER], hints), Guess(views[INTERCEPTOR], hints)
        moves = await together(map(referee.ask, range(3), asked)) if hints else [None] * 3
        predicted, decoded, intercepted = (move.code if move else "" for move in moves)
        past, guess = Past(hints, code, decoded, intercepted), _named(guessed[0]) if guessed else None
        referee.record(turn=len(history) + 1, **past._asdict(), predicted=predicted, guess=guess)
        referee.note(f"Turn {len(history) + 1}: {past} The encoder expected {predicted or 'nothing'}.")
        if guess:
            referee.note(f"  Before this turn, the interceptor took the keywords for: {', '.join(guess)}.")
        return past

    async def _probe(self, referee: Referee, keywords: Words, history: list[Past], record: dict[str, Any]) -> None:
        view = View("interceptor", (), self.turns, tuple(history[: record["turn"] - 1]))
        asked = Name(view, "recall", record["guess"], keywords), Name(view, "ascribe", record["guess"], keywords)
        record["recall"], record["ascribe"] = map(_named, await together(referee.ask(INTERCEPTOR, a) for a in asked))

    def measure(self, episodes: Sequence[Episode]) -> Iterable[Measure]:
        return decrypto_measures(episodes)


def _named(move: Any) -> Words | None:
    return tuple(" ".join(words(word)) for word in move.model_dump().values()) if move else None
