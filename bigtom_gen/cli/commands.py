"""The commands, by job. Each is a thin call of one function of the package."""

from typing import Annotated

from typer import Exit, Option, Typer

from bigtom_gen.cli import games, pages, runs, splits, stories, training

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
        from bigtom_gen.files import release

        print(f"bigtom-gen {release()}")
        raise Exit


@app.callback()
def _main(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the release.")] = False,
) -> None:
    pass


app.command("generate", rich_help_panel="Main jobs")(splits.generate)
app.command("eval", rich_help_panel="Main jobs")(runs.evaluate)
app.command("circularity", rich_help_panel="Main jobs")(runs.circularity)
app.command("export", rich_help_panel="Main jobs")(splits.export)
app.command("report", rich_help_panel="Examining")(runs.report)
app.command("audit", rich_help_panel="Examining")(splits.audit)
app.command("check", rich_help_panel="Examining")(splits.check)
app.command("harden", rich_help_panel="Making suites")(stories.harden)
app.command("retell", rich_help_panel="Making suites")(stories.retell)
app.command("play", rich_help_panel="Acting on beliefs")(games.play)
app.command("reward", rich_help_panel="Training")(training.reward)
app.command("train", rich_help_panel="Training")(training.train)
app.command("review", rich_help_panel="With people")(pages.review)
app.command("study", rich_help_panel="With people")(pages.study)
app.command("expand", rich_help_panel="Converting")(splits.expand)
app.command("import", rich_help_panel="Converting")(splits.import_split)
