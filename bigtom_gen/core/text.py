"""Words and sentences of English prose."""

import json
import re
from collections.abc import Container
from itertools import count


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


STOP_WORDS = _set(
    """a about after again all also an and any are as at back be because been before being both but by can could did
    do does during each for from had has have he her hers herself him himself his how i if in into is it its itself
    just no nor not now of on once one only onto or other s she should so some still such t than that the their them
    themselves then there these they this those through to too until was we were what when where which while who will
    with would you"""
)
NEGATIONS = _set("no not never nothing none nobody neither nor without cannot t unaware fails misses oblivious")

_TITLES = _set("dr mr mrs ms mx prof sr sra capt sgt lt col gen gov sen rep rev fr st mt vs e.g i.e")
_ABBREVIATIONS = _set(
    """jr etc inc ltd co corp bros univ no approx dept ave blvd rd fig vol oz lb lbs tbsp tsp ft
    jan feb aug sep sept oct nov dec"""
)
_OPENERS = _set(
    """A After An As At Before But During He Her His However In It Just Later Meanwhile On One Overnight She Someone
    Suddenly That The Their Then There They This Unbeknownst When While"""
)
_BREAK = re.compile(r"(?<!\S)(\S*?)([.!?]+)[\"”’')]* (?=[\"“‘'(]*(\w+)(\.?))")


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def content_words(text: str) -> set[str]:
    return set(words(text)) - STOP_WORDS


def one_line(text: str) -> str:
    return " ".join(text.split())


def folded(text: str) -> str:
    """For comparing names, whatever their case and spacing."""
    return one_line(text).casefold()


def quoted(text: str) -> str:
    """On one line and with its quotation marks escaped, so that it cannot pass for what stands around it."""
    return json.dumps(one_line(text), ensure_ascii=False)


def sentences(text: str) -> list[str]:
    """Split prose into sentences, leaving "Dr. Okafor", "3.5" and "5 p.m. on Friday" whole."""
    text = one_line(text)
    name = re.split(r"\W", text, maxsplit=1)[0]
    cuts = [match.end() for match in _BREAK.finditer(text) if _ends_sentence(match, name)]
    return [text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True) if text]


def _ends_sentence(match: re.Match[str], name: str) -> bool:
    last, stop, following, dot = match.groups()
    last = last.lstrip("\"“‘'(")
    opens = following in _OPENERS and not dot
    before, after = match.string[: match.end()], match.string[match.end() :]
    quoting = (before.count('"') % 2 and '"' in after) or before.count("“") > before.count("”")
    if following[0].islower() or quoting:
        return False
    if stop != ".":
        return True
    if last.lower() in _TITLES:
        is_street = last in ("St", "Dr") and re.search(r" [A-Z]\w* $", match.string[: match.start()])
        return bool(is_street) and (opens or following == name)
    if last.lower() in _ABBREVIATIONS or re.fullmatch(r"[A-Z]|([A-Za-z]{1,2}\.)+[A-Za-z]", last):
        return opens or following == name
    return True


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would compute a cell that holds this text."""
    return text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))


def slug(text: str) -> str:
    """A name that is safe in any path."""
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:80] or "unnamed"


def unused(name: str, taken: Container[str]) -> str:
    return next(each for each in (f"{name}-{n}" if n > 1 else name for n in count(1)) if each not in taken)


def column_name(title: object) -> str:
    """The same for "Story Type", "story-type" and "STORY_TYPE"."""
    return re.sub(r"[\W_]+", "_", str(title).casefold()).strip("_")


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
