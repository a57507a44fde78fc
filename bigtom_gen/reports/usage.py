"""The tokens that a series took, and their cost."""

from dataclasses import dataclass

from bigtom_gen.core.grouping import shared
from bigtom_gen.core.items import orders_of
from bigtom_gen.models.prices import Prices, find_price
from bigtom_gen.reports.scores import scored
from bigtom_gen.reports.series import Series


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
    answers = scored(series.answers)
    tokens_of = {name: answers[name].to_numpy(object, na_value=None) for name in ("input_tokens", "output_tokens")}
    for row in answers.assign(**tokens_of).itertuples():
        steps = [row.first_step, *(row.later_steps or ())] if row.first_step else []
        calls |= {step.call: (step.input_tokens, step.output_tokens) for step in steps}
        # A method may give up after a step, or put its reply together itself.
        if not steps or row.input_tokens is not None or (row.reply is not None and steps[0].input_tokens is None):
            # A mean over orders holds the tokens of a call for each.
            orders = orders_of(row.kind, len(row.order)) if row.rotated else [row.order]
            for turn, order in enumerate(orders):
                shown = tuple(row.options[index] for index in order)
                read, written = (n and (n + turn) // len(orders) for n in (row.input_tokens, row.output_tokens))
                prompt = row.story, row.question, shown, row.sample if row.scoring == "text" else 0
                calls[hash(prompt)] = shared((read, written))
    where = (series.name, series.run.manifest.split.name, series.suite, series.item_set, len(calls))
    tokens = [shared((read, written)) for read, written in calls.values() if read is not None and written is not None]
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
