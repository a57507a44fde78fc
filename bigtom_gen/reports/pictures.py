"""A plot with its caption, drawn at a width and saved."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import write_bytes, write_lines
from bigtom_gen.core.text import one_line

# Each format's way of leaving the date out, so that the same report gives the same file.
FORMATS: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
# In inches, by the columns of a paper that a plot spans.
WIDTHS = {1: 3.25, 2: 6.75}
# A label's dollar signs stay text, and PDF fonts are of the kind that publishers accept.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42, "svg.hashsalt": "0"}
_STYLE |= {"font.size": 8, "axes.titlesize": 8, "axes.spines.top": False, "axes.spines.right": False}


@dataclass(frozen=True)
class Picture:
    """`chart` takes a width in inches."""

    caption: str
    chart: Callable[[float], Figure]

    @matplotlib.rc_context(_STYLE)
    def figure(self, columns: int = 2) -> Figure:
        figure = self.chart(WIDTHS[columns])
        figure.set_label(self.caption)
        return figure

    @matplotlib.rc_context(_STYLE)
    def encoded(self, form: str, columns: int) -> bytes:
        self.figure(columns).savefig(buffer := io.BytesIO(), format=form, dpi=300, metadata=FORMATS[form])
        return buffer.getvalue()


def save_plots(
    plots: Callable[[], Mapping[str, Picture]], folder: Path, forms: Sequence[str], columns: int
) -> list[Path]:
    forms = [form.lower().lstrip(".") for form in forms]
    for form in forms:
        if form not in FORMATS:
            raise InputError(unknown("plot format", form, FORMATS))
    if columns not in WIDTHS:
        raise InputError(f"a plot spans 1 or 2 columns, not {columns!r}.")
    drawn = plots()
    files = {folder / f"{name}.{form}": plot.encoded(form, columns) for name, plot in drawn.items() for form in forms}
    for path, content in files.items():
        write_bytes(path, [content])
    for name, plot in drawn.items():
        write_lines(folder / f"{name}.txt", [one_line(plot.caption)])
    return list(files)
