"""The answers of a study's people."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import get_args

from bigtom_gen.stats.estimates import Estimate
from bigtom_gen.stats.raters import Response, over_people
from bigtom_gen.store.frames import BY_QUESTION, Frame, answers_frame
from bigtom_gen.store.participants import Standing, design_of, read_excluded, read_participants
from bigtom_gen.store.runs import Run


@dataclass(frozen=True, eq=False)
class Sample:
    """The answers of those who count, and how many people have each standing."""

    run: Run
    mode: str
    participants: dict[str, int]
    answers: Frame


def load_sample(run: Run, wanted: Container[str]) -> Sample:
    (design, steps), people = design_of(run), read_participants(run)
    excluded, items = read_excluded(run.path, people), {item.id: n for n, item in enumerate(run.items)}
    standings = {name: person.standing(steps, excluded) for name, person in people.items()}
    kept = (r for r in run.results if standings[str(r.participant)] == "counted" and r.item_id in wanted)
    answers = answers_frame(
        run.items, sorted(kept, key=lambda result: items[result.item_id]), by_question=run.manifest.table.by_question
    )
    counts = Counter(standings.values())
    return Sample(run, design.mode, {name: counts[name] for name in get_args(Standing)}, answers)


def human_estimate(answers: Frame, joint: bool = False) -> Estimate | None:
    """Of the column `score`."""
    rows = answers[[*Response._fields[:-1], "score"]].itertuples(index=False, name=None)
    return over_people([Response(*row) for row in rows], joint, by_question=BY_QUESTION in answers)
