"""Reading which option a reply chose. Where that is in doubt, the answer is None: a guess would be a wrong score."""

import re
import unicodedata
from collections.abc import Sequence

from bigtom_gen.models.calls import LETTERS
from bigtom_gen.text import NEGATIONS, without_thinking, words

_ANSWER = r"(?:answer|choice|option|response)"
# "Answer:" is a commitment, even to something unreadable. "The answer is" may be a passing remark.
_DECLARATION = re.compile(r"\b(?:final answer\s*\n|answer\s*[:=–—]|answer\s+-\s|(?:choice|option)\s*[:=])", re.I)
_STATEMENT = re.compile(
    rf"\b(?:{_ANSWER}(?: here| to (?:the|this|your) question)? (?:is|would be|must be|should be|has to be|remains)"
    r"|(?:I|we)(?:'d|'ll|'m| would| will| am)? (?:choose|pick|select|say|answer|go(?:ing)? with|go for|opt for)"
    r"|change my answer to|(?:so|therefore|thus|hence|actually|no|think),? it(?:'s| is)|correction:)"
    r"(?:,? (?:therefore|thus|clearly|definitely|probably|most likely|likely|actually|still|then),?)*\s*:?"
    r"|\b(?:so|therefore|thus|hence|actually|wait|no|sorry|I mean|make that)[,:]?(?= \(?(?-i:[A-Z])\)?[.!]?\s*$)"
    rf"|(?=(?:\b{_ANSWER} )?(?<![\w'])\(?(?-i:[A-Z])\)? is (?:the )?(?:correct|right|best|answer)\b)",
    re.I,
)
_HYPOTHETICAL = re.compile(
    r"\b(?:if|unless|whether|otherwise|had (?:s?he|they)|(?:might|may|could) (?:think|say|argue|assume)"
    r"|(?:do not|don't|cannot|can't) (?:think|say)|wrong|incorrect|tempting|neither|nor)\b",
    re.I,
)
_LETTER = re.compile(rf"(?:(?:{_ANSWER}|letter)\s+)?[(\[<]?([a-z])(?![\w'-])([)\]>]?)", re.I)
_SECOND_LETTER = re.compile(r"\s*(?:[,/&|]\s*|(?:or|and|maybe|possibly|perhaps)\s+|\(\s*)+(?:option )?([a-z])\b", re.I)
_AFTER_ARTICLE = re.compile(r" +(?!(?:because|since|as|is|and|or|but|given|for|seems|here)\b)[a-z0-9]")
_RULED_OUT = re.compile(r"\s*(?:\?|(?:is|seems|would be) (?:not|wrong|incorrect|false|unlikely)|isn't|can(?:not|'t))")
_FILLERS = set(words("so therefore thus hence she he they it that the a an is believes believe thinks think will"))


def read_choice(reply: str, options: Sequence[str]) -> int | None:
    """Return the index of the option, as shown, that the reply ends up choosing."""
    text = _plain(without_thinking(reply))
    reader = _Reader([_plain(option) for option in options])
    markers = sorted([*_DECLARATION.finditer(text), *_STATEMENT.finditer(text)], key=lambda match: match.end())
    for marker in reversed(markers):
        before = re.split(r"[.!?\n;]", text[max(0, marker.start() - 300) : marker.start()])[-1]
        after = text[marker.end() : marker.end() + 2000].lstrip(" \n:>-")
        if marker.re is _DECLARATION:
            if not re.search(r"\b(?:wrong|incorrect|other|alternative) $", before, re.I):
                return reader.opening(after)
        elif not _HYPOTHETICAL.search(before) and not _is_conditional(after):
            choice = reader.opening(after)
            if choice is not None or reader.hedges(after):
                return choice
    return reader.unmarked(text)


def _plain(text: str) -> str:
    """Strip the marks of Markdown, LaTeX, JSON and XML."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("\r", "")
    text = re.sub(r"\\(?:text\w*|math\w+)\s*\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\(?:boxed|fbox)\s*\{([^{}]*)\}|<(?:final_)?answer>", r" Answer: \1", text, flags=re.I)
    text = re.sub(r"</\w+>|<\|\w+\|>|[{}]|```\w*", "\n", text).replace("_", " ")
    text = re.sub(r"\\[()\[\]]|[*`$#\"“”]|(?<!\w)'|'(?!\w)", "", text)
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _is_conditional(text: str) -> bool:
    return bool(re.match(r"[^.!\n]{0,12}\b(?:if|unless)\b", text))


class _Reader:
    def __init__(self, options: Sequence[str]) -> None:
        self._options = [words(option) for option in options]
        self._letters = LETTERS[: len(options)]

    def opening(self, text: str) -> int | None:
        """Read the option that a text opens with: its letter, its words, or both if they agree."""
        line = text.split("\n")[0]
        if len(words(line)) > 1 and words(line) in self._options:
            return self._options.index(words(line))
        if not (match := self._letter(line)):
            return self._by_words(_first_sentence(line))
        choice, rest = self._letters.index(match[1].upper()), line[match.end() :]
        if self.hedges(line) or _RULED_OUT.match(rest) or self._lists_others(text, choice):
            return None
        return choice if self._by_words(_first_sentence(rest.lstrip(" .:,-–—("))) in (None, choice) else None

    def hedges(self, text: str) -> bool:
        """Whether a text opens with two letters, as "A or B" does."""
        text = re.sub(r"^(?:either|both|neither) ", "", text, flags=re.I)
        first = self._letter(text)
        second = first and _SECOND_LETTER.match(text, first.end())
        if not first or not second or second[1].upper() not in self._letters.replace(first[1].upper(), ""):
            return False
        # In "A, and B is wrong" or "B, a guess", what follows is no second answer.
        return not _RULED_OUT.match(text[second.end() :].lstrip(")")) and bool(self._letter(text[second.start(1) :]))

    def unmarked(self, text: str) -> int | None:
        """Read a reply that never says "answer": a label that stands apart, or sentences that are an option."""
        lines = [line.strip(" ->") for line in text.split("\n") if line.strip(" ->")]
        labelled = [line for line in lines if self._is_label(line)]
        sentences = [sentence for line in lines for sentence in re.split(r"(?<=[.!?]) ", line)]
        if sentences and len(words(sentences[-1])) <= 2 and self._is_label(sentences[-1]) and len(labelled) != 2:
            labelled.append(sentences[-1])
        choices = {self.opening(line) for line in labelled}
        choices |= {self._in_full(sentence) for sentence in sentences} - {None}
        if not choices and sentences:
            choices = {self._conclusion(sentences)}
        return choices.pop() if len(choices) == 1 else None

    def _conclusion(self, sentences: Sequence[str]) -> int | None:
        """Read "…, so <option>." at the end, or "<option>, because …" at the start."""
        last = re.split(r"\b(?:so|therefore|thus|hence)\b", sentences[-1], flags=re.I)
        if len(last) > 1 and not _HYPOTHETICAL.search(sentences[-1]):
            return self._in_full(last[-1])
        return self._by_words(_first_sentence(sentences[0])) if len(sentences) == 1 else None

    def _letter(self, text: str) -> re.Match[str] | None:
        match = _LETTER.match(text)
        if not match or match[1].upper() not in self._letters:
            return None
        is_word = match[0] in ("a", "A", "I") and _AFTER_ARTICLE.match(text, match.end())
        return None if is_word else match

    def _is_label(self, line: str) -> bool:
        match = self._letter(line)
        if not match:
            return False
        rest = line[match.end() :]
        explained = re.match(r"\s*(?:$|[.:!(]|[-–—] |,? ?(?:because|since|as)\b)", rest)
        in_prose = match[0].startswith("(") and re.match(r" [a-z]", rest)
        return bool(explained or (match[2] and not in_prose)) or self._by_words(rest) is not None

    def _lists_others(self, text: str, choice: int) -> bool:
        """Whether the next line goes on with another option, as when a reply copies the list."""
        following = text.split("\n")[1:2]
        match = self._letter(following[0]) if following else None
        if not match or self._letters.index(match[1].upper()) == choice:
            return False
        rest = following[0][match.end() :]
        return not words(rest) or self._by_words(rest) is not None

    def _in_full(self, sentence: str) -> int | None:
        """Amid other sentences, "the jar holds salt" may be a fact of the story, so only the subject may differ."""
        choice = self._by_words(sentence)
        return choice if choice is not None and set(self._options[choice][1:]) <= set(words(sentence)) else None

    def _by_words(self, text: str) -> int | None:
        """Find the option that a text repeats: whole, or shortened with all that sets it apart."""
        said = words(text)
        if text.rstrip().endswith("?"):
            return None
        if said in self._options:
            return self._options.index(said)
        found = []
        for index, option in enumerate(self._options):
            others = {word for other in self._options if other is not option for word in other}
            own = set(option) - others
            kept = [word for word in said if word not in _FILLERS]
            remaining = iter(option)
            in_order = all(word in remaining for word in kept)
            if own - _FILLERS and own - _FILLERS <= set(said) and in_order and set(option) & NEGATIONS <= set(said):
                found.append(index)
        return found[0] if len(found) == 1 else None


def _first_sentence(line: str) -> str:
    return re.split(r"(?<=[.!?]) (?![a-z])|,? (?:because|since)\b", line)[0]
