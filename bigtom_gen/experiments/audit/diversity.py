"""How varied a split's scenarios are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.text import content_words, sentences, words
from bigtom_gen.stats.surface.tokens import PERSON, ngrams, person_asked_about
from bigtom_gen.store.splits import Split

CLOSE = 0.4
PHRASE_WORDS = 4
SHOWN = 5


@dataclass(frozen=True)
class Neighbourhood:
    """TF-IDF cosine, without stop words, of each story to the nearest other."""

    condition: str
    threshold: float
    above_threshold: int
    median: float
    closest: tuple[str, str, float]


@dataclass(frozen=True)
class Diversity:
    """`dimensions` counts the scenarios with each value, as `source` gives them: the draw, or a model's labels."""

    names: int
    source: str | None
    dimensions: dict[str, dict[str, int]]
    gender_by_occupation: dict[str, dict[str, int]]
    opening_words: dict[str, int]
    neighbours: Neighbourhood | None
    phrases: dict[str, int]


def measure_diversity(
    split: Split, stories: Sequence[Item], slots: set[str], source: str | None, labels: Sequence[dict[str, str]]
) -> Diversity:
    """`stories` has one item of each scenario, all under one condition."""
    people = {item.scenario_id: person_asked_about(item) or "" for item in stories}
    people |= {scenario.id: scenario.slots["name"] for scenario in split.scenarios if "name" in scenario.slots}
    names = dict.fromkeys(name for label in labels for name in label)
    employed = grouped(
        (label for label in labels if {"gender", "occupation"} <= label.keys()), lambda x: x["occupation"]
    )
    openings = (content_words(sentences(item.story)[0]) for item in stories)
    return Diversity(
        names=len(set(people.values()) - {""}),
        source=source,
        dimensions={name: _ranked(Counter(label[name] for label in labels if name in label)) for name in names},
        gender_by_occupation={job: _ranked(Counter(each["gender"] for each in held)) for job, held in employed.items()},
        opening_words=_ranked(Counter(word for opening in openings for word in opening), SHOWN),
        neighbours=_neighbourhood(stories) if len(stories) > 1 else None,
        phrases=_phrases(split, slots, people),
    )


def _ranked(counts: Counter[str], limit: int | None = None) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:limit])


def nearest(stories: Sequence[str], others: Sequence[str] | None = None) -> list[tuple[float, int]]:
    """For each story, the cosine and index of the nearest among the others, or else among the stories."""
    vectoriser = TfidfVectorizer(stop_words="english").fit([*stories, *(others or ())])
    index: Any = NearestNeighbors(n_neighbors=1, metric="cosine").fit(vectoriser.transform(others or stories))
    distances, places = index.kneighbors(vectoriser.transform(stories) if others else None)
    return [(1 - float(distance), int(place)) for distance, place in zip(distances[:, 0], places[:, 0], strict=True)]


def _neighbourhood(stories: Sequence[Item]) -> Neighbourhood:
    found = nearest([item.story for item in stories])
    cosines = [cosine for cosine, _ in found]
    first = cosines.index(max(cosines))
    closest = (stories[first].scenario_id, stories[found[first][1]].scenario_id, cosines[first])
    return Neighbourhood(
        stories[0].condition, CLOSE, sum(cosine > CLOSE for cosine in cosines), median(cosines), closest
    )


def _phrases(split: Split, slots: set[str], people: dict[str, str]) -> dict[str, int]:
    """The phrases that most scenarios share. Those of questions and a suite's own wording are left out."""
    counts: Counter[str] = Counter()
    for scenario in split.scenarios:
        name = people.get(scenario.id, "").casefold()
        texts = (text for slot, text in scenario.slots.items() if slot in slots and not text.endswith("?"))
        masked = ([PERSON if word == name else word for word in words(text)] for text in texts)
        grams = {gram for tokens in masked for gram in ngrams(tokens, PHRASE_WORDS)}
        counts.update(gram for gram in grams if gram.count(" ") == PHRASE_WORDS - 1)
    return {phrase: count for phrase, count in _ranked(counts, SHOWN).items() if count > 1}
