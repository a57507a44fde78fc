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
        sample = result.sample if result.scoring == "text" else 0
        if step := result.first_step:
            calls[step.call] = step.input_tokens, step.output_tokens
        if not step or result.reply is not None or result.logprobs or result.input_tokens is not None:
            # A mean over orders holds the tokens of a call for each.
            orders = item.orders if result.rotated else [result.order]
            for turn, order in enumerate(orders):
                shown = tuple(item.options[index] for index in order)
                read, written = (n and (n + turn) // len(orders) for n in (result.input_tokens, result.output_tokens))
                calls[item.story, item.question, shown, sample] = read, written
    where = (series.name, series.run.manifest.split.name, series.suite, series.item_set, len(calls))
    tokens = [(read, written) for read, written in calls.values() if read is not None and written is not None]
    if len(tokens) < len(calls):
        return Usage(*where, None, None, None, None)
    price = find_price(series.spec, prices) if series.spec else None
    cost = sum(price.cost(*call) for call in tokens) if price else None
    return Usage(
        *where,
        sum(read for read, _ in tokens),
        sum(written for _, written in tokens),
        cost,
        price.source if price else None,
    )
