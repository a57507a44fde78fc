"""The two questions on what people believe: what a chain believes, and who must be told."""

from collections.abc import Sequence

from bigtom_gen.core.items import Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.mail.record import believed, view
from bigtom_gen.families.mail.threads import Thread, any_thread, draw_thread, weave, with_bcc
from bigtom_gen.families.mail.wording import tellers
from bigtom_gen.families.puzzles.checking import Listing, listing
from bigtom_gen.families.puzzles.details import Size, belief_key, belief_question, draw_details, key_version, names_of


def belief(scenario: Scenario, level: int, dice: Dice) -> list[Item]:
    """Newer news than the key reaches the chain but for one link, so every shorter chain has another answer."""
    size = Size.of(level)
    details, people = draw_details(dice, size.details), dice.shuffled(range(size.people))
    chain, outside, threads = people[: size.order], people[size.order :], []
    for detail in range(len(details)):
        kept, owner = key_version(dice, level, size.changes), dice.pick(outside)
        own = []
        for version in range(1, size.changes + 1):
            # The last and the first of the chain take turns to miss the newest.
            missing = chain[-((detail + 1) % 2)] if version == size.changes else dice.pick(chain)
            is_whole = version == kept or (version < kept and dice.chance(0.5))
            own.append(_thread(dice, owner, chain, outside, None if is_whole else missing, (detail, version)))
        threads.append(own)
    mails = weave(dice, size.people, threads)
    key = belief_key(dice, details, size.changes, lambda own, detail: believed(mails, own, detail), chain)
    minds, twin = tellers(scenario, dice, size.people, details)
    path = "/".join(twin.names[person] for person in chain)
    questions = (
        belief_question([minds.names[person] for person in chain], details),
        twin.ask("belief", names=names_of(details), path=f"the path {path}" if chain[1:] else f"the store of {path}"),
    )
    rules = ["nested"] if chain[1:] else []
    return [
        Item.of(story=teller.story(mails, *rules), question=question, answer=key, kind=Listing.name)
        for teller, question in zip((minds, twin), questions, strict=True)
    ]


def _thread(
    dice: Dice, owner: int, chain: Sequence[int], outside: Sequence[int], missing: int | None, news: Sequence[int]
) -> Thread:
    """It reaches the whole chain, or all of it but the one who is `missing`.

    In both cases one place on the route goes to an outsider or to a side branch, so counting names tells nothing.
    """
    stranger = dice.pick([person for person in outside if person != owner])
    while True:
        route = [person for person in reversed(chain) if person != missing]
        route.insert(dice.pick(range(len(route) + 1)), stranger)
        route = [p for p in route if p != stranger] if missing is None and dice.chance(0.5) else route
        thread = draw_thread(dice, owner, route, news)
        aside = dice.pick(chain) if missing is None else missing
        if len(chain) > 1 and dice.chance(0.5):
            thread = with_bcc(dice, thread, aside)
        elif len(chain) > 1 and (places := [n for n, mail in enumerate(thread) if aside not in mail.shown]):
            place = dice.pick(places)
            thread.append(
                thread[place]._replace(sender=thread[place].shown[-1], to=[aside], cc=[], quotes=place, news=())
            )
        if bool(view(thread, chain)) == (missing is None):
            return thread


def tell(scenario: Scenario, level: int, dice: Dice) -> list[Item]:
    """From level 3 it is asked of someone who has seen only a part of the latest thread."""
    people, details = (2 + level if level < 3 else 5 + level), draw_details(dice, 1 + level // 3)
    changes = 1 if level < 3 else 2
    while True:
        threads = [
            [
                any_thread(
                    dice, people, owner, (detail, version), dice.pick(_reaches(level, people)), 0.6 * (level > 1)
                )
                for version in range(1, changes + 1)
            ]
            for detail, owner in enumerate(dice.pick(range(people)) for _ in details)
        ]
        mails = weave(dice, people, threads, crossing=0.3 * (level > 2))
        teller = [dice.pick(dice.pick(threads[0][-1]).shown)] if level > 2 else []
        others = [person for person in range(people) if person not in teller]
        right, in_fact = ([p for p in others if believed(mails, [*own, p], 0) < changes] for own in (teller, []))
        unlisted = [person for person in others if person not in threads[0][-1][0].shown]
        if right and (level < 3 or (right not in (in_fact, unlisted) and len(others) - len(right) > len(others) // 3)):
            break
    simple = {
        "tell everyone": others,
        "go by who has not heard in fact": in_fact,
        "tell those not on the first mail": unlisted,
    }
    simple["guess"] = dice.some(others, len(right))
    items = []
    for each in tellers(scenario, dice, people, details):
        tries = {name: [each.names[person] for person in own] for name, own in simple.items()}
        key = listing([([each.names[p] for p in right], [each.names[p] for p in others])], tries)
        question = each.ask("tell_by" if teller else "tell", name=details[0].name, who=teller and each.names[teller[0]])
        story = each.story(mails, *(["nested"] if teller else []))
        items.append(Item.of(story=story, question=question, answer=key, kind=Listing.name))
    return items


def _reaches(level: int, people: int) -> range:
    return range(level, level + 1) if level < 3 else range(people * 2 // 3, people - 1)
