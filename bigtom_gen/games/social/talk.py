"""What one side of a talk knows, and their move."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import folded, quoted
from bigtom_gen.games.moves import Observation
from bigtom_gen.games.social.beliefs import Belief
from bigtom_gen.models.structured import Form

Action = Literal["speak", "gesture", "act", "pass", "leave"]
VERBS = {"speak": "says", "gesture": "gestures", "act": "acts", "pass": "does nothing", "leave": "leaves"}
# A scripted player's first price is so far from their limit, which they reach in so many steps.
OPENING, STEPS = 0.4, 3


@dataclass(frozen=True)
class Said:
    who: str
    action: str
    text: str = ""
    price: int = 0
    offer: int = 0

    def __str__(self) -> str:
        price = f" (names the price {self.price})" if self.price else ""
        offer = f" (makes offer {self.offer})" if self.offer else ""
        return f"{self.who} {VERBS[self.action]}{f': {quoted(self.text)}' if self.text else '.'}{price}{offer}"

    @property
    def ends_talk(self) -> bool:
        return self.action == "leave" or bool(self.offer)


@dataclass(frozen=True)
class View:
    """`limit` is the worst price that they would agree to, if the talk is about one. `lines` are a script's.

    Someone with `offers` can make one of them, which ends the talk. Someone who `is_guarded` volunteers nothing.
    """

    name: str
    other: str
    scene: str
    goal: str
    secret: str = ""
    limit: int = 0
    buys: bool = False
    turns: int = 0
    lines: tuple[str, ...] = ()
    history: tuple[Said, ...] = ()
    offers: tuple[str, ...] = ()
    is_guarded: bool = False

    def after(self, *said: Said) -> "View":
        return replace(self, history=(*self.history, *said))

    @property
    def must_offer(self) -> bool:
        """Whether this is their last turn to do so."""
        return bool(self.offers) and len(self.history) + 2 >= self.turns

    @property
    def heard(self) -> list[str]:
        return [said.text for said in self.history if said.who != self.name and said.text]

    @property
    def deal(self) -> int | None:
        """The first price that one named while it was the other's latest."""
        latest: dict[str, int] = {}
        for said in (said for said in self.history if said.price):
            latest[said.who] = said.price
            if len(latest) == 2 and len(set(latest.values())) == 1:
                return said.price
        return None


@dataclass(frozen=True)
class Situation:
    """`goals` are those that the partner might have had. The `facts` are stored, and shown to nobody."""

    unit: str
    agent: View
    partner: View
    goals: list[str]
    facts: dict[str, Any] = field(default_factory=dict)


class Deed(Form):
    action: Annotated[Action, BeforeValidator(lambda given: folded(str(given)))]
    text: str


class PricedDeed(Deed):
    price: Annotated[int, BeforeValidator(lambda given: given or 0)]


class OfferingDeed(Deed):
    offer: Annotated[int, BeforeValidator(lambda given: given or 0)]


@dataclass(frozen=True)
class Act(Observation[Any]):
    """The oracle is `told` the partner's goal, and SToM has a `belief` about it."""

    kind = "social_act"
    view: View
    told: str = ""
    belief: Belief | None = None

    def form(self) -> type[Deed]:
        return OfferingDeed if self.view.offers else PricedDeed if self.view.limit and not self.view.deal else Deed

    def fault(self, move: Any) -> str | None:
        if move.action in ("speak", "gesture", "act") and not move.text.strip():
            return f"to {move.action} you need a text"
        if not self.view.must_offer <= getattr(move, "offer", 0) <= len(self.view.offers):
            last = "this is your last turn, and " if self.view.must_offer else ""
            return f"{last}the offers run from 1 to {len(self.view.offers)}"
        return "a price cannot be below 0" if getattr(move, "price", 0) < 0 else None

    def scripted(self, dice: Dice) -> Deed:
        """Say the lines in order, concede step by step, and then leave, or make any offer."""
        view, done = self.view, sum(said.who == self.view.name for said in self.view.history)
        sign = -1 if view.buys else 1
        own = round(view.limit * (1 + sign * OPENING * max(0, 1 - done / STEPS)))
        theirs = [said.price for said in view.history if said.price and said.who != view.name][-1:]
        price = next((each for each in theirs if sign * each >= sign * own), own)
        action, text = ("speak", view.lines[done]) if done < len(view.lines) else ("leave", "")
        offer = 1 + dice.pick(range(len(view.offers))) if view.offers and (view.must_offer or not text) else 0
        return self.form().model_validate({"action": action, "text": text, "price": price, "offer": offer})
