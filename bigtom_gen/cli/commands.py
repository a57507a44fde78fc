"""Each command is a thin call of one function of the package."""

import logging
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import bigtom_gen as api
from bigtom_gen.cli import options

log = logging.getLogger(__name__)

app = Typer(
    help="Generate Theory-of-Mind tests for language models, and run them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command(epilog="Example: `bigtom generate my-split --model openai/NAME --verifier anthropic/NAME -n 200`")
def generate(
    split: options.NewSplit,
    model: Annotated[str, Option(help=f"The generator: {options.MODEL_HELP}")],
    verifier: Annotated[str | None, Option(help="The model that checks drafts. Default: the generator.")] = None,
    reviser: Annotated[str | None, Option(help="The model that mends drafts. Default: the generator.")] = None,
    template: Annotated[str, Option(help="A bundled template's name, or the path of a YAML file.")] = "tom",
    suite: Annotated[list[str] | None, Option(help="Fill only the slots of this suite. Repeatable.")] = None,
    n: Annotated[int, Option("-n", help="Accepted scenarios wanted. A larger number extends the split.")] = 200,
    seed: options.Seed = 0,
    topic: Annotated[list[str] | None, Option(help="A topic to write about. Repeatable.")] = None,
    topics: Annotated[Path | None, Option(help="A text file with one topic a line.")] = None,
    staged: Annotated[bool, Option("--staged", help="Write a few slots at a time, for weaker models.")] = False,
    rounds: Annotated[int, Option(help="Revisions that a draft may have.")] = 2,
    blind_items: Annotated[int, Option(help="Items of each draft that the verifier solves blind, 0 to 8.")] = 8,
    max_attempts: Annotated[int | None, Option(help="Cap on drafts. Default: three times -n.")] = None,
    max_tokens: options.MaxTokens = None,
    temperature: options.Temperature = None,
    reasoning_effort: options.Effort = None,
    device: options.Device = None,
    dtype: options.Dtype = None,
    concurrency: options.Concurrency = None,
) -> None:
    """Write, verify and revise new scenarios."""
    from bigtom_gen.generation.steering import read_topics

    api.generate(
        split,
        model,
        verifier=verifier,
        reviser=reviser,
        template=template,
        suites=suite or (),
        n=n,
        seed=seed,
        topics=[*(topic or ()), *(read_topics(topics) if topics else ())],
        staged=staged,
        rounds=rounds,
        blind_items=blind_items,
        max_attempts=max_attempts,
        settings=api.Settings(max_tokens, temperature, reasoning_effort, device, dtype),
        concurrency=concurrency,
    )


@app.command("eval", epilog="Example: `bigtom eval builtin --model openai/NAME -o runs/first --method 0shot-cot`")
def evaluate(
    split: options.Split,
    model: Annotated[list[str], Option(help=f"{options.MODEL_HELP} Repeatable.")],
    output: Annotated[Path, Option("--output", "-o", metavar="RUN", help="The run's folder.")],
    suite: options.Suite = "paper",
    method: Annotated[
        list[str] | None, Option(help="0shot (default), 0shot-cot, 1shot, 1shot-cot. Repeatable.")
    ] = None,
    condition: options.Conditions = None,
    limit: Annotated[int | None, Option(metavar="SCENARIOS", help="Only the first so many scenarios.")] = None,
    per_scenario: Annotated[int | None, Option(help="Only so many items of each scenario, drawn evenly.")] = None,
    both_orders: Annotated[bool, Option("--both-orders", help="Ask each item both ways round.")] = False,
    samples: Annotated[int, Option(help="How often each item is asked.")] = 1,
    scoring: Annotated[str | None, Option(help="text, or logprob (the default for hf/ without -cot).")] = None,
    grader: Annotated[str | None, Option(help="A model that settles replies which could not be read.")] = None,
    seed: options.Seed = 0,
    template: options.OtherTemplate = None,
    as_json: options.Json = False,
    max_tokens: options.MaxTokens = None,
    temperature: options.Temperature = None,
    reasoning_effort: options.Effort = None,
    device: options.Device = None,
    dtype: options.Dtype = None,
    concurrency: options.Concurrency = None,
) -> None:
    """Put a split's items to models, and print their scores beside humans'."""
    run = api.evaluate(
        split,
        model,
        output,
        suite=suite,
        methods=method or "0shot",
        conditions=condition or (),
        limit=limit,
        per_scenario=per_scenario,
        both_orders=both_orders,
        samples=samples,
        scoring=scoring,
        grader=grader,
        settings=api.Settings(max_tokens, temperature, reasoning_effort, device, dtype),
        concurrency=concurrency,
        seed=seed,
        template=template,
    )
    scored = api.report(run)
    print(scored.to_json() if as_json else scored)


@app.command(epilog="Example: `bigtom report runs/first --json`")
def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Folders written by `bigtom eval`.")],
    by: Annotated[list[str] | None, Option(metavar="FACTOR", help="A factor, or `condition`. Repeatable.")] = None,
    as_json: options.Json = False,
) -> None:
    """Print the scores of finished runs."""
    scored = api.report(runs, by=by or ())
    print(scored.to_json() if as_json else scored)


@app.command(epilog="Example: `bigtom audit builtin --suite robust`")
def audit(
    split: options.Split,
    suite: options.Suite = "paper",
    condition: options.Conditions = None,
    against: Annotated[str | None, Option(metavar="SPLIT", help="Another split to look for overlap with.")] = None,
    annotator: Annotated[str | None, Option(help="A model that labels what each scenario is about.")] = None,
    encoder: Annotated[bool, Option(help="Try a sentence encoder too, if the `local` extra is installed.")] = True,
    seed: options.Seed = 0,
    template: options.OtherTemplate = None,
    as_json: options.Json = False,
) -> None:
    """Say how far surface cues solve a split's items, and how varied its scenarios are."""
    audited = api.audit(
        split,
        suite,
        conditions=condition or (),
        against=against,
        annotator=annotator,
        encoder=encoder,
        seed=seed,
        template=template,
    )
    print(audited.to_json() if as_json else audited)


@app.command(epilog="Example: `bigtom expand builtin -o items.jsonl`")
def expand(
    split: options.Split,
    suite: options.Suite = "paper",
    seed: options.Seed = 0,
    template: options.OtherTemplate = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Default: standard output.")] = None,
) -> None:
    """Write a split's items as JSON Lines."""
    from bigtom_gen.files import refuse_stored, write_lines

    lines = (item.to_json() for item in api.expand(split, suite, seed=seed, template=template))
    if output:
        refuse_stored(output)
        write_lines(output, lines)
    else:
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)


@app.command("import", epilog="Example: `bigtom import bigtom.csv authors --generator gpt-4`")
def import_bigtom(
    file: Annotated[Path, Argument(metavar="FILE", help="The BigToM authors' bigtom.csv, or a file like it.")],
    split: options.NewSplit,
    generator: Annotated[str | None, Option(metavar="NAME", help="The model that wrote the scenarios.")] = None,
) -> None:
    """Make a split from the BigToM authors' file."""
    log.info("%s: %d scenarios imported.", split, len(api.import_bigtom(file, split, generator=generator).scenarios))
