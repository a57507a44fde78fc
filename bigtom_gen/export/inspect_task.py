"""The Inspect task. Inspect imports this module through an entry point whenever it starts, so it loads little."""

from collections import Counter
from math import isnan
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageUser
from inspect_ai.scorer import CORRECT, INCORRECT, Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState, generate

from bigtom_gen.core.files import json_lines

_TURNS: dict[str, Any] = {"user": ChatMessageUser, "assistant": ChatMessageAssistant}


@task
def bigtom(
    split: str = "builtin",
    suite: str | None = None,
    method: str = "0shot",
    seed: int = 0,
    levels: int | list[int] | None = None,
) -> Task:
    """A split's items under a suite, asked and scored as `bigtom eval` does."""
    from bigtom_gen.export.tasks import task_records
    from bigtom_gen.store.splits import load_split

    loaded = load_split(split)
    chosen = loaded.suite(suite, levels=levels or ())
    return _task(task_records(loaded, chosen, chosen.expand(loaded.scenarios, seed), method, seed))


def exported_task(path: Path) -> Task:
    """Exported files call this."""
    return _task([record for _, record in json_lines(path)])


def _task(records: list[dict[str, Any]]) -> Task:
    samples = [
        Sample(
            id=record["id"],
            input=[_TURNS[turn["role"]](content=turn["content"]) for turn in record["messages"]],
            target=record["target"],
            metadata={name: value for name, value in record.items() if name != "messages"},
        )
        for record in records
    ]
    return Task(dataset=samples, solver=generate(), scorer=reply())


@metric(scores="unreduced")
def table() -> Metric:
    """Accuracy and joint accuracy, over all items and in each row of the report's table. Epochs count apart."""
    from bigtom_gen.export.tasks import Mark, accuracy, joint

    def measure(scores: list[SampleScore]) -> dict[str, float]:
        rows: dict[str, list[Mark]] = {"": []}
        epochs: Counter[object] = Counter()
        for each in scores:
            epochs[each.sample_id] += 1
            record = each.sample_metadata or {}
            earned = (each.score.metadata or {}).get("score", 0.0)
            mark = Mark.of(record | {"group": (record["group"], epochs[each.sample_id])}, earned)
            for row in ("", f"{record['row']}_"):
                rows.setdefault(row, []).append(mark)
        found = {f"{row}{how.__name__}": how(marks) for row, marks in rows.items() for how in (accuracy, joint)}
        return {name: value for name, value in found.items() if not isnan(value)}

    return measure


@scorer(metrics=[table()])
def reply() -> Scorer:
    from bigtom_gen.export.tasks import marked
    from bigtom_gen.store.logs import STOPS
    from bigtom_gen.store.results import UNREAD

    async def score(state: TaskState, target: Target) -> Score:
        finish = STOPS.get(state.output.stop_reason, "stop") if state.output.choices else "stop"
        answer, earned = marked(state.output.completion if finish == "stop" else "", state.metadata)
        about = {"status": UNREAD[finish] if answer is None else "answered", "score": earned}
        return Score(value=CORRECT if earned == 1 else INCORRECT, answer=answer, metadata=about)

    return score
