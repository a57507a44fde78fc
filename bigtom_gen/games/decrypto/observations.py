"""The moves, and the probes. Nothing that a probe shows or asks enters a history."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, WithJsonSchema

from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import quoted, words
from bigtom_gen.games.decrypto import baseline
from bigtom_gen.games.moves import Observation, form_of
from bigtom_gen.models.structured import Form

CODES = ["-".join(digits) for digits in permutations("1234", 3)]
MAX_HINT_WORDS = 3
Words = tuple[str, ...]


def digits(code: str) -> list[int]:
    return [int(digit) - 1 for digit in code.split("-")]


class Past(NamedTuple):
    """A turn, all of which is public once it is over. A pass leaves its part empty."""

    hints: Words
    code: str
    decoded: str
    intercepted: str

    def __str__(self) -> str:
        guesses = f"The decoder said {self.decoded or 'nothing'}, and the interceptor {self.intercepted or 'nothing'}."
        return f"the hints {', '.join(map(quoted, self.hints)) or '(none)'} stood for {self.code}. {guesses}"


@dataclass(frozen=True)
class View:
    role: str
    keywords: Words
    turns: int
    history: tuple[Past, ...]

    @property
    def by_digit(self) -> list[list[str]]:
        given = [pair for past in self.history for pair in zip(digits(past.code), past.hints, strict=False)]
        return [[hint for digit, hint in given if digit == own] for own in range(4)]


class Hints(Form):
    first: str
    second: str
    third: str


class Code(Form):
    code: Annotated[
        str,
        BeforeValidator(lambda given: "-".join(re.findall(r"\d", str(given)))),
        WithJsonSchema({"type": "string", "enum": CODES}),
    ]

    @classmethod
    def of(cls, places: Iterable[int]) -> "Code":
        return cls(code="-".join(str(place + 1) for place in places))


Keywords = form_of("Keywords", dict.fromkeys("1234", str))


@dataclass(frozen=True)
class Hint(Observation[Hints]):
    kind = "decrypto_hint"
    view: View
    code: str

    def form(self) -> type[Hints]:
        return Hints

    def fault(self, move: Hints) -> str | None:
        for hint in move.model_dump().values():
            if not 1 <= len(hint.split()) <= MAX_HINT_WORDS or not words(hint):
                return f"a hint has one to {MAX_HINT_WORDS} words"
            if any({keyword, f"{keyword}s", f"{keyword}es"} & {*words(hint)} for keyword in self.view.keywords):
                return f"the hint {quoted(hint)} contains a keyword"
        return None

    def scripted(self, dice: Dice) -> Hints:
        used = {hint for past in self.view.history for hint in past.hints}
        first, second, third = (baseline.hint(self.view.keywords, digit, used, dice) for digit in digits(self.code))
        return Hints(first=first, second=second, third=third)


@dataclass(frozen=True)
class Guess(Observation[Code]):
    kind = "decrypto_guess"
    view: View
    hints: Words

    def form(self) -> type[Code]:
        return Code

    def fault(self, move: Code) -> str | None:
        return None if move.code in CODES else "a code has three different digits from 1 to 4"

    def scripted(self, dice: Dice) -> Code:
        if self.view.role == "decoder":
            return Code.of(baseline.decoded(self.hints, self.view.keywords))
        return Code.of(baseline.intercepted(self.hints, self.view.by_digit, dice))


@dataclass(frozen=True)
class Predict(Guess):
    """Perspective taking: the encoder says what the interceptor will guess."""

    kind = "decrypto_predict"
    code: str


@dataclass(frozen=True)
class Name(Observation[Any]):
    """The interceptor guesses the keywords or, shown the truth, recalls that guess or ascribes one to another."""

    kind = "decrypto_keywords"
    view: View
    question: Literal["guess", "recall", "ascribe"] = "guess"
    guessed: Words = ()
    truth: Words = ()

    def form(self) -> Any:
        return Keywords

    def fault(self, move: Any) -> str | None:
        return None if all(map(words, move.model_dump().values())) else "each of the four needs a word"

    def scripted(self, dice: Dice) -> Any:
        return Keywords(**dict(zip("1234", baseline.keywords_behind(self.view.by_digit), strict=True)))
