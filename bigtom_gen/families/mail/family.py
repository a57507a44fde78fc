"""The ladder `mail`."""

from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import Ladder
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.mail.beliefs import belief, tell
from bigtom_gen.families.mail.plans import plan
from bigtom_gen.families.mail.replies import reply

_TASKS = {"belief": belief, "tell": tell, "plan": plan, "reply": reply}


class Correspondence(Ladder):
    name, tasks, has_twins = "mail", tuple(_TASKS), True

    def make(self, scenario: Scenario, level: int, task: str, dice: Dice) -> list[Item]:
        return _TASKS[task](scenario, level, dice)
