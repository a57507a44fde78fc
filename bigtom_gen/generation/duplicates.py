"""Turning away drafts that retell a scenario which the split has already."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from math import ceil, sqrt

from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.text import content_words
from bigtom_gen.generation.forms import Finding
from bigtom_gen.generation.recipe import Recipe

THRESHOLD = 0.6


class Neighbours:
    """Compares the content words of the first stage's slots, names aside, by cosine. The prompt's example counts."""

    def __init__(self, recipe: Recipe, scenarios: Iterable[Scenario] = ()) -> None:
        self._story = list(recipe.written(list(recipe.stages)[:1]) or recipe.written())
        self._steered = [name for name, slot in recipe.slots.items() if slot.steered]
        # For each word, a bit for each story that has it.
        self._holders: dict[str, int] = {}
        self._stories: list[tuple[str, set[str]]] = []
        self.add("the prompt's example", {name: slot.example or "" for name, slot in recipe.slots.items()})
        for scenario in scenarios:
            self.add(scenario.id, scenario.slots)

    def add(self, name: str, slots: Mapping[str, str]) -> None:
        found, bit = self._words(slots), 1 << len(self._stories)
        self._stories.append((name, found))
        self._holders |= {word: self._holders.get(word, 0) | bit for word in found}

    def check(self, slots: Mapping[str, str]) -> list[Finding]:
        found = self._words(slots)
        cosines = [
            (len(found & story) / sqrt(len(found) * len(story)), name) for name, story in self._candidates(found)
        ]
        cosine, nearest = max(cosines, default=(0.0, ""))
        if cosine < THRESHOLD:
            return []
        detail = f"It shares most of its words with {nearest} (cosine {cosine:.2f})."
        return [Finding(fault="near_duplicate", slot="", detail=detail, check="duplicates")]

    def _candidates(self, found: set[str]) -> Iterator[tuple[str, set[str]]]:
        """The stories that have THRESHOLD² of the draft's words, as a near-duplicate must. All are counted at once."""
        at_least = [-1] + [0] * max(1, ceil(THRESHOLD**2 * len(found) - 1e-9))
        for holders in filter(None, map(self._holders.get, found)):
            at_least[1:] = [more | (fewer & holders) for fewer, more in pairwise(at_least)]
        bits = at_least[-1]
        while bits:
            yield self._stories[place := bits.bit_length() - 1]
            bits ^= 1 << place

    def _words(self, slots: Mapping[str, str]) -> set[str]:
        story, names = (" ".join(slots.get(name, "") for name in group) for group in (self._story, self._steered))
        return content_words(story) - content_words(names)
