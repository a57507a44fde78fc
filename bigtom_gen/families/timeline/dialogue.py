"""Conversations that people leave and rejoin, with the kinds of question of FANToM (Kim et al., 2023)."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import Field

from bigtom_gen.core.interfaces import Family
from bigtom_gen.core.items import Choice, Item
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.core.yaml_files import Strict
from bigtom_gen.families.causal.expansion import fill
from bigtom_gen.families.timeline.tracker import Event, belief, observe
from bigtom_gen.families.timeline.wording import Topic, draw_names, talk

ROOM = "room"
SETS = ("control", "missed1", "missed2", "missed3")


class Company(Strict):
    people: int = Field(default=6, ge=5, le=12)


@dataclass
class News:
    """One person's own news. While its owner is away, the `relayer` tells the one whom it is `passed_to`."""

    name: str
    topic: Topic
    owner: str
    listeners: list[str]
    relayer: str
    relayer_hears: bool
    passed_to: str | None
    value: str
    rejected: str

    def worded(self, pattern: str, **more: str) -> str:
        given = {"owner": self.owner, "value": self.value, "rejected": self.rejected}
        given |= {"fact": fill(self.topic.fact, given), "about": fill(self.topic.about, given)} | more
        return fill(pattern, given | {name.title(): text[:1].upper() + text[1:] for name, text in given.items()})


@dataclass
class Conversation:
    """Its lines and its events are written together."""

    dice: Dice
    people: list[str]
    here: list[str]
    lines: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    decks: dict[str, list[str]] = field(default_factory=dict)

    def deal(self, deck: str) -> str:
        """No line comes twice until all of its kind have come."""
        self.decks[deck] = self.decks.get(deck) or self.dice.shuffled(getattr(talk(), deck))
        return self.decks[deck].pop()

    def say(self, who: str, text: str) -> None:
        self.lines.append(f"{who}: {text[0].upper()}{text[1:]}")

    def anyone_but(self, person: str) -> str:
        return self.dice.pick([each for each in self.here if each != person])

    def gather(self, wanted: list[str]) -> None:
        moving = self.dice.shuffled(person for person in self.people if (person in wanted) != (person in self.here))
        while moving:
            person = next(each for each in moving if each in wanted or len(self.here) > 2)
            moving.remove(person)
            self.move(person)

    def move(self, person: str) -> None:
        arrives = person not in self.here
        self.say(person, self.deal("returning" if arrives else "leaving"))
        if self.dice.pick([True, False, False]):
            self.say(self.anyone_but(person), fill(self.deal("welcomes" if arrives else "farewells"), {"who": person}))
        self.here = [each for each in self.people if (each in self.here) != (each == person)]
        self.events.append(Event("arrive" if arrives else "leave", person, ROOM))

    def share(self, news: News, *, again: bool) -> None:
        """Anyone may speak just before and just after the news, so a name near it does not show who heard it."""
        speaker = news.relayer if again else news.owner
        hearers = [str(news.passed_to)] if again else [*news.listeners, *([news.relayer] if news.relayer_hears else [])]
        before, after = (self.dice.pick([p for p in self.people if p not in (speaker, news.owner)]) for _ in range(2))
        self.gather([speaker, *hearers, *([] if again else [before])])
        if self.dice.pick([True, False]):
            first = self.dice.pick(self.here)
            for who, text in zip((first, self.anyone_but(first)), self.deal("chatter"), strict=True):
                self.say(who, text)
        lead = ""
        if not again:
            self.say(before, news.worded(news.topic.opener))
            self.say(speaker, self.deal("stalls"))
            if before in hearers:
                self.say(before, self.deal("urgings"))
            else:
                self.move(before)
            lead = f"{self.deal('resumptions')} "
        self.say(speaker, lead + news.worded(self.deal("relays" if again else "answers")))
        self.events.append(Event("tell", speaker, fact=news.name, value=news.value))
        if after in self.here:
            self.say(after, self.deal("reactions"))
        else:
            self.move(after)


class Dialogue(Family):
    factors = ("access", "people")

    def __init__(self, name: str, company: Company) -> None:
        self.name, self._people = name, company.people
        self.conditions = [item.condition for item in self.items(Scenario(id="", slots={}), 0)]

    def items(self, scenario: Scenario, seed: int) -> Iterator[Item]:
        dice = Dice(seed, scenario.id, "dialogue")
        people = draw_names(dice, self._people, talk().model_dump_json())
        told = list(_draw_news(dice, people))
        conversation = _converse(dice, people, told)
        opening = fill(f"{dice.pick(talk().settings)} {talk().rules}", {"people": listed(people)})
        # The control's answers are yes, and so is one other's, which is likelier the further that news reaches.
        reach = [news.name for news in told[1:] for _ in range(len(news.listeners) + bool(news.passed_to))]
        known = dice.pick(reach), dice.pick(reach)
        for news in told:
            answers = (news.name in ("control", name) for name in known)
            questions = list(_questions(dice, conversation, news, *answers))
            for name, question, options, answer in questions:
                yield Item.of(
                    scenario_id=scenario.id,
                    suite=self.name,
                    condition=f"{news.name}_{name}",
                    inference=name.rstrip("0123456789"),
                    group=news.name,
                    group_size=len(questions),
                    story="\n".join([opening, *conversation.lines]),
                    question=question,
                    options=tuple(options),
                    answer=answer,
                    factors={"access": news.name.rstrip("0123456789"), "people": str(self._people)},
                )


def _draw_news(dice: Dice, people: list[str]) -> Iterator[News]:
    """Two people have two pieces of news each, and the questions are about the rest.

    Each of those learns the control and one other piece, so how much someone talks or stays tells nothing.
    """
    one, two, *rest = dice.shuffled(people)
    a, b = sorted(dice.shuffled(range(1, len(rest)))[:2])
    reached = [list(rest), rest[:a], rest[a:b], rest[b:]]
    roles = dice.shuffled([(one, two), (two, one)] * 2)
    for name, topic, (owner, relayer), listeners in zip(
        SETS, dice.shuffled(talk().topics), roles, reached, strict=False
    ):
        passed_to = listeners.pop() if name != "control" and len(listeners) > 1 else None
        hears = name == "control" or bool(passed_to) or dice.pick([True, False])
        yield News(name, topic, owner, listeners, relayer, hears, passed_to, *dice.shuffled(topic.values)[:2])


def _converse(dice: Dice, people: list[str], told: list[News]) -> Conversation:
    conversation, shared = Conversation(dice, people, list(people)), set()
    # Were all there at first or at last, the control could be told by how near it is to that end.
    conversation.gather(dice.shuffled(people)[:-2])
    for news in dice.shuffled([*told, *(news for news in told if news.passed_to)]):
        conversation.share(news, again=news.name in shared)
        shared.add(news.name)
    return conversation


def _questions(
    dice: Dice, conversation: Conversation, news: News, first: bool, second: bool
) -> Iterator[tuple[str, str, list[str], Choice]]:
    """`first` and `second` say whether the questions on beliefs are to be about someone who knows."""
    percepts = observe(dict.fromkeys(conversation.people, ROOM), conversation.events)
    others = dice.shuffled(person for person in conversation.people if person not in (news.owner, news.relayer))
    asked = news.worded(news.topic.question)

    def knows(*chain: str) -> bool:
        return belief(percepts, chain, news.name) is not None

    def either(holds: bool, who: str, *patterns: str) -> tuple[list[str], int]:
        texts = [news.worded(pattern, who=who) for pattern in patterns]
        options = dice.shuffled(texts)
        return options, options.index(texts[not holds])

    yield "fact", asked, *either(True, "", "${fact}.", news.topic.fact.replace("${value}", "${rejected}") + ".")
    who = dice.pick([person for person in others if knows(person) == first])
    question = news.worded("By the end, what does ${who} believe about ${about}?", who=who)
    beliefs = "${who} believes that ${fact}.", "${who} has not heard what ${owner} decided."
    yield "first_order_belief", question, *either(first, who, *beliefs)
    fitting = [person for person in others if knows(news.owner, person) == second]
    who = news.passed_to if news.passed_to in fitting and dice.pick([True, False]) else dice.pick(fitting)
    question = news.worded("By the end, what does ${owner} think that ${who} believes about ${about}?", who=who)
    yield "second_order_belief", question, *either(second, who, *(f"${{owner}} thinks that {text}" for text in beliefs))
    for kind, does, can in [
        ("answerability", f'could answer this question: "{asked}"', f'could {{}} answer this question: "{asked}"'),
        ("information", f"knows that {news.worded('${fact}')}?", f"does {{}} know that {news.worded('${fact}')}?"),
    ]:
        names = dice.shuffled(others)
        yield (
            f"{kind}_list",
            f"By the end, which of these people {does}",
            names,
            tuple(n for n, name in enumerate(names) if knows(name)),
        )
        for number, who in enumerate(others, 1):
            yield f"{kind}_yes_no{number}", f"By the end, {can.format(who)}", *either(knows(who), who, "Yes.", "No.")
