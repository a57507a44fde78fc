"""What calls cost, where that is known."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.models.spec import ModelSpec

# Dollars for a million input tokens, and for a million output tokens.
Prices = Mapping[str, tuple[float, float]]
# What both providers charge for a call in a batch.
BATCH_SHARE = 0.5
_NUMBER = r"\s*\$?(\d+\.?\d*|\.\d+)\s*"


@dataclass(frozen=True)
class Price:
    """The user's `rates`, or else a provider's list price, which may depend on the length of a call."""

    source: str
    rates: tuple[float, float] | None = None
    listed: tuple[str, str] = ("", "")

    def cost(self, input_tokens: int, output_tokens: int, *, batched: bool = False) -> float:
        share = BATCH_SHARE if batched else 1
        if self.rates:
            return share * (self.rates[0] * input_tokens + self.rates[1] * output_tokens) / 1e6
        return share * _listed(*self.listed, input_tokens, output_tokens)[1]


def find_price(spec: ModelSpec, prices: Prices) -> Price | None:
    """An endpoint of the user's own need not charge what the provider does, so it has no list price."""
    if spec.label in prices:
        return Price("as given", prices[spec.label])
    if spec.url or spec.provider not in ("openai", "anthropic"):
        return None
    try:
        name, _ = _listed(spec.provider, spec.name, 1, 1)
    except LookupError:
        return None
    return Price(f"list price of {name}", listed=(spec.provider, spec.name))


def check_labels(what: str, given: Iterable[str], labels: Sequence[str]) -> None:
    for label in given:
        if label not in labels:
            raise InputError(f"a {what} is given for an {unknown('model', label, dict.fromkeys(labels))}")


def parse_prices(texts: Sequence[str]) -> Prices:
    prices = {}
    for text in texts:
        if not (match := re.fullmatch(rf"(.+)={_NUMBER}/{_NUMBER}", text)):
            raise InputError(f"{text!r} is no price. Write LABEL=INPUT/OUTPUT in dollars a million tokens: m=0.4/1.6.")
        if match[1].strip() in prices:
            raise InputError(f"--price is given twice for {match[1].strip()}. Give it once.")
        prices[match[1].strip()] = float(match[2]), float(match[3])
    return prices


@cache
def _listed(provider: str, name: str, input_tokens: int, output_tokens: int) -> tuple[str, float]:
    from genai_prices import Usage, calc_price

    found = calc_price(Usage(input_tokens=input_tokens, output_tokens=output_tokens), name, provider_id=provider)
    return found.model.id, float(found.total_price)
