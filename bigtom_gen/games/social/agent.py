"""SToM in a chat loop of the user's own."""

from collections.abc import Sequence
from typing import Self

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.text import one_line
from bigtom_gen.games.moves import M, Observation, move_of
from bigtom_gen.games.social.beliefs import Belief
from bigtom_gen.games.social.talk import Act, Said, View
from bigtom_gen.games.social.tracking import proposed, revised
from bigtom_gen.models.client import Model
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.session import Session
from bigtom_gen.models.spec import ModelLike


class SToM:
    """Any model as an agent that tracks its partner's goal. `folder` holds the journal of its calls.

    With `hypotheses` it weighs just those. Without, it proposes its own, and new ones when none fits what it hears.
    """

    def __init__(
        self,
        model: ModelLike,
        folder: StrPath,
        *,
        goal: str,
        scene: str = "Two people are talking.",
        secret: str = "",
        name: str = "Agent",
        partner: str = "Partner",
        hypotheses: Sequence[str] = (),
        settings: Settings | None = None,
        dispatch: Dispatch | None = None,
    ) -> None:
        goals = list(dict.fromkeys(as_list(hypotheses)))
        if len(goals) == 1 or name == partner:
            raise InputError("SToM needs two different names, and either no hypotheses or at least two.")
        self._view, self._fixed = View(name, partner, scene, goal, secret), bool(goals)
        self._belief = Belief.of(goals, [1] * len(goals)) if goals else None
        self._session = Session(model, folder, settings, dispatch)

    @property
    def belief(self) -> dict[str, float]:
        """The probability of each goal that the partner may have."""
        return self._belief.by_goal() if self._belief else {}

    @property
    def confidence(self) -> float:
        return self._belief.confidence if self._belief else 0.0

    @property
    def has_left(self) -> bool:
        return bool(self._view.history) and self._view.history[-1].action == "leave"

    def reply(self, heard: str = "") -> str:
        """Take in what the partner said, if anything, and answer. A pass is "".

        Raises Incomplete or Waiting, as commands do. The agent is then as it was, and the same call goes on.
        """

        async def turn(model: Model) -> tuple[Belief | None, View]:
            async def ask(observation: Observation[M], /) -> M | None:
                return await move_of(model, observation, 0, [])

            view = self._view
            belief = self._belief or await proposed(ask, view)
            if said := Said(view.other, "speak", one_line(heard)) if heard.strip() else None:
                belief, view = await revised(ask, belief, view, said, fixed=self._fixed), view.after(said)
            move = await ask(Act(view, belief=belief))
            return belief, view.after(Said(view.name, move.action, move.text) if move else Said(view.name, "pass"))

        self._belief, self._view = self._session.run(turn)
        return self._view.history[-1].text

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
