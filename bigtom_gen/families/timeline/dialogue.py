"""Conversations that people leave and rejoin, with the kinds of question of FANToM (Kim et al., 2023)."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import Choice, Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import capitalised
from bigtom_gen.core.yaml_files import Strict
from bigtom_gen.families.causal.banks import fill
from bigtom_gen.families.puzzles.cast import people_of
from bigtom_gen.families.puzzles.details import draw_details
from bigtom_gen.families.timeline.conversations import AFTER, BEFORE, FACT, ROOM, Conversation
from bigtom_gen.families.timeline.tracker import belief, observe
from bigtom_gen.families.timeline.wording import Phrasebook, draw_names, talk

SETS = ("control", "missed1", "missed2", "missed3")
RELAYED = SETS[-1]
_SLOTS = ("name", "other", "scene", "a_away", "actor", "thing", "state_old", "state_new")


class Company(Strict):
    people: int = Field(default=6, ge=5, le=12)


class Dialogue(Family):
    """Each set has a conversation in which every friend arrives or leaves once, before the news or after it.

    Friends speak only then, so when someone is named tells nothing of what they know. All hear the control's news.
    Those who know in the other sets number as many in all, so yes is as common as no.
    """

    factors, version = ("access", "people"), 2

    def __init__(self, name: str, company: Company) -> None:
        self.name, self._people = name, company.people
        self.conditions = [item.condition for item in self.items(Scenario(id="", slots={}), 0)]

    def items(self, scenario: Scenario, seed: int) -> Iterator[Item]:
        dice = Dice(seed, scenario.id, "dialogue")
        slots = _matter(scenario, dice)
        friends = draw_names(dice, self._people - 2, " ".join([*slots.values(), talk().model_dump_json()]))
        most, rest = len(friends) // 2, len(friends) - len(friends) // 2
        knowers = dict(zip(SETS, [len(friends), rest // 2, rest - rest // 2, most], strict=True))
        # The set beside the control whose questions on belief have the news as their key. Only RELAYED can be told
        # from the others by its words, so it has each key equally often.
        first, second = (dice.pick([*SETS[1:], RELAYED]) for _ in range(2))
        for name in SETS:
            states = dict(zip((BEFORE, AFTER), dice.shuffled([slots["state_old"], slots["state_new"]]), strict=True))
            conversation = Conversation(dice, Phrasebook(scenario), slots | states, dice.shuffled(friends))
            with_first = dice.chance(0.5) or (name == second and most == 1)
            _converse(conversation, knowers[name], relays=name == RELAYED, with_first=with_first)
            questions = list(_questions(conversation, name in ("control", first), name in ("control", second)))
            for kind, question, options, answer in questions:
                yield Item.of(
                    scenario_id=scenario.id,
                    suite=self.name,
                    condition=f"{name}_{kind}",
                    inference=kind.rstrip("0123456789"),
                    group=name,
                    group_size=len(questions),
                    story="\n".join(conversation.lines),
                    question=question,
                    options=tuple(options),
                    answer=answer,
                    factors={"access": name.rstrip("0123456789"), "people": str(self._people)},
                    rules=talk().rules,
                )


def _matter(scenario: Scenario, dice: Dice) -> dict[str, str]:
    """A scenario without two people and a thing lends its names to a talk about a party."""
    if all(scenario.slots.get(slot, "").strip() for slot in _SLOTS):
        return {slot: scenario.slots[slot] for slot in _SLOTS}
    (detail,), people = draw_details(dice, 1), dict(zip(("name", "other"), people_of(scenario, dice, 2), strict=True))
    own = {"thing": f"the {detail.name}", "state_old": detail.stated(0), "state_new": detail.stated(1)}
    return people | own | {slot: fill(text, people) for slot, text in talk().party.items()}


def _converse(conversation: Conversation, knowers: int, *, relays: bool, with_first: bool) -> None:
    """The last scene has someone who missed the news, if anyone did, and who is told it if it `relays`."""
    dice, friends = conversation.dice, conversation.dice.shuffled(conversation.friends)
    hearers, movers = friends[: knowers - relays], dice.shuffled(friends)
    # Two places before the news, and two after.
    places = {each: dice.pick(range(4)) for each in movers}
    conversation.begin([each for each in friends if (each in hearers) != (places[each] < 2)])
    for place in range(4):
        conversation.move(each for each in movers if places[each] == place)
        if place == 1:
            conversation.update()
        elif place < 3:
            conversation.chat(is_first=not place)
    conversation.end(friends[-1:], with_first=with_first, relays=relays)


def _questions(conversation: Conversation, first: bool, second: bool) -> Iterator[tuple[str, str, list[str], Choice]]:
    """`first` and `second` say whether the questions on beliefs are to have the news as their key."""
    percepts = observe(dict.fromkeys(conversation.people, ROOM), conversation.events)
    dice, slots = conversation.dice, conversation.slots
    friends, owner, thing = dice.shuffled(conversation.friends), slots["name"], slots["thing"]

    def knows(*chain: str) -> bool:
        return belief(percepts, chain, FACT) == AFTER

    def either(holds: bool, texts: Sequence[str]) -> tuple[list[str], int]:
        options = dice.shuffled(texts)
        return options, options.index(texts[not holds])

    def states(opening: str) -> list[str]:
        return [capitalised(f"{opening}{slots[value]}.") for value in (AFTER, BEFORE)]

    yield "fact", f"By the end, what is the latest news of {thing}?", *either(True, states(""))
    who = dice.pick([each for each in friends if knows(each) == first])
    question = f"By the end, what does {who} believe about {thing}?"
    yield "first_order_belief", question, *either(first, states(f"{who} believes that "))
    fitting = [each for each in friends if knows(owner, each) == second]
    who = dice.pick([each for each in fitting if knows(each) != second] or fitting)
    question = f"By the end, what does {owner} think that {who} believes about {thing}?"
    yield "second_order_belief", question, *either(second, states(f"{owner} thinks that {who} believes that "))
    answers = f'correctly answer this question: "How do things now stand with {thing}?"'
    for kind, does, (verb, rest) in [
        ("answerability", f"could {answers}", ("could", answers)),
        ("information", f"knows that {slots[AFTER]}?", ("does", f"know that {slots[AFTER]}?")),
    ]:
        names = dice.shuffled(friends)
        keys = tuple(n for n, name in enumerate(names) if knows(name))
        yield f"{kind}_list", f"By the end, which of these people {does}", names, keys
        for number, who in enumerate(friends, 1):
            yield f"{kind}_yes_no{number}", f"By the end, {verb} {who} {rest}", *either(knows(who), ["Yes.", "No."])
