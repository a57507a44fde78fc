"""What `harden` returns, and how it prints."""

from dataclasses import dataclass

from bigtom_gen.core.printable import Printable
from bigtom_gen.reports.sheets import Sheet, as_text, percent
from bigtom_gen.stats.estimates import Estimate

LEGEND = (
    "Percent right, in both orders of the options, on scenarios that the search never saw. The 95% intervals are over "
    "those scenarios, and hold for these plots: another seed finds others. Chance is 50, and 25 for both. Replies that "
    "could not be read count as wrong."
)
SOURCES = {"search": "found by search", "random": "best of random", "unselected": "unselected"}


@dataclass(frozen=True)
class Check:
    """One model's accuracy on fresh stories of the plots from one source."""

    model: str
    plots: str
    story: Estimate | None
    twin: Estimate | None
    joint: Estimate | None
    unread: int


@dataclass(frozen=True)
class Hardening(Printable):
    """Print it, or read its figures, which are fractions. `calls` is what each search could spend."""

    suite: str
    method: str
    seed: int
    calls: int
    kept: int
    checks: list[Check]

    def __str__(self) -> str:
        rows = [["plots", "story", "twin", "both", "unread"]]
        for model in dict.fromkeys(check.model for check in self.checks):
            rows.append([model])
            for check in (check for check in self.checks if check.model == model):
                figures = map(percent, (check.story, check.twin, check.joint))
                rows.append([f"  {SOURCES[check.plots]}", *figures, str(check.unread)])
        title = f"{self.kept} plots from {self.calls:,} calls under {self.method}, saved as {self.suite}"
        return as_text([Sheet(title, [LEGEND], rows)])
