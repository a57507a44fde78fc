"""What a study found."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import worded
from bigtom_gen.core.reading.open_answers import normalised
from bigtom_gen.families.kinds import key_of
from bigtom_gen.families.suites import Layout
from bigtom_gen.reports.people import Sample, human_estimate
from bigtom_gen.reports.scores import keyed, mean_ratings, parts
from bigtom_gen.reports.tables import Cells, columns, factors_of, human_rows
from bigtom_gen.stats.agreement import Agreement, agreement
from bigtom_gen.stats.estimates import Estimate
from bigtom_gen.store.frames import Frame
from bigtom_gen.store.study_design import materials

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
    ratings: dict[str, Estimate]
    quality: dict[str, dict[str, Estimate]]
    agreement: dict[str, Agreement]
    disputes: list[Dispute]


def summarise(sample: Sample, layout: Layout, by: Sequence[str] = ()) -> Study:
    """Ratings of quality go by split, and by the factors `by`."""
    manifest = sample.run.manifest
    answers, split = sample.answers, manifest.split.name
    answers = answers.assign(_split=[factors.get("split", split) for factors in answers["factors"]])
    with_key, rated = keyed(answers), answers[answers["quality"].notna()]
    rows = human_rows(with_key, layout)
    agreed = {"answers": agreement(_by_item(with_key, map(_given, with_key.itertuples())))}
    agreed |= {name: agreement(_by_item(rated, _points(rated, name)), interval=True) for name in materials().statements}
    levels = map(factors_of, rated["factors"], rated["condition"])
    rated_rows = (
        ", ".join([split, *(f"{name} {own[name]}" for name in by if name in own and name != "split")])
        for split, own in zip(rated["_split"], levels, strict=True)
    )
    return Study(
        run=str(sample.run.path),
        split=", ".join(used.name for used in (manifest.split, *(manifest.mixed_with or ()))),
        suite=manifest.suite,
        mode=sample.mode,
        participants=sample.participants,
        answers=len(sample.answers),
        accuracy=human_estimate(with_key),
        joint_is_estimated=True,
        columns=columns(rows, layout),
        rows=rows,
        ratings=mean_ratings(sample.answers, human_estimate),
        quality={name: dict(_quality(own)) for name, own in parts(rated.assign(_row=list(rated_rows)), "_row")},
        agreement={name: found for name, found in agreed.items() if found},
        disputes=sorted(_disputes(with_key if len(with_key) else rated), key=lambda d: (-d.against, d.people)),
    )


def _given(row: Any) -> Any:
    """A choice, or words in the form in which two people's can be the same."""
    return row.choice if row.parsed is None else " ".join(normalised(str(row.parsed)))


def _points(answers: Frame, statement: str) -> list[int]:
    return [quality[statement] for quality in answers["quality"]]


def _by_item(answers: Frame, values: Iterable[object]) -> list[list[object]]:
    pairs = zip(answers["item_id"], values, strict=True)
    return [[value for _, value in own] for own in grouped(pairs, lambda pair: pair[0]).values()]


def _quality(answers: Frame) -> Iterator[tuple[str, Estimate]]:
    top, names = len(materials().scale), list(materials().statements)
    for name, statements in [*((name, [name]) for name in names), ("overall", names)]:
        shares = [(fmean(quality[each] for each in statements) - 1) / (top - 1) for quality in answers["quality"]]
        if share := human_estimate(answers.assign(score=shares)):
            yield name, share.on_scale(top)


def _disputes(answers: Frame) -> Iterator[Dispute]:
    for item_id, own in parts(answers, "item_id"):
        against = [row for row in own.itertuples() if (row.quality["key"] <= DOUBT if row.quality else not row.correct)]
        if 2 * len(against) >= len(own):
            row, ((given, _),) = against[0], Counter(map(_given, against)).most_common(1)
            texts = key_of(row), worded(row.options, given) if row.options and given is not None else given
            yield Dispute(item_id, own["_split"].iloc[0], len(own), len(against), row.story, row.question, *texts)
