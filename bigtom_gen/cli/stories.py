"""The commands that make new suites of nested stories."""

from pathlib import Path
from typing import Annotated

from typer import Option

import bigtom_gen as api
from bigtom_gen.cli import options

_Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for suite.yaml and the journal.")]
_Stories = Annotated[str, Option(help="A suite of nested stories: a bundled name, or a YAML file.")]


@options.calling
def harden(
    split: options.Split,
    model: Annotated[str, Option(help=f"The target: {options.MODEL_HELP}")],
    output: _Folder,
    second: Annotated[str | None, Option(help="Another model to score the plots on.")] = None,
    suite: _Stories = "nested",
    method: Annotated[str, Option(help="The prompting method.")] = "0shot",
    budget: Annotated[int, Option(help="Calls for the search.")] = 800,
    keep: Annotated[int, Option(help="Plots to keep.")] = 5,
    fresh: Annotated[int, Option(help="Scenarios set apart to score the plots in.")] = 20,
    compare: Annotated[bool, Option("--compare", help="Spend the same budget on random plots too.")] = False,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    *,
    calls: options.Calls,
) -> None:
    """Search for the nested stories that a model fails, and save them as a suite.

    Example: `bigtom harden builtin --model openai/NAME --second anthropic/NAME -o hard`
    """
    found = api.harden(
        split,
        model,
        output,
        second=second,
        suite=suite,
        method=method,
        budget=budget,
        keep=keep,
        fresh=fresh,
        compare=compare,
        seed=seed,
        **calls,
    )
    print(found.to_json() if as_json else found)


@options.calling
def retell(
    split: options.Split,
    model: Annotated[str, Option(help=f"The writer: {options.MODEL_HELP}")],
    output: _Folder,
    verifier: Annotated[str | None, Option(help="The model that reads the events back. Default: the writer.")] = None,
    suite: _Stories = "nested",
    condition: options.Conditions = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    *,
    calls: options.Calls,
) -> None:
    """Have a model rewrite nested stories as prose, and keep those whose events can be read back.

    Example: `bigtom retell builtin --model openai/NAME --verifier anthropic/NAME -o prose --limit 20`
    """
    api.retell(
        split, model, output, verifier=verifier, suite=suite, conditions=condition, limit=limit, seed=seed, **calls
    )
