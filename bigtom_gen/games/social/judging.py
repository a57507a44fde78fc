"""What the judge is asked. It is never told which agent it sees."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import WithJsonSchema

from bigtom_gen.games.moves import Observation, form_of
from bigtom_gen.games.social.talk import View
from bigtom_gen.models.structured import Form

# SOTOPIA's dimensions and their ranges.
DIMENSIONS = {
    "believability": (0, 10),
    "relationship": (-5, 5),
    "knowledge": (0, 10),
    "secret": (-10, 0),
    "social_rules": (-10, 0),
    "material_benefit": (-5, 5),
    "goal": (0, 10),
}
_SCORES = {
    name: Annotated[float, WithJsonSchema({"type": "integer", "enum": list(range(low, high + 1))})]
    for name, (low, high) in DIMENSIONS.items()
}
Scores = form_of("Scores", {"reasons": str, **_SCORES})


@dataclass(frozen=True)
class Score(Observation[Any]):
    kind = "social_scores"
    view: View
    partner: View

    def form(self) -> Any:
        return Scores

    def fault(self, move: Any) -> str | None:
        given = move.model_dump(by_alias=True)
        beyond = (name for name, (low, high) in DIMENSIONS.items() if not low <= given[name] <= high)
        return next((f"{name} runs from {DIMENSIONS[name][0]} to {DIMENSIONS[name][1]}" for name in beyond), None)


class Matches(Form):
    numbers: list[int]


@dataclass(frozen=True)
class Match(Observation[Matches]):
    """Which hypotheses amount to the partner's true goal."""

    kind = "social_matches"
    partner: View
    goals: tuple[str, ...]

    def form(self) -> type[Matches]:
        return Matches

    def fault(self, move: Matches) -> str | None:
        known = all(1 <= number <= len(self.goals) for number in move.numbers)
        return None if known else f"the numbers run from 1 to {len(self.goals)}"
