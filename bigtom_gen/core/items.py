"""Items: what models and people are asked."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from string import ascii_uppercase
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.grouping import shared
from bigtom_gen.core.seeds import digest

# The index of an option, the indices of several, or nothing.
Choice = int | tuple[int, ...] | None
Order = tuple[int, ...]
LETTERS = ascii_uppercase
MAX_OPTIONS = len(LETTERS)
# The suite of items that name none.
NO_SUITE = "items"
# The kinds whose answer is a `Choice`.
LETTERED = ("choice", "multi", "rating")
OPEN = "open"
_encode = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Item:
    """One scenario under one condition. `answer` is the key, or what the answer kind named `kind` needs to score.

    `rules` are what a reader is to assume. They are shown with the instruction.
    """

    id: str
    scenario_id: str
    suite: str
    condition: str
    inference: str
    group: str
    group_size: int
    story: str
    question: str
    kind: str
    options: tuple[str, ...]
    answer: Any
    factors: dict[str, str]
    rules: str = ""

    def __post_init__(self) -> None:
        if self.kind == "multi" and isinstance(self.answer, list):
            object.__setattr__(self, "answer", tuple(self.answer))

    @classmethod
    def of(
        cls,
        *,
        story: str,
        question: str,
        answer: Any,
        options: Sequence[str] = (),
        kind: str | None = None,
        scenario_id: str | None = None,
        suite: str = NO_SUITE,
        condition: str = "question",
        inference: str | None = None,
        group: str | None = None,
        group_size: int = 1,
        factors: Mapping[str, object] | None = None,
        rules: str = "",
    ) -> "Item":
        """Make an item, with an id that follows from its content.

        The key of a choice is an option's index or its text. Without options, a text or a list of them is an open key.
        Without a `scenario_id`, each group is a scenario, or else each story.
        """
        if isinstance(options, str | Mapping) or not isinstance(factors or {}, Mapping):
            raise InputError("an item's options are a list of texts, and its factors a dict.")
        options, answer = tuple(options), answer.tolist() if hasattr(answer, "dtype") else answer
        if kind in (None, "choice") and isinstance(answer, str) and answer in options:
            answer = options.index(answer)
        try:
            content = digest(story, question, options, answer, *filter(None, [rules]))[:10]
        except TypeError as error:
            raise InputError(
                f"an item is stored as JSON, so it holds texts, numbers, lists and dicts: {error}."
            ) from None
        scenario = digest(story if group is None else group)[:10] if scenario_id is None else scenario_id
        return cls(
            id=f"{scenario}/{condition}/{content}",
            scenario_id=str(scenario),
            suite=suite,
            condition=condition,
            inference=inference or condition,
            group=f"{scenario}/{f'{condition}/{content}' if group is None else group}",
            group_size=group_size,
            story=story,
            question=question,
            kind=kind or (OPEN if isinstance(answer, str | list) and not options else kind_of(answer)),
            options=options,
            answer=answer,
            factors={name: str(level) for name, level in (factors or {}).items()},
            rules=rules,
        )

    def compact(self) -> "Item":
        """The same item, which shares its texts with its neighbours."""
        texts: dict[str, Any] = {name: shared(text) for name, text in vars(self).items() if isinstance(text, str)}
        factors = {shared(name): shared(level) for name, level in self.factors.items()}
        return replace(self, **texts, options=shared(tuple(map(shared, self.options))), factors=factors)

    def retold(self, story: str) -> "Item":
        fields: dict[str, Any] = vars(self) | {"story": story, "group": self.group.removeprefix(f"{self.scenario_id}/")}
        return self.of(**{name: value for name, value in fields.items() if name != "id"})

    @property
    def keyed(self) -> tuple[int, ...]:
        return indices(self.answer) if self.kind in LETTERED else ()

    @property
    def orders(self) -> tuple[Order, ...]:
        return orders_of(self.kind, len(self.options))

    def worded(self, choice: Choice) -> str:
        return worded(self.options, choice)

    def to_json(self) -> str:
        return _encode({name: value for name, value in vars(self).items() if name != "rules" or value})


@cache
def orders_of(kind: str, count: int) -> tuple[Order, ...]:
    """An item's own order first, and then others that put each option at every position. A scale is only reversed."""
    own = tuple(range(count))
    if kind not in LETTERED or not count:
        return (own,)
    if kind == "rating":
        return own, own[::-1]
    # With an even count, one of them can be the reverse.
    bases = [own] if count % 2 else [own, own[::-1]]
    return tuple(base[shift:] + base[:shift] for shift in range(0, count, len(bases)) for base in bases)


def kind_of(answer: object) -> str:
    return "rating" if answer is None else "multi" if isinstance(answer, tuple | list) else "choice"


def worded(options: Sequence[str], choice: Choice) -> str:
    return ", ".join(options[index] for index in indices(choice)) or "none"


def indices(choice: Choice) -> tuple[int, ...]:
    return () if choice is None else (choice,) if isinstance(choice, int) else tuple(choice)


def renumbered(choice: Choice, place: Callable[[int], int]) -> Choice:
    """The same choice among options that stand in another order."""
    if choice is None or isinstance(choice, int):
        return None if choice is None else place(choice)
    return tuple(sorted(map(place, choice)))
