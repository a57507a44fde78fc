"""The course of a talk, and the two games that are talks."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PrivateAttr

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import as_list
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import folded, one_line
from bigtom_gen.games.game import Game, Referee
from bigtom_gen.games.social.beliefs import Belief
from bigtom_gen.games.social.favours import draw_favour, favours
from bigtom_gen.games.social.judging import DIMENSIONS, Match, Score
from bigtom_gen.games.social.measures import social_measures
from bigtom_gen.games.social.situations import AIMS, load_situations, situation_of
from bigtom_gen.games.social.talk import Act, Said, Situation, View
from bigtom_gen.games.social.tracking import proposed, revised
from bigtom_gen.models.concurrency import together
from bigtom_gen.store.plays import SCRIPTED, Episode, Measure

AGENT, PARTNER, JUDGE = range(3)
Agents = Annotated[
    list[Literal["plain", "stom", "oracle"]], BeforeValidator(lambda given: [folded(str(a)) for a in as_list(given)])
]


class Talk(Game):
    factor = "agent"
    is_judged = True

    agent: Agents = Field(default=["plain", "stom", "oracle"], min_length=1)
    turns: int = Field(default=20, ge=2, le=100)
    given: bool = False
    _is_scripted: bool = PrivateAttr(False)

    @abstractmethod
    def situation(self, number: int, dice: Dice) -> Situation: ...

    @property
    def arms(self) -> list[str]:
        return ["plain"] if self._is_scripted else super().arms

    def prepare(self, players: Sequence[str], seed: int) -> object:
        self._is_scripted = players[AGENT] == SCRIPTED
        if self._is_scripted and "agent" in self.model_fields_set and self.agent != ["plain"]:
            raise InputError("the stom and oracle agents need a model. Give it as the first --player.")
        return None

    def seat(self, players: Sequence[str], number: int) -> list[str]:
        if len(players) > 2:
            raise InputError(f"a talk has an agent and a partner, and {len(players)} players are given.")
        return [players[0], players[-1]]

    async def play(self, referee: Referee, dice: Dice) -> None:
        episode, drawn = referee.episode, self.situation(referee.episode.number, dice)
        views = agent, partner = drawn.agent, drawn.partner
        episode.unit, episode.setup = drawn.unit, {"agent": asdict(agent), "partner": asdict(partner), **drawn.facts}
        referee.note(f"{agent.scene} {agent.name}: {agent.goal} {partner.name}: {partner.goal}")
        ask, belief, beliefs, talk = partial(referee.ask, AGENT), None, list[Belief | None](), list[Said]()
        if episode.arm == "stom":
            goals = dice.shuffled(drawn.goals)
            beliefs.append(belief := Belief.of(goals, [1] * len(goals)) if self.given else await proposed(ask, agent))
        for turn in range(self.turns):
            view = views[seat := turn % 2].after(*talk)
            told = partner.goal if episode.arm == "oracle" else ""
            move = await referee.ask(seat, Act(view, told, belief) if seat == AGENT else Act(view))
            said = Said(view.name, "pass")
            if move:
                said = Said(view.name, **move.model_dump() | {"text": one_line(move.text)})
            referee.note(str(said))
            if seat == PARTNER and episode.arm == "stom" and said.action != "leave":
                beliefs.append(belief := await revised(ask, belief, agent.after(*talk), said, fixed=self.given))
                held = (f"{chance:.0%} {goal}" for goal, chance in (belief.by_goal() if belief else {}).items())
                referee.note(f"  ({agent.name} believes: {' '.join(held) or 'nothing'})")
            talk.append(said)
            if said.ends_talk:
                break
        episode.outcome = {"talk": list(map(asdict, talk)), "deal": agent.after(*talk).deal}
        await together([self.score(referee, agent.after(*talk), partner), self._record(referee, beliefs, partner)])

    @abstractmethod
    async def score(self, referee: Referee, agent: View, partner: View) -> None: ...

    async def _record(self, referee: Referee, beliefs: Sequence[Belief | None], partner: View) -> None:
        sets = list(dict.fromkeys(belief.goals for belief in beliefs if belief))
        true = {goals: {goals.index(partner.goal) + 1} for goals in sets if self.given}
        if not self.given and len(referee.models) > JUDGE:
            matched = await together(referee.ask(JUDGE, Match(partner, goals)) for goals in sets)
            true = {goals: set(move.numbers) for goals, move in zip(sets, matched, strict=True) if move}
        for heard, belief in enumerate(beliefs):
            if belief:
                right = sum(belief.chances[n - 1] for n in true[belief.goals]) if belief.goals in true else None
                referee.record(heard=heard, belief=belief.by_goal(), confidence=belief.confidence, on_true_goal=right)

    def measure(self, episodes: Sequence[Episode]) -> Iterable[Measure]:
        return social_measures(episodes)


class Social(Talk):
    split: str | Path = "builtin-social"
    _situations: list[Scenario] = PrivateAttr()

    def prepare(self, players: Sequence[str], seed: int) -> object:
        self._situations = load_situations(self.split)
        super().prepare(players, seed)
        return [scenario.slots for scenario in self._situations]

    def situation(self, number: int, dice: Dice) -> Situation:
        return situation_of(self._situations[number % len(self._situations)], dice.pick(AIMS), self.turns)

    async def score(self, referee: Referee, agent: View, partner: View) -> None:
        if len(referee.models) > JUDGE and (move := await referee.ask(JUDGE, Score(agent, partner))):
            given = move.model_dump(by_alias=True)
            referee.episode.outcome["scores"] = {name: given[name] for name in DIMENSIONS}
            scores = ", ".join(f"{name} {given[name]:g}" for name in DIMENSIONS)
            referee.note(f"The judge: {given['reasons']} {scores}.")


class Favour(Talk):
    """A judge is only needed to say which of SToM's own hypotheses are true."""

    turns: int = Field(default=7, ge=2, le=100)

    def prepare(self, players: Sequence[str], seed: int) -> object:
        super().prepare(players, seed)
        return favours().model_dump()

    def situation(self, number: int, dice: Dice) -> Situation:
        return draw_favour(number, dice, self.turns)

    async def score(self, referee: Referee, agent: View, partner: View) -> None:
        episode = referee.episode
        episode.outcome["accepted"] = agent.history[-1].offer == episode.setup["wanted"]
        referee.note(f"{partner.name} {'agrees' if episode.outcome['accepted'] else 'declines'}.")
