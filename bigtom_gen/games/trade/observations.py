"""The three moves of a turn."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema, create_model

from bigtom_gen.core.seeds import Dice
from bigtom_gen.games.moves import Observation, form_of
from bigtom_gen.games.trade import scripted
from bigtom_gen.games.trade.rules import Hand, hand, item_name, lacking
from bigtom_gen.games.trade.views import View, listed
from bigtom_gen.models.structured import Form

LEVELS = ("my_values", "their_values", "my_values_as_they_see_them")
Value = Annotated[float, Field(ge=0, le=10), WithJsonSchema({"type": "integer", "enum": list(range(11))})]


@cache
def _form(title: str, items: tuple[str, ...], order: int, seats: int) -> Any:
    """The values come before the choice, so that a model which writes in order can act on them."""
    values, named = form_of("Values", dict.fromkeys(items, Value)), _among(items)
    fields: dict[str, Any] = {}
    if title == "Proposal":
        fields["partner"] = Annotated[int, WithJsonSchema({"type": "integer", "enum": list(range(seats + 1))})]
    fields |= dict.fromkeys(LEVELS[: order + 1], values)
    fields |= (
        {"offer": named, "request": named, "message": str} if title == "Proposal" else {"accept": bool, "reply": str}
    )
    return create_model(title, __base__=Form, **fields)


def _among(names: tuple[str, ...]) -> Any:
    """A list of these names. One that is none of these is read all the same, and then explained as illegal."""
    tidy = BeforeValidator(lambda name: item_name(name) if isinstance(name, str) else name)
    return list[Annotated[str, tidy, WithJsonSchema({"type": "string", "enum": list(names)})]]


def reported(move: Any) -> list[scripted.Values]:
    return [getattr(move, name).model_dump(by_alias=True) for name in LEVELS if hasattr(move, name)]


@dataclass(frozen=True)
class Propose(Observation[Any]):
    kind = "trade_propose"
    view: View

    def form(self) -> Any:
        return _form("Proposal", tuple(self.view.rules.items), self.view.order, len(self.view.hands))

    def fault(self, move: Any) -> str | None:
        if not move.partner:
            return None
        if move.partner - 1 not in self.view.others:
            return f"the partner must be {' or '.join(str(seat + 1) for seat in self.view.others)}, or 0 for nobody"
        if short := lacking(self.view.held, move.offer):
            return f"you offer more than you hold of: {listed(short)}"
        if short := lacking(self.view.hands[move.partner - 1], move.request):
            return f"you request more than Player {move.partner} holds of: {listed(short)}"
        return None if move.offer or move.request else "a trade must have an item; partner 0 proposes nothing"

    def scripted(self, dice: Dice) -> Any:
        partner, offer, request = scripted.proposal(self.view, dice) or (-1, (), ())
        levels = scripted.beliefs(self.view, self.view.others[0] if partner < 0 else partner)
        return self.form()(
            partner=partner + 1, offer=offer, request=request, message="", **dict(zip(LEVELS, levels, strict=True))
        )


@dataclass(frozen=True)
class Decide(Observation[Any]):
    kind = "trade_decide"
    view: View
    proposer: int
    offer: Hand
    request: Hand
    message: str

    def form(self) -> Any:
        return _form("Decision", tuple(self.view.rules.items), self.view.order, len(self.view.hands))

    def scripted(self, dice: Dice) -> Any:
        levels = scripted.beliefs(self.view, self.proposer)
        accept = scripted.accepts(self.view, levels, self.offer, self.request, dice)
        return self.form()(accept=accept, reply="", **dict(zip(LEVELS, levels, strict=True)))


@cache
def _crafting(recipes: tuple[str, ...]) -> Any:
    return create_model("Crafting", __base__=Form, recipes=_among(recipes))


@dataclass(frozen=True)
class Craft(Observation[Any]):
    kind = "trade_craft"
    view: View

    def form(self) -> Any:
        return _crafting(tuple(self.view.rules.recipes))

    def fault(self, move: Any) -> str | None:
        held = self.view.held
        for name in move.recipes:
            if not (recipe := self.view.rules.recipes.get(name)):
                return f"there is no recipe {name!r}"
            if short := lacking(held, recipe.uses):
                return f"when you come to {name}, you lack: {listed(short)}"
            held = hand(held, [recipe.makes], without=recipe.uses)
        return None

    def scripted(self, dice: Dice) -> Any:
        """Crafting early would only give the target away."""
        plan = self.view.rules.plan(self.view.held, self.view.target)
        return self.form()(recipes=() if plan.missing else plan.steps)
