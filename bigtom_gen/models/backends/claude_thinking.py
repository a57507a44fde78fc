"""What --reasoning-effort means for each release of Claude."""

import re
from dataclasses import dataclass
from typing import Any

from bigtom_gen.core.errors import InputError, unknown

PLAIN_TOKENS, THINKING_TOKENS = 8_192, 32_000
# For releases that take a number of tokens in place of an effort. The API's least is that of `minimal`.
BUDGETS = {"minimal": 1_024, "low": 2_048, "medium": 8_192, "high": 16_384, "xhigh": 24_000, "max": 24_000}


@dataclass(frozen=True)
class Thinking:
    """The request's `thinking` and `effort`, and its token cap, which includes the thinking.

    It `is_added` where the model would not think unasked.
    """

    config: dict[str, Any] | None
    effort: str | None
    max_tokens: int
    is_added: bool = False

    @classmethod
    def of(cls, name: str, effort: str | None, max_tokens: int | None) -> "Thinking":
        found = re.search(r"claude-(?:([a-z]+)-)?(\d)(?:[-.](\d\d?)(?!\d))?", name.lower())
        line, release = (found[1], (int(found[2]), int(found[3] or 0))) if found else (None, None)
        unasked = bool(release and release >= (5, 0))
        if effort is None:
            return cls(None, None, max_tokens or (THINKING_TOKENS if unasked else PLAIN_TOKENS))
        if effort == "none":
            # A model that always thinks refuses this, which is better than results that say "none".
            off = "between_tools" if line == "sonnet" and release and release >= (5, 5) else "disabled"
            return cls({"type": off}, None, max_tokens or PLAIN_TOKENS)
        if not release or release >= (4, 6):
            cap = max_tokens or THINKING_TOKENS * (2 if effort in ("xhigh", "max") else 1)
            return cls({"type": "adaptive"}, effort, cap, is_added=not unasked)
        if effort not in BUDGETS:
            raise InputError(unknown("reasoning effort", effort, ["none", *BUDGETS]))
        if (cap := max_tokens or THINKING_TOKENS) <= BUDGETS["minimal"]:
            raise InputError(f"{name} can think only with --max-tokens above {BUDGETS['minimal']}.")
        budget = max(BUDGETS["minimal"], min(BUDGETS[effort], cap * 3 // 4))
        return cls({"type": "enabled", "budget_tokens": budget}, None, cap, is_added=True)

    @property
    def least_tokens(self) -> int:
        return int((self.config or {}).get("budget_tokens", 0)) + 1
