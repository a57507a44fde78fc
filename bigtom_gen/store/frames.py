"""Scenarios, items and answers as pandas frames. pandas is slow to load, so that happens on use."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeAlias

from bigtom_gen.core.items import Item
from bigtom_gen.core.printable import record_of
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.store.results import Result

if TYPE_CHECKING:
    from pandas import DataFrame

Frame: TypeAlias = "DataFrame"

# A frame has this column if its scores weigh every item alike, and not every scenario.
BY_QUESTION = "_by_question"
_ITEM = [field.name for field in fields(Item)]
_TAKEN = {*_ITEM, *Result.model_fields, "run", "series"}
# Other columns keep their Python values, None among them.
_TYPES = {"correct": "boolean", "score": float, "sample": int, "group_size": int, "seconds": float}
_TYPES |= dict.fromkeys(["graded", "rotated"], bool) | dict.fromkeys(["input_tokens", "output_tokens"], "Int64")


def column_of(factor: str) -> str:
    """A factor's column has its name, unless a field has that."""
    return f"factor_{factor}" if factor in _TAKEN else factor


def frame_of(rows: Sequence[Mapping[str, Any]], columns: Iterable[str] = ()) -> Frame:
    import pandas as pd

    names = dict.fromkeys(columns) or dict.fromkeys(name for row in rows for name in row)
    return pd.DataFrame({n: pd.Series([row.get(n) for row in rows], dtype=_TYPES.get(n, object)) for n in names})


def scenarios_frame(scenarios: Sequence[Scenario]) -> Frame:
    import pandas as pd

    return pd.DataFrame(
        [{"scenario_id": each.id, **each.slots, "provenance": json.dumps(each.provenance)} for each in scenarios]
    )


def items_frame(items: Sequence[Item]) -> Frame:
    rows = [vars(item) | {column_of(name): level for name, level in item.factors.items()} for item in items]
    return frame_of(rows, () if rows else _ITEM)


def answers_frame(items: Sequence[Item], results: Sequence[Result], *, by_question: bool = False) -> Frame:
    """A row for each result, in their order, with its item's fields and factors."""
    answers = frame_of(list(map(vars, results)), Result.model_fields).assign(
        **{BY_QUESTION: True} if by_question else {}
    )
    return answers.merge(items_frame(items).rename(columns={"id": "item_id"}), on="item_id", how="left")


def flattened(frame: Frame) -> Frame:
    """As users get it, to group, merge and save: a column for each setting, and records as JSON text."""
    ids = frame["item_id" if "item_id" in frame else "id"]
    frame = frame.assign(id=ids, item_id=ids).drop(columns=BY_QUESTION, errors="ignore")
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
