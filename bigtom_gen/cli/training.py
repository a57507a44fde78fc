"""The commands that train."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bigtom_gen as api
from bigtom_gen.cli import options


@options.calling
def reward(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs of `bigtom play social` or `favour`.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The reward model's folder.")],
    model: Annotated[str | None, Option(help=f"The labeller, which favour does not need: {options.MODEL_HELP}")] = None,
    labels: Annotated[int, Option(help="Turns to label, at most.")] = 400,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    *,
    calls: options.Calls,
) -> None:
    """Have a model label turns of talk, and fit a small mental-model reward to them.

    Example: `bigtom reward runs/social --model anthropic/NAME -o my-reward`
    """
    from bigtom_gen.rewards import fit_reward

    fit = fit_reward(runs, model, output, labels=labels, seed=seed, **calls)
    print(fit.to_json() if as_json else fit)


@options.calling
def train(
    source: Annotated[str, Argument(metavar="SOURCE", help="A split or, with --reward, a run of talks.")],
    model: Annotated[str, Option(help="The model to start from: hf/REPO_OR_FOLDER.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The trained model's folder.")],
    reward: Annotated[str, Option(help="exact, a folder of `bigtom reward`, or a model to ask.")] = "exact",
    suite: options.Suite = None,
    level: options.Levels = None,
    sft: Annotated[bool, Option("--sft", help="Fine-tune on the keys, in place of GRPO.")] = False,
    recipe: Annotated[str, Option(help="cpu, 7b or a YAML file.")] = "cpu",
    steps: Annotated[int | None, Option(help="In place of the recipe's.")] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    *,
    calls: options.Calls,
) -> None:
    """Train a local model with LoRA and GRPO, and print its held-out reward before and after.

    Example: `bigtom train builtin --model hf/HuggingFaceTB/SmolLM2-135M-Instruct -o tuned`
    """
    trained = api.train(
        source,
        model,
        output,
        reward=reward,
        suite=suite,
        levels=level or (),
        sft=sft,
        recipe=recipe,
        steps=steps,
        seed=seed,
        **calls,
    )
    print(trained.to_json() if as_json else trained)
