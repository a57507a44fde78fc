"""An evolutionary search over plots, in a few rounds, so that it suits batches and `file/` too."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.timeline.drawing import Pair, draw_pair, vary
from bigtom_gen.families.timeline.nested import Dials
from bigtom_gen.families.timeline.plots import Plot

ROUNDS = 8
TRIES = 20
# Tries each pair's story once in new words, and says how far the model failed it, from 0 to 1.
PlotTest = Callable[[Sequence[Pair], Dice], Awaitable[list[float]]]


@dataclass
class Search:
    """Without `varies`, new plots are drawn at random. All else is the same, so that is the baseline."""

    dials: Dials
    dice: Dice
    keep: int
    varies: bool = True
    pairs: dict[Plot, Pair] = field(default_factory=dict)
    failures: dict[Plot, list[float]] = field(default_factory=dict)

    async def run(self, trials: int, trial: PlotTest) -> list[Pair]:
        """A third of each round tries the leaders again, and all of the last, since one failure may be luck."""
        for number in range(ROUNDS):
            size = trials * (number + 1) // ROUNDS - trials * number // ROUNDS
            again = 0 if not number else size if number == ROUNDS - 1 else size // 3
            leaders = self.ranked()[: max(2 * self.keep, again // 2)]
            chosen = [leaders[place % len(leaders)] for place in range(again)]
            chosen += [self._new(leaders[: self.keep]) for _ in range(size - again)]
            for pair, failure in zip(chosen, await trial(chosen, self.dice), strict=True):
                self.failures.setdefault(pair.story, []).append(failure)
        return self.ranked()[: self.keep]

    def ranked(self) -> list[Pair]:
        """Each plot's rate is shrunk as if it had two more trials at the rate of all."""
        every = [failure for own in self.failures.values() for failure in own]
        usual = sum(every) / max(1, len(every))
        rates = {plot: (sum(own) + 2 * usual) / (len(own) + 2) for plot, own in self.failures.items()}
        return [self.pairs[plot] for plot in sorted(rates, key=lambda plot: -rates[plot])]

    def draw(self) -> Pair:
        dials, pick = self.dials, self.dice.pick
        return draw_pair(self.dice, pick(dials.people), pick(dials.events), pick(dials.order), dials.allowed)

    def _new(self, parents: list[Pair]) -> Pair:
        for _ in range(TRIES):
            parent = self.dice.pick(parents).story if self.varies and parents else None
            pair = (parent and vary(self.dice, parent, max(self.dials.events), self.dials.allowed)) or self.draw()
            if pair.story not in self.pairs:
                break
        return self.pairs.setdefault(pair.story, pair)
