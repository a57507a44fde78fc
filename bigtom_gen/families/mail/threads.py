"""Drawing threads, in each of which one piece of news is passed on, and weaving them into a record."""

from collections.abc import Sequence

from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.mail.record import Mail

# A thread's mails quote each other by their places in it.
Thread = list[Mail]


def draw_thread(dice: Dice, owner: int, route: Sequence[int], news: Sequence[int], branching: float = 0) -> Thread:
    """The news goes along the route, to one or two people at a time.

    Nobody passes on a mail that they had by Bcc, since readers would differ on what that gives away.
    """
    thread, waiting = Thread(), list(route)
    while waiting:
        group = [waiting.pop(0) for _ in range(min(len(waiting), dice.pick([1, 1, 1, 2])))]
        if not thread:
            thread.append(Mail(owner, group[:1], group[1:], news=news))
            continue
        quoted = dice.pick(range(len(thread))) if dice.chance(branching) else len(thread) - 1
        before = thread[quoted]
        # The one who came last on the route passes it on. A reply goes to the sender, with the others in Cc.
        to, cc = ([before.sender], group) if dice.chance(0.25) else (group[:1], group[1:])
        thread.append(Mail(before.shown[-1], to, cc, quotes=quoted))
    return thread


def with_bcc(dice: Dice, thread: Thread, person: int, place: int | None = None) -> Thread:
    """On a mail that does not show them, if there is one."""
    places = [n for n, mail in enumerate(thread) if person not in (*mail.shown, *mail.bcc) and place in (n, None)]
    chosen = dice.pick(places) if places else None
    return [mail._replace(bcc=[*mail.bcc, person]) if n == chosen else mail for n, mail in enumerate(thread)]


def weave(dice: Dice, people: int, threads: Sequence[Sequence[Thread]], crossing: float = 0) -> list[Mail]:
    """`threads` go by detail, and then by version. With `crossing`, news is also given in replies to other threads."""
    mails, waiting = [Mail(0, list(range(1, people)))], [list(own) for own in threads if own]
    begun: list[tuple[Thread, list[int]]] = []
    while waiting or begun:
        if waiting and (not begun or dice.chance(1 / (1 + len(begun)))):
            begun.append(current := (dice.pick(waiting).pop(0), list[int]()))
            waiting = [own for own in waiting if own]
        else:
            current = dice.pick(begun)
        thread, numbers = current
        mail = thread[len(numbers)]
        if mail.quotes is not None:
            mail = mail._replace(quotes=numbers[mail.quotes])
        elif dice.chance(crossing) and (held := [n for n, each in enumerate(mails) if n and mail.sender in each.shown]):
            mail = mail._replace(quotes=dice.pick(held[-3:]))
        numbers.append(len(mails))
        mails.append(mail)
        begun = [each for each in begun if len(each[1]) < len(each[0])]
    return mails


def any_thread(dice: Dice, people: int, owner: int, news: Sequence[int], reach: int, bcc: float) -> Thread:
    """It reaches so many people, and with the chance `bcc` one more unseen."""
    others = dice.shuffled(person for person in range(people) if person != owner)
    thread = draw_thread(dice, owner, others[:reach], news, branching=0.4)
    return with_bcc(dice, thread, others[-1]) if dice.chance(bcc) else thread
