"""The sentences in which a reply's prose states its choice."""

import re
from collections.abc import Container, Iterator

from bigtom_gen.core.text import words

_LETTER = r"(?:(?:option|choice|answer) )?(?<![\w'])[(\[]?(?-i:[A-Z])[)\]]?(?![\w'-])"
_SURELY = r"(?:,? (?:therefore|thus|clearly|definitely|probably|most likely|likely|actually|still|then|indeed),?)*"
_IS = r"(?:is|are|remains|(?:would|will|must|should|has to|seems to|appears to) be)"
_BEST = r"(?:most \w+|more (?:likely|accurate|plausible|appropriate|consistent)|correct|right|best|better|only|answer)"
# Words that follow the choice, that lead up to it, and that do so only where it ends the clause.
_VERDICT = (
    rf"(?={_LETTER}(?: \([^()\n]*\)|,[^,.\n]*[.,]+)?(?:(?: {_IS}| seems| as)?{_SURELY}(?: the| a)? {_BEST}"
    r"(?:(?: [\w-]+)? (?:answer|option|choice|one|fit|match|here|response|description|reading|pick)\b"
    r"|[.!,\n]|$| because| since| as)"
    r"| (?:fits|matches) (?:best|better)| (?:best|better) \w+s\b| (?:rather than|instead of)| wins\b))"
)
_LEAD = (
    rf"(?:\b(?:answers?|choices?|options?|response|conclusion|fit|match|one|statement)\b[^.!?:;\n]{{0,120}}? {_IS}"
    r"(?=\W*(?:\w+ ){0,2}\W*(?-i:[A-Z])|:| [a-z]\b|(?<=answer is))"
    r"|\b(?:I|we)(?:'d|'ll|'m| would| will| am| must| can| \w+ [A-Z] and)? "
    r"(?:choose|pick|select|say|answer|conclude|meant?|go(?:ing)? with|go for|opt for|lean towards?)"
    rf"|\bmake that|\bchang(?:e|ing) my answer to|\b(?:answer|conclusion|verdict) ?[:=]){_SURELY}\s*:?"
)
_LAST_WORD = (
    rf"(?:\b(?:it's|it {_IS}|so|therefore|thus|hence|leaves|leaving|favou?rs"
    r"|(?:points|leads us|corresponds) to|gives(?: us)?|but)\b|→|=>)"
    rf"{_SURELY}[,:]? (?={_LETTER}(?:(?:(?:,|,? and) {_LETTER})*(?:[.!\n]|$)"
    r"|,? (?:because|since|as|not|rather|instead)\b| (?-i:[A-Z])))"
)
_STATEMENT = re.compile(f"{_VERDICT}|{_LEAD}|{_LAST_WORD}", re.IGNORECASE)
_SUPPOSING = re.compile(r"^\W*(?:if|had|unless|without|suppose|were)\b", re.I)
_DISTANCING = re.compile(
    r"\b(?:if|whether|not|cannot|doubt|neither|nor|either|or|might|may|could|naive|tempting|wrong|incorrect|each|other"
    r"|others|some|his|rejected|alternative|at first|initially|first|in reality)\b|n't\b",
    re.I,
)
_SENTENCE = re.compile(r"(?<=[.!?] )|(?<=\n)")
_CONCLUDING = r"\b(?:so|therefore|thus|hence)\b"
_TURN = re.compile(rf"{_CONCLUDING}|\b(?:but|however)\b|, ", re.I)


def statements(text: str, known: Container[str]) -> Iterator[tuple[int, str, bool]]:
    """Where each statement ends, the text after it and whether that goes on with its sentence, the last first.

    `known` has the words of the question and its options.
    """
    for match in reversed(list(_STATEMENT.finditer(text))[-50:]):
        after = re.sub(r"^[^\w(\[<]+", "", text[match.end() : match.end() + 2000])
        if not is_guarded(text[: match.start()], after, known, within=match[0]):
            yield match.end(), after, ":" not in match[0]


def meant(text: str, known: Container[str]) -> str:
    """A text without the sentences that are suppositions, or are about someone else."""
    return "".join(part for part in _SENTENCE.split(about_us(text, known)) if not _SUPPOSING.match(part)).strip()


def about_us(text: str, known: Container[str]) -> str:
    return "".join(part for part in _SENTENCE.split(text) if not _is_of_another(part, known)).strip()


def is_about_another(question: str, known: Container[str]) -> bool:
    subjects = re.findall(r"\b(?:[Ww]h\w+|[Hh]ow)\b[\w ]*? (?:does|will|would|did|about) ([A-Z]\w+)", question)
    return bool(re.search(r"\b(?:what|and) if\b", question, re.I)) or any(s.casefold() not in known for s in subjects)


def _is_of_another(text: str, known: Container[str]) -> bool:
    names = re.findall(r"\b[Ff]or ([A-Z]\w+)|\b([A-Z]\w+)'s (?:answer|choice|point|perspective|view)", text)
    return any("".join(name).casefold() not in known for name in names)


def is_guarded(before: str, after: str, known: Container[str], *, within: str = "", is_label: bool = False) -> bool:
    """Whether what stands between the two texts is supposed, doubted, denied or said of someone else."""
    sentence = re.split(r"[.!?\n;]", before[-400:])[-1]
    heading = before[-400:].rstrip().rpartition("\n")[2]
    clause = _TURN.split(f"{sentence}{within}")[-1]
    concludes = re.search(_CONCLUDING, f"{sentence}{within}", re.I)
    object_of = "".join(re.findall(r"^[^.,!\n]{0,30} for [A-Z]\w+", after))
    is_distanced = _DISTANCING.search(clause) or (
        not concludes and re.match(r"\W*(?:at first|initially)", sentence, re.I)
    )
    return bool(
        (not concludes and _SUPPOSING.match(sentence))
        or (not words(_TURN.split(sentence)[-1]) and heading.endswith(":") and not meant(heading, known))
        or _is_of_another(f"{sentence}{within} {object_of}", known)
        or (is_distanced and not is_label)
        or re.match(r"[^.!\n]{0,16}\b(?:if|unless)\b", after)
    )
