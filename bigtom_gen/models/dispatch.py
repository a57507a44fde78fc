"""How a command's calls are sent. Unlike settings, none of this bears on what a model replies."""

from dataclasses import dataclass, field

from bigtom_gen.errors import InputError, require_at_least
from bigtom_gen.models.prices import Prices


@dataclass(frozen=True)
class Dispatch:
    """How calls are sent.

    `concurrency` caps each model's calls in flight, and `timeout` the seconds of one try. `batch` uses the providers'
    batch APIs, and waits `wait` seconds for them, or else until they end. `max_cost` is the dollars that the models'
    calls in the folder may cost in all, at list prices or at `prices`: dollars for a million input and output tokens,
    by label. `ray` is the address of a Ray cluster that runs `hf/` models.
    """

    concurrency: int | None = None
    timeout: float | None = None
    batch: bool = False
    wait: float | None = None
    max_cost: float | None = None
    prices: Prices = field(default_factory=dict)
    ray: str | None = None

    def __post_init__(self) -> None:
        require_at_least(1, concurrency=self.concurrency)
        require_at_least(0, wait=self.wait, max_cost=self.max_cost)
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"timeout must be above 0, not {self.timeout}.")
