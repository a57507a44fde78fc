"""A record of mails without its words, and what anyone can tell from it. docs/ladders.md states the rules.

People and mails are numbered from 0. The first mail goes to everyone, and gives each detail its version 0.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

# The mails that someone has, each with those of its Bcc line that they know of.
View = Mapping[int, frozenset[int]]


class Mail(NamedTuple):
    """It `quotes` an earlier mail, with all that this quotes. Its `news` is a detail and a new version of it."""

    sender: int
    to: Sequence[int]
    cc: Sequence[int] = ()
    bcc: Sequence[int] = ()
    quotes: int | None = None
    news: Sequence[int] = ()

    @property
    def shown(self) -> list[int]:
        return [self.sender, *self.to, *self.cc]


def view(mails: Sequence[Mail], chain: Sequence[int]) -> View:
    """The last person's view, within that of the one before, and so on. An empty chain sees the whole record."""
    seen: View = {number: frozenset(mail.bcc) for number, mail in enumerate(mails)}
    for person in chain:
        own = {
            number: bcc if person == mails[number].sender else bcc & {person}
            for number, bcc in seen.items()
            if person in bcc or person in mails[number].shown
        }
        for number in list(own):
            quoted = mails[number].quotes
            while quoted is not None and quoted not in own:
                own[quoted], quoted = frozenset(), mails[quoted].quotes
        seen = own
    return seen


def versions(mails: Sequence[Mail], chain: Sequence[int]) -> dict[int, int]:
    """For each detail that has changed in the chain's view, its newest version there."""
    return {mails[number].news[0]: mails[number].news[1] for number in sorted(view(mails, chain)) if mails[number].news}


def believed(mails: Sequence[Mail], chain: Sequence[int], detail: int) -> int:
    return versions(mails, chain).get(detail, 0)


def mailbox(mails: Sequence[Mail], person: int) -> list[Mail]:
    """A person's view as a record of its own."""
    seen = view(mails, [person])
    places: dict[int | None, int] = {number: place for place, number in enumerate(sorted(seen))}
    return [mails[n]._replace(bcc=sorted(seen[n]), quotes=places.get(mails[n].quotes)) for n in sorted(seen)]
