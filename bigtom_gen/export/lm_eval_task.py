"""What an exported lm-eval task calls."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from datasets import Dataset

from bigtom_gen.core.files import json_lines
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.export.tasks import Mark, accuracy, joint, marked
from bigtom_gen.store.logs import AS_JSON

__all__ = ["accuracy", "joint", "load_items", "mark_reply"]


def load_items(path: Path) -> dict[str, Dataset]:
    """Held in memory, so that no cache can serve the rows of an earlier export."""
    rows = []
    for _, record in json_lines(path):
        prompt = record.pop("messages")[-1]["content"]
        encoded = {f"{name}_json": json.dumps(record.pop(name)) for name in AS_JSON}
        rows.append(record | encoded | {"prompt": prompt, "target": f"{ANSWER} {record['target']}"})
    return {"test": Dataset.from_list(rows)}


def mark_reply(doc: Mapping[str, Any], results: Sequence[str | None]) -> dict[str, Mark]:
    mark = Mark.of(doc, marked(results[0] or "", doc)[1])
    measures = ("accuracy", "joint") if doc["group_size"] > 1 else ("accuracy",)
    return {f"{row}{measure}": mark for row in ("", f"{doc['row']}_") for measure in measures}
