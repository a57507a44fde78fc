"""The commands that serve pages."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bigtom_gen as api
from bigtom_gen.cli import options

_TOLD = "What participants are told"


@options.calling
def review(
    split: options.Split,
    model: Annotated[str | None, Option(help=f"Rewrites slots and writes scenarios: {options.MODEL_HELP}")] = None,
    verifier: Annotated[str | None, Option(help="The model that checks new scenarios. Default: --model.")] = None,
    suite: Annotated[list[str] | None, Option(help="Repeatable. Default: all that fit.")] = None,
    host: options.Host = "127.0.0.1",
    port: options.Port = 8420,
    *,
    calls: options.Calls,
) -> None:
    """Browse, edit, accept and reject a split's scenarios in a browser.

    Example: `bigtom review my-split --model openai/NAME`
    """
    api.review(split, model=model, verifier=verifier, suites=suite or (), host=host, port=port, **calls)


def study(
    splits: Annotated[list[str], Argument(metavar="SPLIT...", help="A folder, or 'builtin'. Rating can mix several.")],
    output: options.Run,
    mode: Annotated[str, Option(help="answer, for a human baseline; or rate, for the items' quality.")] = "answer",
    suite: options.Suite = None,
    level: options.Levels = None,
    condition: options.Conditions = None,
    limit: options.Limit = None,
    items: Annotated[int, Option(help="Items for each participant.")] = 20,
    per_item: Annotated[int, Option(help="Participants that an item gets before more items are begun.")] = 3,
    checks: Annotated[int, Option(help="Attention checks for each participant, 0 to 6.")] = 2,
    consent: Annotated[Path | None, Option(metavar="FILE", help="Your own text.", rich_help_panel=_TOLD)] = None,
    instructions: Annotated[
        Path | None, Option(metavar="FILE", help="In place of ours.", rich_help_panel=_TOLD)
    ] = None,
    code: Annotated[
        str | None, Option(help="The completion code. Default: a random one.", rich_help_panel=_TOLD)
    ] = None,
    redirect: Annotated[
        str | None, Option(metavar="URL", help="Where they go at the end.", rich_help_panel=_TOLD)
    ] = None,
    seed: options.Seed = 0,
    host: options.Host = "127.0.0.1",
    port: options.Port = 8421,
) -> None:
    """Have people answer or rate a split's items in a browser. `bigtom report` reads the result.

    Example: `bigtom study my-split -o runs/people --suite robust --consent consent.txt`
    """
    api.study(
        splits,
        output,
        mode=mode,
        suite=suite,
        levels=level or (),
        conditions=condition or (),
        limit=limit,
        items=items,
        per_item=per_item,
        checks=checks,
        consent=consent,
        instructions=instructions,
        code=code,
        redirect=redirect,
        seed=seed,
        host=host,
        port=port,
    )
