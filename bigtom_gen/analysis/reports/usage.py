"""The tokens that a series took, and their cost."""

from dataclasses import dataclass

from bigtom_gen.analysis.scores import scored
from bigtom_gen.analysis.series import Series
from bigtom_gen.models.prices import Prices, find_price


@dataclass(frozen=True)
class Usage:
    """Identical prompts count once, as they were asked. The sums are None unless every call reported its tokens."""

    series: str
    split: str
    suite: str
    item_set: str
    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    price: str | None


def measure_usage(series: Series, prices: Prices) -> Usage:
    calls: dict[object, tuple[int | None, int | None]] = {}
    for item, result in scored(series.answers):
        shown = tuple(item.options[index] for index in result.order)
        sample = result.sample if result.scoring == "text" else 0
        if step := result.first_step:
            calls[step.call] = step.input_tokens, step.output_tokens
        if not step or result.reply is not None or result.logprobs or result.input_tokens is not None:
            calls[item.story, item.question, shown, sample] = result.input_tokens, result.output_tokens
    where = (series.name, series.run.manifest.split.name, series.suite, series.item_set, len(calls))
    tokens = [(read, written) for read, written in calls.values() if read is not None and written is not None]
    if len(tokens) < len(calls):
        return Usage(*where, None, None, None, None)
    price = find_price(series.spec, prices) if series.spec else None
    cost = sum(price.cost(*call) for call in tokens) if price else None
    read, written = (sum(call[side] for call in tokens) for side in (0, 1))
    return Usage(*where, read, written, cost, price.source if price else None)
