"""Beliefs worked out the slow way, by replaying each person's view of a story, and readers of the suites' texts."""

import re

from bigtom_gen.core.text import sentences
from bigtom_gen.families.puzzles.cast import all_names
from bigtom_gen.families.timeline.tracker import Event
from bigtom_gen.families.timeline.wording import stories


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


def replay(story):
    """The first state of a story about two people, the last, and who was in the room when it changed."""
    first, away = re.search("see that the jar holds (sugar|salt)", story)[1], None
    for sentence in sentences(story):
        if trip := re.search(r"(Mira|Jon)(?:, who then)? goes to the", sentence):
            away = trip[1]
        elif change := re.search("refills the jar with (sugar|salt)", sentence):
            return first, change[1], {"Mira", "Jon"} - {away}


def story_in(prompt):
    ends = r"\n\nQuestion|\n\nList|\nAt the end, what|\n\nThe story concerns|$"
    return re.search(rf"Mira and Jon cook .*?(?={ends})", prompt, re.S)[0]


def _pattern(text):
    """A phrasing, with a name or any words in each of its gaps."""
    gaps = {"who": r"(?P<who>[A-Z]\w+)", "to": r"(?P<to>[A-Z]\w+)", "s": "s?", "es": "(?:es)?", "ies": "(?:y|ies)"}
    pieces = re.split(r"\$\{(\w+)\}", text)
    return "".join(gaps.get(piece, ".+?") if n % 2 else re.escape(piece) for n, piece in enumerate(pieces))


def _says(bank, text):
    return any(re.search(rf"\b{_pattern(each)}\b", text) for each in bank)


def _moves(sentence, people):
    name = rf"\b(?:{'|'.join(people)})\b"
    parts = re.split(rf"({name}(?:(?:, | and ){name})*)", sentence)
    for group, deed in zip(parts[1::2], parts[2::2], strict=True):
        if _says(stories().doings, deed):
            kinds = []
        elif _says(stories().looking_in, deed):
            kinds = ["arrive", "leave"]
        elif _says(stories().not_for_long, deed):
            kinds = ["leave", "arrive"]
        else:
            kinds = ["leave"] if _says([*stories().going, "goes to the"], deed) else ["arrive"]
        yield from (Event(kind, who, "room") for kind in kinds for who in re.findall(name, group))


def read_story(story):
    """The people and events of a nested story about the jar of `all_slots`."""
    _, check, company, *rest = sentences(story)
    people = ["Mira", "Jon", *(name for name in re.findall(r"[A-Z]\w+", company) if name in all_names())]
    events = [Event("change", "", "room", "jar", re.search("sugar|salt", check)[0])]
    for text in rest:
        forms = ((kind, form) for kind, bank in stories().events.items() for form in bank)
        matches = ((kind, re.fullmatch(_pattern(form), text)) for kind, form in forms)
        kind, found = next((each for each in matches if each[1]), (None, None))
        if "refills" in text:
            events.append(Event("change", "", "room", "jar", re.search("sugar|salt", text)[0]))
        elif kind in ("watch", "distracted"):
            events.insert(-1, Event(kind, found["who"], "room"))
        elif value := re.search("sugar|salt", text):
            to = (found["to"],) if kind.endswith("privately") else ()
            events.append(Event(kind.removesuffix("_privately"), found["who"], "", "jar", value[0], to))
        else:
            events += _moves(text, people)
    return dict.fromkeys(people, "room"), events


def key_of(prompt):
    """The state that a nested item's question asks for, from its text alone."""
    chain = re.findall(r"[A-Z]\w+", re.search(r"At the end, what does (.*)", prompt)[1])
    return replayed(*read_story(story_in(prompt)), chain, "jar")


def hearers(story, news):
    """Who hears the news in a dialogue, and whom its first speaker sees hearing it."""
    opening, *lines, scene, last = story.split("\n")
    first = opening.split()[0]
    moves = {found[1]: (n, found[2]) for n, line in enumerate(lines) if (found := re.match(r"(\w+) \((.*?)\)", line))}
    (told,) = (n for n, line in enumerate(lines) if news in line)
    leaves = "leaving|off|away|going|home"
    direct = {who for who, (n, deed) in moves.items() if (n > told) == bool(re.search(leaves, deed))}
    together = re.search(rf"(?:({first}) and )?\w+ (?:runs? into|meets?|bumps? into|comes? across) (\w+)", scene)
    later = {together[2]} if news in last else set()
    return direct | later, direct | (later if together[1] else set())
