"""Starting positions, which the planner proves to be winnable with trade and not without."""

from typing import NamedTuple

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.seeds import Dice
from bigtom_gen.games.trade.rules import Hand, Rules, hand

TRIES = 400
# Items that each hand gets at random, so that hands do not give targets away.
SPARE = 3


class Deal(NamedTuple):
    targets: list[str]
    hands: list[Hand]


def deal(rules: Rules, seats: int, dice: Dice) -> Deal:
    """Nobody can make their target alone, and all can make theirs at once from what is on the table.

    Any items can change hands in one trade, so three trades bring anyone what they need.
    """
    if len(rules.targets) < seats:
        raise InputError(f"{seats} seats need {seats} targets (items in no recipe), and the rules have fewer.")
    for attempt in range(TRIES):
        targets = dice.shuffled(rules.targets)[:seats]
        held = [[dice.pick(rules.tiers[0]) for _ in range(SPARE)] for _ in range(seats)]
        for seat, target in enumerate(targets):
            parts, away = dice.shuffled(dice.pick(list(rules.ways((), (target,)))).missing), dice.pick([2, 3, 4])
            held[seat] += parts[away:]
            for part in parts[:away]:
                held[dice.pick([other for other in range(seats) if other != seat])].append(part)
        hands = [hand(items) for items in held]
        # Where the rules allow it, one lucky item does not win.
        least = 2 if attempt < TRIES // 2 else 1
        apart = all(len(rules.plan(*own).missing) >= least for own in zip(hands, targets, strict=True))
        if apart and any(not way.missing for way in rules.ways(hand(*hands), tuple(targets))):
            return Deal(targets, hands)
    raise InputError("under these rules no deal needs a trade. Give the targets more kinds of raw item.")
