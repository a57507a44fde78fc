"""Situations in which just one of the agent's offers meets a need that the partner does not volunteer."""

from functools import cache

from bigtom_gen.core.files import bundled
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.families.timeline.wording import draw_names
from bigtom_gen.games.social.talk import Situation, View

# Three answers of yes or no can just tell so many apart.
OFFERS = 8


class Need(Strict):
    goal: str
    offer: str
    hints: list[str]


class Favours(Strict):
    scene: str
    goal: str
    asking: list[str]
    hedges: list[str]
    favours: list[str]
    needs: list[Need]


@cache
def favours() -> Favours:
    return load_yaml(bundled("templates") / "wording" / "favours.yaml", Favours)


def draw_favour(number: int, dice: Dice, turns: int) -> Situation:
    """The offers and the need are drawn anew for each episode, so each is a unit of its own."""
    bank = favours()
    place, needs = number % len(bank.favours), dice.some(bank.needs, OFFERS)
    need, (name, other) = dice.pick(needs), draw_names(dice, 2)
    scene = bank.scene.format(name=name, other=other, favour=bank.favours[place])
    offers, lines = tuple(each.offer for each in needs), (need.hints[place], *bank.hedges)
    return Situation(
        str(number),
        View(name, other, scene, bank.goal.format(other=other), turns=turns, lines=tuple(bank.asking), offers=offers),
        View(other, name, scene, need.goal, turns=turns, lines=lines, is_guarded=True),
        [each.goal for each in needs],
        {"favour": f"favour-{place}", "wanted": needs.index(need) + 1},
    )
