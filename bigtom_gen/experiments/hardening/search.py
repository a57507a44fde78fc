"""A search over plots, in a few rounds, so that it suits batches and `file/` too."""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import fmean

from bigtom_gen.core.seeds import Dice
from bigtom_gen.experiments.hardening.traits import expected_failure
from bigtom_gen.families.timeline.drawing import Pair, draw_pair, vary
from bigtom_gen.families.timeline.nested import Dials
from bigtom_gen.families.timeline.plots import Plot

ROUNDS = 8
TRIES = 20
# For each new plot that is tried, so many are made, and this share of those are variations of the leaders.
CANDIDATES, VARIED = 4, 0.25


@dataclass
class Search:
    """Unless it `learns`, new plots are drawn at random and judged by their own trials alone. That is the baseline."""

    dials: Dials
    dice: Dice
    keep: int
    learns: bool = True
    pairs: dict[Plot, Pair] = field(default_factory=dict)
    failures: dict[Plot, list[float]] = field(default_factory=dict)
    _ancestors: dict[Plot, Plot] = field(default_factory=dict)

    def chosen(self, number: int, trials: int) -> list[Pair]:
        """A third of each round tries the leaders again, and all of the last, since one failure may be luck."""
        size = trials * (number + 1) // ROUNDS - trials * number // ROUNDS
        again = 0 if not number else size if number == ROUNDS - 1 else size // 3
        leaders = self.ranked()[: max(2 * self.keep, again // 2)]
        repeated = [leaders[place % len(leaders)] for place in range(again)]
        if self.learns and leaders:
            new = [self._new(leaders if self.dice.chance(VARIED) else []) for _ in range(CANDIDATES * (size - again))]
            expected = self._expected()
            return repeated + sorted(new, key=lambda pair: -expected(pair.story))[: size - again]
        return repeated + [self._new([]) for _ in range(size - again)]

    def note(self, pair: Pair, failure: float) -> None:
        """How far the model failed the pair's story, from 0 to 1."""
        self.failures.setdefault(pair.story, []).append(failure)

    def ranked(self) -> list[Pair]:
        """Each plot's rate is shrunk as if it had two more trials at its expected rate.

        Only the best variation of a plot leads, or one lucky plot's descendants would crowd out all others.
        """
        expected = self._expected() if self.failures else lambda plot: 0
        rates = {plot: (sum(own) + 2 * expected(plot)) / (len(own) + 2) for plot, own in self.failures.items()}
        ordered = sorted(rates, key=lambda plot: -rates[plot])
        best = {self._ancestors[plot]: plot for plot in reversed(ordered)}
        return [self.pairs[plot] for plot in sorted(ordered, key=lambda plot: best[self._ancestors[plot]] != plot)]

    def draw(self) -> Pair:
        dials, pick = self.dials, self.dice.pick
        return draw_pair(self.dice, pick(dials.people), pick(dials.events), pick(dials.order), dials.allowed)

    def _expected(self) -> Callable[[Plot], float]:
        usual = fmean(failure for own in self.failures.values() for failure in own)
        return expected_failure(self.failures) if self.learns else lambda plot: usual

    def _new(self, parents: list[Pair]) -> Pair:
        for _ in range(TRIES):
            parent = self.dice.pick(parents).story if parents else None
            varied = parent and vary(self.dice, parent, max(self.dials.events), self.dials.allowed)
            if (pair := varied or self.draw()).story not in self.pairs:
                break
        self._ancestors.setdefault(pair.story, self._ancestors[parent] if parent and varied else pair.story)
        return self.pairs.setdefault(pair.story, pair)
