"""How often the accept/reject fit of `trade` finds an effect of the other's values, with and without one planted."""

from statistics import median
from tempfile import TemporaryDirectory

import bigtom_gen

SEEDS, EPISODES = 40, 100


def fit(w1, seed):
    with TemporaryDirectory() as folder:
        run = bigtom_gen.play("trade", "scripted", folder, episodes=EPISODES, order=1, policy={"w1": w1}, seed=seed)
    cells = {(row.label, name): cell for each in run.measures for row in each.rows for name, cell in row.cells.items()}
    return (
        cells["elicited 1, fitted 1", "decisions"],
        cells["elicited 1, fitted 1", "bits gained"],
        cells["order 1", "w1"],
    )


if __name__ == "__main__":
    for planted in (0, -1):
        decisions, gains, weights = zip(*(fit(planted, seed) for seed in range(SEEDS)), strict=True)
        print(
            f"w1 = {planted}, {SEEDS} runs of about {median(each.value for each in decisions):.0f} decisions: "
            f"an effect in {sum(each.low > 0 for each in gains)}, "
            f"w1 covered in {sum(each.low <= planted <= each.high for each in weights)}, "
            f"median w1 {median(each.value for each in weights):.2f}"
        )
