"""The commands, by job. Each is a thin call of one function of the package."""

from collections.abc import Callable
from typing import Annotated

from typer import Exit, Option, Typer

from bigtom_gen.cli import games, options, pages, runs, splits, stories, training

app = Typer(
    help="Generate Theory-of-Mind tests for language models, and run them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(wanted: bool) -> None:
    if wanted:
        from bigtom_gen.core.files import release

        print(f"bigtom-gen {release()}")
        raise Exit


@app.callback()
def _main(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the release.")] = False,
) -> None:
    pass


_PANELS: dict[str, dict[str, Callable[..., None]]] = {
    "Main jobs": {
        "generate": splits.generate,
        "eval": runs.evaluate,
        "circularity": runs.circularity,
        "export": splits.export,
    },
    "Experiments": {"horizon": runs.horizon, "run": runs.run},
    "Examining": {"report": runs.report, "audit": splits.audit, "check": splits.check},
    "Making suites": {"harden": stories.harden, "retell": stories.retell},
    "Acting on beliefs": {"play": games.play},
    "Training": {"reward": training.reward, "train": training.train},
    "With people": {"review": pages.review, "study": pages.study},
    "Converting": {"expand": splits.expand, "import": splits.import_split},
}
for _panel, _commands in _PANELS.items():
    for _name, _command in _commands.items():
        app.command(_name, cls=options.Command, rich_help_panel=_panel)(_command)
