"""Hashes of what users have paid for: items, prompts and journal keys. fixtures/pins.json has those of format 1.

A suite's pins are taken anew only when its version is raised, and `generate: tom` with those of its suites.
"""

import sqlite3
from contextlib import closing, suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path

from samples import read_jsonl, write_jsonl

import bigtom_gen

SUITES = ["paper", "robust", "second-order", "alterations", "desire", "emotion", "intention", "nested", "dialogue"]
DOMAINS = ["diagnosis", "mathematics", "morality", "physics", "social"]
METHODS = ["0shot", "0shot-cot", "1shot", "1shot-cot", "1shot@0_forward_action_true_belief", "simtom", "track"]
EVENT = {"fact": "jar", "value": "salt", "how": "happens", "speaker": "", "perceived_by": ["Harper"]}
EVENT |= {"secretly_perceived_by": [], "secretly_missed_by": []}


def hashed(values):
    return sha256("\n".join(map(str, values)).encode()).hexdigest()[:16]


def item_ids(name):
    split, suite, seed = name.split()
    items = bigtom_gen.expand(split, None if suite == "-" else suite, seed=int(seed))
    items = islice(items, 480) if suite in ("nested", "dialogue") else items
    return hashed(item.id for item in items)


def exchanged(work, answer):
    """Run a command that has the model file/box to its end, and hash its prompts and its journal's keys."""
    requests = []
    for _ in range(2):
        with suppress(bigtom_gen.Waiting):
            work()
        requests += read_jsonl("box/requests.jsonl") if Path("box/requests.jsonl").exists() else []
        write_jsonl("box/answers.jsonl", [{"custom_id": r["custom_id"], "content": answer(r)} for r in requests])
    with closing(sqlite3.connect("out/journal.sqlite")) as journal:
        keys = sorted(key for (key,) in journal.execute("SELECT key FROM calls"))
    prompts = sorted(str(request["body"]) for request in requests)
    return {"prompts": hashed(prompts), "ids": hashed(r["custom_id"] for r in requests), "keys": hashed(keys)}


def evaluation(name):
    split, suite, method = name.split()
    settings = bigtom_gen.Settings(max_tokens=99, temperature=0.5, reasoning_effort="low")
    options = {"suite": None if suite == "-" else suite, "methods": method, "limit": 1, "settings": settings}

    def answer(request):
        return {"people": ["Harper"], "events": [EVENT]} if "response_format" in request["body"] else "Answer: A"

    found = exchanged(lambda: bigtom_gen.evaluate(split, "file/box", "out", samples=2, **options), answer)
    return found | {"version": bigtom_gen.load_run("out").results[0].prompt}


def generation(template):
    return exchanged(lambda: bigtom_gen.generate("out", "file/box", template=template, n=2), lambda request: "No.")


def game(name):
    return exchanged(lambda: bigtom_gen.play(name, "file/box", "out", episodes=1), lambda request: "No.")


PINS = {
    **{
        f"items: {name}": (item_ids, name)
        for name in [
            *(f"builtin {suite} 0" for suite in SUITES),
            "builtin paper 1",
            *(f"builtin-{domain} - 0" for domain in DOMAINS),
        ]
    },
    **{
        f"eval: {name}": (evaluation, name)
        for name in [
            *(f"builtin paper {method}" for method in METHODS),
            *(f"builtin dialogue {method}" for method in METHODS[:2]),
            "builtin-morality - 0shot",
        ]
    },
    **{f"generate: {name}": (generation, name) for name in ("tom", "physics")},
    **{f"play: {name}": (game, name) for name in ("trade", "reference")},
}
