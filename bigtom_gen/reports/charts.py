"""The kinds of picture, and saving them. Nothing here knows what is plotted."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import write_bytes
from bigtom_gen.stats.estimates import Estimate

# Each format's way of leaving the date out, so that the same report gives the same file.
FORMATS: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#777777")
HATCHES = ("", "////", "....", "xxxx")
PANELS_ACROSS = 3
Points = Sequence[tuple[float, float]]
# x, y, and the bounds of y.
Line = Sequence[tuple[float, ...]]
# A label's dollar signs stay text, and PDF fonts are of the kind that publishers accept.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 9, "pdf.fonttype": 42, "svg.hashsalt": "0"}


@dataclass(frozen=True)
class Panel:
    """`bars` goes by the label on the axis, then by colour. `lines` gives a dashed line in some of those colours."""

    title: str
    bars: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    lines: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Climb:
    """`points` have a level, the share solved and the number asked. `horizon` is a level with its bounds."""

    points: Sequence[tuple[int, float, int]]
    curve: Points
    horizon: tuple[float, float, float] | None


@matplotlib.rc_context(_STYLE)
def bar_chart(title: str, panels: Sequence[Panel], note: str, line_label: str = "") -> Figure:
    labels = list(dict.fromkeys(label for panel in panels for label in panel.bars))
    kinds = list(dict.fromkeys(kind for panel in panels for bars in panel.bars.values() for kind in bars))
    styles = {
        kind: {"facecolor": COLOURS[index % len(COLOURS)], "hatch": HATCHES[index // len(COLOURS) % len(HATCHES)]}
        for index, kind in enumerate(kinds)
    }
    across, down = min(PANELS_ACROSS, len(panels)), ceil(len(panels) / PANELS_ACROSS)
    width = max(6.5, 2.6 * across + 0.07 * min(36, max(map(len, labels))) + 0.3)
    height = down * (0.75 + len(labels) * (0.16 + 0.15 * len(kinds))) + 1.1 + 0.2 * ceil(len(kinds) / 4)
    figure = _figure(title, note, width, height)
    grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, panel in zip(grid, panels, strict=False):
        _draw_panel(axes, panel, labels, styles)
    for axes in grid[len(panels) :]:
        axes.remove()
    handles: list[Any] = [Patch(label=fill(kind, 36), **style) for kind, style in styles.items()]  # type: ignore[arg-type]
    if any(panel.lines for panel in panels):
        handles.append(Line2D([], [], color="black", linestyle="--", label=line_label))
    # The space keeps a label that begins with an underscore from being dropped.
    names = [f" {handle.get_label()}" for handle in handles]
    figure.legend(handles, names, loc="outside lower center", ncols=min(4, int(width // 2.4)), frameon=False)
    return figure


def _draw_panel(axes: Axes, panel: Panel, labels: list[str], styles: Mapping[str, Any]) -> None:
    thickness = 0.8 / len(styles)
    for label, bars in panel.bars.items():
        for kind, bar in bars.items():
            place = labels.index(label) - 0.4 + thickness * (list(styles).index(kind) + 0.5)
            axes.barh(place, 100 * bar.value, thickness * 0.92, **styles[kind])
            axes.plot([100 * bar.low, 100 * bar.high], [place, place], color="#222222", linewidth=1)
            # The dot shows a score of zero, which has no bar.
            axes.plot(100 * bar.value, place, "o", color="#222222", markersize=2.5, clip_on=False)
    for kind, value in panel.lines.items():
        axes.axvline(100 * value, color="white", linewidth=3)
        axes.axvline(100 * value, color=styles[kind]["facecolor"], linestyle="--", linewidth=1.6)
    axes.set(xlim=(0, 101), ylim=(len(labels) - 0.5, -0.5), xticks=range(0, 101, 25), xlabel="% right", axisbelow=True)
    axes.set_title(fill(panel.title, 32), fontsize=9)
    axes.set_yticks(range(len(labels)), [fill(label, 36) for label in labels])
    axes.grid(axis="x", color="#dddddd")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)


@matplotlib.rc_context(_STYLE)
def heat_map(title: str, columns: Mapping[str, Mapping[str, float]], note: str) -> Figure:
    rows = list(dict.fromkeys(row for column in columns.values() for row in column))
    values = 100 * np.array([[column.get(row, np.nan) for column in columns.values()] for row in rows])
    width = max(6.5, 0.075 * max(map(len, rows)) + 0.6 * len(columns) + 2.2)
    figure = _figure(title, note, width, 0.2 * len(rows) + 0.05 * min(36, max(map(len, columns))) + 1.4)
    axes = figure.subplots()
    mesh = axes.pcolormesh(values, cmap="RdBu", vmin=0, vmax=100, edgecolors="white", linewidth=0.5)
    for (row, column), value in np.ndenumerate(values):
        text, colour = "" if np.isnan(value) else f"{value:.0f}", "white" if abs(value - 50) > 30 else "black"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, fontsize=8)
    names = [fill(name, 36) for name in columns]
    axes.set_xticks(np.arange(len(columns)) + 0.5, names, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows, fontsize=8)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label="% right", shrink=min(1.0, 14 / len(rows)))
    return figure


@matplotlib.rc_context(_STYLE)
def line_chart(title: str, panels: Mapping[str, Mapping[str, Line]], names: tuple[str, str], note: str) -> Figure:
    figure, grid = _side_by_side(title, list(panels), names, note)
    kinds = list(dict.fromkeys(kind for lines in panels.values() for kind in lines))
    for axes, lines in zip(grid, panels.values(), strict=True):
        for kind, line in lines.items():
            (x, y, low, high), colour = np.array(line, dtype=float).T, COLOURS[kinds.index(kind) % len(COLOURS)]
            axes.plot(x, y, "o-", color=colour, markersize=3, label=kind)
            # The wide intervals of a few long episodes would flatten the lines.
            axes.add_artist(
                PolyCollection([np.c_[[*x, *x[::-1]], [*low, *high[::-1]]]], color=colour, alpha=0.15, lw=0)
            )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.margins(y=0.2)
        axes.legend(frameon=False)
    return figure


@matplotlib.rc_context(_STYLE)
def scatter_plot(title: str, panels: Mapping[str, Points], names: tuple[str, str], note: str) -> Figure:
    figure, grid = _side_by_side(title, list(panels), names, note)
    for axes, points in zip(grid, panels.values(), strict=True):
        places, counts = np.unique(points, axis=0, return_counts=True)
        axes.scatter(
            places[:, 0], places[:, 1], s=8 + 150 * counts / max(10, counts.max()), color=COLOURS[0], alpha=0.6, lw=0
        )
        axes.axline((0, 0), slope=1, color="#777777", linestyle="--", linewidth=1)
    return figure


@matplotlib.rc_context(_STYLE)
def ladder_chart(title: str, climbs: Mapping[str, Climb], note: str) -> Figure:
    figure = _figure(title, note, 6.5, 4)
    axes = figure.subplots()
    for share in (50, 80):
        axes.axhline(share, color="#bbbbbb", linewidth=0.8, linestyle="--", zorder=0)
    for number, (name, climb) in enumerate(climbs.items()):
        colour, (levels, shares, counts) = COLOURS[number % len(COLOURS)], np.array(climb.points).T
        axes.scatter(
            levels, 100 * shares, s=8 + 4 * np.minimum(counts, 60), color=colour, alpha=0.55, lw=0, clip_on=False
        )
        axes.plot(*(np.array(climb.curve) * [1, 100]).T, color=colour, label=f" {fill(name, 36)}")
        if climb.horizon:
            level, low, high = climb.horizon
            axes.errorbar(level, 50, xerr=[[level - low], [high - level]], fmt="D", ms=4, capsize=3, color=colour)
    top = max(2, *(level for climb in climbs.values() for level, _, _ in climb.points))
    axes.set(xscale="log", xlim=(0.9, 1.15 * top), ylim=(-3, 103), xlabel="level", ylabel="% solved")
    ticks = [2**power for power in range(top.bit_length())]
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _side_by_side(title: str, panels: list[str], names: tuple[str, str], note: str) -> tuple[Figure, list[Axes]]:
    figure = _figure(title, note, max(6.5, 3.2 * len(panels)), 3.8)
    grid = list(figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0])
    for axes, panel in zip(grid, panels, strict=True):
        axes.set_title(fill(panel, 40), fontsize=9)
        axes.set_xlabel(names[0])
        axes.spines[["top", "right"]].set_visible(False)
    grid[0].set_ylabel(names[1])
    return figure, grid


def _figure(title: str, note: str, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained", label=f"{title}. {note}")
    figure.suptitle("\n".join(fill(text, int(width * 14)) for text in (title, note)), fontsize=9)
    return figure


@matplotlib.rc_context(_STYLE)
def encode(figure: Figure, form: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=form, dpi=160, metadata=FORMATS[form])
    return buffer.getvalue()


def save_plots(plots: Callable[[], Mapping[str, Figure]], folder: Path, formats: Sequence[str]) -> list[Path]:
    forms = [form.lower().lstrip(".") for form in formats]
    for form in forms:
        if form not in FORMATS:
            raise InputError(unknown("plot format", form, FORMATS))
    files = {folder / f"{name}.{form}": encode(plot, form) for name, plot in plots().items() for form in forms}
    for path, content in files.items():
        write_bytes(path, [content])
    return list(files)
