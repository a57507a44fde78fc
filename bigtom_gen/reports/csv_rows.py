"""A report as CSV, with one figure a row."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from bigtom_gen.reports.findings import Findings
from bigtom_gen.reports.forms import Record, csv_of
from bigtom_gen.reports.horizons import Horizon
from bigtom_gen.reports.studies import Study
from bigtom_gen.reports.tables import JOINT, Cells, Table
from bigtom_gen.store.plays import Play

_SERIES = ("run", "split", "suite", "item_set", "model", "method", "scoring", "complete")
_FIGURE = ("value", "low", "high", "scenarios", "p", "p_holm")


def as_csv(report: Findings) -> str:
    records = list(_records(report))
    factors = dict.fromkeys(name for record in records for name in record if name.startswith("factor_"))
    columns = ["section", "series", *_SERIES, "settings", "versus", "inference", *factors, "measure", *_FIGURE]
    return csv_of(records, [*columns, *(["system"] if any(table.system for table in report.tables) else [])])


def _records(report: Findings) -> Iterator[Record]:
    about = {(table.item_set, table.name): _about(table) for table in report.tables}
    for table, usage in zip(report.tables, report.usage, strict=True):
        yield from _of_table(table)
        counts = {name: getattr(usage, name) for name in ("calls", "input_tokens", "output_tokens", "cost")}
        yield from _figures(_about(table) | {"section": "usage"}, counts)
    for section, comparisons in [("comparisons", report.comparisons), ("effects", report.effects)]:
        for each in comparisons:
            versus = f"{each.first} minus {each.second}" if each.within else each.second
            base = about[each.item_set, each.within or each.first] | {"section": section, "versus": versus}
            yield from (*_figures(base, {"accuracy": each.overall}), *_rows(base, each.rows))
    for pair in report.benchmarks.agreement if report.benchmarks else ():
        base = {"section": "benchmarks", "split": pair.first, "versus": pair.second}
        yield from _figures(base, {"tau": pair.tau, "models": pair.models})
    for horizon in report.horizons:
        yield from _of_horizon(horizon)
    for step in report.horizon_ratios:
        base = {"section": "horizons", "series": step.first, "versus": step.second, "inference": step.ladder}
        yield base | {"measure": "ratio"} | {name: getattr(step.ratio, name) for name in _FIGURE if name != "scenarios"}
    for study in report.studies:
        yield from _of_study(study)
    for play in report.plays:
        yield from _of_play(play)
    for far in report.distances:
        base = about[far.item_set, far.series] | {"section": "distances", "versus": far.reference}
        yield from (*_figures(base, {"mean_absolute": far.mean_absolute}), *_rows(base, far.rows))


def _about(table: Table) -> Record:
    settings = json.dumps(table.settings, ensure_ascii=False)
    system = {"system": table.system} if table.system else {}
    return {"series": table.name, "settings": settings} | system | {name: getattr(table, name) for name in _SERIES}


def _of_table(table: Table) -> Iterator[Record]:
    base = _about(table) | {"section": "scores"}
    yield from _figures(base, {"accuracy": table.accuracy, "accuracy_answered": table.accuracy_answered})
    yield from _figures(base, {"majority": table.majority, "consistency": table.consistency})
    yield from _rows(base, table.rows)
    yield from _figures(base | {"section": "ratings"}, table.ratings)
    yield from _figures(base | {"section": "statuses"}, table.statuses)
    yield from _figures(base | {"section": "position"}, vars(table.position))


def _of_horizon(horizon: Horizon) -> Iterator[Record]:
    """A level that lies outside those tried is empty, and its measure says on which side."""
    base = {name: getattr(horizon, name) for name in ("series", "run", "suite", "model", "method", "complete")}
    base |= {"section": "horizons", "inference": horizon.ladder}
    for name, found in {"half": horizon.half, "most": horizon.most}.items():
        measure = name if found.place == "within" else f"{name}_{found.place}"
        yield base | {"measure": measure, "value": found.level, "low": found.low, "high": found.high}
    names = ("input_tokens_per_solved", "output_tokens_per_solved", "twin_gap")
    yield from _figures(base, {name: getattr(horizon, name) for name in names})


def _of_study(study: Study) -> Iterator[Record]:
    base = {"series": "humans", "model": "humans", "run": study.run, "split": study.split, "suite": study.suite}
    yield from _figures(base | {"section": "participants"}, study.participants)
    yield from _figures(base | {"section": "studies"}, {"accuracy": study.accuracy})
    for record in _rows(base | {"section": "studies"}, study.rows):
        yield record | ({"measure": "joint_estimated"} if record["measure"] == JOINT else {})
    yield from _figures(base | {"section": "ratings"}, study.ratings)
    for split, means in study.quality.items():
        yield from _figures(base | {"section": "quality", "split": split}, means)
    for name, agreement in study.agreement.items():
        yield from _figures(base | {"section": "agreement"}, {f"{name}_{k}": v for k, v in vars(agreement).items()})


def _of_play(play: Play) -> Iterator[Record]:
    """The game stands for the suite, and episodes for scenarios."""
    base = {"section": "games", "run": str(play.path), "suite": play.manifest.game, "complete": not play.missing}
    for measure in play.measures:
        for row in measure.rows:
            own = base | {
                "series": row.player,
                "model": row.player,
                "inference": measure.title,
                "factor_row": row.label,
            }
            for name, cell in row.cells.items():
                yield own | {"measure": name, "scenarios": cell.episodes} | cell.model_dump(include=set(_FIGURE))


def _rows(base: Record, rows: Sequence[Cells[Any]]) -> Iterator[Record]:
    for row in rows:
        factors = {f"factor_{name}": level for name, level in row.factors.items()}
        yield from _figures(base | {"inference": row.inference} | factors, row.cells)


def _figures(base: Record, figures: dict[str, Any]) -> Iterator[Record]:
    """A figure is a number or an estimate."""
    for measure, figure in figures.items():
        if figure is not None:
            values = [figure] if isinstance(figure, int | float) else figure.to_record().values()
            yield base | {"measure": measure} | dict(zip(_FIGURE, values, strict=False))
