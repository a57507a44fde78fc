"""A plot's events as sentences."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.text import words
from bigtom_gen.families.causal.banks import fill
from bigtom_gen.families.timeline.plots import MOVES, Plot, Step
from bigtom_gen.families.timeline.wording import Phrasebook, stories, subject


class Told(NamedTuple):
    """Without a `text`, it is a move that may share a sentence with the moves beside it."""

    step: Step | None
    text: str | None = None


@dataclass(frozen=True)
class Narrator:
    """Tells one plot. `sides` has "old" or "new" for each of the fact's values."""

    book: Phrasebook
    slots: Mapping[str, str]
    names: Mapping[str, str]
    sides: Mapping[str, str]
    _times: Counter[str] = field(default_factory=Counter)

    def aside(self, number: int) -> Told:
        return Told(None, self._next(stories().endings if number == 1 else stories().asides))

    def with_decoy(self, step: Step) -> tuple[Told, Told]:
        """A move as a sentence of its own, and a distractor that is about the same person and about as long."""
        (move,), form = self._moves([step]), self._next(stories().one_move)
        decoys = (fill(form, {"first": f"{self.names[step.who]} {deed}"}) for deed in self.book.all(stories().doings))
        return Told(step, move), Told(None, min(decoys, key=lambda decoy: abs(len(words(decoy)) - len(words(move)))))

    def events(self, plot: Plot) -> Iterator[Told]:
        """Watching and distraction are told with their change, so that no distractor comes between the two."""
        waiting = ""
        for step, event in zip(plot.steps, plot.events, strict=True):
            sentence = None if step.kind in MOVES else self._sentence(step, self.sides.get(event.value, ""))
            if step.kind in ("watch", "distracted"):
                sentence, waiting = "", f" {sentence}"
            elif step.kind == "change":
                sentence, waiting = f"{sentence}{waiting}", ""
            yield Told(step, sentence)

    def story(self, opening: str, told: Sequence[Told]) -> str:
        """A change ends a paragraph."""
        paragraphs = [[opening]]
        for are_moves, run in groupby(told, lambda each: each.text is None):
            if are_moves:
                paragraphs[-1] += self._moves([each.step for each in run if each.step])
                continue
            for step, text in run:
                paragraphs[-1] += [text] if text else []
                paragraphs += [[]] if step and step.kind == "change" else []
        return "\n\n".join(" ".join(paragraph) for paragraph in paragraphs if paragraph)

    def _next(self, bank: list[str]) -> str:
        self._times[bank[0]] += 1
        return self.book.nth(bank, self._times[bank[0]] - 1)

    def _moves(self, steps: Sequence[Step]) -> Iterator[str]:
        """The order of moves with no other event between them has no bearing on a belief."""
        clauses, by_person = [], grouped(steps, lambda step: step.who).values()
        for (first, last), own in grouped(by_person, lambda own: (own[0].kind, own[-1].kind)).items():
            people = [self.names[moves[0].who] for moves in own]
            clauses.append(fill(f"${{who}} {self._deed(people, first, last)}", {**self.slots, **subject(people)}))
        for start in range(0, len(clauses), 2):
            pair = dict(zip(("first", "second"), clauses[start : start + 2], strict=False))
            yield fill(self._next(stories().two_moves if len(pair) > 1 else stories().one_move), pair)

    def _deed(self, people: list[str], first: str, last: str) -> str:
        if first == "arrive":
            return self._next(stories().coming if last == first else stories().looking_in)
        person = "a" if people == [self.slots["name"]] else "b" if people == [self.slots["other"]] else ""
        own = [f"${{{name}}}" for name in (f"{person}_leaves", f"{person}_errand") if self.slots.get(name)]
        if last == first and len(own) == 2 and not self._times[person]:
            self._times[person] += 1
            return " ".join(own)
        going = f"{self._next(stories().going)} {self._next(stories().purposes)}"
        return going if last == first else f"{going} {self._next(stories().not_for_long)}"

    def _sentence(self, step: Step, side: str) -> str:
        given = {"who": self.names.get(step.who, ""), "to": self.names.get(step.to, "")}
        given |= {part: self.slots.get(f"{part}_{side}", "") for part in ("state", "makes")}
        if step.kind == "change":
            own = "" if self._times[side] else self.slots.get(f"why_{side}", "").strip()
            given["cause"] = own or self._next(stories().causes)
            given |= {"openly": self._next(stories().openly_again)} if self._times["change"] else {}
            self._times.update([side, "change"])
        return fill(self._next(stories().events[step.kind + "_privately" * bool(step.to)]), {**self.slots, **given})
