"""Accuracy and joint accuracy of a set of answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar, get_args

from bigtom_gen.analysis.intervals import Estimate, Mean, estimate
from bigtom_gen.evaluation.results import Result, Status
from bigtom_gen.models.calls import LETTERS
from bigtom_gen.records import Item

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
# By scenario.
Outcomes = dict[str, list[float]]


class Answer(NamedTuple):
    item: Item
    result: Result

    @property
    def question(self) -> tuple[str, tuple[int, ...]]:
        """An item in one order of its options: what two models must share to be compared."""
        return self.item.id, self.result.order


def grouped(values: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    found = defaultdict(list)
    for value in values:
        found[key(value)].append(value)
    return dict(found)


def outcomes(answers: Iterable[Answer]) -> Outcomes:
    """Each item's rate. Unparsed, truncated and refused replies count as wrong. Failed calls do not count."""
    found = defaultdict(list)
    for asked in grouped(keyed(answers), lambda answer: answer.item.id).values():
        found[asked[0].item.scenario_id].append(fmean(bool(answer.result.correct) for answer in asked))
    return dict(found)


def groups(answers: Iterable[Answer]) -> Iterable[list[Answer]]:
    """The scored answers that count together: those to one group, in one sample and one turn of their orders."""
    return grouped(keyed(answers), lambda a: (a.item.group, _turn(a), a.result.sample)).values()


def _turn(answer: Answer) -> int:
    """Any order that is none of the item's turns counts apart from them."""
    if answer.result.order[0] == 0:
        return 0
    orders = answer.item.orders
    return orders.index(answer.result.order) if answer.result.order in orders else -1


def joint_outcomes(answers: Iterable[Answer]) -> Outcomes:
    """Whether a whole group is right, in each order and sample. A group with an answer missing does not count."""
    found = defaultdict(list)
    for group in groups(answers):
        if 1 < len(group) == group[0].item.group_size:
            found[group[0].item.scenario_id].append(float(all(answer.result.correct for answer in group)))
    return dict(found)


def accuracy(answers: Iterable[Answer]) -> Estimate | None:
    return estimate(outcomes(answers).values())


def mean_ratings(
    answers: Iterable[Answer], measure: Callable[[list[Answer], Callable[[Answer], float]], Estimate | None]
) -> dict[str, Mean]:
    """By condition. `measure` averages a value between 0 and 1."""
    rated = grouped((answer for answer in answers if answer.result.rating), lambda answer: answer.item.condition)
    shares = {
        name: measure(own, lambda a: ((a.result.rating or 1) - 1) / (len(a.item.options) - 1))
        for name, own in rated.items()
    }
    return {name: Mean.of(share, len(rated[name][0].item.options)) for name, share in shares.items() if share}


def over_scenarios(answers: Iterable[Answer], value: Callable[[Answer], float]) -> Estimate | None:
    return estimate([list(map(value, own)) for own in grouped(answers, lambda a: a.item.scenario_id).values()])


def by_order(answer: Answer) -> list[Answer]:
    """An answer that is a mean over orders, as the answers that each order would have given alone."""
    item, result = answer
    if not result.by_order:
        return [answer]
    picks = (scores.index(max(scores)) for scores in result.by_order)
    changes = ({"order": order, "choice": pick} for order, pick in zip(item.orders, picks, strict=True))
    return [Answer(item, result.model_copy(update=change)) for change in changes]


def statuses(answers: Iterable[Answer]) -> dict[str, int]:
    counts = Counter(answer.result.status for answer in answers)
    return {status: counts[status] for status in get_args(Status)}


def letters(answers: Sequence[Answer]) -> dict[str, int]:
    """How often each letter was picked, as it was shown."""
    picked = (LETTERS[result.order.index(result.choice)] for _, result in answers if isinstance(result.choice, int))
    return dict(sorted(Counter(picked).items()))


def scored(answers: Iterable[Answer]) -> Iterable[Answer]:
    return (answer for answer in answers if answer.result.status != "error")


def keyed(answers: Iterable[Answer]) -> Iterable[Answer]:
    return (answer for answer in answers if answer.result.correct is not None)
