"""A record in words: as people's mails, or as the packets of devices that have no minds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from bigtom_gen.core.files import bundled
from bigtom_gen.core.ladders import MINDS, TWIN
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.families.mail.record import Mail
from bigtom_gen.families.puzzles.cast import introduced, people_of
from bigtom_gen.families.puzzles.details import Detail, all_values


class Wording(Strict):
    opening: str
    fields: list[str]
    first: str
    news: list[str]
    forwards: list[str]
    replies: list[str]
    quoted: str
    secret: str
    rules: dict[str, str]
    asks: dict[str, str]


@cache
def wordings() -> dict[str, Wording]:
    return load_yaml(bundled("templates") / "wording" / "mail.yaml", dict[str, Wording])


@dataclass(frozen=True)
class Teller:
    """Tells a record in one wording. `secrets` gives, for some mails, the person from whom their news is to be kept."""

    wording: Wording
    names: list[str]
    details: list[Detail]
    introduction: str
    seed: float
    secrets: Mapping[int, int] = field(default_factory=dict)

    def story(self, mails: Sequence[Mail], *rules: str) -> str:
        """It states only the rules that its record and question need."""
        needed = {"base", *rules, *("quotes" for m in mails if m.quotes is not None), *("bcc" for m in mails if m.bcc)}
        stated = " ".join(text for name, text in self.wording.rules.items() if name in needed)
        opening = self.wording.opening.format(introduction=self.introduction, names=listed(self.names))
        dice = Dice(self.seed)
        return "\n\n".join(
            [f"{opening} {stated}", *("\n".join(self._lines(dice, mails, n)) for n in range(len(mails)))]
        )

    def ask(self, what: str, **values: object) -> str:
        return self.wording.asks[what].format(**values)

    def goal(self, chain: Sequence[int], detail: int, version: int) -> str:
        names = self.ask("link").join(self.names[person] for person in chain)
        return self.ask("goal", chain=names, stated=self.details[detail].stated(version))

    def _lines(self, dice: Dice, mails: Sequence[Mail], number: int) -> Iterator[str]:
        mail, wording, (title, *fields, subject) = mails[number], self.wording, self.wording.fields
        yield f"{title} {number + 1}"
        for name, people in zip(fields, ([mail.sender], mail.to, mail.cc, mail.bcc), strict=True):
            yield from [f"{name}: {', '.join(self.names[person] for person in people)}"] if people else []
        is_reply = mail.quotes is not None and mails[mail.quotes].sender in mail.to
        if subject:
            prefix = "" if mail.quotes is None else "Re: " if is_reply else "Fwd: "
            yield f"{subject}: {prefix}{self._subject(mails, number)}"
        if not number:
            body = wording.first.format(plan=listed([detail.stated(0) for detail in self.details]))
        elif mail.news:
            detail = self.details[mail.news[0]]
            body = dice.pick(wording.news).format(name=detail.name, value=detail.said(mail.news[1]))
        else:
            added = listed([self.names[person] for person in mail.cc] or ["you"])
            body = dice.pick(wording.replies if is_reply and mail.cc else wording.forwards).format(added=added)
        secret = wording.secret.format(who=self.names[self.secrets[number]]) if number in self.secrets else ""
        quoted = "" if mail.quotes is None else wording.quoted.format(number=mail.quotes + 1)
        yield " ".join(filter(None, (body, secret, quoted)))

    def _subject(self, mails: Sequence[Mail], number: int) -> str:
        while (quoted := mails[number].quotes) is not None:
            number = quoted
        return self.details[mails[number].news[0]].name.capitalize() if number else "The party"


def tellers(scenario: Scenario, dice: Dice, people: int, details: list[Detail]) -> tuple[Teller, Teller]:
    """That of an item, and that of its twin."""
    names = dice.shuffled(people_of(scenario, dice, people, all_values()))
    introduction, seed = introduced(scenario, names, "planning a party"), dice.random()
    devices = [f"N{number + 1}" for number in range(people)]
    return Teller(wordings()[MINDS], names, details, introduction, seed), Teller(
        wordings()[TWIN], devices, details, "", seed
    )
