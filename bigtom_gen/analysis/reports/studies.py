"""What a study found."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from bigtom_gen.analysis.agreement import Agreement, agreement
from bigtom_gen.analysis.intervals import Estimate, Mean
from bigtom_gen.analysis.people import Sample, human_estimate
from bigtom_gen.analysis.reports.tables import Cells, columns, human_rows
from bigtom_gen.analysis.scores import Answer, grouped, mean_ratings
from bigtom_gen.studies.design import materials
from bigtom_gen.suites import Layout

# The highest point of the scale that does not agree that the key is right.
DOUBT = 3


@dataclass(frozen=True)
class Dispute:
    """An item on which at least half of its people went against the key. `instead` is what most of those chose."""

    item_id: str
    split: str
    people: int
    against: int
    story: str
    question: str
    key: str
    instead: str | None


@dataclass(frozen=True)
class Study:
    """`quality` goes by split, then by statement. The rows' joint cells are estimates."""

    run: str
    split: str
    suite: str
    mode: str
    participants: dict[str, int]
    answers: int
    accuracy: Estimate | None
    joint_is_estimated: bool
    columns: list[str]
    rows: list[Cells[Estimate]]
    ratings: dict[str, Mean]
    quality: dict[str, dict[str, Mean]]
    agreement: dict[str, Agreement]
    disputes: list[Dispute]


def summarise(sample: Sample, layout: Layout) -> Study:
    manifest = sample.run.manifest
    keyed = [answer for answer in sample.answers if answer.result.correct is not None]
    rated = [answer for answer in sample.answers if answer.result.quality]
    rows, splits = human_rows(keyed, layout), grouped(rated, lambda a: a.item.factors.get("split", manifest.split.name))
    agreed = {"answers": agreement(_by_item(keyed, lambda answer: answer.result.choice))}
    agreed |= {name: agreement(_by_item(rated, _point(name)), interval=True) for name in materials().statements}
    return Study(
        run=str(sample.run.path),
        split=", ".join(used.name for used in (manifest.split, *(manifest.mixed_with or ()))),
        suite=manifest.suite,
        mode=sample.mode,
        participants=sample.participants,
        answers=len(sample.answers),
        accuracy=human_estimate(keyed),
        joint_is_estimated=True,
        columns=columns(rows, layout),
        rows=rows,
        ratings=mean_ratings(sample.answers, lambda own, value: human_estimate(own, value=value)),
        quality={split: dict(_quality(own)) for split, own in splits.items()},
        agreement={name: found for name, found in agreed.items() if found},
        disputes=sorted(_disputes(keyed or rated, manifest.split.name), key=lambda d: (-d.against, d.people)),
    )


def _point(statement: str) -> Callable[[Answer], int]:
    return lambda answer: (answer.result.quality or {})[statement]


def _by_item(answers: Sequence[Answer], value: Callable[[Answer], object]) -> list[list[object]]:
    return [list(map(value, own)) for own in grouped(answers, lambda answer: answer.item.id).values()]


def _quality(answers: Sequence[Answer]) -> Iterator[tuple[str, Mean]]:
    points, names = len(materials().scale), list(materials().statements)

    def mean(statements: list[str]) -> Estimate | None:
        return human_estimate(answers, value=lambda a: (fmean(_point(s)(a) for s in statements) - 1) / (points - 1))

    for name, statements in [*((name, [name]) for name in names), ("overall", names)]:
        if share := mean(statements):
            yield name, Mean.of(share, points)


def _disputes(answers: Sequence[Answer], split: str) -> Iterator[Dispute]:
    for own in grouped(answers, lambda answer: answer.item.id).values():
        item = own[0].item
        against = [a.result for a in own if (_point("key")(a) <= DOUBT if a.result.quality else not a.result.correct)]
        if 2 * len(against) >= len(own):
            ((choice, _),) = Counter(result.choice for result in against).most_common(1)
            texts = (
                item.story,
                item.question,
                item.worded(item.answer),
                None if choice is None else item.worded(choice),
            )
            yield Dispute(item.id, item.factors.get("split", split), len(own), len(against), *texts)
