"""Recognising a list of an item's options in a reply."""

import re
from itertools import takewhile

from bigtom_gen.core.items import Choice
from bigtom_gen.core.reading.one_option import Options

Listed = tuple[int, ...] | None
_NONE = re.compile(r"(?:none|nobody|no one)(?: of (?:them|these|the \w+))?(?: know\w*| could)?|\[ ?\]|", re.I)
_BULLET = re.compile(r"\W*[A-Za-z](?:[).:]|\W*$)|[-•] ")
# What follows a list on its line, and is no part of it. The full stop of "A. Amara" ends no list.
_AFTER = re.compile(
    r"[.!] (?=\S+ \S)|,? \(?(?:because|since|as|but not|not|who|only|were|are|knows?|both|all|could)\b"
    r"| [-–—] (?=\S+ \S)"
)
_ADDED = re.compile(r"(?:[,;]|\b(?:and|as|[Aa]lso|plus|does)) ([A-Z]\w*)(?=$|[.,)]| [-–—(]| because| since| too| who)")


class OptionLists:
    """It has the methods of Options that replies are read with. Every part of a list must be an option."""

    def __init__(self, options: Options) -> None:
        self._options, self.words = options, options.words

    def opening(self, text: str, *, mid_sentence: bool = False) -> Listed:
        line, *below = re.sub(r"\n+(?=[-• (]*[A-Z][).])", "\n", text.strip()).split("\n")
        line, *below = (
            re.sub(r"^\d[.)] | \((?:[A-Z] )?[a-z]+(?: [a-z]+)*\)(?=[,.]|$)", "", each) for each in (line, *below)
        )
        lines = [line, *takewhile(lambda each: _BULLET.match(each) or self._listed(each), below)]
        if (whole := self._listed("\n".join(lines))) is not None or (self._listed(line) is None and len(lines) > 1):
            return whole
        ends = [*(match.start() for match in _AFTER.finditer(line)), len(line)]
        found = ((end, listed) for end in reversed(ends) if (listed := self._listed(line[:end])) is not None)
        end, listed = next(found, (0, None))
        # The list may go on after a reason, as in "A, because she saw it, and C".
        added = (self._options.named(word) for word in _ADDED.findall(re.split(r"\bbut not\b", line[end:])[0]))
        return None if self.hedges(line) or {*added} - {None, *(listed or ())} else listed

    def alone(self, line: str) -> Listed:
        return self._listed(line)

    def is_listed(self, line: str) -> bool:
        return self._options.is_listed(line)

    def singled_out(self, text: str, *, in_full: bool = False) -> Listed:
        """Prose that only opens with names may go on to others, so a list must be by letter, or the only sentence."""
        first, *others = re.split(r"(?<=[.!?]) (?=\S+ \S)|\n", text)
        is_sure = re.match(r"\W*[A-Z]\b", first) or _NONE.match(first)[0] or not others  # type: ignore[index]
        is_copy = len(self._options.mentioned(text)) == len(self._options.letters) and "\n" in text
        return self.opening(text) if is_sure and not is_copy and not re.search(r"\b(?:not|n't)\b", first[:40]) else None

    def hedges(self, text: str) -> bool:
        return bool(re.match(r"[^.!\n]{0,30}\b(?:or|maybe|possibly|perhaps|probably)\b", re.split(r"\bnot\b", text)[0]))

    def contradicts(self, text: str) -> bool:
        return self.hedges(text)

    def declines(self, text: str) -> bool:
        return self.hedges(text) or self._options.declines(text)

    def doubts(self, text: str, choice: Choice) -> bool:
        return bool(self._options.mentioned(text) or re.search(r"\b[B-HJ-Z]\b", text))

    def _listed(self, text: str) -> Listed:
        if (text := re.sub(r"^only |^options ", "", text.strip(" ."), flags=re.I)) and _NONE.fullmatch(text):
            return ()
        if re.fullmatch(r"all(?: \w+)?(?: of (?:them|these|the above))", text, re.I):
            return tuple(range(len(self._options.letters)))
        parts = [part.strip(" .-•[]") for part in re.split(r"[,;&+\n]|\b(?:and|und|et|y)\b|和", text)]
        found = [self._options.named(each) for part in parts for each in self._apart(part) if each]
        return tuple(sorted({index for index in found if index is not None})) if found and None not in found else None

    def _apart(self, part: str) -> list[str]:
        """Letters may stand side by side, as in "A C" and "AC"."""
        is_run = re.fullmatch(r"(\(?[A-Z]\)? ?){2,}", part) and self._options.named(part) is None
        letters = re.findall("[A-Z]", part)
        return letters if is_run and letters == sorted(set(letters)) else [part]
