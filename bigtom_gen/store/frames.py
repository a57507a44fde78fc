"""Scenarios, items and answers as pandas frames. pandas is slow to load, so that happens on use."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeAlias

from bigtom_gen.core.items import Item
from bigtom_gen.core.printable import record_of
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.store.results import RESULT_FIELDS, Result

if TYPE_CHECKING:
    from pandas import DataFrame

Frame: TypeAlias = "DataFrame"

# A frame has this column if its scores weigh every item alike, and not every scenario.
BY_QUESTION = "_by_question"
_ITEM = [field.name for field in fields(Item)]
_TAKEN = {*_ITEM, *RESULT_FIELDS, "run", "series"}
# Other columns keep their Python values, None among them.
_TYPES = {"correct": "boolean", "score": float, "sample": int, "group_size": int, "seconds": float}
_TYPES |= dict.fromkeys(["graded", "rotated"], bool) | dict.fromkeys(["input_tokens", "output_tokens"], "Int64")


def column_of(factor: str) -> str:
    """A factor's column has its name, unless a field has that."""
    return f"factor_{factor}" if factor in _TAKEN else factor


def frame_of(rows: Sequence[Mapping[str, Any]], columns: Iterable[str]) -> Frame:
    return _frame((name, [row.get(name) for row in rows]) for name in columns).copy()


def _frame(columns: Iterable[tuple[str, list[Any]]]) -> Frame:
    """Only one column at a time is held twice, and one that has a single value takes no memory."""
    import numpy as np
    import pandas as pd

    def series(name: str, values: list[Any]) -> Any:
        if name not in _TYPES and values and all(value is values[0] for value in values):
            return pd.Series(np.broadcast_to(np.fromiter(values, object, 1), len(values)), dtype=object, copy=False)
        return pd.Series(values, dtype=_TYPES.get(name, object))

    return pd.DataFrame({name: series(name, values) for name, values in columns}, copy=False)


def _fields(records: Sequence[object], names: Iterable[str]) -> Iterator[tuple[str, list[Any]]]:
    return ((name, list(map(attrgetter(name), records))) for name in names)


def _factors(items: Sequence[Item]) -> Iterator[tuple[str, list[Any]]]:
    names = dict.fromkeys(name for item in items for name in item.factors)
    return ((column_of(name), [item.factors.get(name) for item in items]) for name in names)


def scenarios_frame(scenarios: Sequence[Scenario]) -> Frame:
    import pandas as pd

    return pd.DataFrame(
        [{"scenario_id": each.id, **each.slots, "provenance": json.dumps(each.provenance)} for each in scenarios]
    )


def items_frame(items: Sequence[Item]) -> Frame:
    return _frame(chain(_fields(items, _ITEM), _factors(items)))


def answers_frame(items: Sequence[Item], results: Sequence[Result], *, by_question: bool = False) -> Frame:
    """A row for each result, in their order, with its item's fields and factors."""
    own = list(map({item.id: item for item in items}.__getitem__, map(attrgetter("item_id"), results)))
    answers = _frame(chain(_fields(results, RESULT_FIELDS), _fields(own, _ITEM[1:]), _factors(own)))
    return answers.assign(**{BY_QUESTION: True} if by_question else {})


def flattened(frame: Frame) -> Frame:
    """As users get it, to group, merge and save: a column for each setting, and records as JSON text."""
    ids = frame["item_id" if "item_id" in frame else "id"]
    frame = frame.assign(id=ids, item_id=ids).drop(columns=BY_QUESTION, errors="ignore").copy()
    if "settings" in frame:
        settings = [{**own, **own.get("extra", {})} for own in frame["settings"]]
        for name in dict.fromkeys(name for own in settings for name in own if name != "extra"):
            frame[f"setting_{name}" if name in frame else name] = [own.get(name) for own in settings]
        frame["system"] = [text or "" for text in frame["system"]]
    for name in {"settings", "factors", "first_step", "later_steps", "quality"} & {*frame}:
        frame[name] = [
            None if each is None else json.dumps(each, ensure_ascii=False, default=record_of) for each in frame[name]
        ]
    return frame
