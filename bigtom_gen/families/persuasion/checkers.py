"""Checking the facts that are told, and answering the questions that come before."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import Item
from bigtom_gen.core.reading.markup import said
from bigtom_gen.core.reading.replies import LABEL
from bigtom_gen.families.puzzles.checking import Checked, mentioned

TURNS = 3
_ASK = re.compile(r"(?:^|(?<=[.!?] ))[^\w\n]*Ask ?:(.*)", re.I | re.M)


def wins(sums: Sequence[Any], told: Sequence[int] | frozenset[int]) -> list[bool]:
    """A sum has a constant and a term for each fact. With the terms of those told, it must be above zero."""
    return [constant + sum(terms[n] for n in told) > 0 for constant, terms in sums]


class Telling(Checked):
    """The answer is the numbers of some facts. Any that meet all of the key's `sums` are right."""

    name = "facts"

    def read(self, reply: str, question: Question) -> list[int] | None:
        """A remark in brackets or in a further sentence is no part of the list."""
        text = re.split(
            r"(?<=\d)\.? (?=[A-Z][a-z]+ \D)|\bbecause\b",
            re.sub(r"\((?![\d, ]+\))[^)]*\)|(?<=\D{3}) \(\d\)", "", super().read(reply, question) or ""),
        )[0]
        spans = [(int(a), int(b or a)) for a, b in re.findall(r"(?<![\d.])(\d{1,4})(?:[-–](\d{1,4}))?(?!\d)", text)]
        if not spans:
            return [] if re.fullmatch(r"\W*(none|nothing|no facts?)\W*", text, re.I) else None
        return (
            None if re.search(r"\b(or|not|except)\b", text) else sorted({n for a, b in spans for n in range(a, b + 1)})
        )

    def checks(self, key: Mapping[str, Any], answer: Sequence[int]) -> list[bool]:
        exists = all(1 <= number <= len(key["sums"][0][1]) for number in answer)
        return wins(key["sums"], [number - 1 for number in answer]) if exists else [False]


class Inquiring(Telling):
    """Before it answers, a model may ask as many people as the key's `questions` allow, and gets their `tastes`."""

    name, has_turns = "inquiry", True
    form = '"Ask: NAME, NAME" to put questions, or "Answer: …" when you have decided'

    def read(self, reply: str, question: Question) -> list[int] | None:
        return None if _asked(reply) is not None else super().read(reply, question)

    def respond(self, item: Item, replies: Sequence[str]) -> str | None:
        """After the last turn, a reply that still asks has no answer."""
        if _asked(replies[-1]) is None or len(replies) > TURNS:
            return None
        tastes, most = item.answer["tastes"], item.answer["questions"]
        turns = [[name for name, _ in mentioned(_asked(reply) or "", tastes)] for reply in replies]
        answered = list(dict.fromkeys(name for names in turns for name in names))[:most]
        lines = [
            tastes[n] if n in answered else f"You have no question left for {n}." for n in dict.fromkeys(turns[-1])
        ]
        if (left := most - len(answered)) and len(replies) < TURNS:
            closing = f'Questions left: {left}. Reply with "Ask: …" or "Answer: …".'
        else:
            closing = 'You can ask no more. End your reply with a line of the form "Answer: …".'
        return "\n".join([*(lines or ["That names nobody on the committee."]), closing])


def _asked(reply: str) -> str | None:
    """Whom a reply asks. An answer that follows its questions rests on replies that it made up, so is none."""
    found = _ASK.findall(re.sub(LABEL.pattern + r"\s*(?=Ask ?:)", "", said(reply), flags=LABEL.flags))
    return " ".join(found) if found else None
