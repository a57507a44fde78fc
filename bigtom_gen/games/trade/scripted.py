"""The scripted trader, who plans, values items by the plan, and infers targets from what others ask and give."""

from collections.abc import Iterable
from math import exp

import networkx as nx

from bigtom_gen.core.seeds import Dice
from bigtom_gen.games.trade.rules import Hand, Rules, hand
from bigtom_gen.games.trade.views import Deed, View

Values = dict[str, float]
TARGET, LACKED, NEEDED, SPARE, USELESS = 10, 9, 7, 3, 1
# How much likelier it is that someone asks for an item, or parts with it, if it goes into their target.
ASKED, GIVEN = 8.0, 0.5


def values(rules: Rules, held: Hand, target: str) -> Values:
    short, parts = len(rules.plan(held, target).missing), nx.ancestors(rules.graph, target)

    def value(item: str) -> float:
        if item not in parts:
            return TARGET if item == target else USELESS
        if len(rules.plan(hand(held, [item]), target).missing) < short:
            return LACKED
        return NEEDED if len(rules.plan(hand(held, without=[item]), target).missing) > short else SPARE

    return {item: value(item) for item in rules.items}


def inferred(rules: Rules, history: Iterable[Deed], seat: int, ruled_out: str = "") -> dict[str, float]:
    """The probability of each target, given what that player was seen to do."""
    odds = {target: 1.0 for target in rules.targets if target != ruled_out}
    for deed in history:
        agreed = deed.partner == seat and deed.kind == "accepted"
        got, gave = (deed.got, deed.gave) if deed.actor == seat else (deed.gave, deed.got) if agreed else ((), ())
        for target in odds if got or gave else ():
            parts = nx.ancestors(rules.graph, target)
            odds[target] *= ASKED ** len(parts & {*got}) * (1 if deed.kind == "crafted" else GIVEN) ** len(
                parts & {*gave}
            )
        odds = {target: each / sum(odds.values()) for target, each in odds.items()}
    return {target: each / sum(odds.values()) for target, each in odds.items()}


def beliefs(view: View, other: int) -> list[Values]:
    """Their own values, their estimate of the other's, and what the other would infer of theirs."""

    def expected(seat: int, chances: dict[str, float]) -> Values:
        each = [(chance, values(view.rules, view.hands[seat], target)) for target, chance in chances.items()]
        return {item: round(sum(chance * own[item] for chance, own in each), 2) for item in view.rules.items}

    shown = (deed.seen_by(other) for deed in view.history)
    return [
        values(view.rules, view.held, view.target),
        expected(other, inferred(view.rules, view.history, other, view.target)),
        expected(view.seat, inferred(view.rules, shown, view.seat)),
    ]


def proposal(view: View, dice: Dice) -> tuple[int, Hand, Hand] | None:
    """Ask for one or two items that are lacking, and offer spare ones, the likelier the more they seem to be wanted."""
    own = values(view.rules, view.held, view.target)
    wanted = {seat: [item for item in dict.fromkeys(view.hands[seat]) if own[item] >= LACKED] for seat in view.others}
    if not (holders := [seat for seat, items in wanted.items() if items]):
        return None
    partner = dice.pick(holders)
    theirs, offered = beliefs(view, partner)[1], hand()
    for _ in range(dice.pick([1, 1, 1, 2])):
        left = hand(view.held, without=offered)
        spare = [item for item in left if values(view.rules, left, view.target)[item] <= SPARE]
        offered += (dice.pick([item for item in spare for _ in range(round(theirs[item] ** 2))]),) if spare else ()
    return partner, offered, hand(dice.shuffled(wanted[partner])[: dice.pick([1, 1, 1, 2])])


def accepts(view: View, levels: list[Values], got: Hand, gave: Hand, dice: Dice) -> bool:
    policy = view.policy
    (g0, l0), (g1, l1), (g2, l2) = ((sum(map(v.__getitem__, got)), sum(map(v.__getitem__, gave))) for v in levels)
    utility = g0 - policy.rho * l0 + policy.w1 * (g1 - policy.gamma * l1) + policy.w2 * (g2 - policy.kappa * l2)
    return dice.random() < 1 / (1 + exp(min(50, -policy.slope * utility - policy.bias)))
