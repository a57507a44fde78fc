"""A causal graph as an SVG picture, with causes above their effects."""

from html import escape
from statistics import fmean

import networkx as nx

from bigtom_gen.core.yaml_files import label
from bigtom_gen.families.causal.graph import Graph

_LETTER, _HEIGHT, _GAP, _ROW, _MARGIN = 7.4, 26, 16, 62, 14
# By a node's or an arrow's bend's name: the middle of its top.
_Places = dict[object, tuple[float, float]]


def draw_graph(graph: Graph) -> str:
    """A variable that conditions set is filled. One with neither cause nor effect is only wording, and is left out."""
    causes: nx.DiGraph[str] = nx.DiGraph()
    for name, parents in graph.causes.items():
        causes.add_node(name)
        causes.add_edges_from((parent, name) for parent in parents)
    causes.remove_nodes_from(list(nx.isolates(causes)) if causes.edges else [])
    routes, places, left = _routes(causes), _Places(), float(_MARGIN)
    for part in sorted(nx.weakly_connected_components(causes), key=lambda part: -len(part)):
        places |= (own := _laid_out([route for route in routes if route[0][0] in part], part, left))
        left = max(x + _width(node) / 2 for node, (x, _) in own.items()) + 2 * _GAP
    width, height = round(left), round(max(y for _, y in places.values()) + _HEIGHT + _MARGIN)
    shapes = [_arrow([places[node] for node, _ in route]) for route in routes]
    shapes += [_box(graph, name, *places[name]) for name in causes]
    told = "; ".join(f"{effect} depends on {cause}" for cause, effect in causes.edges)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" aria-label="{escape(told)}" font-family="monospace" font-size="12">'
        '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">'
        '<path d="M0 0L8 4L0 8z" fill="#555"/></marker><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(shapes)}</svg>"
    )


def _routes(causes: "nx.DiGraph[str]") -> list[list[tuple[object, int]]]:
    """Each arrow's nodes with their rows. One that skips rows has a bend in each, so that it passes no box."""
    rows = {name: row for row, names in enumerate(nx.topological_generations(causes)) for name in names}
    for name in (name for name in causes if not causes.in_degree(name) and causes.out_degree(name)):
        rows[name] = min(rows[effect] for effect in causes[name]) - 1
    return [
        [(a, rows[a]), *(((a, b, row), row) for row in range(rows[a] + 1, rows[b])), (b, rows[b])]
        for a, b in causes.edges
    ]


def _laid_out(routes: list[list[tuple[object, int]]], names: set[str], left: float) -> _Places:
    """Sweeps down and up put each node near the mean of its neighbours, which undoes most crossings."""
    links = nx.Graph([(route[n][0], route[n + 1][0]) for route in routes for n in range(len(route) - 1)])
    row_of: dict[object, int] = dict(pair for route in routes for pair in route) or dict.fromkeys(names, 0)
    rows = [[node for node in row_of if row_of[node] == row] for row in sorted(set(row_of.values()))]
    across = dict.fromkeys(row_of, 0.0)
    for row in [*rows, *rows[::-1]] * 3:
        row.sort(key=lambda node: fmean(across[other] for other in links[node]) if node in links else 0)
        edge = -sum(_width(node) + _GAP for node in row) / 2
        for node in row:
            across[node], edge = edge + _width(node) / 2, edge + _width(node) + _GAP
    left -= min(x - _width(node) / 2 for node, x in across.items())
    return {node: (left + x, _MARGIN + _ROW * row_of[node]) for node, x in across.items()}


def _width(node: object) -> float:
    return _LETTER * len(node) + 16 if isinstance(node, str) else 0


def _arrow(points: list[tuple[float, float]]) -> str:
    (x, y), path = points[0], ""
    start = f"M{x:.0f} {y + _HEIGHT:.0f}"
    for number, (next_x, next_y) in enumerate(points[1:], 2):
        path += f"L{next_x:.0f} {next_y:.0f}" + (f"v{_HEIGHT}" if number < len(points) else "")
    return f'<path d="{start}{path}" fill="none" stroke="#555" stroke-linejoin="round" marker-end="url(#tip)"/>'


def _box(graph: Graph, name: str, x: float, y: float) -> str:
    values, mechanism = graph.values[name], graph.variables[name].mechanism
    is_set = graph.is_free(name) and len(values) > 1
    about = f"is {mechanism}" if mechanism else f"is set to {', '.join(map(label, values))}" if is_set else "is fixed"
    return (
        f'<g><title>{escape(f"{name} {about}")}</title><rect x="{x - _width(name) / 2:.0f}" y="{y:.0f}" '
        f'width="{_width(name):.0f}" height="{_HEIGHT}" rx="6" fill="{"#ffe58a" if is_set else "white"}" '
        f'stroke="#333"/><text x="{x:.0f}" y="{y + 17:.0f}" text-anchor="middle">{escape(name)}</text></g>'
    )
