"""A ladder as endless training data, whose level follows the model."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count
from statistics import fmean
from typing import Any

from bigtom_gen.core.errors import require_at_least
from bigtom_gen.core.files import StrPath
from bigtom_gen.core.ladders import MAX_LEVEL
from bigtom_gen.core.seeds import Dice, draw
from bigtom_gen.families.kinds import KINDS
from bigtom_gen.store.splits import Split, load_split
from bigtom_gen.training.data import TEST_SHARE, Text, held_out
from bigtom_gen.training.exact import exact_reward, trained_method, training_row

RAISED_AT, LOWERED_AT, REVIEW = 0.7, 0.2, 0.25


class Curriculum:
    """Iterate over it for fresh rows at its `level`, and use its `reward`, which is `exact_reward`.

    The level goes up when 70% of the last `window` replies at it are right, and down under 20%. A quarter of the rows
    are from lower levels. The scenarios that `exact_data` holds out are never used.
    """

    def __init__(
        self,
        split: StrPath | Split,
        suite: StrPath,
        *,
        level: int = 1,
        window: int = 64,
        method: str = "0shot",
        seed: int = 0,
    ) -> None:
        require_at_least(1, window=window)
        split = load_split(split)
        loaded, test = split.suite(suite, levels=[level]), held_out((each.id for each in split.scenarios), TEST_SHARE)
        self.level, self._seed, self._recent = level, seed, deque[bool](maxlen=window)
        self._ladder, self._method = loaded.ladder, trained_method(method, loaded)
        self._scenarios = [each.set_apart(held_out=False) for each in split.scenarios if each.id not in test]
        self._drawn = count()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for number in self._drawn:
            dice = Dice(self._seed, number)
            level = dice.pick(range(1, self.level + 1)) if dice.chance(REVIEW) else self.level
            scenario, task = dice.pick(self._scenarios), dice.pick(self._ladder.tasks)
            item = next(self._ladder.drawn(scenario, level, task, draw(2**32, self._seed, number)))
            if not KINDS[item.kind].has_turns:
                yield training_row(item, self._method, self._ladder)

    def dataset(self) -> Any:
        """An `IterableDataset` for TRL, which then needs `max_steps`. It must be read in the process that rewards."""
        from datasets import IterableDataset

        return IterableDataset.from_generator(self.__iter__)

    def reward(self, completions: Sequence[Text], *, level: Sequence[int], **columns: Any) -> list[float]:
        rewards = exact_reward(completions, **columns)
        self._recent.extend(reward == 1 for reward, own in zip(rewards, level, strict=True) if own == self.level)
        if len(self._recent) == self._recent.maxlen:
            rate = fmean(self._recent)
            if (moved := min(MAX_LEVEL, max(1, self.level + (rate >= RAISED_AT) - (rate < LOWERED_AT)))) != self.level:
                self.level = moved
                self._recent.clear()
        return rewards
