"""Recognising an item's options in a reply, by letter or by their words."""

import re
from collections.abc import Sequence

from bigtom_gen.core.items import LETTERS, Choice
from bigtom_gen.core.text import NEGATIONS, words

_NOUN = r"(?:answer|choice|option|letter)"
_LETTER = re.compile(rf"(?:{_NOUN} )?[(\[<]?([a-z])(?![\w'-])[)\]>]?", re.I)
_SECOND_LETTER = re.compile(
    r"(?: \([a-z ]{2,}\))?\s*(?:[,/&|]\s*|(?:or|and|maybe|possibly|perhaps)\s+|\(\s*)+(?:option |answer: )?([a-z])\b",
    re.I,
)
_NOUN_AFTER_ARTICLE = re.compile(
    r" (?!(?:because|since|as|is|and|or|but|given|for|seems|here|based|due|rather|over|not|instead|fits)\b)[a-z0-9]"
)
_MENTION = re.compile(
    rf"(?i:\b{_NOUN} \(?([a-z])(?![\w'-]))|[(\[]([A-Za-z])[)\]]|(?<![\w(])([A-Za-z])\)"
    r"|^[^\w\n]*([A-Za-z])(?=$|[.:!]| [-–—] | [A-Z]|,? (?:because|since|as)\b|, )"
    r"|(?:(?i:\b(?:it's|is|be|leaves|so|therefore|thus|hence|no|make that))[,:]?|[.!?,]|^) ([A-Z])(?=[.!,]|$)",
    re.M,
)
_RULED_OUT = re.compile(
    r"[\s):-]*(?:\?|(?:is |seems |would be )?(?:wrong|incorrect|unlikely)\b"
    r"|(?:is|seems) (?:not|false)|isn't|can(?:not|'t)|would (?:be \w+ (?:only )?if|need|require|mean|imply))",
    re.I,
)
_AGAINST = re.compile(
    r"\b(?:wrong|incorrect|unlikely|contradicts|ruled out|(?:not|n't) (?:correct|right|fit|match))\b(?! belief)", re.I
)
_NO_ANSWER = re.compile(
    r"(?:both|either|neither|none|null|unclear|unknown|undetermined|ambiguous|n/a|not\b|can(?:not|'t)|I (?:do|can)n)",
    re.I,
)
_FILLERS = set(
    words("so therefore thus hence still now she he they it that the a an is believes believe thinks think will")
)


class Options:
    def __init__(self, texts: Sequence[str], question: str = "") -> None:
        self._options = [words(text) for text in texts]
        self.letters = LETTERS[: len(texts)]
        self.words = {word for option in self._options for word in option} | set(words(question))

    def opening(self, text: str, *, mid_sentence: bool = False) -> int | None:
        """Read the option that a text opens with: its letter, its words, or both if they agree."""
        line = text.split("\n")[0]
        if len(words(line)) > 1 and words(line) in self._options:
            return self._options.index(words(line))
        if not (match := self._letter(line, mid_sentence)):
            worded, _, label = _first_sentence(line).partition("(")
            choice = self._by_words(worded)
            return choice if self.mentioned(f"({label}") <= {choice} else None
        choice, rest = self._index(match[1]), line[match.end() :]
        if self.hedges(line) or _RULED_OUT.match(rest) or self._lists_others(text, choice):
            return None
        return choice if self._by_words(_first_sentence(rest.lstrip(" .:,-–—("))) in (None, choice) else None

    def named(self, text: str) -> int | None:
        """Read a text that is nothing but an option's letter, its words, or both."""
        said = [word for word in words(text) if word != "option"]
        forms = [
            ([key], own, [key, *own], [*own, key]) for key, own in zip(self.letters.lower(), self._options, strict=True)
        ]
        return next((index for index, own in enumerate(forms) if said in own), None)

    def alone(self, line: str) -> int | None:
        """Read a line that is nothing but an option's letter, with its words or without."""
        choice = None if "?" in line else self.named(line)
        return (
            choice
            if choice is not None and self.letters[choice].lower() in words(line) and words(line) not in self._options
            else None
        )

    def is_listed(self, line: str) -> bool:
        return self.alone(line) is not None

    def contradicts(self, text: str) -> bool:
        """Whether a text opens with one option's letter and another's words, or with a list of the options."""
        line = text.split("\n")[0]
        letters = {*self.mentioned(line), *([self._index(match[1])] if (match := self._letter(line)) else [])}
        by_words = self._by_words(re.sub(r"^\W*[A-Za-z][).:]|\([A-Za-z]\)", "", _first_sentence(line)))
        return by_words is not None and bool(letters - {by_words})

    def declines(self, text: str) -> bool:
        """Whether a text that could not be read is meant as an answer all the same. X is the instruction's own."""
        is_letter = re.match(r"[(\[]?[A-WYZ]{1,4}(?![\w'-])(?! [a-z])", text)
        return bool(is_letter or _NO_ANSWER.match(text) or self.hedges(text) or self.contradicts(text))

    def doubts(self, text: str, choice: Choice) -> bool:
        return any(index != choice for index in self.mentioned(text))

    def hedges(self, text: str) -> bool:
        """Whether a text opens with two letters, as "A or B" does."""
        text = re.sub(r"^(?:either|both|neither) ", "", text, flags=re.I)
        first = self._letter(text)
        second = first and _SECOND_LETTER.match(text, first.end())
        if not first or not second or second[1].upper() == first[1].upper():
            return False
        # In "A, and B is wrong" or "B, a guess", what follows is no second answer.
        is_subject = re.match(r" (?:is|was|would|does|has|only|[a-z]+s)\b", text[second.end() :]) and "(" in second[0]
        return bool(self._letter(text[second.start(1) :])) and not (is_subject or _RULED_OUT.match(text, second.end()))

    def mentioned(self, text: str) -> set[int]:
        return {choice for choice, _ in self._mentions(text)}

    def singled_out(self, text: str, *, in_full: bool = False) -> int | None:
        """Read a text that never says "answer": the one letter that it does not speak against, or an option's words."""
        mentions, stated = self._mentions(text), self._stated(text, in_full)
        if len({choice for choice, _ in mentions}) > 1:
            ends = [start for _, start in mentions[1:]] + [len(text)]
            spans = [(choice, text[start:end]) for (choice, start), end in zip(mentions, ends, strict=True)]
            left = {choice for choice, _ in spans} - {choice for choice, span in spans if _AGAINST.search(span)}
            if len(left) == 1:
                return left.pop()
            # After the last letter, a conclusion may come in an option's words.
            closing = re.split(r"(?<=[.!?]) |\n+", spans[-1][1])[1:][-1:]
            is_concluded = closing and re.match(r"(?:so|therefore|thus|hence)\b", closing[0], re.I)
            return self._stated(closing[0], in_full=True) if is_concluded else None
        if not mentions:
            return stated
        choice, start = mentions[-1]
        clause = re.split(r"[.!?\n,;]|\b(?:so|therefore|thus|hence)\b", text[:start])[-1]
        denied = re.search(r"\b(?:not|if|whether|neither|nor|or|cannot|could|might|out|reject)\b|n't\b", clause, re.I)
        return None if denied or stated not in (None, choice) else self.opening(text[start:])

    def _mentions(self, text: str) -> list[tuple[int, int]]:
        """Each letter that is used as a label, and where it stands."""
        found = ((match[group], match.start(group)) for match in _MENTION.finditer(text) if (group := match.lastindex))
        return [(self._index(letter), start) for letter, start in found if letter.upper() in self.letters]

    def _stated(self, text: str, in_full: bool) -> int | None:
        """Find an option that is the whole text, its conclusion, or its opening. Elsewhere it may retell the story."""
        first, *others = re.split(r"(?<=[.!?]) |\n+", text.strip())
        last = others[-1] if others else first
        concluded = re.split(
            r"\b(?:so|therefore|thus|hence)\b|^(?:since|because|given|(?:by|in) the end)\b[^,]*,", last, flags=re.I
        )[-1]
        closing = (
            None if re.search(r"\b(?:if|had|unless)\b", last[: -len(concluded)], re.I) else self._in_full(concluded)
        )
        if not others and not in_full:
            return self._by_words(_first_sentence(first)) if closing is None else closing
        opening = self._in_full(_first_sentence(first))
        if any(re.match(r"Then|However|But|Now|Later|After", sentence) for sentence in others):
            opening = None
        stated = {opening, closing} - {None}
        return stated.pop() if len(stated) == 1 else None

    def _index(self, letter: str) -> int:
        return self.letters.index(letter.upper())

    def _letter(self, text: str, mid_sentence: bool = False) -> re.Match[str] | None:
        match = _LETTER.match(text)
        if not match or match[1].upper() not in self.letters:
            return None
        may_be_word = match[0] in (("a", "I") if mid_sentence else ("a", "A", "I"))
        return None if may_be_word and _NOUN_AFTER_ARTICLE.match(text, match.end()) else match

    def _lists_others(self, text: str, choice: int) -> bool:
        """Whether the next line goes on with another option, as when a reply copies the list."""
        following = "".join(text.split("\n")[1:2])
        if not (match := self._letter(following)) or self._index(match[1]) == choice:
            return False
        return not words(following[match.end() :]) or self._by_words(following[match.end() :]) is not None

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
            own = set(option).difference(_FILLERS, *(other for other in self._options if other is not option))
            remaining = iter(option)
            in_order = all(word in remaining for word in said if word not in _FILLERS)
            if own and in_order and own | (set(option) & NEGATIONS) <= set(said):
                found.append(index)
        return found[0] if len(found) == 1 else None


def _first_sentence(line: str) -> str:
    return re.split(r"(?<=[.!?]) (?![a-z])|,? (?:because|since|rather than|instead of)\b|, not\b", line)[0]
