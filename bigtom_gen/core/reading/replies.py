"""Reading which option a reply chose. Where that is in doubt, the answer is None: a guess would be a wrong score.

Thinking is dropped, and so is any question that the model goes on to make up. Then the first of these counts:

1. its last answer line ("Answer: B", a box, a JSON field);
2. a closing line that is nothing but an option;
3. its last statement of a choice ("so the answer is B", "B fits best");
4. the one option that it singles out, by letter or in its words.

Only a retraction ("Wait, no, B") undoes the first or the third. Lists of options are read in the same way.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from bigtom_gen.core.items import LETTERS, Choice
from bigtom_gen.core.reading.markup import END, plain, said
from bigtom_gen.core.reading.one_option import Options
from bigtom_gen.core.reading.option_lists import OptionLists
from bigtom_gen.core.reading.statements import about_us, is_about_another, is_guarded, meant, statements

Reader = Options | OptionLists
_QUALIFIER = r"(?:the|my|our|so|therefore|thus|final|correct|right|best|most likely|revised|corrected|selected|chosen)"
# In "why this answer: …" the label does not stand by itself.
LABEL = re.compile(
    rf"(?:^|(?<=[.!?,;:)]))[^\w\n]{{0,20}}(?:{_QUALIFIER},? )*"
    r"(?:(?:answers?|ans)(?:\(s\)| letter| choice| option)? ?(?:[:=–—|]|- |\n)|(?:choice|option|correction) ?[:=])",
    re.I | re.M,
)
RETRACTION = re.compile(
    r"(?:^|(?<=[.!?]) )[^\w\n]{0,20}(?:but |hmm+,? )?(?:wait|actually|oops|sorry[,.!]|no,|hmm+|hold on|edit:"
    r"|scratch that"
    r"|on (?:reflection|second thought|checking|re-?reading)|let me (?:re|correct)\w*"
    r"|I (?:was wrong|misread|made a|apologi[sz]e))",
    re.I | re.M,
)
_DISOWNING = re.compile(r"\b(?:that(?:'s| is| was) (?:wrong|incorrect|not right)|my mistake|take that back)", re.I)
NEW_ITEM = re.compile(
    r"(?:^|(?<=[.!?] ))[^\w\n]{0,20}(?:(?:next|new|another|bonus|follow-up) )?"
    r"(?:story|question|q|user|human|passage|instruction|input|problem|exercise|example|scenario|context|task)"
    r" ?\d*(?:[:\]]|(?<=\d)\.|$)|^Read the (?:story|following)"
    r"|^(?:now )?(?:consider|imagine|suppose) (?:a |an |that )|^in the [\w -]+ (?:version|variant|variation)\b"
    r"|^A[).] (?![^\n]*(?:correct|wrong|right))[^\n]{1,40}\nB[).] [^\n]{1,40}\n+Answer:",
    re.I | re.M,
)
# A question, and the option or the answer line that comes straight after it.
_QUESTION = re.compile(r"^(?P<asked>[^\n?]*\?)\s*(?:\(?[Aa][).] (?P<option>[^\n(]+)|(?:final )?answer:)", re.I | re.M)
_STANDING = re.compile(r"\b(?:answer (?:stands|holds)|st(?:ick|and)(?:ing)? (?:with|by)|was right|confirm\w*)\b", re.I)


class Settled(NamedTuple):
    """Where a reply has settled, and on what. None is for a hedge, or for something that is no option."""

    end: int
    choice: Choice


def read_answer(reply: str, options: Sequence[str], kind: str = "choice", question: str = "") -> Choice:
    """The index of the option as shown or, for the kind `multi`, the indices. `question` says who is meant."""
    # Most replies are just what was asked for.
    if kind != "multi" and re.fullmatch("Answer: [A-Z]", reply) and reply[-1] in LETTERS[: len(options)]:
        return LETTERS.index(reply[-1])
    reader = _reader(tuple(options), kind == "multi", question)
    text = _without_run_on(said(reply), reader)
    if not (settled := _answer_line(text, reader)):
        return _prose(text, reader)
    return _unless_retracted(text, settled, reader)


@lru_cache(maxsize=256)
def _reader(texts: tuple[str, ...], several: bool, question: str) -> Reader:
    options = Options([plain(text) for text in texts], question)
    return OptionLists(options) if several else options


def _without_run_on(text: str, reader: Reader) -> str:
    """Cut at a new item or question once an answer is given. A question to itself on the way to one is neither."""
    starts = [*NEW_ITEM.finditer(text), *(each for each in _QUESTION.finditer(text) if _is_new(each, reader))]
    for start in sorted(match.start() for match in starts)[:50]:
        before, line = text[:start].strip(), text[start:].partition("\n")[0]
        settled = _answer_line(before, reader) or _closing_line(before, reader) or _statement(before, reader)
        if settled and settled.choice is not None and not RETRACTION.search(f"{before[settled.end :]}\n{line}"):
            return before
    return text


def _is_new(question: re.Match[str], reader: Reader) -> bool:
    """Whether it comes with options, or is about another case or another person."""
    return bool(question["option"]) or is_about_another(question["asked"], reader.words)


def _answer_line(text: str, reader: Reader) -> Settled | None:
    """Reasoning may stand between a label and its answer. A label that is followed by none is passed over."""
    for start, value, is_enclosed in reversed(list(_labelled(text, reader))):
        opening = re.sub(r"^(?:[^\w(\[<]|X ?=|[\[(]+(?=[\[(]))+", "", value) or value.strip()
        if (choice := reader.opening(opening)) is not None:
            return Settled(start, choice)
        if (choice := _prose(value.strip(), reader)) is not None and not reader.contradicts(opening):
            return Settled(start + len(value), choice)
        if reader.hedges(opening) if is_enclosed else reader.declines(opening):
            return Settled(start, None)
    return None


def _labelled(text: str, reader: Reader) -> Iterator[tuple[int, str, bool]]:
    """Where each label ends, what follows it, and whether that is in a box, which may hold anything."""
    labels = list(LABEL.finditer(text))
    for label, end in zip(labels, [*(each.start() for each in labels[1:]), len(text)], strict=False):
        if not is_guarded(text[: label.start() + label[0].startswith("\n")], "", reader.words, is_label=True):
            value, is_enclosed, _ = text[label.end() : end].partition(END)
            yield label.end(), value, bool(is_enclosed)


def _prose(text: str, reader: Reader) -> Choice:
    text = text.replace(END, "").strip()
    if settled := _closing_line(text, reader):
        return settled.choice
    if settled := _statement(text, reader):
        return _unless_retracted(text, settled, reader)
    return reader.singled_out(about_us(text, reader.words))


def _closing_line(text: str, reader: Reader) -> Settled | None:
    """Right under another option, it is the end of a copied list."""
    *above, last = re.split(r"\n|(?<=[.!?]) (?=\W{0,20}[A-Z]\W{0,20}$)", text)
    if (choice := reader.alone(last)) is None or (above and reader.is_listed(above[-1])):
        return None
    # Options that each stand alone on their lines are a list too, however far apart.
    others = (line for line in above if len(line) > 4 < len(last) and reader.alone(line) not in (None, choice))
    previous = next((line for line in reversed(above) if line), "")
    return None if previous in others else Settled(len(text), choice)


def _statement(text: str, reader: Reader) -> Settled | None:
    for end, after, goes_on in statements(text, reader.words):
        if (choice := reader.opening(after, mid_sentence=goes_on)) is not None or reader.hedges(after):
            return Settled(end, choice)
    return None


def _unless_retracted(text: str, settled: Settled, reader: Reader) -> Choice:
    if not (retraction := RETRACTION.search(text, settled.end)):
        return settled.choice
    rest = meant(text[retraction.end() :].lstrip(" ,.:!"), reader.words)
    revised = _closing_line(rest, reader) or _statement(rest, reader)
    # A letter that merely comes up later may be that of an option which is being ruled out again.
    first = re.split(r"(?<=[.!?]) |\n", rest)[0]
    is_named = not reader.doubts(rest, settled.choice) or re.search(r"\b[A-Z]\W*$|^\W*(?:no,? )?[A-Z]\b[),.]", first)
    if (
        choice := revised.choice if revised else reader.singled_out(rest, in_full=True) if is_named else None
    ) is not None:
        return choice
    is_in_doubt = revised or _DISOWNING.search(text, settled.end) or reader.doubts(rest, settled.choice)
    return None if is_in_doubt and not _STANDING.search(rest) else settled.choice
