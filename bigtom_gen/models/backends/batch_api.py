"""What a provider's batch API must do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bigtom_gen.core.requests import Request
from bigtom_gen.models.calls import Call, Outcome

Line = dict[str, Any]


@dataclass
class Batch:
    """A batch as it is noted in a folder. `name` is ours, and `id` the provider's once that is known.

    An id is `guessed` if it comes from the provider's list. `others` are guesses that proved wrong.
    """

    format: int
    name: str
    model: str
    noted: float
    calls: list[Call]
    id: str | None = None
    guessed: bool = False
    others: list[str] = field(default_factory=list)

    @property
    def earliest(self) -> float:
        """When it can have been made, by a server whose clock is not ours."""
        return self.noted - 600


class BatchApi(ABC):
    """A provider's batch API, which takes so many requests and bytes in one batch."""

    batch_requests: int
    batch_bytes: int

    @abstractmethod
    def batch_line(self, request: Request) -> Line: ...

    @abstractmethod
    async def submit(self, batch: Batch, lines: Sequence[Line]) -> str: ...

    @abstractmethod
    async def find(self, batch: Batch) -> list[str]:
        """The ids of the listed batches that may be this one, the latest first."""

    @abstractmethod
    async def outcomes(self, batch_id: str) -> dict[str | None, Outcome] | None:
        """Once the batch has ended, the outcomes by call id, and under None that of any other call."""
