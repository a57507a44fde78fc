"""Beliefs worked out the slow way, by replaying each person's view of a story, and readers of the suites' texts."""

import re

from bigtom_gen.core.text import sentences
from bigtom_gen.families.timeline.tracker import Event
from bigtom_gen.families.timeline.wording import talk


def view(start, events, person):
    """The story as it seems to a person: without what they missed, others' secrets, or others' dishonesty."""
    places, secrets, seen = dict(start), [], []
    for event in events:
        if event.kind in ("arrive", "leave"):
            places[event.who] = event.place if event.kind == "arrive" else None
            seen.append(event)
        elif event.kind in ("watch", "distracted"):
            secrets += [event] if event.who == person else []
        else:
            where = None if event.to else event.place if event.kind == "change" else places.get(event.who)
            spots = [places.get(person), *[secret.place for secret in secrets if secret.kind == "watch"][-1:]]
            reached = person in event.to or (where is not None and where in spots)
            speaks = event.kind != "change" and event.who == person
            if speaks or (reached and all(secret.kind == "watch" for secret in secrets)):
                seen += [*secrets, event._replace(kind="tell") if event.kind == "lie" and not speaks else event]
            secrets = []
    return seen


def replayed(start, events, chain, fact):
    for person in chain:
        events = view(start, events, person)
    believed = ("change", "tell") if chain else ("change",)
    return [None, *(event.value for event in events if event.kind in believed and event.fact == fact)][-1]


def read_story(story):
    """The people and events of a nested story about the jar of `all_slots`."""
    _, check, *rest = sentences(story)
    more = re.findall(r"[A-Z]\w+", rest[0].removeprefix("They")) if rest[0].startswith("They say") else []
    events = [Event("change", "", "room", "jar", re.search("sugar|salt", check)[0])]
    for text in rest:
        who = re.search(r", ([A-Z]\w+) ", text)
        value = re.search("sugar|salt", text)
        if "refills" in text:
            events.append(Event("change", "", "room", "jar", value[0]))
        elif value:
            to = re.findall(r"(?:sends|lies to) ([A-Z]\w+)", text)
            events.append(Event("lie" if " lies " in text else "tell", who[1], "", "jar", value[0], tuple(to)))
        elif text.startswith("Unknown"):
            events.insert(-1, Event("watch" if "crept" in text else "distracted", who[1], "room"))
        elif who and re.search(r" (goes|leaves) ", text):
            events.append(Event("leave", who[1]))
        elif who and re.search(r" (back|returns) ", text):
            events.append(Event("arrive", who[1], "room"))
    return dict.fromkeys(["Mira", "Jon", *more], "room"), events


def key_of(prompt):
    """The state that a nested item's question asks for, from its text alone."""
    story = re.search(r"(?:Story: )?(Mira and Jon .*)", prompt)[1]
    chain = re.findall(r"[A-Z]\w+", re.search(r"At the end, what does (.*)", prompt)[1])
    return replayed(*read_story(story), chain, "jar")


def hearers(story, value):
    """For each line of a dialogue that gives this value: who speaks it, and who is there."""
    opening, *lines = story.split("\n")
    here, found = set(re.findall(r"[A-Z]\w+", re.split(r" (?:are|have) ", opening)[0])), []
    for who, text in (line.split(": ", 1) for line in lines):
        assert (who in here) != (text in talk().returning)
        here ^= {who} if text in talk().leaving + talk().returning else set()
        found += [(who, set(here))] if re.search(rf"\b{value}\b", text, re.IGNORECASE) else []
    return found
