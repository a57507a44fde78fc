"""What each surface solver may look at. It is features for each option of an item, or signs in its story."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from bigtom_gen.stats.surface.tokens import Surface, negations, ngrams

Features = list[dict[str, float]]
Featurise = Callable[[Surface], Features]
MAX_SENTENCES = 12


def position(surface: Surface) -> Features:
    return _contrasted([{f"place {index}": 1.0} for index in range(len(surface.options))])


def length(surface: Surface) -> Features:
    pairs = zip(surface.options, surface.item.options, strict=True)
    return _contrasted([{"words": len(tokens), "letters": len(text) / 5} for tokens, text in pairs])


def question_and_options(surface: Surface) -> Features:
    mentions = surface.first_mentions(surface.item.question)
    rows = zip(surface.overlap(surface.item.question), mentions, strict=True)
    in_question = [
        {"in question": overlap, "first in question": float(place == min(mentions))} for overlap, place in rows
    ]
    return _merged(option_ngrams(surface), _contrasted(in_question))


def negated_options(surface: Surface) -> Features:
    return _contrasted([{"negated option": negations(option)} for option in surface.options])


def negation_signs(surface: Surface) -> set[str]:
    return {name for name, count in _negations(surface).items() if count}


def story_ngrams(surface: Surface) -> set[str]:
    return ngrams(surface.story)


def named_ngrams(surface: Surface) -> set[str]:
    """The n-grams run across the sentences that name the person, so they show those sentences' order too."""
    return ngrams([token for index in surface.named for token in surface.sentences[index]], 3)


def overlap(surface: Surface) -> Features:
    own = [_by_place("overlap", row) for row in surface.overlaps]
    picks = [{name: pick[index] for name, pick in surface.picks.items()} for index in range(len(own))]
    return _merged(_contrasted(own), picks)


def name_position(surface: Surface) -> Features:
    return _with_names(surface, overlap(surface))


def _with_names(surface: Surface, rows: Features) -> Features:
    named = _by_place("named", [index in surface.named for index in range(len(surface.sentences))])
    return [features | named | {"mentions": len(surface.named)} for features in rows]


def counts(surface: Surface) -> Features:
    story = _by_place("length", [len(sentence) for sentence in surface.sentences]) | _negations(surface)
    return [features | story for features in _merged(overlap(surface), length(surface))]


def places_and_lengths(surface: Surface) -> Features:
    return _with_names(surface, counts(surface))


def encoded(vectors: Mapping[str, Any], surface: Surface) -> tuple[Any, Any, Any]:
    """From sentence vectors: each option's features, the story's context, and the leanings that it may bear on."""
    story = np.array([vectors[text] for text in surface.texts])
    options = np.array([vectors[option] for option in surface.item.options])
    options = options - options.mean(axis=0)
    cosines = np.zeros((len(options), 2 * MAX_SENTENCES))
    for row, by_sentence in zip(cosines, 10 * options @ story.T, strict=True):
        kept = min(len(by_sentence), MAX_SENTENCES)
        row[:kept], row[-kept:] = by_sentence[:kept], by_sentence[-kept:]
    context = np.concatenate([story[-1], story[surface.named or [0]].mean(axis=0)])
    opening = story[: (len(story) + 1) // 2].mean(axis=0)
    leanings = [np.sign(options @ opening), np.array(surface.picks["the option that the story mentions first"]) - 0.5]
    return np.hstack([cosines, 3 * options], dtype=np.float32), 3 * context, np.transpose(leanings)


def option_ngrams(surface: Surface) -> Features:
    return _contrasted([{f"option: {gram}": 1.0 for gram in ngrams(option)} for option in surface.options])


def _negations(surface: Surface) -> dict[str, float]:
    return _by_place("negation", list(map(negations, surface.sentences))) | {"negation": negations(surface.story)}


def _by_place(name: str, values: Sequence[float]) -> dict[str, float]:
    """Name a value of each sentence by its place from the start and from the end."""
    forward = {f"{name} {index}": float(value) for index, value in enumerate(values[:MAX_SENTENCES])}
    return forward | {f"{name} -{index}": float(value) for index, value in enumerate(values[::-1][:MAX_SENTENCES], 1)}


def _contrasted(rows: Sequence[Mapping[str, float]]) -> Features:
    """Keep how each option differs from the mean of the item's options."""
    means = {name: sum(row.get(name, 0) for row in rows) / len(rows) for row in rows for name in row}
    return [{name: gap for name, mean in means.items() if (gap := row.get(name, 0) - mean)} for row in rows]


def _merged(first: Features, second: Features) -> Features:
    return [one | two for one, two in zip(first, second, strict=True)]
