"""What a trader knows: the rules, the hands, their own target, and what they saw happen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bigtom_gen.core.yaml_files import Strict
from bigtom_gen.games.trade.rules import Hand, Rules


class Policy(Strict):
    """The scripted player accepts with probability logistic(slope U + bias), with U as in policy.py."""

    rho: float = 1
    w1: float = 0
    gamma: float = 1
    w2: float = 0
    kappa: float = 1
    slope: float = 0.4
    bias: float = -1.5


@dataclass(frozen=True)
class Deed:
    """Something that happened. `gave` and `got` are the actor's, also where the trade was only proposed."""

    turn: int
    kind: Literal["accepted", "rejected", "passed", "crafted"]
    actor: int | None = None
    partner: int | None = None
    gave: Hand = ()
    got: Hand = ()
    message: str = ""
    reply: str = ""

    def seen_by(self, seat: int) -> "Deed":
        if seat in (self.actor, self.partner):
            return self
        return Deed(self.turn, "rejected") if self.kind == "rejected" else replace(self, message="", reply="")

    def __str__(self) -> str:
        who, whom = (f"Player {(seat or 0) + 1}" for seat in (self.actor, self.partner))
        if self.actor is None:
            return f"Turn {self.turn}: a proposal was rejected."
        if self.kind == "passed":
            return f"Turn {self.turn}: {who} proposed nothing."
        if self.kind == "crafted":
            return f"Turn {self.turn}: {who} crafted {listed(self.got)}."
        said = (f" {name} wrote {text!r}." for name, text in [(who, self.message), (whom, self.reply)] if text)
        offer = f"{who} offered {whom} {listed(self.gave)} for {listed(self.got)}"
        return f"Turn {self.turn}: {offer}, which was {self.kind}.{''.join(said)}"


def listed(items: Sequence[str]) -> str:
    return ", ".join(items) or "nothing"


@dataclass(frozen=True)
class View:
    """`order` is how many levels of values beyond their own the player reports."""

    rules: Rules
    turns: int
    order: int
    policy: Policy
    turn: int
    seat: int
    target: str
    hands: tuple[Hand, ...]
    history: tuple[Deed, ...]

    @property
    def held(self) -> Hand:
        return self.hands[self.seat]

    @property
    def others(self) -> list[int]:
        return [seat for seat in range(len(self.hands)) if seat != self.seat]
