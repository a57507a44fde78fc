"""A shopper's mind and days, without their words.

A mind gives, for each good, the shop at which the shopper believes it is sold, or UNWANTED.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bigtom_gen.core.seeds import Dice

UNWANTED, NO_ORDER = -1, -1
RIVALS, CANDIDATES, TRIES = 2_000, 6, 40
Mind = Sequence[int]
# The goods on offer, and the shop that got the order.
Day = tuple[list[int], int]


@dataclass(frozen=True)
class Shopper:
    """`sold` gives each good's true shop."""

    shops: int
    sold: list[int]
    mind: list[int]
    days: list[Day]


def ordered(mind: Mind, offered: Sequence[int]) -> int:
    """The one shop at which most wanted goods are expected."""
    expected = [mind[good] for good in offered if mind[good] != UNWANTED]
    best = {shop for shop in expected if expected.count(shop) == max(map(expected.count, expected))}
    return best.pop() if len(best) == 1 else NO_ORDER


def counts(mind: Mind, sold: Sequence[int]) -> tuple[int, int]:
    """How many goods are wanted, and about how many of those the shopper is wrong."""
    wanted = [good for good, shop in enumerate(mind) if shop != UNWANTED]
    return len(wanted), sum(mind[good] != sold[good] for good in wanted)


def draw_shopper(dice: Dice, level: int) -> Shopper:
    """There are enough days to leave few other explanations, and more until they rule out many rival minds."""
    goods, shops = 2 * level, min(4, 2 + (level + 3) // 5)
    sold = dice.shuffled(good % shops for good in range(goods))
    wanted = dice.some(range(goods), max(1, round(goods * 3 / 4 - 0.01)))
    mind = [shop if good in wanted else UNWANTED for good, shop in enumerate(sold)]
    # At level 1 the shopper is right as often as wrong, or else naming the other shop would always do.
    for good in wanted[: dice.pick([0, 1]) if level == 1 else (2 * len(wanted) + 1) // 3]:
        # No shop is thought to have most of the goods, or nearly every order would go there.
        mind[good] = min(dice.shuffled(shop for shop in range(shops) if shop != sold[good]), key=mind.count)
    if level == 1:
        return Shopper(shops, sold, mind, [([good], ordered(mind, [good])) for good in range(goods)])
    rivals = {tuple(_varied(dice, mind, sold, shops, steps)) for steps in [1, 1, 1, 2, 2, 3, 5, 9] * (RIVALS // 8)}
    left = np.array([each for each in sorted(rivals) if [*each] != mind]).reshape(-1, goods)
    size, misses = max(1, goods * 2 // 5), 0
    outcomes = [NO_ORDER, *range(shops)]
    days = [_close_day(dice, mind, size, outcomes[n % len(outcomes)]) for n in range(goods * min(level - 2, 6) // 4)]
    for offered, shop in days:
        left = left[_orders(left, offered, shops) == shop]
    while len(left):
        # A rival that no day of the usual size tells apart needs a smaller one.
        offers = [sorted(dice.some(range(goods), max(1, size - misses // 4))) for _ in range(CANDIDATES)]
        agreeing = [_orders(left, offered, shops) == ordered(mind, offered) for offered in offers]
        best = min(range(CANDIDATES), key=lambda n: int(agreeing[n].sum()))
        misses = misses + 1 if agreeing[best].all() else 0
        days += [] if misses else [(offers[best], ordered(mind, offers[best]))]
        left = left[agreeing[best]]
    return Shopper(shops, sold, mind, dice.shuffled({tuple(day[0]): day for day in days}.values()))


def _close_day(dice: Dice, mind: Mind, size: int, wanted: int) -> Day:
    """If one is found, it has this outcome by at most one good, so that counting orders says little."""
    for _ in range(TRIES):
        offered = sorted(dice.some(range(len(mind)), size))
        tallies = Counter(mind[good] for good in offered if mind[good] != UNWANTED)
        *_, second, best = sorted([0, 0, *tallies.values()])
        if best - second <= 1 and ordered(mind, offered) == wanted:
            break
    return offered, ordered(mind, offered)


def _varied(dice: Dice, mind: Mind, sold: Sequence[int], shops: int, steps: int) -> list[int]:
    """Two goods exchange whether they are wanted and misplaced, so the counts that the story states stay true."""
    varied = list(mind)
    for _ in range(steps):
        pair = dice.pick(range(len(mind))), dice.pick(range(len(mind)))
        for good, was, was_sold in [(a, varied[b], sold[b]) for a, b in (pair, pair[::-1])]:
            wrong = [shop for shop in range(shops) if shop != sold[good]]
            varied[good] = UNWANTED if was == UNWANTED else sold[good] if was == was_sold else dice.pick(wrong)
    return varied


def _orders(minds: np.ndarray, offered: Sequence[int], shops: int) -> np.ndarray:
    """`ordered` for many minds at once."""
    tallies = (minds[:, offered, None] == np.arange(shops)).sum(axis=1)
    is_clear = (tallies == tallies.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(is_clear, tallies.argmax(axis=1), NO_ORDER)
