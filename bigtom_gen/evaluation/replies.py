"""Reading which option a reply chose. Where that is in doubt, the answer is None: a guess would be a wrong score.

The last commitment counts ("Answer: B", "so the answer is B"), unless it is then taken back. A reply without one
counts if it singles out one option, by its letter or in its words.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from bigtom_gen.evaluation.options import Options
from bigtom_gen.records import Choice
from bigtom_gen.text import without_thinking, words

_QUALIFIER = r"(?:the|my|our|so|therefore|thus|final|correct|right|best|most likely|revised|corrected|selected|chosen)"
# A label that stands by itself commits, even to something unreadable. In "why this answer: …" it does not.
_DECLARATION = re.compile(
    rf"(?:^|(?<=[.!?,;:)]))[^\w\n]*(?:{_QUALIFIER},? )*"
    r"(?:(?:answer|ans)(?: letter| choice| option)? ?(?:[:=–—]|- |\n)|(?:choice|option|correction) ?[:=])",
    re.I | re.M,
)
_STATEMENT = re.compile(
    r"(?:\b(?:answer|choice|option|response)(?: here| to (?:the|this|your) question|, \w+,)? "
    r"(?:is|remains|(?:(?P<would>would)|must|should|has to|seems to|appears to) be)"
    r"|\b(?:I|we)(?:'d|'ll|'m| would| will| am)? "
    r"(?:choose|pick|select|say|answer|conclude|meant?|go(?:ing)? with|go for|opt for)"
    r"|\bchange my answer to|\banswer ?[:=])"
    r"(?:,? (?:therefore|thus|clearly|definitely|probably|most likely|likely|actually|still|then),?)*\s*:?"
    r"|(?=(?:\b(?:option|choice) )?(?<![\w'])\(?(?-i:[A-Z])\)? is "
    r"(?:the )?(?:most \w+|correct|right|best|better|answer)"
    r"(?: (?:answer|option|choice|one|here))?(?:[.!,\n]|$| because| since))",
    re.I,
)
_SUPPOSING = re.compile(r"^\W*(?:if|had|unless|without|suppose|were)\b", re.I)
_DISTANCING = re.compile(
    r"\b(?:if|whether|not|cannot|doubt|neither|nor|might|may|could|naive|tempting|wrong|incorrect|each|other|rejected"
    r"|alternative|at first|initially)\b|n't\b",
    re.I,
)
_TURN = re.compile(r"\b(?:so|therefore|thus|hence|but|however)\b|, ", re.I)
_RETRACTION = re.compile(
    r"(?:^|(?<=[.!?]) )\W*(?:but |hmm+,? )?(?:wait|actually|oops|sorry|no,|on (?:reflection|second thought))",
    re.I | re.M,
)
_DISOWNING = re.compile(r"\b(?:that(?:'s| is| was) (?:wrong|incorrect|not right)|my mistake)", re.I)
_MAX_READ = 20_000


def read_choice(reply: str, options: Sequence[str]) -> int | None:
    """Return the index of the option, as shown, that the reply ends up choosing."""
    text = _plain(without_thinking(reply)[-_MAX_READ:])
    # A model that has answered sometimes runs on into an item of its own making.
    if (first := _DECLARATION.search(text)) and (more := text.find("\nStory:", first.end())) > 0:
        text = text[:more]
    return _read(text, _options(tuple(options)))


def read_answer(reply: str, options: Sequence[str], kind: str) -> Choice:
    return read_choices(reply, options) if kind == "multi" else read_choice(reply, options)


def read_choices(reply: str, options: Sequence[str]) -> tuple[int, ...] | None:
    """Read the list that a reply ends up with. Every part of it must be an option, by its letter, its words or both."""
    text = _plain(without_thinking(reply)[-_MAX_READ:])
    marks = [*_DECLARATION.finditer(text), *re.finditer(r"\banswers? (?:is|are):?|\banswers:", text, re.I)]
    line, *below = text[max((mark.end() for mark in marks), default=0) :].strip().split("\n")
    listed = list(takewhile(re.compile(r"\W*[A-Za-z](?:[).:]|$)").match, below))
    rest = "\n".join(below[len(listed) :])
    if _RETRACTION.search(rest) or (rest and not marks):
        return None
    if words(line) in (["none"], ["nobody"]):
        return ()
    parts = [part.strip(" .-[]") for part in re.split(r"[,;&\n]|\band\b", "\n".join([line, *listed]))]
    parts = [each for part in parts for each in (part.split() if re.fullmatch(r"([A-Z] )+[A-Z]", part) else [part])]
    found = [_options(tuple(options)).named(part) for part in parts if part]
    return tuple(sorted({index for index in found if index is not None})) if found and None not in found else None


@lru_cache(maxsize=256)
def _options(texts: tuple[str, ...]) -> Options:
    return Options([_plain(text) for text in texts])


def _read(text: str, options: Options) -> int | None:
    if not (commitment := _last_commitment(text, options)):
        return None if _DECLARATION.search(text) else options.singled_out(text)
    end, choice = commitment
    if not (retraction := _RETRACTION.search(text, end)):
        return choice
    rest = text[retraction.end() :]
    if (revised := options.singled_out(rest)) is not None:
        return revised
    return None if _DISOWNING.search(rest) or options.mentioned(rest) - {choice} else choice


def _last_commitment(text: str, options: Options) -> tuple[int, int | None] | None:
    """Find where the last commitment ends, and what it is to."""
    declarations = [match for match in _DECLARATION.finditer(text) if not _under_supposition(text[: match.start()])]
    start = declarations[-1].end() if declarations else 0
    for match in reversed(list(_STATEMENT.finditer(text, start))):
        after = _after(text, match)
        if (declarations and match["would"]) or _is_guarded(text[: match.start()], after):
            continue
        choice = options.opening(after, mid_sentence=":" not in match[0])
        if choice is not None or options.hedges(after):
            return match.end(), choice
    return (start, options.opening(_after(text, declarations[-1]))) if declarations else None


def _after(text: str, marker: re.Match[str]) -> str:
    return re.sub(r"^[^\w(\[<]+", "", text[marker.end() : marker.end() + 2000])


def _under_supposition(before: str) -> bool:
    """Whether the line before is a heading such as "If she saw it:"."""
    line = before.rstrip().rpartition("\n")[2]
    return line.endswith(":") and bool(_SUPPOSING.match(line))


def _is_guarded(before: str, after: str) -> bool:
    """Whether a statement is supposed, doubted or denied instead of made."""
    sentence = re.split(r"[.!?\n;]", before[-400:])[-1]
    concludes = re.search(r"\b(?:so|therefore|thus|hence)\b", sentence, re.I)
    clause = _TURN.split(sentence)[-1]
    return bool(
        (not concludes and (_SUPPOSING.match(sentence) or re.match(r"\W*(?:at first|initially)", sentence, re.I)))
        or _DISTANCING.search(clause)
        or (not words(clause) and _under_supposition(before))
        or re.match(r"[^.!\n]{0,12}\b(?:if|unless)\b", after)
    )


def _plain(text: str) -> str:
    """Strip the marks of Markdown, LaTeX, JSON and XML."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("\r", "")
    text = re.sub(r"\\(?:text\w*|math\w+)\s*\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\(?:boxed|fbox)\s*\{([^{}]*)\}|<(?:final_)?answer>", r"\nAnswer: \1", text, flags=re.I)
    text = re.sub(r"</\w+>|<\|\w+\|>|[{}]|```\w*", "\n", text).replace("_", " ")
    text = re.sub(r"\\[()\[\]]|[*`$#\"“”]|(?<!\w)'|'(?!\w)", "", text)
    return re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", text)).strip()
