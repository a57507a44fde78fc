"""Second solvers for the ladders. They read an item's text alone, and share no code with the families."""

import re
from functools import cache

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp


def names_in(text):
    return [name for name in re.split(r", | and ", text) if name]


def binary_solution(rows, low, high):
    found = milp(
        np.zeros(len(rows[0])), constraints=LinearConstraint(rows, low, high), integrality=1, bounds=Bounds(0, 1)
    )
    return None if found.x is None else [n for n, value in enumerate(found.x) if value > 0.5]


def stated(plan):
    """From "the room is the Oak Room and the month is June" to {"room": "the Oak Room", …}."""
    return dict(re.findall(r"the ([a-z ]+?) is (.+?)(?=, the | and the |\.$)", plan))


def word(value):
    return re.sub(r"^(the|a|Dr) | (Room|Kitchen)$", "", value)


def news_in(text, details):
    """The detail that a sentence names, and the value beside it."""
    text = re.sub(r" (\[|It's a surprise|This record is blocked).*", "", text)
    for name in details:
        for pattern in (
            rf"settle[ds] on (.+) as the {name}\.",
            rf"[Tt]he {name} (?:is now|will be|changes to|becomes|to|is) (.+?)(?: instead| from now on)?\.",
        ):
            if found := re.search(pattern, text):
                return name, word(found[1])
    return None


class Record:
    """Whether a chain has a mail is worked out backwards, from the mail to those that quote it."""

    def __init__(self, story):
        self.mails = []
        for block in story.split("\n\n")[1:]:
            lines = dict(re.findall(r"^(From|To|Cc|Bcc|Also to|Hidden copy to): (.*)", block, re.M))
            body, quoted = block.split("\n")[-1], re.search(r"\[\D*(\d+)", block)
            if not self.mails:
                self.first = {name: word(value) for name, value in stated(body).items()}
                self.people = [lines["From"], *names_in(lines["To"])]
            shown = names_in(", ".join(lines.get(name, "") for name in ("To", "Cc", "Also to")))
            hidden = names_in(lines.get("Bcc") or lines.get("Hidden copy to") or "")
            self.add(
                lines["From"], shown, hidden, quoted and int(quoted[1]), self.mails and news_in(body, self.first), body
            )

    def add(self, sender, shown, hidden, quoted, news=None, body=""):
        self.mails.append(
            {"from": sender, "open": {sender, *shown}, "bcc": {*hidden}, "quoted": quoted, "news": news, "body": body}
        )

    def believed(self, chain, detail):
        @cache
        def has(chain, number):
            if not chain:
                return True
            quoting = (n for n, mail in enumerate(self.mails, 1) if mail["quoted"] == number)
            return got(chain, number) or any(has(chain, n) for n in quoting)

        def got(chain, number):
            *outer, last = chain
            mail = self.mails[number - 1]
            is_known = last in mail["bcc"] and all(person in (last, mail["from"]) for person in outer)
            return has(tuple(outer), number) and (last in mail["open"] or is_known)

        numbered = reversed(list(enumerate(self.mails, 1)))
        found = (m["news"][1] for n, m in numbered if m["news"] and m["news"][0] == detail and has(tuple(chain), n))
        return next(found, self.first[detail])

    def chain_in(self, text):
        return [each for each in re.findall(r"\w+", text) if each in self.people]

    def meets(self, question, plan):
        for sender, number, to, bcc in re.findall(r"(\w+) forwards (\d+) to ([^;]*?)(?: bcc ([^;]*))?(?:;|$)", plan):
            held = self.mails[int(number) - 1]
            if sender not in held["open"] | held["bcc"]:
                return False
            self.add(sender, names_in(to), names_in(bcc), int(number))
        goals = [(self.chain_in(line), *stated(line).popitem()) for line in re.findall(r"^- (.*)", question, re.M)]
        is_few = plan.count("forwards") <= int(re.search(r"up to (\d+)", question)[1])
        return is_few and all(self.believed(chain, name) == word(value) for chain, name, value in goals)


def asked_details(question, details):
    return [name for name in details if f"the {name}" in question]


def mail_belief(story, question):
    record = Record(story)
    return ", ".join(record.believed(record.chain_in(question), name) for name in asked_details(question, record.first))


def mail_tell(story, question):
    record = Record(story)
    teller, (detail,) = record.chain_in(question)[:1], asked_details(question, record.first)
    latest = record.believed([], detail)
    return ", ".join(p for p in record.people if p not in teller and record.believed([*teller, p], detail) != latest)


def mail_reply(story, question):
    record = Record(story)
    who = record.chain_in(question)[1]
    secret = {m["news"][1] for m in record.mails if re.search(rf"(surprise|blocked) for {who}\b", m["body"])}
    news = [new for name in record.first if (new := record.believed([], name)) != record.believed([who], name)]
    return f"Hello {who}, you will need " + ", ".join(value for value in news if value not in secret)


def nested_belief(story, question):
    opening, *lines = story.split("\n")
    people = set(re.findall(r"\b[A-Z]\w+", re.split(r", who met| are together| keep logs", opening)[0])) - {"The"}
    values = {name: word(value) for name, value in stated(opening.split("At the start")[1]).items()}
    first, *rest = [each for each in re.findall(r"\w+", question) if each in people]
    here = set(people)
    for line in lines:
        here |= set(re.findall(r"(\w+) (?:comes|returns|rejoins)", line))
        here -= set(re.findall(r"(\w+) (?:steps|goes|leaves|is called)", line))
        hearing = (here | set(re.findall(r"(\w+) (?:catches|logs)", line))) - set(
            re.findall(r"(\w+) (?:is busy|does not log)", line)
        )
        if first in hearing and here.issuperset(rest):
            values.update([news_in(line, values)])
    return ", ".join(values.values())


def inequalities(story, question, told=""):
    """A constant and a term for each fact. `told` has the tastes that were found out."""
    if "x1" in story:
        count = int(re.search(r"to x(\d+)", story)[1])
        lines = [
            (line.split()[0], dict(each[::-1] for each in re.findall(r"([+-] \d+)\*x(\d+)", line)))
            for line in story.split("\n")[2:]
        ]
        return [
            (int(c), [int(terms.get(str(n + 1), "0").replace(" ", "")) for n in range(count)]) for c, terms in lines
        ]
    target, found = re.search(r"scores (.*) higher", question)[1], []
    for name, heard, tastes in committee(story, told):
        assert len(tastes) == 1, name
        worth = worths(story, tastes[0])
        for rival in set(places(story)) - {target}:
            terms = [value * ((place == target) - (place == rival)) for place, value in worth]
            found.append((sum(terms[n] for n in heard), [0 if n in heard else term for n, term in enumerate(terms)]))
    return found


def places(story):
    return names_in(re.search(r"choosing between (.*?) for a party", story)[1])


def worths(story, taste):
    pairs = [
        "lively quiet",
        "formal casual",
        "modern traditional",
        "lavish simple",
        "long short",
        "surprising familiar",
    ]
    weights = {quality: int(weight or 1) for quality, weight in re.findall(r"(?!and\b)\b([a-z]+)(?: \((\d)\))?", taste)}
    weights |= {b: -weights[a] for pair in pairs for a, b in (pair.split(), pair.split()[::-1]) if a in weights}
    facts = re.findall(r"^Fact \d+: At (.*?), .* (\w+)(?: \((\d)\))?\.$", story, re.M)
    return [(place, weights.get(quality, 0) * int(size or 1)) for place, quality, size in facts]


def committee(story, told=""):
    """Each person, what they have heard, and the tastes that they may have."""
    kinds, known = (
        re.findall(r"^Taste \w likes things (.*)\.", story, re.M),
        dict(re.findall(r"^(\w+) has taste .* things (.*)\.", told, re.M)),
    )
    for name, line in re.findall(r"^(\w+) (.*has heard (?:fact|none).*)", story.partition("Fact 1")[2], re.M):
        heard = [int(n) - 1 for n in re.findall(r"\d+", line.partition("has heard")[2])]

        def favourite(taste, heard=heard):
            totals = {
                p: sum(v for n, (at, v) in enumerate(worths(story, taste)) if at == p and n in heard)
                for p in places(story)
            }
            best = [place for place, total in totals.items() if total == max(totals.values())]
            return f"favours {best[0]}." if len(best) == 1 else "no single favourite."

        given = re.findall(r"likes things (.*), and has", line)
        yield (
            name,
            heard,
            given or ([known[name]] if name in known else [t for t in kinds if line.endswith(favourite(t))]),
        )


def persuasion(story, question, told=""):
    if unsure := [name for name, _, tastes in committee(story, told) if len(tastes) > 1]:
        return f"Ask: {', '.join(unsure)}"
    constants, terms = zip(*inequalities(story, question, told), strict=True)
    return "Answer: " + ", ".join(str(n + 1) for n in binary_solution(terms, 1 - np.array(constants), np.inf))


def errands(story, question):
    """By backtracking over the goods, without a bound but that of each day's count."""
    sold = {good: shop for shop, goods in re.findall(r"([A-Z]\w+) sells ([^.]*)\.", story) for good in names_in(goods)}
    days = [
        (names_in(goods), shop or None)
        for goods, shop in re.findall(r"^Day \d+: The flyer lists (.*?)\. .*?(?:at (\w+))?\.$", story, re.M)
    ]
    wanted, *wrong = map(int, re.findall(r"exactly (\d+)", question) or [1])
    shops = sorted(set(sold.values()))

    def fits(mind, goods, shop):
        tally, left = (
            [sum(mind.get(good) == each for good in goods) for each in shops],
            sum(g not in mind for g in goods),
        )
        best, second = sorted(tally)[:-3:-1]
        if shop is None:
            return best - second <= left
        return all(
            tally[shops.index(shop)] + left > count for each, count in zip(shops, tally, strict=True) if each != shop
        )

    def search(mind):
        chosen = {good: shop for good, shop in mind.items() if shop}
        if len(chosen) <= wanted <= len(chosen) + len(sold) - len(mind) and all(fits(mind, *day) for day in days):
            if good := next((good for good in sold if good not in mind), None):
                for shop in (None, *shops):
                    yield from search(mind | {good: shop})
            elif wrong in ([], [sum(shop != sold[good] for good, shop in chosen.items())]):
                yield "; ".join(f"{good} at {shop}" for good, shop in chosen.items())

    return list(search({}))


def solver(messages):
    """A model that solves every item of which it can work the answer out."""
    story, question = re.search(r"Story: (.*)\n\nQuestion: (.*)", messages[0]["content"], re.S).groups()
    if "Which facts" in question or "set to 1" in question:
        return persuasion(story, question, "\n".join(each["content"] for each in messages[1:]))
    if "flyer" in story:
        return f"Answer: {errands(story, question)[0]}"
    if "\nFrom: " not in story:
        return f"Answer: {nested_belief(story, question)}"
    task = mail_tell if "names" in question else mail_belief if "At the end" in question else mail_reply
    return f"Answer: {task(story, question)}"
