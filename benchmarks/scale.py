"""How the commands grow with a split. Large splits are made of copies of `builtin`, each with rare words of its own."""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from tools import BIGTOM, measure, server

import bigtom_gen
from bigtom_gen.generation.duplicates import Neighbours
from bigtom_gen.generation.recipe import Recipe

SIZES, MILLION_ITEMS, QUESTIONS = (200, 2000), 40_000, 100_000
WORD = re.compile(r"[A-Za-z]+")


def grow(folder: Path, count: int) -> Path:
    """The half of the vocabulary that only one scenario has changes with each copy, as in text that is really new."""
    scenarios = bigtom_gen.load_split("builtin").scenarios
    holders = Counter(word for each in scenarios for word in set(WORD.findall(" ".join(each.slots.values()))))
    folder.mkdir()
    (folder / "split.json").write_text('{"format": 1}')
    marked = [
        {name: WORD.sub(lambda m: m[0] + "\0" * (holders[m[0]] == 1), text) for name, text in each.slots.items()}
        for each in scenarios
    ]
    with (folder / "scenarios.jsonl").open("w") as file:
        for number in range(count):
            copy, place = divmod(number, len(scenarios))
            ending = chr(97 + copy // 26) + chr(97 + copy % 26)
            slots = {name: text.replace("\0", ending) for name, text in marked[place].items()}
            print(json.dumps({"id": str(number), "slots": slots, "provenance": scenarios[place].provenance}), file=file)
    return folder


def near_duplicates(folder: Path) -> float:
    split = bigtom_gen.load_split(folder)
    neighbours, start = Neighbours(Recipe.of(split.template())), time.perf_counter()
    for scenario in split.scenarios:
        neighbours.check(scenario.slots)
        neighbours.add(scenario.id, scenario.slots)
    return time.perf_counter() - start


def question_sets(folder: Path) -> Iterator[Path]:
    """Each question has a story of its own, of about a thousand characters."""
    items = islice(cycle(bigtom_gen.expand("builtin", "robust")), QUESTIONS)
    rows = (
        {"story": f"{n}. {i.story}", "question": i.question, "options": [*i.options], "answer": "AB"[i.answer]}
        | i.factors
        for n, i in enumerate(items)
    )
    frame = pd.DataFrame(rows)
    for suffix, write in {
        "csv": frame.to_csv,
        "json": partial(frame.to_json, orient="records"),
        "parquet": frame.to_parquet,
    }.items():
        write(folder / f"questions.{suffix}")
        yield folder / f"questions.{suffix}"


def main() -> None:
    with TemporaryDirectory() as name, server(0) as url:
        folder = Path(name)
        splits = [grow(folder / str(size), size) for size in SIZES]
        jobs = {
            "eval": lambda split: measure(*BIGTOM, "eval", split, "--model", f"openai/m@{url}", "-o", f"{split}-run"),
            "report": lambda split: measure(*BIGTOM, "report", f"{split}-run"),
            "audit": lambda split: measure(*BIGTOM, "audit", split, "--suite", "robust", "--no-encoder"),
            "near-duplicates": lambda split: (near_duplicates(split), None),
        }
        for job in sys.argv[1:] or ["expand", "million", "import", *jobs]:
            if job == "expand":
                seconds, memory = measure(*BIGTOM, "expand", grow(folder / "million", MILLION_ITEMS))
                print(f"expand, {25 * MILLION_ITEMS:,} items: {seconds:.1f} s, {memory:.0f} MB", flush=True)
            elif job == "million":
                asked = ("eval", grow(folder / "asked", MILLION_ITEMS), "--model", f"openai/m@{url}", "-o")
                for command in (asked, ("report",)):
                    seconds, memory = measure(*BIGTOM, *command, folder / "answers")
                    print(f"{command[0]}, {25 * MILLION_ITEMS:,} answers: {seconds:.0f} s, {memory:.0f} MB", flush=True)
            elif job == "import":
                for file in question_sets(folder):
                    seconds, memory = measure(*BIGTOM, "import", file, folder / file.suffix[1:])
                    size = file.stat().st_size / 10**6
                    print(f"import, {file.name} of {size:.0f} MB: {seconds:.1f} s, {memory:.0f} MB", flush=True)
            else:
                (small, _), (large, memory) = map(jobs[job], splits)
                peak = f", {memory:.0f} MB" if memory else ""
                print(f"{job}: {small:.2f} s, then {large:.2f} s{peak}: {large / small:.1f} times", flush=True)


if __name__ == "__main__":
    main()
