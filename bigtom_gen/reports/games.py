"""The sheets of runs of `bigtom play`."""

from collections.abc import Iterator, Sequence

from bigtom_gen.core.grouping import grouped
from bigtom_gen.families.suites import Layout
from bigtom_gen.reports.series import Series
from bigtom_gen.reports.sheets import Sheet, percent
from bigtom_gen.reports.tables import JOINT, Table, headline
from bigtom_gen.store.plays import Measure, MeasureCell, Play

TRANSCRIPTS = 60
SAYING = (
    "What the model says about beliefs, and how far its moves follow them. The rows are on different scales and tasks, "
    "so compare them between models, not with each other."
)


def shown(figure: MeasureCell | None) -> str:
    if not figure:
        return ""
    scale, *digits = {"share": (100, 1, 0), "number": (1, 2, 2), "count": (1, 0, 0)}[figure.form]
    value, *bounds = (
        f"{round(scale * each, places) + 0:.{places}f}"
        for each, places in zip((figure.value, figure.low, figure.high), (*digits, digits[1]), strict=True)
        if each is not None
    )
    return f"{value} [{', '.join(bounds)}]" if bounds else value


def title_of(play: Play) -> str:
    return f"{play.manifest.game} ({play.path}{', INCOMPLETE' if play.missing else ''})"


def game_sheets(play: Play) -> Iterator[Sheet]:
    manifest = play.manifest
    options = (f"{name} {value}" for name, value in manifest.options.items() if not isinstance(value, dict | None))
    notes = [
        f"Players: {', '.join(manifest.players)}." + (f" Judge: {manifest.judge}." if manifest.judge else ""),
        f"{len(play.episodes)} episodes, with seed {manifest.seed}, {', '.join(options)}.",
        "Intervals are over episodes, and 95% unless a table says otherwise.",
    ]
    yield Sheet(title_of(play), notes)
    for measure in play.measures:
        yield Sheet(f"{manifest.game}: {measure.title}", [measure.note], _grid(measure))


def _grid(measure: Measure) -> list[list[str]]:
    columns = list(dict.fromkeys(name for row in measure.rows for name in row.cells))
    grid = [[measure.axes[0] if measure.axes and not measure.points else "", *columns]]
    for player, rows in grouped(measure.rows, lambda row: row.player).items():
        grid += [[player], *([f"  {row.label}", *(shown(row.cells.get(name)) for name in columns)] for row in rows)]
    return grid


def transcript_sheets(play: Play) -> Iterator[Sheet]:
    for episode in play.episodes[:TRANSCRIPTS]:
        arm = f", {episode.arm}" if episode.arm else ""
        yield Sheet(f"{title_of(play)}: episode {episode.number + 1}{arm}", episode.transcript)
    if len(play.episodes) > TRANSCRIPTS:
        yield Sheet(notes=[f"These are the first {TRANSCRIPTS}. All are in {play.path / 'episodes.jsonl'}."])


def saying_sheets(layouts: dict[Series, Layout], tables: Sequence[Table], plays: Sequence[Play]) -> Iterator[Sheet]:
    """A model is known by its label or its spec."""
    for model, own in grouped(zip(layouts, tables, strict=True), lambda pair: pair[1].model).items():
        spec, played = own[0][0].spec, []
        for play in plays:
            labels = [label for label, used in play.manifest.models.items() if spec and spec.is_same(label, used.spec)]
            figures = [
                [f"  {figure.beside} ({row.label})", shown(figure)]
                for measure in play.measures
                for row in measure.rows
                for figure in row.cells.values()
                if figure.beside and row.player in labels
            ]
            played += [[title_of(play)], *figures] if figures else []
        grid = [["measure", model]]
        for series, table in own:
            joint = (row for row in headline(table.rows, layouts[series]) if JOINT in row.cells)
            grid += [[f"{table.split}, {table.suite}, {table.method}"], ["  Says: accuracy", percent(table.accuracy)]]
            grid += ([f"  Says: {row.title}, joint", percent(row.cells[JOINT])] for row in joint)
        if played:
            yield Sheet(f"Saying and doing: {model}", [SAYING], [*grid, *played])
