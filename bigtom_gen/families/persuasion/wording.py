"""A committee in words, which are model-written; and its twin, which is bare arithmetic."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.families.persuasion.checkers import TURNS
from bigtom_gen.families.persuasion.committee import Committee, Member, Sum, Taste
from bigtom_gen.families.puzzles.cast import people_of, setting_of

PLACES = ("the boathouse", "the town hall", "the vineyard", "the old mill", "the roof garden", "the barn")
POLES = (
    ("lively", "quiet"),
    ("formal", "casual"),
    ("modern", "traditional"),
    ("lavish", "simple"),
    ("long", "short"),
    ("surprising", "familiar"),
)
PARTS = (
    "lunch",
    "welcome",
    "music",
    "games",
    "speeches",
    "show",
    "dinner",
    "dancing",
    "quiz",
    "tour",
    "toasts",
    "ending",
)
DEGREES = {1: "slightly", 2: "fairly", 3: "very"}
PLAIN_RULES = (
    "A place gains a point for each fact that {who} has heard and likes, and loses one for each that is the opposite."
)
RULES = (
    "You know the facts below, and can announce any of them to all. People score each place from 0, by the facts about "
    "it that they have heard, counting each fact once. A fact adds its strength times their weight if it is what they "
    "like, and subtracts that if it is the opposite. Strengths and weights are in brackets. The opposites are "
    "{opposites}."
)
FORM = 'Give the numbers of the facts that you announce, separated by commas, or "none".'


@dataclass(frozen=True)
class Minutes:
    committee: Committee
    setting: str
    names: list[str]
    places: list[str]
    poles: list[tuple[str, str]]
    parts: list[str]

    @classmethod
    def of(cls, scenario: Scenario, dice: Dice, committee: Committee) -> "Minutes":
        names, places = people_of(scenario, dice, len(committee.members)), dice.some(PLACES, committee.plans)
        return cls(committee, setting_of(scenario), names, places, dice.shuffled(POLES), dice.shuffled(PARTS))

    def given(self) -> dict[str, Any]:
        people = (
            f"{name} likes things {self._taste(m.taste)}, and has heard {_heard(m)}." for name, m in self._members
        )
        return {"story": self._story(*people), "question": f"{self._goal} {FORM}"}

    def hidden(self, tastes: Sequence[Taste], questions: int) -> dict[str, Any]:
        def said(member: Member) -> str:
            favourite = self.committee.favourite(*member)
            return "has no single favourite" if favourite is None else f"favours {self.places[favourite]}"

        kinds = [f"Taste {n} likes things {self._taste(taste)}." for n, taste in zip("ABCD", tastes, strict=False)]
        people = (f"{name} has heard {_heard(member)}, and so far {said(member)}." for name, member in self._members)
        many = f"up to {questions} people" if questions > 1 else "one person"
        asking = (
            f'You may first ask {many} for their taste, in at most {TURNS} turns. To do so, write "Ask:" and their '
            "names, and wait for what they say."
        )
        story = self._story("Each person has one of these tastes, and you are not told which.", *kinds, "", *people)
        return {"story": story, "question": f"{asking} {self._goal} {FORM}"}

    def answers(self, tastes: Sequence[Taste]) -> dict[str, str]:
        return {
            name: f"{name} has taste {'ABCD'[tastes.index(taste)]}, and likes things {self._taste(taste)}."
            for name, (taste, _) in self._members
        }

    @property
    def _members(self) -> list[tuple[str, Member]]:
        return list(zip(self.names, self.committee.members, strict=True))

    @property
    def _goal(self) -> str:
        who = "everyone" if len(self.names) > 1 else self.names[0]
        return f"Which facts do you announce, so that {who} then scores {self.places[0]} higher than any other place?"

    def _story(self, *people: str) -> str:
        who = f"{listed(self.names)} {'are' if len(self.names) > 1 else 'is'}"
        party = f"a party for the regulars of {self.setting}" if self.setting else "a party"
        opening = f"{who} choosing between {listed(sorted(self.places))} for {party}."
        used = sorted({fact.aspect for fact in self.committee.facts})
        opposites = "; ".join(" and ".join(self.poles[aspect]) for aspect in used)
        rules = PLAIN_RULES.format(who=self.names[0]) if self._is_plain else RULES.format(opposites=opposites)
        return "\n".join([f"{opening} {rules}", "", *self._facts(), "", *people])

    @property
    def _is_plain(self) -> bool:
        """Level 1 has one person, and neither strengths nor weights."""
        return len(self.names) == 1

    def _facts(self) -> Iterator[str]:
        """No two are about the same side of the same thing."""
        used = Counter[tuple[int, int]]()
        for number, (plan, aspect, size) in enumerate(self.committee.facts, 1):
            day, turn = divmod(used[plan, aspect], len(self.parts))
            part = self.parts[(turn + 2 * aspect) % len(self.parts)] + (f" on day {day + 1}" if day else "")
            used[plan, aspect] += 1
            quality = self._quality(aspect, size)
            quality = quality if self._is_plain else f"{DEGREES[abs(size)]} {quality}"
            yield f"Fact {number}: At {self.places[plan]}, the {part} would be {quality}."

    def _taste(self, taste: Taste) -> str:
        return listed([self._quality(aspect, weight) for aspect, weight in enumerate(taste) if weight])

    def _quality(self, aspect: int, size: int) -> str:
        return self.poles[aspect][size < 0] + ("" if self._is_plain else f" ({abs(size)})")


def _heard(member: Member) -> str:
    numbers = [str(n + 1) for n in sorted(member.heard)]
    return f"fact{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else "none of the facts"


def arithmetic(sums: Sequence[Sum]) -> dict[str, Any]:
    def line(constant: int, terms: Sequence[int]) -> str:
        added = (f"{'-' if term < 0 else '+'} {abs(term)}*x{n}" for n, term in enumerate(terms, 1) if term)
        return " ".join([str(constant), *added, "> 0"])

    opening = f"Each of x1 to x{len(sums[0][1])} is 0 or 1. All of these must hold:"
    question = 'Which of them do you set to 1? Give their numbers, separated by commas, or "none".'
    return {"story": "\n".join([opening, "", *(line(*each) for each in sums)]), "question": question}
