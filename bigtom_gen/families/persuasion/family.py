"""The ladder `persuasion`."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from bigtom_gen.core.files import as_stored
from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import Ladder
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.persuasion.checkers import Inquiring, Telling, wins
from bigtom_gen.families.persuasion.committee import Committee, Member, Sum, Taste, draw_committee, draw_taste
from bigtom_gen.families.persuasion.wording import Minutes, arithmetic

# Up to so many facts, every set of them is tried.
SMALL = 9


class Persuasion(Ladder):
    name, tasks, has_twins = "persuasion", ("given", "hidden"), True

    def make(self, scenario: Scenario, level: int, task: str, dice: Dice) -> list[Item]:
        while True:
            tastes = _tastes(dice, level) if task == "hidden" else []
            if (committee := draw_committee(dice, level, tastes)) and _is_sound(committee, level, tastes):
                break
        sums, minutes = committee.sums(committee.members), Minutes.of(scenario, dice, committee)
        guess = [n for n in range(len(committee.facts)) if dice.chance(0.5)]
        simple = {name: _numbered(told) for name, told in (_simple(committee, sums) | {"guess": guess}).items()}
        key: dict[str, Any] = as_stored({"sums": sums, "solution": _numbered(committee.planted), "simple": simple})
        twin = Item.of(**arithmetic(sums), answer=key, kind=Telling.name)
        if not tastes:
            return [Item.of(**minutes.given(), answer=key, kind=Telling.name), twin]
        questions = sum(len(_possible(committee, member, tastes)) > 1 for member in committee.members)
        hidden = key | {"questions": questions, "tastes": minutes.answers(tastes)}
        return [Item.of(**minutes.hidden(tastes, questions), answer=hidden, kind=Inquiring.name), twin]


def _tastes(dice: Dice, level: int) -> list[Taste]:
    """They come in opposite pairs."""
    tastes: dict[Taste, None] = {}
    while len(tastes) < min(4, 2 * level):
        tastes |= dict.fromkeys([taste := draw_taste(dice, level), tuple(-weight for weight in taste)])
    return dice.shuffled(tastes)


def _possible(committee: Committee, member: Member, tastes: Sequence[Taste]) -> list[Taste]:
    """The tastes that would give a member the favourite that they have now.

    There is one question for each member who has several, so asking just those always solves the puzzle.
    """
    favourite = committee.favourite(*member)
    return [taste for taste in tastes if committee.favourite(taste, member.heard) == favourite]


def _is_sound(committee: Committee, level: int, tastes: Sequence[Taste]) -> bool:
    """No simple strategy may win, and hidden tastes must matter."""
    sums = committee.sums(committee.members)
    tries = list(_simple(committee, sums).values())
    if any(all(wins(sums, told)) for told in (tries if level > 2 else tries[:2])):
        return False
    if not tastes:
        return True
    possible = [_possible(committee, member, tastes) for member in committee.members]
    every = committee.sums(Member(t, m.heard) for m, own in zip(committee.members, possible, strict=True) for t in own)
    count, sets = len(committee.facts), [sorted(committee.planted)]
    if count <= SMALL:
        sets = [[n for n in range(count) if chosen[n]] for chosen in product((0, 1), repeat=count)]
    return not any(all(wins(every, told)) for told in sets) and (level < 3 or any(len(own) == 1 for own in possible))


def _simple(committee: Committee, sums: Sequence[Sum]) -> dict[str, list[int]]:
    columns = list(enumerate(zip(*(terms for _, terms in sums), strict=True)))
    return {
        "tell nothing": [],
        "tell everything": [n for n, _ in columns],
        "tell all about the plan": [n for n, fact in enumerate(committee.facts) if not fact.plan],
        "tell all that favours the plan on balance": [n for n, terms in columns if sum(terms) > 0],
        "tell all that puts nobody off": [n for n, terms in columns if min(terms) >= 0],
    }


def _numbered(facts: Iterable[int]) -> str:
    return ", ".join(str(n + 1) for n in sorted(facts)) or "none"
