"""What a player is shown, and how a model's move is got from it."""

from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar, Generic, Protocol, TypeVar

from pydantic import Field, WithJsonSchema, create_model
from pydantic.fields import FieldInfo

from bigtom_gen.core.prompts import render
from bigtom_gen.core.requests import Message, Request
from bigtom_gen.core.seeds import Dice
from bigtom_gen.models.client import Model
from bigtom_gen.models.structured import Form, Unreadable, read_form
from bigtom_gen.store.plays import Attempt

M = TypeVar("M", bound=Form)
TRIES = 2
Percent = Annotated[float, Field(ge=0, le=100), WithJsonSchema({"type": "integer", "enum": list(range(101))})]


class Observation(ABC, Generic[M]):
    """All that a player gets for one move. Players keep nothing between moves, so what is not here is secret.

    A model sees the prompt evals/games/`kind`, filled from it. The scripted player sees it as it is.
    """

    kind: ClassVar[str]

    @abstractmethod
    def form(self) -> type[M]: ...

    def fault(self, move: M) -> str | None:
        """Why a move is illegal. The player is told this, so it may draw on the observation alone."""
        return None

    def scripted(self, dice: Dice) -> M | None:
        return None

    def prompt(self) -> str:
        return render(f"games/{self.kind}", seen=self)


class Ask(Protocol):
    """Gets a move from one player, or None for a pass."""

    async def __call__(self, observation: Observation[M], /) -> M | None: ...


async def move_of(model: Model, observation: Observation[M], sample: int, attempts: list[Attempt]) -> M | None:
    """An illegal or unreadable move gets one explanation and another try. Raises CallFailed."""
    form = observation.form()
    messages: list[Message] = [{"role": "user", "content": observation.prompt()}]
    for _ in range(TRIES):
        reply = await model.ask(Request(list(messages), schema=form.model_json_schema(), sample=sample))
        attempt = Attempt(
            reply=reply.text, status="legal", input_tokens=reply.input_tokens, output_tokens=reply.output_tokens
        )
        attempts.append(attempt)
        try:
            move = read_form(form, reply)
        except Unreadable as problem:
            attempt.status, attempt.fault = "unreadable", str(problem)
        else:
            if not (fault := observation.fault(move)):
                return move
            attempt.status, attempt.fault = "illegal", fault
        messages.append({"role": "assistant", "content": (reply.text or "").strip() or "(no reply)"})
        messages.append({"role": "user", "content": render("games/retry", attempt=attempt)})
    return None


def form_of(title: str, fields: dict[str, Any]) -> type[Form]:
    """A form whose keys may be any texts. `model_dump(by_alias=True)` gives them back."""
    aliased: dict[str, Any] = {
        f"field_{n}": (kind, FieldInfo(alias=name, validation_alias=name, serialization_alias=name, title=name))
        for n, (name, kind) in enumerate(fields.items())
    }
    return create_model(title, __base__=Form, **aliased)
