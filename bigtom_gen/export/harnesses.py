"""The folders that Inspect and lm-eval run. Their Python files only hand over to this package."""

import logging

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import json_lines_of
from bigtom_gen.core.prompts import render
from bigtom_gen.core.text import slug
from bigtom_gen.core.yaml_files import dump_yaml
from bigtom_gen.evaluation.methods.lookup import find_method
from bigtom_gen.export.contents import Contents, Files
from bigtom_gen.export.tasks import Record, task_records

log = logging.getLogger(__name__)

# lm-eval takes a reply's tokens out of the context, which by default has this many, and clips the prompt to the rest.
LM_EVAL_CONTEXT, LM_EVAL_LEAST = 2047, 256
# English takes about four characters a token, and a chat template some tokens of its own.
CHARACTERS_A_TOKEN, TEMPLATE_TOKENS = 3.3, 64


def inspect_files(contents: Contents) -> Files:
    tasks = _tasks(contents)
    return _items(tasks) | {"bigtom.py": f"{render('inspect', tasks=tasks)}\n".encode()}


def lm_eval_files(contents: Contents) -> Files:
    tasks, files = _tasks(contents), {"bigtom_hooks.py": f"{render('hooks')}\n".encode()}
    for (name, records), (suite, _) in zip(tasks.items(), contents.suites, strict=True):
        *shots, _ = records[0]["messages"]
        grouped_rows = {record["row"] for record in records if record["group_size"] > 1}
        metrics = {"accuracy": "accuracy"} | ({"joint": "joint"} if grouped_rows else {})
        for row in dict.fromkeys(record["row"] for record in records):
            metrics |= {f"{row}_accuracy": "accuracy"} | ({f"{row}_joint": "joint"} if row in grouped_rows else {})
        settings = {
            "generation_kwargs": {"until": [], "do_sample": False, "max_gen_toks": _reply_tokens(name, records)},
            "num_fewshot": len(shots) // 2,
            "metadata": {"version": find_method(contents.method, suite).version},
        }
        if shots:
            sample = {"prompt": shots[0]["content"], "target": shots[1]["content"]}
            settings["fewshot_config"] = {"sampler": "first_n", "samples": [sample]}
        files[f"{name}.yaml"] = f"{render('lm_eval', name=name, metrics=metrics)}\n{dump_yaml(settings)}".encode()
    return _items(tasks) | files


def _reply_tokens(name: str, records: list[Record]) -> int:
    """All that the longest prompt leaves, since lm-eval cannot tell a reply that was cut off from a finished one."""
    longest = max(sum(len(turn["content"].encode()) for turn in record["messages"]) for record in records)
    room = LM_EVAL_CONTEXT - (prompt := int(longest / CHARACTERS_A_TOKEN) + TEMPLATE_TOKENS)
    if room < LM_EVAL_LEAST:
        log.warning("%s has long prompts. Give lm-eval a max_length of %d or more.", name, prompt + LM_EVAL_LEAST + 1)
    return max(room, LM_EVAL_LEAST)


def _tasks(contents: Contents) -> dict[str, list[Record]]:
    tasks = {
        f"bigtom_{slug(suite.name).replace('-', '_')}": task_records(
            contents.split, suite, items, contents.method, contents.seed
        )
        for suite, items in contents.suites
    }
    if len(tasks) < len(contents.suites):
        raise InputError("two suites' names differ only in punctuation or case. Export each to a folder of its own.")
    return tasks


def _items(tasks: dict[str, list[Record]]) -> Files:
    return {f"{name}.jsonl": json_lines_of(records) for name, records in tasks.items()}
