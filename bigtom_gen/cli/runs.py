"""The commands that make runs and report on them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import bigtom_gen as api
from bigtom_gen.cli import options, outputs
from bigtom_gen.core.errors import Incomplete, InputError

if TYPE_CHECKING:
    from bigtom_gen.reports.report import Report
_NEW = "Starting from generators"


@options.calling
def evaluate(
    split: options.Split,
    model: Annotated[list[str], Option(help=f"{options.MODEL_HELP} Repeatable.")],
    output: options.Run,
    suite: options.Suite = None,
    level: options.Levels = None,
    method: options.Methods = None,
    system: Annotated[str | None, Option(metavar="TEXT", help="A system message.")] = None,
    condition: options.Conditions = None,
    limit: options.Limit = None,
    per_scenario: Annotated[int | None, Option(help="Only so many items of each scenario, drawn evenly.")] = None,
    is_open: Annotated[bool, Option("--open", help="Ask without the options, for an answer in words.")] = False,
    both_orders: Annotated[
        bool, Option("--both-orders", help="Ask each item with every option at every position.")
    ] = False,
    samples: Annotated[int, Option(help="How often each item is asked.")] = 1,
    scoring: Annotated[str | None, Option(help="text, or logprob: of hf/ (its default) or a server.")] = None,
    grader: Annotated[str | None, Option(help="A model that settles unread replies, and long open answers.")] = None,
    seed: options.Seed = 0,
    template: options.OtherTemplate = None,
    as_json: options.Json = False,
    dry_run: options.DryRun = False,
    ray: options.Ray = None,
    *,
    calls: options.Calls,
) -> None:
    """Put a split's items to models, and print their scores beside humans'.

    Example: `bigtom eval builtin --model openai/NAME -o runs/first --method 0shot-cot`
    """
    evaluation: Callable[..., Any] = partial(
        api.evaluate,
        split,
        model,
        output,
        suite=suite,
        levels=level or (),
        methods=method or "0shot",
        system=system,
        conditions=condition or (),
        limit=limit,
        per_scenario=per_scenario,
        open=is_open,
        both_orders=both_orders,
        samples=samples,
        scoring=scoring,
        grader=grader,
        settings=calls["settings"],
        dispatch=replace(calls["dispatch"], ray=ray),
        seed=seed,
        template=template,
    )
    if dry_run:
        expected = evaluation(dry_run=True)
        print(expected.to_json() if as_json else expected)
    else:
        scored = api.report(evaluation())
        print(scored.to_json() if as_json else scored.to_text(["scores", "overview", *(["effects"] if level else [])]))


@options.calling
@outputs.writing
def horizon(
    split: options.Split,
    suite: Annotated[list[str], Option(help="mail, persuasion, errands, nested or a ladder of your own. Repeatable.")],
    model: Annotated[list[str], Option(help=f"{options.MODEL_HELP} Repeatable.")],
    output: options.Run,
    method: options.Methods = None,
    system: Annotated[str | None, Option(metavar="TEXT", help="A system message.")] = None,
    task: Annotated[list[str] | None, Option(help="Only this kind of question, such as plan. Repeatable.")] = None,
    items: Annotated[int, Option(help="At most so many for each model and suite. More narrow the interval.")] = 120,
    max_level: Annotated[int, Option(help="The highest level to try.")] = 64,
    twins: Annotated[bool, Option("--twins", help="Also ask each item's twin without minds.")] = False,
    seed: options.Seed = 0,
    *,
    forms: outputs.Written,
    calls: options.Calls,
) -> None:
    """Find the level at which a model solves half of a ladder's items.

    Example: `bigtom horizon builtin --suite mail --suite errands --model openai/NAME -o runs/horizon`
    """
    run = api.horizon(
        split,
        model,
        output,
        suites=suite,
        methods=method or "0shot",
        system=system,
        tasks=task or (),
        items=items,
        max_level=max_level,
        twins=twins,
        seed=seed,
        **calls,
    )
    _write(api.report(run, seed=seed), forms, ["horizons"])


@options.dispatching
@outputs.writing
def run(
    file: Annotated[Path, Argument(metavar="EXPERIMENT", help="A YAML file with the split, models and settings.")],
    dry_run: options.DryRun = False,
    *,
    forms: outputs.Written,
    calls: options.Calls,
) -> None:
    """Run a whole experiment from a file: several suites, methods, models and settings, and one report.

    Example: `bigtom run experiment.yaml --max-cost 20`
    """
    if dry_run:
        expected = api.run_experiment(file, dispatch=calls["dispatch"], dry_run=True)
        print(expected.to_json() if forms["outputs"].as_json else expected)
    else:
        _write(api.run_experiment(file, dispatch=calls["dispatch"]), forms)


@outputs.writing
def report(
    runs: Annotated[
        list[Path],
        Argument(
            metavar="RUN...",
            help="Folders written by `eval`, `horizon`, `run`, `study` or `play`, or logs of Inspect or lm-eval.",
        ),
    ],
    by: Annotated[list[str] | None, Option(metavar="FACTOR", help="A factor, or `condition`. Repeatable.")] = None,
    condition: options.Conditions = None,
    baseline: Annotated[str | None, Option(help="Compare only with this model or method.")] = None,
    common: Annotated[bool, Option("--common", help="Keep only the items that all runs of a split share.")] = False,
    price: options.Prices = None,
    section: Annotated[
        list[str] | None,
        Option(
            help="scores, overview, horizons, benchmarks, studies, games, saying, comparisons, effects, position, "
            "distances, usage, failures or transcripts. Repeatable."
        ),
    ] = None,
    seed: options.Seed = 0,
    *,
    forms: outputs.Written,
) -> None:
    """Print runs' scores and comparisons, or write them as a page, tables or plots.

    Example: `bigtom report runs/first runs/second --html report.html --plots figures`
    """
    from bigtom_gen.models.prices import parse_prices

    prices, sections = parse_prices(price or ()), section or ()
    scored = api.report(
        runs, by=by or (), conditions=condition or (), baseline=baseline, common=common, prices=prices, seed=seed
    )
    _write(scored, forms, sections)


def _write(scored: "Report", forms: outputs.Written, sections: Sequence[str] = ()) -> None:
    forms["outputs"].write(scored, sections, scored.warnings)
    if not scored.complete:
        raise Incomplete("INCOMPLETE: answers are missing. Repeat the command, whose arguments are in run.json.")


@options.calling
@outputs.writing
def circularity(
    runs: Annotated[list[Path] | None, Argument(metavar="RUN...", help="Runs on several generators' splits.")] = None,
    method: options.Methods = None,
    condition: options.Conditions = None,
    generator: Annotated[
        list[str] | None, Option(help=f"{options.MODEL_HELP} Repeatable.", rich_help_panel=_NEW)
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="For the splits and runs.", rich_help_panel=_NEW)
    ] = None,
    model: Annotated[list[str] | None, Option(help="A further model to evaluate.", rich_help_panel=_NEW)] = None,
    verifier: Annotated[str | None, Option(help="Default: each generator itself.", rich_help_panel=_NEW)] = None,
    n: Annotated[int, Option("-n", help="Scenarios in each split.", rich_help_panel=_NEW)] = 200,
    suite: options.Suite = None,
    template: Annotated[str, Option(help="A bundled template's name, or a path.", rich_help_panel=_NEW)] = "tom",
    topic: options.Topic = None,
    topics: options.Topics = None,
    seed: options.Seed = 0,
    dry_run: options.DryRun = False,
    *,
    forms: outputs.Written,
    calls: options.Calls,
) -> None:
    """Ask whether models do better on the splits that they generated.

    Example: `bigtom circularity --generator openai/NAME --generator anthropic/NAME -o circle`
    """
    if runs and not (generator or output or model or verifier or topic or topics or dry_run):
        if suite:
            raise InputError("--suite goes with --generator. Runs are reported under the suites that they hold.")
        checked = api.circularity(runs, methods=method or (), conditions=condition or ())
    elif generator and output and not runs:
        crossing: Callable[..., Any] = partial(
            api.cross_evaluate,
            generator,
            output,
            models=model or (),
            verifier=verifier,
            template=template,
            suite=suite,
            methods=method or "0shot",
            conditions=condition or (),
            n=n,
            seed=seed,
            topics=options.topics_of(topic, topics),
            **calls,
        )
        if dry_run:
            expected = crossing(dry_run=True)
            return print(expected.to_json() if forms["outputs"].as_json else expected)
        checked = api.circularity(crossing(), methods=method or "0shot", conditions=condition or ())
    else:
        raise InputError(
            "give either runs, or --generator for each of two or more models and -o DIR. Only the second form takes "
            "--model, --verifier, --topic and --dry-run."
        )
    forms["outputs"].write(checked)
