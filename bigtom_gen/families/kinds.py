"""The bundled answer kinds by name, and checking items against them."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.interfaces import AnswerKind, Question
from bigtom_gen.core.items import LETTERED, Item, worded
from bigtom_gen.core.kinds import OneOption, PointOnScale, SeveralOptions
from bigtom_gen.core.open_items import OpenAnswer
from bigtom_gen.core.own_code import part_of
from bigtom_gen.core.thinking import without_thinking
from bigtom_gen.families.errands.checker import Explaining
from bigtom_gen.families.mail.checkers import Forwarding, Replying
from bigtom_gen.families.persuasion.checkers import Inquiring, Telling
from bigtom_gen.families.puzzles.checking import Listing

log = logging.getLogger(__name__)

Kinds = Mapping[str, AnswerKind]


KINDS: dict[str, AnswerKind] = {
    kind.name: kind
    for kind in (
        *(OneOption(), SeveralOptions(), PointOnScale(), OpenAnswer()),
        *(Listing(), Forwarding(), Replying(), Telling(), Inquiring(), Explaining()),
    )
}


def with_kinds(own: Iterable[object]) -> Kinds:
    kinds = dict(KINDS)
    for kind in (part_of(AnswerKind, each, "name", "form") for each in own):
        if type(kinds.setdefault(kind.name, kind)) is not type(kind):
            raise InputError(f"two answer kinds are named {kind.name!r}. Rename yours.")
    return kinds


def first_fault(items: Sequence[Item], kinds: Kinds, *, whole: bool = True) -> tuple[int, str] | None:
    """The place of an item that cannot be asked or scored, and why. `whole` wants every item of each group."""
    sizes, scenarios, ids = Counter(item.group for item in items), dict[str, str](), set[str]()
    for place, item in enumerate(items):
        if fault := _fault(item, kinds):
            return place, fault
        if item.id in ids:
            return place, f"an earlier item has the id {item.id!r} too. Give each its own, or another condition"
        ids.add(item.id)
    for place, item in enumerate(items):
        if scenarios.setdefault(item.group, item.scenario_id) != item.scenario_id:
            return place, f"another scenario has the group {item.group!r}. Rename one"
        # A group of another size than it states would drop out of the joint accuracy.
        if (size := sizes[item.group]) > item.group_size or (whole and size < item.group_size):
            return place, (
                f"group_size is {item.group_size}, and the group {item.group!r} has {size} items. Make the two agree"
            )
    return None


def _fault(item: Item, kinds: Kinds) -> str | None:
    if not all(isinstance(text, str) and text.strip() for text in (item.id, item.story, item.question, *item.options)):
        return "its id, story, question or an option is empty, or no text"
    if not all(isinstance(name, str) for name in (item.suite, item.condition, item.inference, *item.factors)):
        return "its suite, condition, inference and the names of its factors must be texts"
    if item.kind not in kinds:
        return f"{unknown('kind', str(item.kind), kinds)} Name one of your own here, and give it in `kinds`"
    return kinds[item.kind].fault(item)


def key_of(item: Item) -> str:
    """An item's key in words. The code of a user's own kind is not at hand, so its key is shown as it is stored."""
    if item.kind in LETTERED:
        return worded(item.options, item.answer)
    return KINDS[item.kind].key(item) if item.kind in KINDS else json.dumps(item.answer, ensure_ascii=False)


def read_and_score(item: Item, reply: str) -> tuple[Any, float]:
    """For an item of a bundled kind, shown in its own order. No answer scores 0."""
    kind, said = KINDS[item.kind], without_thinking(reply)
    answer = kind.read(said, Question.of(item, kind)) if said.strip() else None
    return answer, 0.0 if answer is None else kind.score(item, answer) or 0.0


def in_one_turn(items: Sequence[Item]) -> list[Item]:
    """Only `bigtom eval` and `bigtom horizon` can answer the questions that a model puts on the way to its answer."""
    kept = [item for item in items if not KINDS[item.kind].has_turns]
    if len(kept) < len(items):
        log.warning("%s: %d items take several turns, and are left out.", items[0].suite, len(items) - len(kept))
    return kept
