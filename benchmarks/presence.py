"""Print how well boosted trees do when they are given enough to work out who was in the room.

Where the name and the event stand says whether the event fell between a person's two moves, and the sentences' lengths
tell a leaving from a coming in. That is the task, so the audit has no such solver. It shows how little it takes to
learn the task for one wording.
"""

import bigtom_gen
from bigtom_gen.reports.sheets import percent
from bigtom_gen.stats.surface import features
from bigtom_gen.stats.surface.shortcuts import thinned
from bigtom_gen.stats.surface.solvers import cross_validate, trees
from bigtom_gen.stats.surface.tokens import Surface


def everything(surface: Surface) -> features.Features:
    return [one | two for one, two in zip(features.name_position(surface), features.counts(surface), strict=True)]


if __name__ == "__main__":
    for suite, inference in [("robust", "forward_belief"), ("second-order", "second_order_belief")]:
        items = [item for item in bigtom_gen.expand("builtin", suite) if item.inference == inference]
        print(suite, inference, percent(cross_validate(trees(everything), thinned(items, 0), 0).accuracy))
