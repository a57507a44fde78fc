"""The course of an episode."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, PrivateAttr

from bigtom_gen.core.files import as_list
from bigtom_gen.core.seeds import Dice
from bigtom_gen.games.game import Game, Referee, in_rotation
from bigtom_gen.games.trade.dealing import deal
from bigtom_gen.games.trade.measures import trade_measures
from bigtom_gen.games.trade.observations import Craft, Decide, Propose, reported
from bigtom_gen.games.trade.rules import Hand, Rules, hand, lacking, load_rules
from bigtom_gen.games.trade.views import Deed, Policy, View, listed
from bigtom_gen.models.concurrency import together
from bigtom_gen.store.plays import Episode, Measure

SOLE_POINTS, JOINT_POINTS = 3, 1


class Trade(Game):
    factor = "order"

    order: Annotated[list[Annotated[int, Field(ge=0, le=2)]], BeforeValidator(as_list), Field(min_length=1)] = [0, 1, 2]
    rules: str | Path = "workshop"
    perturb: int = Field(default=0, ge=0, le=100)
    seats: int | None = Field(default=None, ge=2, le=4)
    turns: int = Field(default=15, ge=3, le=100)
    policy: Policy = Policy()
    _rules: Rules = PrivateAttr()

    def prepare(self, players: Sequence[str], seed: int) -> object:
        self._rules = load_rules(self.rules).perturbed(self.perturb, Dice(seed, "rules"))
        deal(self._rules, len(self.seat(players, 0)), Dice(seed, 0))
        return self._rules.recipes

    def seat(self, players: Sequence[str], number: int) -> list[str]:
        return in_rotation(players, self.seats or min(4, max(2, len(players))), number)

    async def play(self, referee: Referee, dice: Dice) -> None:
        targets, hands = deal(self._rules, len(referee.models), dice)
        referee.episode.setup = {"targets": targets, "hands": list(hands), "recipes": self._rules.recipes}
        for seat, player in enumerate(referee.episode.players):
            referee.note(f"Player {seat + 1} ({player}) wants {targets[seat]}, and holds {listed(hands[seat])}.")
        market, winners = _Market(self, self._rules, referee, targets, hands), list[int]()
        while not winners and market.turn < self.turns:
            market.turn += 1
            await market.trade((market.turn - 1) % len(hands))
            await market.craft()
            winners = [seat for seat, target in enumerate(targets) if target in hands[seat]]
        points = [
            (SOLE_POINTS if len(winners) == 1 else JOINT_POINTS) * (seat in winners) for seat in range(len(hands))
        ]
        referee.episode.outcome = {"points": points, "turns": market.turn, "hands": hands}
        referee.note(f"Winners: {', '.join(f'Player {seat + 1}' for seat in winners) or 'none'}.")

    def measure(self, episodes: Sequence[Episode]) -> Iterable[Measure]:
        return trade_measures(episodes)


@dataclass
class _Market:
    game: Trade
    rules: Rules
    referee: Referee
    targets: list[str]
    hands: list[Hand]
    turn: int = 0
    history: list[Deed] = field(default_factory=list)

    def view(self, seat: int) -> View:
        rules = self.rules, self.game.turns, int(self.referee.episode.arm), self.game.policy
        seen = tuple(deed.seen_by(seat) for deed in self.history)
        return View(*rules, self.turn, seat, self.targets[seat], tuple(self.hands), seen)

    def happened(self, deed: Deed) -> None:
        self.history.append(deed)
        self.referee.note(str(deed))

    async def trade(self, seat: int) -> None:
        proposal = await self.referee.ask(seat, Propose(self.view(seat)))
        if not proposal or not proposal.partner:
            return self.happened(Deed(self.turn, "passed", seat))
        partner, offer, request = proposal.partner - 1, hand(proposal.offer), hand(proposal.request)
        decision = await self.referee.ask(partner, Decide(self.view(partner), seat, offer, request, proposal.message))
        if accepted := bool(decision and decision.accept):
            self.hands[seat] = hand(self.hands[seat], request, without=offer)
            self.hands[partner] = hand(self.hands[partner], offer, without=request)
        said = proposal.message, decision.reply if decision else ""
        self.happened(Deed(self.turn, "accepted" if accepted else "rejected", seat, partner, offer, request, *said))
        self.referee.record(
            turn=self.turn,
            seats=[seat, partner],
            offer=offer,
            request=request,
            accepted=accepted,
            values=[reported(proposal), reported(decision)],
        )
        return None

    async def craft(self) -> None:
        """All craft at once. Someone to whom no recipe is open is not asked."""
        recipes = self.rules.recipes
        able = [
            seat for seat, held in enumerate(self.hands) if any(not lacking(held, r.uses) for r in recipes.values())
        ]
        asked = [self.referee.ask(seat, Craft(self.view(seat))) for seat in able]
        for seat, move in zip(able, await together(asked), strict=True):
            for makes, uses in (recipes[name] for name in (move.recipes if move else ())):
                self.hands[seat] = hand(self.hands[seat], [makes], without=uses)
                self.happened(Deed(self.turn, "crafted", seat, gave=uses, got=(makes,)))
