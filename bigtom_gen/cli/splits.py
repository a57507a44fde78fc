"""The commands that make, examine and convert splits."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bigtom_gen as api
from bigtom_gen.cli import options
from bigtom_gen.core.errors import InputError


@options.calling
def generate(
    split: options.NewSplit,
    model: Annotated[str, Option(help=f"The generator: {options.MODEL_HELP}")],
    verifier: Annotated[str | None, Option(help="The model that checks drafts. Default: the generator.")] = None,
    reviser: Annotated[str | None, Option(help="The model that mends drafts. Default: the generator.")] = None,
    template: Annotated[str, Option(help="A bundled template's name, or the path of a YAML file.")] = "tom",
    suite: Annotated[list[str] | None, Option(help="Fill only the slots of this suite. Repeatable.")] = None,
    n: Annotated[int, Option("-n", help="Accepted scenarios wanted. A larger number extends the split.")] = 200,
    seed: options.Seed = 0,
    topic: options.Topic = None,
    topics: options.Topics = None,
    staged: Annotated[bool, Option("--staged", help="Write a few slots at a time, for weaker models.")] = False,
    rounds: Annotated[int, Option(help="Revisions that a draft may have.")] = 2,
    blind_items: Annotated[int, Option(help="Items of each draft that the verifier solves blind, 0 to 8.")] = 8,
    max_attempts: Annotated[int | None, Option(help="Cap on drafts. Default: three times -n.")] = None,
    dry_run: options.DryRun = False,
    *,
    calls: options.Calls,
) -> None:
    """Write, verify and revise new scenarios.

    Example: `bigtom generate my-split --model openai/NAME --verifier anthropic/NAME -n 200`
    """

    generation = partial(
        api.generate,
        split,
        model,
        verifier=verifier,
        reviser=reviser,
        template=template,
        suites=suite or (),
        n=n,
        seed=seed,
        topics=options.topics_of(topic, topics),
        staged=staged,
        rounds=rounds,
        blind_items=blind_items,
        max_attempts=max_attempts,
        **calls,
    )
    if dry_run:
        print(generation(dry_run=True))
    else:
        generation()


@options.calling
def audit(
    split: options.Split,
    suite: options.Suite = None,
    level: options.Levels = None,
    condition: options.Conditions = None,
    against: Annotated[str | None, Option(metavar="SPLIT", help="Another split to look for overlap with.")] = None,
    annotator: Annotated[str | None, Option(help="A model that labels what each scenario is about.")] = None,
    encoder: Annotated[bool, Option(help="Try a sentence encoder too, if the `local` extra is installed.")] = True,
    seed: options.Seed = 0,
    template: options.OtherTemplate = None,
    as_json: options.Json = False,
    *,
    calls: options.Calls,
) -> None:
    """Say how far surface cues solve a split's items, and how varied its scenarios are.

    Example: `bigtom audit builtin --suite robust`
    """
    audited = api.audit(
        split,
        suite,
        levels=level or (),
        conditions=condition or (),
        against=against,
        annotator=annotator,
        encoder=encoder,
        seed=seed,
        template=template,
        **calls,
    )
    print(audited.to_json() if as_json else audited)


def check(
    template: Annotated[str, Argument(metavar="TEMPLATE", help="A bundled template's name, or a YAML file.")],
    suite: Annotated[list[str] | None, Option(help="Repeatable. Default: those that the template names.")] = None,
    graph: Annotated[Path | None, Option(metavar="FILE", help="Draw the causal graph, as SVG.")] = None,
) -> None:
    """Check a template and its suites, show items made of its examples, and draw its graph.

    Example: `bigtom check lamp.yaml --graph lamp.svg`
    """
    if graph and graph != options.STDOUT and graph.suffix.lower() != ".svg":
        raise InputError(f"the graph is drawn as SVG. Name its file {graph.stem}.svg.")
    checked = api.check_template(template, suites=suite or ())
    if graph:
        options.write_output(graph, [checked.svg])
    if graph != options.STDOUT:
        print(checked)


def expand(
    split: options.Split,
    suite: options.Suite = None,
    level: options.Levels = None,
    limit: options.Limit = None,
    seed: options.Seed = 0,
    template: options.OtherTemplate = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Default: standard output.")] = None,
) -> None:
    """Write a split's items as JSON Lines.

    Example: `bigtom expand builtin -o items.jsonl`
    """
    items = api.expand(split, suite, levels=level or (), limit=limit, seed=seed, template=template)
    options.write_output(output or options.STDOUT, (item.to_json() for item in items))


def export(
    split: options.Split,
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write. An earlier export there is replaced.")],
    to: Annotated[str, Option(help="hf, bigtom-csv, inspect or lm-eval.")],
    suite: Annotated[list[str] | None, Option(help="Repeatable. Default: all that fit; bigtom-csv: paper.")] = None,
    level: options.Levels = None,
    method: Annotated[str | None, Option(help="For inspect and lm-eval: the prompting method. Default: 0shot.")] = None,
    train_share: Annotated[float, Option(help="For hf: the share of scenarios set apart for training, as 0.8.")] = 0,
    push: Annotated[str | None, Option(metavar="REPO", help="For hf: upload to this dataset on the Hub.")] = None,
    public: Annotated[bool, Option("--public", help="Let the pushed dataset be public.")] = False,
    seed: options.Seed = 0,
    template: options.OtherTemplate = None,
) -> None:
    """Write a split for Hugging Face, Inspect, lm-eval, or code that reads BigToM's files.

    Example: `bigtom export my-split my-dataset --to hf --push me/my-dataset`
    """
    api.export_split(
        split,
        folder,
        to,
        suites=suite or (),
        levels=level or (),
        method=method,
        train_share=train_share,
        push=push,
        public=public,
        seed=seed,
        template=template,
    )


def import_split(
    source: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="Questions as CSV, XLSX, JSON, JSON Lines, parquet or hf/OWNER/NAME; ToMi, Hi-ToM, ToMBench or "
            "bigtom.csv as published; or an export to hf.",
        ),
    ],
    split: options.NewSplit,
    field: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=COLUMN", help="The column of: story, question, options, answer, cluster, group. Repeatable."
        ),
    ] = None,
    part: Annotated[str | None, Option(help="A sheet, or a dataset's SPLIT or CONFIG/SPLIT. Default: test.")] = None,
    generator: Annotated[str | None, Option(metavar="NAME", help="The model that wrote the stories.")] = None,
) -> None:
    """Make a split from a question set, from the BigToM authors' file, or from an export.

    Example: `bigtom import questions.csv mine --field story=context`
    """
    pairs = [(name.strip().lower(), column) for name, _, column in (text.partition("=") for text in field or ())]
    if not all(column.strip() for _, column in pairs) or len(dict(pairs)) < len(pairs):
        raise InputError("--field takes each NAME=COLUMN once, as in story=context. Several options: options=A,B,C.")
    api.import_split(source, split, fields=dict(pairs), part=part, generator=generator)
