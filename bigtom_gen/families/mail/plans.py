"""Forwards that bring given beliefs about. Some are planted, and the goals are read off what they do."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from bigtom_gen.core.files import as_stored
from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.mail.checkers import Forwarding
from bigtom_gen.families.mail.record import Mail, believed, versions
from bigtom_gen.families.mail.threads import any_thread, weave
from bigtom_gen.families.mail.wording import Teller, tellers
from bigtom_gen.families.puzzles.details import MAX_CHANGES, draw_details

# A chain, a detail, and the version that the chain is to believe.
Goal = tuple[tuple[int, ...], int, int]


def plan(scenario: Scenario, level: int, dice: Dice) -> list[Item]:
    people, details = 4 + level // 2, draw_details(dice, 1 + level // 3)
    changes, most = min(MAX_CHANGES, 1 + (level + 5) // 8), 1 + (level - 1) * 2 // 3
    while True:
        threads = [
            [
                any_thread(dice, people, owner, (n, v), 1 + (level > 1) * dice.pick([0, 1]), 0)
                for v in range(1, changes + 1)
            ]
            for n, owner in enumerate(dice.pick(range(people)) for _ in details)
        ]
        before = weave(dice, people, threads, crossing=0.6)
        if len(after := _planted(dice, before, people, most, level)) < len(before) + most:
            continue
        goals = _goals(dice, before, after, len(details), people, level)
        simple = {name: tried[:most] for name, tried in _simple(before, goals, people).items()}
        # Below level 3 it may be enough to send each goal's news to its people.
        if not any(_meets([*before, *own], goals) for own in [[], *simple.values()][: None if level > 2 else 2]):
            break
    items = []
    for teller in tellers(scenario, dice, people, details):
        key = {"mails": before, "names": teller.names, "most": most, "goals": goals}
        key |= {
            "solution": _written(teller, after[len(before) :]),
            "simple": {n: _written(teller, own) for n, own in simple.items()},
        }
        question = teller.ask(
            "plan",
            most=f"{most} {teller.ask('several' if most > 1 else 'one')}",
            next=len(before) + 1,
            goals="\n".join(f"- {teller.goal(*goal)}" for goal in goals),
        )
        story = teller.story(before, "quotes", "bcc", *(["nested"] if level > 1 else []))
        items.append(Item.of(story=story, question=question, answer=as_stored(key), kind=Forwarding.name))
    return items


def _planted(dice: Dice, before: list[Mail], people: int, most: int, level: int) -> list[Mail]:
    """Each forward brings news to someone. There are fewer if no more are found that do."""
    mails = list(before)
    for _ in range(30 * most):
        number = dice.pick(range(1, len(mails)))
        sender = dice.pick(mails[number].shown)
        to, *more = dice.some((p for p in range(people) if p != sender), 1 if level < 3 else dice.pick([1, 2, 2, 3]))
        cut = dice.pick(range(len(more) + 1))
        forward = Mail(sender, [to, *more[:cut]], bcc=more[cut:], quotes=number)
        mails += [forward] if versions([*mails, forward], [to]) != versions(mails, [to]) else []
        if len(mails) == len(before) + most:
            break
    return mails


def _goals(dice: Dice, before: list[Mail], after: list[Mail], details: int, people: int, level: int) -> list[Goal]:
    """For each forward, beliefs of its people that have changed, and outdated ones that must stay as they are."""
    truth, goals = versions(after, []), dict[Goal, None]()
    for forward in after[len(before) :]:
        involved = [*forward.shown, *forward.bcc]
        near = dict.fromkeys([*involved, *after[forward.quotes or 0].shown, *dice.some(range(people), 2)])
        chains = [own for order in range(1, min(level, 3) + 1) for own in permutations(near, order)]
        chains = [(forward.to[0],), *dice.some(chains, 30)]
        changed, kept = list[Goal](), list[Goal]()
        for chain in chains:
            old, new = versions(before, chain), versions(after, chain)
            for detail in range(details):
                if (version := new.get(detail, 0)) != old.get(detail, 0):
                    changed.append((chain, detail, version))
                elif version < truth[detail] and believed(after, chain[:-1], detail) > version:
                    kept.append((chain, detail, version))
        count = 1 + (level > 1) + (level > 2)
        goals |= dict.fromkeys([*changed[:1], *dice.some(changed[1:], count - 1), *dice.some(kept, count - 1 or 1)])
    return dice.shuffled(goals)


def _meets(mails: Sequence[Mail], goals: Sequence[Goal]) -> bool:
    return all(believed(mails, chain, detail) == version for chain, detail, version in goals)


def _simple(mails: list[Mail], goals: list[Goal], people: int) -> dict[str, list[Mail]]:
    news = {tuple(mail.news): number for number, mail in enumerate(mails) if mail.news}

    def sent(wanted: dict[int, set[int]]) -> Iterator[Mail]:
        return (Mail(mails[n].sender, sorted(to - {mails[n].sender}), quotes=n) for n, to in wanted.items())

    named: dict[int, set[int]] = {}
    for chain, detail, version in (goal for goal in goals if not _meets(mails, [goal])):
        named.setdefault(news[detail, version], set()).update(chain)
    everything = {news[pair]: set(range(people)) for pair in versions(mails, []).items()}
    return {"tell everything": [*sent(everything)], "send each goal's news to its people": [*sent(named)]}


def _written(teller: Teller, forwards: Sequence[Mail]) -> str:
    def line(mail: Mail) -> str:
        to, bcc = (", ".join(teller.names[person] for person in own) for own in (mail.to, mail.bcc))
        return f"{teller.names[mail.sender]} forwards {(mail.quotes or 0) + 1} to {to}{f' bcc {bcc}' if bcc else ''}"

    return "; ".join(map(line, forwards))
