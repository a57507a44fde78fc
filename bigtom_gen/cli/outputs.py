"""The flags that say in which forms figures are written."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Option

from bigtom_gen.cli import options
from bigtom_gen.core.errors import InputError

if TYPE_CHECKING:
    from bigtom_gen.reports.forms import Forms

log = logging.getLogger(__name__)


def _form(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel="Other forms (- is standard output)")


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """They are checked on making, so before any call is paid for."""

    as_json: options.Json = False
    html: Annotated[Path | None, _form("FILE", "One page, with plots.")] = None
    csv: Annotated[Path | None, _form("FILE", "One figure a row.")] = None
    markdown: Annotated[Path | None, _form("FILE", "The tables.")] = None
    latex: Annotated[Path | None, _form("FILE", "The tables.")] = None
    plots: Annotated[Path | None, _form("DIR", "A file for each plot, and one for its caption.")] = None
    plot_format: Annotated[list[str] | None, _form("FORMAT", "pdf (default), svg or png. Repeatable.")] = None
    plot_columns: Annotated[int | None, _form("N", "The width of a plot: 1 column of a paper, or 2 (default).")] = None

    def __post_init__(self) -> None:
        if (self.plot_format or self.plot_columns) and not self.plots:
            raise InputError("--plot-format and --plot-columns go with --plots DIR.")
        if self.plot_columns not in (None, 1, 2):
            raise InputError(f"--plot-columns is 1 or 2, not {self.plot_columns}.")
        places = [self.html, self.csv, self.markdown, self.latex, options.STDOUT if self.as_json else None]
        if len(set(filter(None, places))) < sum(map(bool, places)):
            raise InputError("two forms would go to the same place. Give each its own file.")

    def write(self, figures: "Forms", sections: Sequence[str] = (), warnings: Sequence[str] = ()) -> None:
        """The tables are printed if no form is asked for."""
        forms = [
            (self.html, figures.to_html),
            (self.csv, figures.to_csv),
            (self.markdown, lambda: figures.to_markdown(sections)),
            (self.latex, lambda: figures.to_latex(sections)),
        ]
        wanted = [(path, form) for path, form in forms if path]
        for path, form in wanted:
            options.write_output(path, [form()])
        if self.plots:
            saved = figures.save_plots(self.plots, self.plot_format or "pdf", columns=self.plot_columns or 2)
            log.info("%s: %d plots.", self.plots, len(saved))
        if self.as_json:
            print(figures.to_json())
        elif wanted or self.plots:
            for warning in warnings:
                log.warning("%s", warning)
        else:
            print(figures.to_text(sections))


class Written(TypedDict):
    outputs: Outputs


writing = options.with_flags("forms", outputs=Outputs)
