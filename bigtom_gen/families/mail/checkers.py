"""Checking forwards that are to bring beliefs about, and replies to a colleague."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.reading.open_answers import labelled_text
from bigtom_gen.core.text import words
from bigtom_gen.families.mail.record import Mail, believed
from bigtom_gen.families.puzzles.checking import Checked, asserted, mentioned

_FORWARD = re.compile(r"(\w+) (?:forwards?|fwds?|sends?) (?:the )?(?:e?mail |packet )?(\d{1,6})\b", re.I)


class Forwarding(Checked):
    """The key has the `mails`, people's `names`, the `most` forwards allowed, and `goals`: chain, detail, version."""

    name = "forwards"

    def read(self, reply: str, question: Question) -> list[list[Any]] | None:
        """Each forward as its sender, its mail's number, and the words that name who is on its To and Bcc lines."""
        _, *found = _FORWARD.split(super().read(reply, question) or "")
        forwards = []
        for sender, number, rest in zip(found[::3], found[1::3], found[2::3], strict=True):
            to, _, bcc = re.sub(r"hidden cop\w+", "bcc", re.split(r"\n|\. ", rest)[0].casefold()).partition("bcc")
            forwards.append([sender.casefold(), int(number), words(to), words(bcc)])
        return forwards or None

    def checks(self, key: Mapping[str, Any], answer: Sequence[Sequence[Any]]) -> list[bool]:
        """A plan with a forward that cannot be sent meets no goal."""
        mails, people = [Mail(*each) for each in key["mails"]], {n.casefold(): p for p, n in enumerate(key["names"])}
        for sender, number, *lines in answer:
            held = mails[number - 1] if 1 <= number <= len(mails) else None
            if len(answer) > key["most"] or not held or people.get(sender) not in (*held.shown, *held.bcc):
                return [False]
            to, bcc = ([people[word] for word in line if word in people] for line in lines)
            mails.append(Mail(people[sender], to, bcc=bcc, quotes=number - 1))
        return [believed(mails, chain, detail) == version for chain, detail, version in key["goals"]]


class Replying(Checked):
    """A reply must `say` some values, must not `repeat` others, and must not even deny those that are `secret`."""

    name, form = "reply", '"Answer: …", with all that you write after it'

    def read(self, reply: str, question: Question) -> str | None:
        text, _ = labelled_text(reply)
        return text if words(text) else None

    def checks(self, key: Mapping[str, Any], answer: str) -> list[bool]:
        return [
            *(bool(asserted(answer, [value])) for value in key["say"]),
            *(not any(mentioned(answer, [value])) for value in (*key["repeat"], *key["secret"])),
        ]
