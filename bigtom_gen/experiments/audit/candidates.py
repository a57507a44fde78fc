"""Open items as choices, so that surface solvers can try them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bigtom_gen.core.items import MAX_OPTIONS, Item
from bigtom_gen.core.reading.open_answers import SHORT_WORDS, is_short, normalised
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.families.kinds import key_of

COMMONEST, MOSTLY = 5, 0.9


def plain_key(item: Item) -> str:
    return " ".join(normalised(key_of(item)))


def with_candidates(items: Sequence[Item], seed: int) -> list[Item]:
    """The options are other scenarios' keys that its story has, and the commonest if stories seldom have theirs.

    They are chosen without a look at the item's own key. An item whose key is not among them is left out.
    """
    keys = list(map(plain_key, items))
    held = {(key, item.scenario_id): None for key, item in zip(keys, items, strict=True) if is_short(key)}
    known = Counter(key for key, _ in held)
    found = [{each for each in _phrases(item) if known[each] > ((each, item.scenario_id) in held)} for item in items]
    if sum(key in own for key, own in zip(keys, found, strict=True)) < MOSTLY * len(items):
        found = [own | {key for key, count in known.most_common(COMMONEST) if count > 1} for own in found]
    listed = (shuffled(sorted(own), seed, item.id)[:MAX_OPTIONS] for item, own in zip(items, found, strict=True))
    return [
        replace(item, kind="choice", options=tuple(options), answer=options.index(key))
        for item, key, options in zip(items, keys, listed, strict=True)
        if key in options
    ]


def _phrases(item: Item) -> set[str]:
    words = normalised(f"{item.story} {item.question}")
    return {" ".join(words[start : start + n]) for n in range(1, SHORT_WORDS + 1) for start in range(len(words))}
