"""Reading an answer in words, and matching it with a key. A match is of the whole answer, never of a part."""

import re
from collections.abc import Sequence

from bigtom_gen.core.reading.markup import END, plain, said
from bigtom_gen.core.reading.replies import LABEL, NEW_ITEM, RETRACTION
from bigtom_gen.core.text import NEGATIONS, one_line

# A longer key can be put in too many ways to be matched. Bytes bound it in scripts that have no spaces.
SHORT_WORDS, SHORT_BYTES = 4, 40
_TOKEN = re.compile(r"(?<![^\s(])-\d+(?:[.,:/]\d+)*|\d+(?:[.,:/]\d+)*(?![^\W_])|[^\W_]+|[+%<>=]")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS.split())}
_ARTICLES = {"a", "an", "the"}
# Which of these is used matters only where key and answer both have one.
_PLACES = {"in": "in", "inside": "in", "into": "in", "at": "at", "on": "on", "to": "to"}
_LINKS = {"is", "are", "was", "were", "be", "s", *_PLACES}
_FILLERS = {"he", "she", "it", "they", "that", "will", "would", "still", "now", "answer", "thinks", "believes", *_LINKS}
_OUR_REASON = re.compile(r",? \(?(?:because|since|as (?:that|this|s?he|they|it))\b| [-–—] (?=\S+ \S+ \S+ \S)", re.I)
_SECOND_THOUGHT = re.compile(r"\W*(?:or|and|maybe|perhaps|possibly|alternatively|otherwise|also)\b", re.I)


def labelled_text(reply: str) -> tuple[str, bool]:
    """What follows a reply's last "Answer:", or else all of it; and whether it had that label."""
    text = said(reply)
    if first := LABEL.search(text):
        # A small model may go on to make up another question, and answer that.
        run_on = NEW_ITEM.search(text, first.end() + 1)
        text = text[: run_on.start()] if run_on else text
    labels = list(LABEL.finditer(text))
    for label, end in reversed(list(zip(labels, [*(each.start() for each in labels[1:]), len(text)], strict=False))):
        if value := text[label.end() : end].partition(END)[0].strip():
            return value, True
    return "" if labels else text.replace(END, "").strip(), False


def read_words(reply: str) -> str | None:
    """An explanation after a labelled answer is dropped. A second answer or a retraction stays, and cannot match."""
    text, is_labelled = labelled_text(reply)
    first, *others = re.split(r"\n+|(?<=[^\W\d_]{3}[.!]) ", text)
    explains = all(len(each.split()) > SHORT_WORDS or each.endswith(":") for each in others[:1])
    doubts = RETRACTION.search(text, len(first)) or any(map(_SECOND_THOUGHT.match, others))
    if is_labelled and explains and not doubts and not first.endswith(":"):
        text = _OUR_REASON.split(first)[0]
    return one_line(text) if _TOKEN.search(text) else None


def normalised(text: str) -> tuple[str, ...]:
    """Its words, without letter case, markup, punctuation and articles. The A of "box A" is no article."""
    *words, last = _TOKEN.findall(plain(text).casefold()) or [""]
    return tuple(_DIGITS.get(word, word) for word in [*(word for word in words if word not in _ARTICLES), last] if word)


def is_short(key: str) -> bool:
    words = normalised(key)
    return len(words) <= SHORT_WORDS and len("".join(words).encode()) <= SHORT_BYTES


def matches(answer: str, key: str, question: str) -> bool:
    """Whether the answer is the key, alone or at the end of a clause that only repeats the question."""
    given, (place, wanted) = normalised(answer), _placed(normalised(key))
    if wanted in (("yes",), ("no",)) and re.match(rf"\W*{wanted[0]}[,.!]", answer, re.I):
        return not ({"yes", "no", "or", "but"} - {*wanted}) & {*given} and not RETRACTION.search(answer, 1)
    if not wanted or given[-len(wanted) :] != wanted:
        return False
    lead = given[: -len(wanted)]
    if not lead:
        return True
    if lead[-1] not in _LINKS or (place and _PLACES.get(lead[-1], place) != place):
        return False
    # Words of a question that offers answers, or a second clause, could name another answer.
    asked = normalised(question)
    echoes = set() if "or" in asked else {word.removesuffix("s").removesuffix("e") for word in {*asked} - NEGATIONS}
    is_echo = all(word in _FILLERS or word.removesuffix("s").removesuffix("e") in echoes for word in lead)
    return is_echo and not re.search(r"[,;.?/]\s*\S*\w", re.sub(r"\d\S*", "", answer))


def mentions(text: Sequence[str], key: str) -> bool:
    """Whether a normalised text has the key's words in a row. That is no match."""
    return f" {' '.join(_placed(normalised(key))[1])} " in f" {' '.join(text)} "


def _placed(words: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    return (_PLACES[words[0]], words[1:]) if len(words) > 1 and words[0] in _PLACES else (None, words)
