"""A titled table of texts, and how it is laid out as plain text, Markdown and LaTeX. Whatever it holds stays text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from textwrap import fill

from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from bigtom_gen.stats.estimates import Estimate

WIDTH = 100
_KEPT_SPACE = "\N{BRAILLE PATTERN BLANK}"
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    # After a row's end, [ and * would be read as arguments of \\.
    **{mark: f"{{{mark}}}" for mark in "[]*`"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
}


@dataclass(frozen=True)
class Sheet:
    """The first of `rows` is the header. A row of one cell is a heading, and leading spaces indent a row.

    `measures` is a second line of the header, where the columns hold different things.
    """

    title: str = ""
    notes: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = field(default_factory=list)
    measures: Sequence[str] = ()

    @property
    def header(self) -> list[str]:
        """Both its lines in one."""
        return [", ".join(filter(None, pair)) for pair in zip_longest(self.rows[0], self.measures)]

    @property
    def lines(self) -> list[Sequence[str]]:
        return [*self.rows[:1], *filter(None, [self.measures]), *self.rows[1:]]


def percent(figure: Estimate | None) -> str:
    return f"{100 * figure.value:.1f} [{100 * figure.low:.0f}, {100 * figure.high:.0f}]" if figure else ""


def scaled(figure: Estimate) -> str:
    return f"{figure.value:.2f} [{figure.low:.1f}, {figure.high:.1f}]"


def points(value: float, *interval: float | None) -> str:
    """A difference of two fractions, with its interval if it has one."""
    first, *bounds = (f"{round(100 * each, 1) + 0:+.1f}" for each in (value, *interval) if each is not None)
    return f"{first} [{', '.join(bounds)}]" if bounds else first


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lay out rows of cells: the first column to the left, and the others to the right."""
    grid = RichTable.grid(Column(), *(Column(justify="right") for _ in rows[0][1:]), padding=(0, 2))
    for row in rows:
        # rich would drop the space that keeps a figure in line with one that has a star.
        grid.add_row(*(Text(re.sub(" $", _KEPT_SPACE, cell)) for cell in row))
    lines = Console(width=10**6, force_jupyter=False).render_lines(grid, pad=False)
    return ["".join(part.text for part in line).replace(_KEPT_SPACE, " ").rstrip() for line in lines]


def as_text(sheets: Sequence[Sheet]) -> str:
    def lines(sheet: Sheet) -> Iterator[str]:
        yield from [_printable(sheet.title)] if sheet.title else []
        yield from (fill(_printable(n), WIDTH, break_long_words=False, break_on_hyphens=False) for n in sheet.notes)
        if sheet.rows:
            yield ""
            yield from aligned([list(map(_printable, row)) for row in sheet.lines])

    return "\n\n".join("\n".join(lines(sheet)) for sheet in sheets)


def as_markdown(sheets: Sequence[Sheet]) -> str:
    def blocks(sheet: Sheet) -> Iterator[str]:
        yield from [f"### {escape_markdown(sheet.title)}"] if sheet.title else []
        yield from map(escape_markdown, sheet.notes)
        if sheet.rows:
            cells = _cells([sheet.header, *sheet.rows[1:]], escape_markdown, "**{}**", "&ensp;")
            header, *rows = (f"| {' | '.join(row)} |" for row in cells)
            yield "\n".join([header, "|---" + "|--:" * (len(sheet.rows[0]) - 1) + "|", *rows])

    return "\n\n".join(block for sheet in sheets for block in blocks(sheet))


def as_latex(sheets: Sequence[Sheet]) -> str:
    def lines(sheet: Sheet) -> Iterator[str]:
        if not sheet.rows:
            yield from [rf"\paragraph{{{_latex(sheet.title)}}}"] if sheet.title else []
            yield from (rf"{_latex(note)}\par" for note in sheet.notes)
            return
        rows = [" & ".join(row) + r" \\" for row in _cells(sheet.lines, _latex, r"\emph{{{}}}", r"\enspace{}")]
        rows.insert(2 if sheet.measures else 1, r"\midrule")
        caption = " ".join(_latex(text if text.endswith(".") else f"{text}.") for text in (sheet.title, *sheet.notes))
        yield from (r"\begin{table}[htbp]", r"\centering\footnotesize", rf"\caption{{{caption}}}")
        yield from (rf"\begin{{tabular}}{{l{'r' * (len(sheet.rows[0]) - 1)}}}", r"\toprule", *rows)
        yield from (r"\bottomrule", r"\end{tabular}", r"\end{table}")

    return "\n\n".join([r"% Needs \usepackage{booktabs}.", *("\n".join(lines(sheet)) for sheet in sheets)])


def _cells(
    rows: Sequence[Sequence[str]], escape: Callable[[str], str], heading: str, space: str
) -> Iterator[list[str]]:
    for first, *others in rows:
        label = space * (len(first) - len(first.lstrip())) + escape(first)
        padding = [""] * (len(rows[0]) - 1 - len(others))
        yield [label if others else heading.format(label), *map(escape, others), *padding]


def _printable(text: str) -> str:
    """Line breaks would end a row, and a terminal would obey control codes."""
    return "".join(char if char.isprintable() else " " for char in text)


def escape_markdown(text: str) -> str:
    marks = r"[\\`*_<>|&#~$]|(?<=\])[(:\[]|:(?=//)|^[-+=](?!\d)|[.)](?= )(?<=^\d.)"
    return re.sub(marks, r"\\\g<0>", _printable(text).strip())


def _latex(text: str) -> str:
    escaped = "".join(_LATEX.get(char, char) for char in _printable(text).strip())
    return re.sub(r"(?<![\w-])-(?=\d)", "$-$", escaped).replace("--", "-{}-")
