"""Turning away drafts that retell a scenario which the split has already."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import sqrt

from bigtom_gen.generation.forms import Finding
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.text import content_words

THRESHOLD = 0.6


class Neighbours:
    """Compares the content words of the first stage's slots, names aside, by cosine. The prompt's example counts."""

    def __init__(self, recipe: Recipe) -> None:
        self._story = list(recipe.written(list(recipe.stages)[:1]) or recipe.written())
        self._steered = [name for name, slot in recipe.slots.items() if slot.steered]
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._sizes: dict[str, int] = {}
        self.add("the prompt's example", {name: slot.example or "" for name, slot in recipe.slots.items()})

    def add(self, name: str, slots: Mapping[str, str]) -> None:
        found = self._words(slots)
        self._sizes[name] = len(found)
        for word in found:
            self._holders[word].append(name)

    def check(self, slots: Mapping[str, str]) -> list[Finding]:
        found = self._words(slots)
        shared = Counter(name for word in found for name in self._holders.get(word, ()))
        cosines = [(count / sqrt(len(found) * self._sizes[name]), name) for name, count in shared.items()]
        cosine, nearest = max(cosines, default=(0.0, ""))
        if cosine < THRESHOLD:
            return []
        detail = f"It shares most of its words with {nearest} (cosine {cosine:.2f})."
        return [Finding(fault="near_duplicate", slot="", detail=detail, check="duplicates")]

    def _words(self, slots: Mapping[str, str]) -> set[str]:
        story, names = (" ".join(slots.get(name, "") for name in group) for group in (self._story, self._steered))
        return content_words(story) - content_words(names)
