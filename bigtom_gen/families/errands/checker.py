"""Checking an explanation of a shopper's days."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from bigtom_gen.families.errands.shopper import UNWANTED, counts, ordered
from bigtom_gen.families.puzzles.checking import Checked, mentioned


class Explaining(Checked):
    """Any mind is right that has the stated `counts` and gives all the `days`, whether or not it is the planted one."""

    name = "explanation"

    def checks(self, key: Mapping[str, Any], answer: str) -> list[bool]:
        if (mind := _mind(answer, key["goods"], key["shops"])) is None:
            return [False]
        fits = [ordered(mind, offered) == shop for offered, shop in key["days"]]
        return [[*counts(mind, key["sold"])][: len(key["counts"])] == key["counts"], *fits]


def _mind(text: str, goods: list[str], shops: list[str]) -> list[int] | None:
    """Goods go with the shop that follows them, or with the one before if the answer begins with a shop."""
    found = [
        word for word, is_denied in mentioned(re.sub(r"\([^)]*\s[^)]*\)", "", text), [*goods, *shops]) if not is_denied
    ]
    # "She wants tea and jam, and thinks that Millgate sells the tea…" lists the goods before it places them.
    listed = len([*takewhile(goods.__contains__, found)])
    repeated = (n for n in range(listed, 1, -1) if {*found[:n]} <= {*found[n:]})
    found = found[next(repeated, 0) :]
    mind, shop = [UNWANTED] * len(goods), UNWANTED
    for word in found if found and found[0] in shops else reversed(found):
        if word in shops:
            shop = shops.index(word)
        elif shop == UNWANTED or mind[goods.index(word)] not in (UNWANTED, shop):
            return None
        else:
            mind[goods.index(word)] = shop
    return mind
