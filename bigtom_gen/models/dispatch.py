"""How a command's calls are sent. Unlike settings, none of this bears on what a model replies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from bigtom_gen.core.errors import InputError, require_at_least
from bigtom_gen.models.prices import Prices


@dataclass(frozen=True)
class Dispatch:
    """How calls are sent.

    `concurrency` caps each model's calls in flight, and `timeout` the seconds of one try. `batch` uses the providers'
    batch APIs, and waits `wait` seconds for them, or else until they end. `max_cost` is the dollars that the models'
    calls in the folder may cost in all, at list prices or at `prices`: dollars for a million input and output tokens,
    by label. `ray` is the address of a Ray cluster that runs `hf/` models. `keys` names, by label, the environment
    variable that holds a model's own API key. `spent` is what other folders of the same job count toward `max_cost`.
    """

    concurrency: int | None = None
    timeout: float | None = None
    batch: bool = False
    wait: float | None = None
    max_cost: float | None = None
    prices: Prices = field(default_factory=dict)
    ray: str | None = None
    keys: Mapping[str, str] = field(default_factory=dict)
    spent: float = 0

    def __post_init__(self) -> None:
        require_at_least(1, concurrency=self.concurrency)
        require_at_least(0, wait=self.wait, max_cost=self.max_cost)
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"timeout must be above 0, not {self.timeout}.")
        # The value is not shown, since it may be the key itself.
        if not all(
            re.fullmatch(r"(?![a-z]{2,4}_[A-Za-z\d]{20})[A-Za-z_]\w{0,63}", name) for name in self.keys.values()
        ):
            raise InputError("--key takes the name of an environment variable, as in m=MY_KEY, and never a key itself.")
