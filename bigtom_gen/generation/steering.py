"""Seeded draws that tell each request what to write about, since a model left alone repeats itself."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Literal

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import bundled, find_yaml, read_text
from bigtom_gen.core.seeds import draw, shuffled
from bigtom_gen.core.text import one_line
from bigtom_gen.core.yaml_files import Place, Strict, load_yaml
from bigtom_gen.families.causal.template import Template

TOPIC = "setting"


class Dimension(Strict):
    """Values to draw from. One that is listed twice comes up twice as often."""

    about: str
    values: list[str] = []
    like: str | None = None
    by: str | None = None
    under: dict[str, list[str]] = {}
    labelled: Literal["by_value", "freely"] | None = None

    def distinct_values(self) -> list[str]:
        return list(dict.fromkeys(chain(self.values, *self.under.values())))


class Steering:
    """Each dimension is dealt from its own shuffled deck, so that dimensions are independent and values repeat late."""

    def __init__(self, template: Template, seed: int, topics: Sequence[str] = ()) -> None:
        self._seed = seed
        self.dimensions: dict[str, Dimension] = {}
        for name in template.spec.steering:
            path = find_yaml("steering file", name, bundled("templates") / "steering", template.path)
            for key, dimension in load_yaml(path, dict[str, Dimension]).items():
                self._check(dimension, Place(path) / key)
                self.dimensions[key] = dimension
        if topics:
            self.dimensions[TOPIC] = Dimension(about="The setting or topic", values=list(topics))
        for name, slot in template.spec.slots.items():
            if slot.steered and name not in self.dimensions:
                raise (Place(template.path) / "slots" / name).error(f"no steering file has a dimension {name!r}.")

    def draw(self, attempt: int, chosen: Mapping[str, str] | None = None) -> dict[str, str]:
        """A chosen value stands in place of its dimension's draw, and need not be one of its values."""
        drawn: dict[str, str] = {}
        for name, dimension in self.dimensions.items():
            if chosen and name in chosen:
                drawn[name] = chosen[name]
                continue
            if dimension.by:
                values = dimension.under.get(drawn[dimension.by]) or dimension.distinct_values()
                drawn[name] = values[draw(len(values), self._seed, name, attempt)]
                continue
            values = self.dimensions[dimension.like].values if dimension.like else dimension.values
            lap, place = divmod(attempt, len(values))
            deck = _deck(tuple(values), self._seed, name, lap)
            taken = drawn[dimension.like] if dimension.like else None
            drawn[name] = next((value for value in deck[place:] + deck[:place] if value != taken), deck[place])
        return drawn

    def _check(self, dimension: Dimension, place: Place) -> None:
        other = dimension.by or dimension.like
        earlier = {name: known.values for name, known in self.dimensions.items() if known.values}
        if other and other not in earlier:
            raise place.error(unknown("earlier dimension", other, earlier))
        if not other and not dimension.values:
            raise place.error("a dimension needs 'values', 'like' or 'by'.")
        for value in earlier[dimension.by] if dimension.by else ():
            if not dimension.under.get(value):
                raise (place / "under").error(f"no values are listed under {value!r}.")


def read_topics(path: Path) -> list[str]:
    if not (topics := [one_line(line) for line in read_text(path).splitlines() if line.strip()]):
        raise InputError(f"{path}: no topics found. Write one a line.")
    return topics


@cache
def _deck(values: tuple[str, ...], *seed: object) -> list[str]:
    return shuffled(values, *seed)
