"""The kinds of picture. Nothing here knows what is plotted. A picture has no title: its caption goes beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from bigtom_gen.stats.estimates import Estimate

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#777777", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
HATCHES = ("", "////", "....", "xxxx")
# In inches: the least width of a panel, and the height of a line and the width of a letter of the text.
PANEL, LINE, LETTER = 1.7, 0.135, 0.062
INK = "#222222"
Points = Sequence[tuple[float, float]]
# x, y, and the bounds of y.
Line = Sequence[tuple[float, ...]]


@dataclass(frozen=True)
class Panel:
    """`bars` goes by the label on the axis, then by colour. `lines` gives a dashed line in some of those colours."""

    title: str
    bars: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    lines: dict[str, float] = field(default_factory=dict)
    chances: set[float] = field(default_factory=set)


@dataclass(frozen=True)
class Climb:
    """`points` have a level, the share solved and the number asked. `horizon` is a level with its bounds."""

    points: Sequence[tuple[int, float, int]]
    curve: Points
    horizon: tuple[float, float, float] | None


def _places(kinds: Sequence[str], order: Sequence[str]) -> dict[str, int]:
    """A kind's place in `order` sets its colour and its place, so those are the same in every picture."""
    return {kind: place for place, kind in enumerate(dict.fromkeys([*order, *kinds])) if kind in kinds}


def _colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def bar_chart(width: float, panels: Sequence[Panel], order: Sequence[str] = (), line_label: str = "") -> Figure:
    labels = list(dict.fromkeys(label for panel in panels for label in panel.bars))
    kinds = _places([kind for panel in panels for bars in panel.bars.values() for kind in bars], order)
    styles = {
        kind: {"facecolor": _colour(place), "hatch": HATCHES[place // len(COLOURS) % len(HATCHES)]}
        for kind, place in kinds.items()
    }
    names = [fill(label, int(min(1.5, width / 3) / LETTER)) for label in labels]
    room = width - LETTER * max(len(line) for name in names for line in name.split("\n"))
    across = max(1, min(len(panels), int(room / PANEL)))
    down = ceil(len(panels) / across)
    row = max(0.1 + 0.11 * len(kinds), 0.05 + LINE * max(name.count("\n") + 1 for name in names))
    handles: list[Any] = [Patch(label=kind, **style) for kind, style in styles.items()]  # type: ignore[arg-type]
    if any(panel.lines for panel in panels):
        handles.append(Line2D([], [], color=INK, linestyle="--", label=line_label))
    if any(panel.chances for panel in panels):
        handles.append(Line2D([], [], color=INK, linestyle=":", linewidth=0.9, label="chance"))
    figure = _figure(width, down * (0.7 + len(labels) * row), handles)
    grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, panel in zip(grid, panels, strict=False):
        _draw_panel(axes, panel, labels, styles)
        axes.set_title(fill(panel.title, int(room / across / LETTER) - 5))
        axes.set_yticks(range(len(labels)), names)
    for axes in grid[len(panels) :]:
        axes.remove()
    return figure


def _draw_panel(axes: Axes, panel: Panel, labels: list[str], styles: Mapping[str, Any]) -> None:
    thickness = 0.8 / len(styles)
    for label, bars in panel.bars.items():
        for kind, bar in bars.items():
            place = labels.index(label) - 0.4 + thickness * (list(styles).index(kind) + 0.5)
            axes.barh(place, 100 * bar.value, thickness * 0.92, **styles[kind])
            axes.plot([100 * bar.low, 100 * bar.high], [place, place], color=INK, linewidth=1)
            # The dot shows a score of zero, which has no bar.
            axes.plot(100 * bar.value, place, "o", color=INK, markersize=2.5, clip_on=False)
    # These lie over the bars, and under their dots and intervals.
    for kind, value in panel.lines.items():
        axes.axvline(100 * value, color="white", linewidth=2.6, zorder=1.4)
        axes.axvline(100 * value, color=styles[kind]["facecolor"], linestyle="--", linewidth=1.4, zorder=1.5)
    for chance in panel.chances:
        axes.axvline(100 * chance, color=INK, linestyle=":", linewidth=0.9, zorder=1.6)
    axes.set(xlim=(0, 101), ylim=(len(labels) - 0.5, -0.5), xticks=range(0, 101, 25), xlabel="% right", axisbelow=True)
    axes.tick_params(axis="y", length=0)


def heat_map(width: float, columns: Mapping[str, Mapping[str, float]]) -> Figure:
    rows = list(dict.fromkeys(row for column in columns.values() for row in column))
    values = 100 * np.array([[column.get(row, np.nan) for column in columns.values()] for row in rows])
    labels = [fill(row.replace("_", "_ "), int(width / 2 / LETTER) + 4).replace("_ ", "_") for row in rows]
    lines, longest = max(label.count("\n") + 1 for label in labels), max(map(len, columns))
    figure = _figure(width, (0.03 + LINE * lines) * len(rows) + LETTER * longest + 0.4)
    axes = figure.subplots()
    mesh = axes.pcolormesh(values, cmap="RdBu", vmin=0, vmax=100, edgecolors="white", linewidth=0.5)
    for (row, column), value in np.ndenumerate(values):
        text, colour = "" if np.isnan(value) else f"{value:.0f}", "white" if abs(value - 50) > 30 else "black"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, fontsize=7)
    axes.set_xticks(np.arange(len(columns)) + 0.5, list(columns), ha="right", rotation_mode="anchor")
    axes.tick_params(axis="x", labelrotation=45 if longest < 25 else 90)
    axes.set_yticks(np.arange(len(rows)) + 0.5, labels, fontsize=7)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label="% right", shrink=min(1.0, 14 / len(rows)))
    return figure


def line_chart(width: float, panels: Mapping[str, Mapping[str, Line]], names: tuple[str, str]) -> Figure:
    kinds = _places([kind for lines in panels.values() for kind in lines], ())
    figure, grid = _panels(width, list(panels), names, _keys(kinds))
    for axes, lines in zip(grid, panels.values(), strict=True):
        for kind, line in lines.items():
            (x, y, low, high), colour = np.array(line, dtype=float).T, _colour(kinds[kind])
            axes.plot(x, y, "o-", color=colour, markersize=3)
            # The wide intervals of a few long episodes would flatten the lines.
            band = np.c_[[*x, *x[::-1]], [*low, *high[::-1]]]
            axes.add_artist(PolyCollection([band], color=colour, alpha=0.15, lw=0))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.margins(y=0.2)
    return figure


def scatter_plot(width: float, panels: Mapping[str, Points], names: tuple[str, str]) -> Figure:
    figure, grid = _panels(width, list(panels), names)
    for axes, points in zip(grid, panels.values(), strict=True):
        places, counts = np.unique(points, axis=0, return_counts=True)
        sizes = 8 + 150 * counts / max(10, counts.max())
        axes.scatter(places[:, 0], places[:, 1], s=sizes, color=COLOURS[0], alpha=0.6, lw=0)
        axes.axline((0, 0), slope=1, color="#777777", linestyle="--", linewidth=1)
    return figure


def accuracy_chart(
    width: float,
    scores: Mapping[str, Mapping[float, Estimate]],
    name: str,
    order: Sequence[str],
    chance: float | None,
    ticks: Sequence[str] = (),
) -> Figure:
    """Accuracy against a quantity on a logarithmic axis or, with `ticks`, against their places."""
    kinds = _places(list(scores), order)
    dotted = [Line2D([], [], color=INK, linestyle=":", linewidth=0.9, label="chance")] if chance else []
    figure, (axes,) = _panels(width, [""], (name, "% right"), [*_keys(kinds), *dotted])
    for number, (kind, place) in enumerate(kinds.items()):
        x, y, low, high = np.array([(x, s.value, s.low, s.high) for x, s in sorted(scores[kind].items())]).T
        x += 0.04 * (number - (len(kinds) - 1) / 2) if ticks else 0
        axes.errorbar(x, 100 * y, 100 * np.array([y - low, high - y]), fmt="o-", ms=3, capsize=2, color=_colour(place))
    if chance:
        axes.axhline(100 * chance, color=INK, linestyle=":", linewidth=0.9, zorder=1)
    if ticks:
        axes.set_xticks(range(len(ticks)), ticks)
    else:
        axes.set_xscale("log", subs=[2, 5])
        axes.xaxis.set_major_formatter(plain := FuncFormatter(lambda value, _: f"{value:g}"))
        left, right = axes.get_xlim()
        axes.xaxis.set_minor_formatter(plain if right < 300 * left else NullFormatter())
    axes.set_ylim(-2, 102)
    return figure


def ladder_chart(width: float, climbs: Mapping[str, Climb], order: Sequence[str]) -> Figure:
    kinds = _places(list(climbs), order)
    figure, (axes,) = _panels(width, [""], ("level", "% solved"), _keys(kinds))
    for share in (50, 80):
        axes.axhline(share, color="#bbbbbb", linewidth=0.8, linestyle="--", zorder=0)
    for name, climb in climbs.items():
        colour, (levels, shares, counts) = _colour(kinds[name]), np.array(climb.points).T
        sizes = 8 + 3 * np.minimum(counts, 60)
        axes.scatter(levels, 100 * shares, s=sizes, color=colour, alpha=0.55, lw=0, clip_on=False)
        axes.plot(*(np.array(climb.curve) * [1, 100]).T, color=colour)
        if climb.horizon:
            level, low, high = climb.horizon
            axes.errorbar(level, 50, xerr=[[level - low], [high - level]], fmt="D", ms=4, capsize=3, color=colour)
    top = max(2, *(level for climb in climbs.values() for level, _, _ in climb.points))
    axes.set(xscale="log", xlim=(0.9, 1.15 * top), ylim=(-3, 103))
    ticks = [2**power for power in range(top.bit_length())]
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.minorticks_off()
    return figure


def _keys(kinds: Mapping[str, int]) -> list[Line2D]:
    return [Line2D([], [], color=_colour(place), marker="o", ms=3, label=kind) for kind, place in kinds.items()]


def _panels(
    width: float, titles: list[str], names: tuple[str, str], handles: Sequence[Any] = ()
) -> tuple[Figure, list[Axes]]:
    across = min(len(titles), int(width / PANEL))
    down = ceil(len(titles) / across)
    figure = _figure(width, down * (1.6 + 0.2 * width), handles)
    grid = list(figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel())
    for place, (axes, title) in enumerate(zip(grid, titles, strict=False)):
        axes.set_title(fill(title, int(width / across / LETTER) - 10))
        axes.set(xlabel=names[0], ylabel="" if place % across else names[1])
    for axes in grid[len(titles) :]:
        axes.remove()
    return figure, grid[: len(titles)]


def _figure(width: float, height: float, handles: Sequence[Any] = ()) -> Figure:
    """The legend of the `handles` adds to the height."""
    # The space keeps a label that begins with an underscore from being dropped.
    names = [f" {fill(handle.get_label(), int((min(width, 3.3) - 0.7) / LETTER))}" for handle in handles]
    lines = [name.split("\n") for name in names] or [[""]]
    across = max(1, int(width / (0.55 + LETTER * max(len(line) for own in lines for line in own))))
    legend = 0.15 + ceil(len(names) / across) * (0.05 + LINE * max(map(len, lines))) if names else 0
    figure = Figure(figsize=(width, height + legend), layout="constrained")
    if names:
        figure.legend(handles, names, loc="outside lower center", ncols=across, frameon=False, columnspacing=1)
    return figure
