"""What an exported lm-eval task calls."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from datasets import Dataset

from bigtom_gen.core.files import json_lines
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.export.tasks import Mark, accuracy, joint, letters_chosen

__all__ = ["accuracy", "joint", "load_items", "mark_reply"]


def load_items(path: Path) -> dict[str, Dataset]:
    """Held in memory, so that no cache can serve the rows of an earlier export."""
    rows = []
    for _, record in json_lines(path):
        # A column has one type, which `answer` lacks where some items have several keys.
        prompt, *_ = record.pop("messages")[-1]["content"], record.pop("factors"), record.pop("answer")
        rows.append(record | {"prompt": prompt, "target": f"{ANSWER} {record['target']}"})
    return {"test": Dataset.from_list(rows)}


def mark_reply(doc: Mapping[str, Any], results: Sequence[str | None]) -> dict[str, Mark]:
    mark = Mark.of(doc, f"{ANSWER} {letters_chosen(results[0] or '', doc)}" == doc["target"])
    measures = ("accuracy", "joint") if doc["group_size"] > 1 else ("accuracy",)
    return {f"{row}{measure}": mark for row in ("", f"{doc['row']}_") for measure in measures}
