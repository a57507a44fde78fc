"""The four parts that can be added from outside the package. The bundled ones are written against the same."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

from bigtom_gen.core.code_hashes import code_hash
from bigtom_gen.core.items import LETTERS, Item, Order
from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Message, Reply, Request, Settings
from bigtom_gen.core.scenarios import Scenario


class AnswerKind(ABC):
    """Words the instruction, reads a reply and scores it. An item names its kind by `name`.

    `form` ends the sentence "Reply with one line of the form …", and `note` stands after the question. A kind that
    `picks_one` has one option as its answer, so it can be scored by the log-probabilities of the letters.
    """

    name: str
    form: str
    note = ""
    picks_one = False
    has_turns = False

    def instruction(self, *, reasons: bool = False) -> str:
        if reasons:
            return f"First reason step by step. Then end your reply with a line of the form {self.form}."
        return f"Reply with one line of the form {self.form}."

    @abstractmethod
    def read(self, reply: str, question: "Question") -> Any:
        """The answer in a reply, as anything that JSON can hold, or None if it has none. Thinking is dropped."""

    @abstractmethod
    def score(self, item: Item, answer: Any) -> float | None:
        """From 0 to 1, where 1 is right. Only a rating, which has no key, gives None."""

    def credit(self, item: Item, answer: Any) -> float:
        """How near an answer comes, from 0 to 1. Only rewards for training use it."""
        return self.score(item, answer) or 0.0

    def respond(self, item: Item, replies: Sequence[str]) -> str | None:
        """What a kind that `has_turns` says to the last of a model's replies, or None if that ends the talk."""
        return None

    def key(self, item: Item) -> str:
        """A right answer, as it would follow "Answer:". Reports show it, and training takes it as the target."""
        return item.answer if isinstance(item.answer, str) else json.dumps(item.answer, ensure_ascii=False)

    def fault(self, item: Item) -> str | None:
        """Why an item cannot be asked and scored, which is found before any call is paid for."""
        return None

    def recorded(self, answer: Any) -> dict[str, Any]:
        """The fields of a result that hold an answer."""
        return {"parsed": answer}

    @cached_property
    def version(self) -> str:
        """Answers under another version stand apart."""
        return code_hash(self)


@dataclass(frozen=True)
class Question:
    """An item as it is shown, without its key. `order` has the place in the item of each of these options."""

    story: str
    question: str
    options: tuple[str, ...]
    order: Order
    kind: AnswerKind
    rules: str = ""

    @classmethod
    def of(cls, item: Item, kind: AnswerKind, order: Order | None = None) -> "Question":
        order = item.orders[0] if order is None else order
        return cls(item.story, item.question, tuple(item.options[index] for index in order), order, kind, item.rules)

    @property
    def lettered(self) -> str:
        return "\n".join(f"{letter}) {option}" for letter, option in zip(LETTERS, self.options, strict=False))

    @property
    def instruction(self) -> str:
        return " ".join(filter(None, (self.rules, self.kind.note, self.kind.instruction())))

    def prompt(self, *, reasons: bool = False, opening: bool = True) -> str:
        """As the bundled methods word it. One that follows a worked example has no `opening` instruction."""
        lines = filter(None, (self.rules, self.kind.instruction(reasons=reasons) if opening else ""))
        return render("question", shown=self, instruction="\n".join(lines))


class Family(ABC):
    """Makes the items of a suite, which is called `name`.

    `slots` are those that a scenario must have, and `kinds` any answer kinds of its own. `table` lays its reports out,
    as in a suite's YAML file. Where it lists its `conditions` and `factors`, names of them are checked early. Runs
    record its `version`, which is raised when its items change so that scores are no longer comparable.
    """

    name: str
    slots: Set[str] = frozenset()
    kinds: Sequence[AnswerKind] = ()
    table: Mapping[str, Any] = {}
    conditions: Sequence[str] = ()
    factors: Sequence[str] = ()
    version = 1

    @abstractmethod
    def items(self, scenario: Scenario, seed: int) -> Iterable[Item]:
        """The same scenario and seed must always give the same items."""

    def reasoning(self, item: Item) -> str:
        """The steps to an item's key, if it can give them. Fine-tuning teaches them before the answer."""
        return ""


class Ask(Protocol):
    """Calls the model, through the journal. A call is `final` if its reply is the answer to the question."""

    async def __call__(
        self, prompt: str | Sequence[Message], *, schema: dict[str, Any] | None = None, final: bool = False
    ) -> Reply: ...


class Method(ABC):
    """Turns a question into calls, of which it usually makes so many `calls`.

    If it is known not to ask for reasoning (`reasons` is False), a local model's final call is scored by letters.
    """

    name: str
    calls = 1
    reasons: bool | None = None

    @abstractmethod
    async def __call__(self, question: Question, ask: Ask) -> Reply | str:
        """Return the reply that the answer is to be read from."""

    @cached_property
    def version(self) -> str:
        """Answers under another version stand apart."""
        return code_hash(self)


class Backend(ABC):
    """Completes one model's requests. The journal, retries, pacing and cost are put around it.

    It raises `Transient` where another try may help, `CallFailed` where not, and `InputError` for what the user must
    mend. `concurrency` is the calls that it takes at once. One that `is_local` has this machine to itself.

    `address` says which model it reaches, and `is_definite` that this never changes. `adjustments` are recorded with
    the settings, and say what those alone do not. `least_tokens` is the lowest cap that it can be sent.
    """

    concurrency = 16
    is_local = False
    address = ""
    is_definite = True
    adjustments: Mapping[str, str] = {}
    least_tokens = 1

    @abstractmethod
    async def complete(self, request: Request) -> Reply: ...

    def applied(self, settings: Settings) -> Settings:
        """Those of the user's settings that it applies, with its own defaults. Requests and results have these."""
        return replace(settings, device=None, dtype=None)

    def check(self, journalled: Iterable[tuple[str, Reply]]) -> None:  # noqa: B027 - most have nothing to check.
        """Refuse to start without a key, say, or if it would now answer a request of one of these ids otherwise."""

    async def close(self) -> None:  # noqa: B027
        """Free what it holds. It may be used again afterwards."""
