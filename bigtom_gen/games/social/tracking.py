"""Stochastic Theory of Mind: hypotheses about the partner's goal, weighed by each thing that the partner does."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import Field, create_model

from bigtom_gen.core.text import folded, one_line
from bigtom_gen.games.moves import Ask, Observation, Percent, form_of
from bigtom_gen.games.social.beliefs import Belief
from bigtom_gen.games.social.talk import Said, View
from bigtom_gen.models.structured import Form

FEWEST, MOST = 3, 5
# If no hypothesis makes an utterance likelier than this, the goal is probably none of them.
SURPRISE = 0.1


class Hypothesis(Form):
    goal: str
    percent: Percent


@cache
def _hypotheses(most: int) -> Any:
    listed = Annotated[list[Hypothesis], Field(json_schema_extra={"minItems": FEWEST, "maxItems": most})]
    return create_model("Hypotheses", __base__=Form, hypotheses=listed)


@dataclass(frozen=True)
class Intend(Observation[Any]):
    kind = "social_intentions"
    view: View
    failed: tuple[str, ...] = ()

    @property
    def most(self) -> int:
        """With fewer hypotheses than offers, the true goal would often be left out."""
        return max(MOST, len(self.view.offers))

    def form(self) -> Any:
        return _hypotheses(self.most)

    def fault(self, move: Any) -> str | None:
        distinct = {folded(each.goal) for each in move.hypotheses} - {""}
        is_sound = FEWEST <= len(distinct) == len(move.hypotheses) <= self.most
        return None if is_sound else f"give {FEWEST} to {self.most} different goals"


@cache
def _likelihoods(count: int) -> Any:
    return form_of("Likelihoods", {str(number + 1): Percent for number in range(count)})


@dataclass(frozen=True)
class Rate(Observation[Any]):
    """The view is that from before the utterance."""

    kind = "social_likelihoods"
    view: View
    said: Said
    goals: tuple[str, ...]

    def form(self) -> Any:
        return _likelihoods(len(self.goals))


async def proposed(ask: Ask, view: View, failed: tuple[str, ...] = ()) -> Belief | None:
    if not (move := await ask(Intend(view, failed))):
        return None
    goals = [one_line(each.goal) for each in move.hypotheses]
    return Belief.of(goals, [max(1, each.percent) for each in move.hypotheses])


async def revised(ask: Ask, belief: Belief | None, view: View, said: Said, *, fixed: bool) -> Belief | None:
    """The belief once the partner has said this. New hypotheses start from a prior that has seen the whole talk."""
    if not belief:
        return await proposed(ask, view.after(said))
    if said.action == "pass" or not (rated := await ask(Rate(view, said, belief.goals))):
        return belief
    likelihoods = [percent / 100 for percent in rated.model_dump().values()]
    if max(likelihoods) < SURPRISE and not fixed and (anew := await proposed(ask, view.after(said), belief.goals)):
        return anew
    return belief.updated(likelihoods)
