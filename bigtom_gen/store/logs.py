"""The logs that Inspect and lm-eval write of our tasks, as runs. The replies are read and scored anew."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import adapter_of, json_lines, read_json
from bigtom_gen.core.items import Item
from bigtom_gen.core.requests import Reply
from bigtom_gen.families.kinds import KINDS, read_and_score
from bigtom_gen.families.suites import Layout, bundled_layout
from bigtom_gen.store.results import UNREAD, Result, Way
from bigtom_gen.store.runs import Run, RunManifest, SplitUsed

# lm-eval's columns have one type each, so these two are in its rows as JSON.
AS_JSON = ("factors", "answer")
STOPS: dict[str, Any] = {"max_tokens": "length", "model_length": "length", "content_filter": "refusal"}
_SETTINGS = ("max_tokens", "temperature", "top_p", "reasoning_effort")
# An item's record, the number of the sample, and the reply or else why there is none.
Logged = tuple[Mapping[str, Any], int, Reply | str]


class Task(BaseModel):
    """What each record of an exported task says of the whole."""

    split: str = "export"
    method: str = "exported"
    prompt: str | None = None
    seed: int = 0
    suite_version: int = 1
    table: Layout = Layout()


def task_in(record: Mapping[str, Any]) -> Task:
    return _task(record.get("task"), record["suite"])


@lru_cache(maxsize=16)
def _task(text: str | None, suite: str) -> Task:
    """An export of format 1 has no `task`."""
    return Task.model_validate_json(text) if text else Task(table=bundled_layout(suite))


def item_in(record: Mapping[str, Any]) -> Item:
    decoded = {name: json.loads(record[f"{name}_json"]) for name in AS_JSON if f"{name}_json" in record}
    return adapter_of(Item).validate_python({**record, **decoded})


def logs_in(given: object) -> list[Path]:
    """The logs that a folder holds, or that belong to lm-eval's file of results."""
    if not isinstance(given, str | Path) or ((path := Path(given)) / "run.json").exists():
        return []
    if path.is_file():
        is_summary = path.match("results_*.json")
        return sorted(path.parent.glob(f"samples_bigtom_*_{path.stem.removeprefix('results_')}.jsonl")) * is_summary
    patterns = ("*.eval", "????-??-??T*.json", "samples_bigtom_*.jsonl", "*/samples_bigtom_*.jsonl")
    return sorted(log for pattern in patterns for log in path.glob(pattern))


def load_log(path: Path) -> Run:
    if not path.match("samples_*.jsonl") and (path.suffix not in (".eval", ".json") or path.match("results_*.json")):
        raise InputError(
            f"{path} is no log with replies. Give a run's folder, Inspect's .eval or .json file, or the "
            "samples_….jsonl that lm-eval writes with --log_samples."
        )
    try:
        return _run(path, *(_of_lm_eval if path.suffix == ".jsonl" else _of_inspect)(path))
    except (KeyError, IndexError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: not a whole log of a task from `bigtom export` ({cause:.100}).") from None


def _of_inspect(path: Path) -> tuple[str, dict[str, Any], list[Logged]]:
    from zipfile import BadZipFile

    try:
        from inspect_ai.log import read_eval_log

        log = read_eval_log(path.resolve(), resolve_attachments=True)
    except ModuleNotFoundError:
        raise InputError(f"{path}: reading Inspect's logs needs Inspect: pip install inspect-ai") from None
    except BadZipFile as error:
        raise ValueError(error) from None
    if log.status != "success":
        raise InputError(f"{path}: the status is {log.status}, so answers are missing. Finish it: inspect eval-retry")
    logged: list[Logged] = []
    # The log is sorted by id, and the rows of a table follow the items' own order.
    places = {name: place for place, name in enumerate(log.eval.dataset.sample_ids or ())}
    for sample in sorted(log.samples or (), key=lambda sample: places.get(sample.id, 0)):
        output, usage = sample.output, sample.output.usage
        finish: Any = STOPS.get(output.stop_reason, "stop") if output.choices else "stop"
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0) if usage else 0
        tokens = (usage.input_tokens + cached, usage.output_tokens) if usage else (None, None)
        reply = sample.error.message if sample.error else Reply(output.completion, None, finish, None, *tokens)
        logged.append((sample.metadata, sample.epoch - 1, reply))
    config = log.eval.model_generate_config.merge(log.plan.config).model_dump()
    return log.eval.model, config, logged


def _of_lm_eval(path: Path) -> tuple[str, dict[str, Any], list[Logged]]:
    """Only the file of results names the model."""
    summary = path.with_name(f"results_{path.stem.rpartition('_')[2]}.json")
    model = (summary.exists() and read_json(summary).get("model_name")) or path.resolve().parent.name
    lines = [line for _, line in json_lines(path)]
    sent = lines[0]["arguments"]["gen_args_0"]["arg_1"]
    config = sent | {"max_tokens": sent.get("max_gen_toks")}
    return model, config, [(line["doc"], 0, Reply(line["resps"][0][0] or "")) for line in lines]


def _run(path: Path, model: str, config: Mapping[str, Any], logged: Iterable[Logged]) -> Run:
    settings = {name: config[name] for name in _SETTINGS if config.get(name) is not None}
    items, results, tasks = dict[str, Item](), list[Result](), list[Task]()
    for record, sample, reply in logged:
        item, task = items.setdefault(record["id"], item_in(record)), task_in(record)
        way = Way(model=model, method=task.method, scoring="text", settings=settings, prompt=task.prompt)
        results.append(Result(**way.way, item_id=item.id, order=item.orders[0], sample=sample, **_scored(item, reply)))
        tasks.append(task)
    split, suite = SplitUsed(name=tasks[0].split), next(iter(items.values())).suite
    manifest = RunManifest(split=split, suite=suite, **tasks[0].model_dump(include={"seed", "suite_version", "table"}))
    return Run(path, manifest, list(items.values()), results)


def _scored(item: Item, reply: Reply | str) -> dict[str, Any]:
    if isinstance(reply, str):
        return {"status": "error", "choice": None, "correct": None, "error": reply}
    answer, score = read_and_score(item, str(reply) if reply.finish == "stop" else "")
    fields: dict[str, Any] = {"status": UNREAD[reply.ending], "choice": None, "correct": score == 1, "score": score}
    fields |= {"reply": reply.text, "input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
    return fields | ({} if answer is None else {"status": "answered", **KINDS[item.kind].recorded(answer)})
