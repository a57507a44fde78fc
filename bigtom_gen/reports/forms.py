"""The forms in which figures can be written."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.printable import Printable
from bigtom_gen.core.text import is_formula
from bigtom_gen.reports.sheets import Sheet, as_latex, as_markdown, as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from bigtom_gen.reports.pictures import Picture

Sections = str | Sequence[str]
Record = dict[str, Any]


class Forms(Printable, ABC):
    """Plots and pages load matplotlib, so that happens on use."""

    @abstractmethod
    def sheets(self, sections: Sections = ()) -> list[Sheet]: ...

    @abstractmethod
    def to_csv(self) -> str:
        """One figure a row."""

    @abstractmethod
    def to_html(self) -> str:
        """One page that needs no other file."""

    @abstractmethod
    def draw(self) -> dict[str, "Picture"]: ...

    @cached_property
    def pictures(self) -> dict[str, "Picture"]:
        """They are worked out once for all forms, since that may train the surface solvers."""
        return self.draw()

    @cached_property
    def plots(self) -> dict[str, "Figure"]:
        """Matplotlib figures, by name. The label of each is its caption."""
        return {name: picture.figure() for name, picture in self.pictures.items()}

    def save_plots(self, folder: StrPath, formats: str | Sequence[str] = "pdf", *, columns: int = 2) -> list[Path]:
        """Write each plot as pdf, svg or png, one or two `columns` of a paper wide, and its caption as text."""
        from bigtom_gen.reports.pictures import save_plots

        return save_plots(lambda: self.pictures, Path(folder), as_list(formats), columns)

    def to_text(self, sections: Sections = ()) -> str:
        return as_text(self.sheets(sections))

    def to_markdown(self, sections: Sections = ()) -> str:
        return as_markdown(self.sheets(sections))

    def to_latex(self, sections: Sections = ()) -> str:
        return as_latex(self.sheets(sections))

    def __str__(self) -> str:
        return self.to_text()


def csv_of(records: Iterable[Record], columns: Sequence[str]) -> str:
    text = io.StringIO()
    # Text is quoted, so that a spreadsheet which splits at semicolons starts no new cell inside it.
    writer = csv.DictWriter(text, columns, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for record in records:
        writer.writerow({k: f"'{v}" if isinstance(v, str) and is_formula(v) else v for k, v in record.items()})
    return text.getvalue().removesuffix("\n")
