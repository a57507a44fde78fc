"""All of `bigtom eval` beside a bare loop over OpenAI's SDK, and `bigtom --help` beside a bare typer program.

Each is a whole process. They take turns, and the median of the rounds is printed.
"""

import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tools import BIGTOM, measure, server

import bigtom_gen
from bigtom_gen.core.interfaces import Question
from bigtom_gen.evaluation.methods.lookup import ZERO_SHOT
from bigtom_gen.families.kinds import KINDS

ROUNDS, SCENARIOS, CONCURRENCY, DELAY_S = 9, 32, 64, 0.05
BARE_SDK = """
import asyncio, json, sys, openai

async def main(url, prompts, concurrency, transport):
    http = openai.DefaultAioHttpClient() if transport == "aiohttp" else None
    chats = iter(json.load(open(prompts)))
    async with openai.AsyncOpenAI(api_key="none", base_url=url, http_client=http) as client:
        async def work():
            for chat in chats:
                (await client.chat.completions.create(model="m", messages=chat)).choices[0].message.content
        await asyncio.gather(*(work() for _ in range(int(concurrency))))

asyncio.run(main(*sys.argv[1:]))
"""
BARE_TYPER = """
import typer
app = typer.Typer()
app.command("one")(lambda: None)
app.command("two")(lambda: None)
app()
"""


def compare(commands: dict[str, list[object]]) -> None:
    """The first is ours. {} in an argument is the round."""
    rounds = [
        [measure(*(str(part).replace("{}", str(turn)) for part in command))[0] for command in commands.values()]
        for turn in range(ROUNDS)
    ]
    for index, name in enumerate(commands):
        ratio = f", ours is {median(row[0] / row[index] for row in rounds):.2f} times that" if index else ""
        print(f"{name}: {median(row[index] for row in rounds):.2f} s{ratio}")


def main() -> None:
    items = list(bigtom_gen.expand("builtin", "robust"))[: 64 * SCENARIOS]
    with TemporaryDirectory() as folder, server(DELAY_S) as url:
        prompts = Path(folder, "prompts.json")
        prompts.write_text(json.dumps([ZERO_SHOT.messages(Question.of(i, KINDS[i.kind])) for i in items]))
        ours = f"eval builtin --suite robust --limit {SCENARIOS} --model openai/m@{url} --concurrency {CONCURRENCY} -o"
        bare = [sys.executable, "-c", BARE_SDK, url, prompts, CONCURRENCY]
        print(f"{len(items)} items")
        compare(
            {
                "bigtom eval": [*BIGTOM, *ours.split(), Path(folder, "run{}")],
                "bare SDK": [*bare, "httpx"],
                "bare SDK with aiohttp": [*bare, "aiohttp"],
            }
        )
    compare({"bigtom --help": [*BIGTOM, "--help"], "bare typer": [sys.executable, "-c", BARE_TYPER, "--help"]})


if __name__ == "__main__":
    main()
