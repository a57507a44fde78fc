"""A reply to a colleague. Nothing is said of beliefs, and yet what it must say and leave out follows from theirs."""

from dataclasses import replace

from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.families.mail.checkers import Replying
from bigtom_gen.families.mail.record import Mail, mailbox, versions
from bigtom_gen.families.mail.threads import Thread, draw_thread, weave
from bigtom_gen.families.mail.wording import tellers
from bigtom_gen.families.puzzles.details import MAX_CHANGES, draw_details

# The first mail is from person 0.
YOU, COLLEAGUE = 1, 2


def reply(scenario: Scenario, level: int, dice: Dice) -> list[Item]:
    people, details = 3 + level // 2 + (level > 2), draw_details(dice, level + 1 + 2 * (level > 2))
    others, changes = [0, *range(3, people)], min(MAX_CHANGES, 1 + level // 6)
    # From level 2, the last detail's one change is a secret.
    open_ones = range(len(details) - (level > 1))
    while True:
        threads = [
            [_thread(dice, owner, others, (detail, version), level) for version in range(1, changes + 1)]
            for detail, owner in zip(open_ones, (dice.pick(others) for _ in details), strict=False)
        ]
        threads += [[[Mail(dice.pick(others), [YOU], news=(len(open_ones), 1))]]] if level > 1 else []
        mails = mailbox(weave(dice, people, threads, crossing=0.3 * (level > 2)), YOU)
        ours, theirs = versions(mails, []), versions(mails, [COLLEAGUE])
        latest = {mail.news[0]: number for number, mail in enumerate(mails) if mail.news}
        outdated = [detail for detail in open_ones if theirs.get(detail) != ours[detail]]
        unlisted = [detail for detail in open_ones if COLLEAGUE not in mails[latest[detail]].shown]
        least = 1 + (level > 2)
        is_mixed = least <= len(outdated) <= len(open_ones) - least and (level < 3 or outdated != unlisted)
        if is_mixed and len(open_ones) not in theirs:
            break
    secrets = {latest[len(open_ones)]: COLLEAGUE} if level > 1 else {}
    # A surprise for someone else is no reason to keep the colleague in the dark.
    decoy, unaware = dice.pick(outdated), dice.pick(others)
    if level > 2 and versions(mails, [unaware]).get(decoy) != ours[decoy]:
        secrets[latest[decoy]] = unaware
    values = [detail.values[ours[number]] for number, detail in enumerate(details)]
    simple = {
        "tell everything": range(len(details)),
        "tell all but the secret": open_ones,
        "tell what was not first sent to them": unlisted,
        "guess": dice.some(open_ones, len(outdated)),
    }
    key = {
        "say": [values[detail] for detail in outdated],
        "repeat": [values[detail] for detail in open_ones if detail not in outdated],
        "secret": values[len(open_ones) :],
        "solution": f"Please note that {listed([details[detail].stated(ours[detail]) for detail in outdated])}.",
        "simple": {name: ", ".join(values[detail] for detail in own) for name, own in simple.items()},
    }
    return [
        Item.of(
            story=replace(teller, secrets=secrets).story(mails, "mailbox"),
            question=teller.ask("reply", you=teller.names[YOU], who=teller.names[COLLEAGUE]),
            answer=key,
            kind=Replying.name,
        )
        for teller in tellers(scenario, dice, people, details)
    ]


def _thread(dice: Dice, owner: int, others: list[int], news: tuple[int, int], level: int) -> Thread:
    """It always ends with you, and half of the time passes the colleague."""
    if level == 1:
        return [Mail(owner, [YOU], [COLLEAGUE] if dice.chance(0.5) else [], news=news)]
    between = dice.some((person for person in others if person != owner), dice.pick(range(1 + level // 2)))
    route = [*dice.shuffled([*between, *([COLLEAGUE] if dice.chance(0.5) else [])]), YOU]
    return draw_thread(dice, owner, route, news)
