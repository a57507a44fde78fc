"""How often a study's intervals cover the truth, with simulated participants whom the real dealer gives their items."""

from collections import Counter

import numpy as np
from scipy.special import expit

from bigtom_gen.core.items import Item
from bigtom_gen.stats.estimates import share_of
from bigtom_gen.stats.raters import Response, over_people
from bigtom_gen.studies.assignment import Dealer

# The log-odds of a right answer in the two conditions of a pair. Scenarios differ by a standard deviation of 1.
EASE = {"true": 2.0, "false": 1.0}
SCENARIOS, ITEMS = 100, 20


def coverage(people: int, spread: float, repeats: int) -> dict[str, float]:
    """`spread` is the standard deviation of people's log-odds."""
    pool = [
        Item(f"{n}/{name}", str(n), "", name, "", str(n), 2, "", "", "choice", (), 0, {})
        for n in range(SCENARIOS)
        for name in EASE
    ]
    dealer, dealt, random = Dealer(pool, 3, 0), [], np.random.default_rng(0)
    for person in range(people):
        for step in range(ITEMS):
            own, taken = [item for who, item in dealt if who == person], [item for _, item in dealt]
            dealt.append((person, dealer.deal(own, taken, person, step)))
    points, weights = np.polynomial.hermite_e.hermegauss(40)
    weights /= weights.sum()
    true, false = (expit(ease + points[:, None] + spread * points) @ weights for ease in EASE.values())
    truth = {"accuracy": weights @ (true + false) / 2, "joint": weights @ (true * false)}
    covered: Counter[str] = Counter()
    for _ in range(repeats):
        skill, ease = spread * random.normal(size=people), random.normal(size=SCENARIOS)
        right = random.random(len(dealt)) < expit([EASE[i.condition] + ease[int(i.group)] + skill[p] for p, i in dealt])
        answers = [
            Response(p, i.scenario_id, i.group, 2, i.id, i.condition, float(r))
            for (p, i), r in zip(dealt, right, strict=True)
        ]
        for name, figure in [
            ("accuracy", over_people(answers)),
            ("joint", over_people(answers, joint=True)),
            ("scenarios alone", share_of((answer.scenario_id, answer.value) for answer in answers)),
        ]:
            covered[name] += figure.low <= truth.get(name, truth["accuracy"]) <= figure.high
    return {name: count / repeats for name, count in covered.items()}


if __name__ == "__main__":
    for people in (10, 20, 60):
        for spread in (0, 0.75, 1.5):
            print(people, "people, spread", spread, {k: f"{v:.1%}" for k, v in coverage(people, spread, 1000).items()})
