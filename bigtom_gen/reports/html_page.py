"""A report as one HTML page that loads nothing."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bigtom_gen.core.files import release
from bigtom_gen.reports.failures import Shown
from bigtom_gen.reports.findings import Findings
from bigtom_gen.reports.pictures import WIDTHS, Picture
from bigtom_gen.reports.sections import build_sections
from bigtom_gen.reports.sheets import Sheet

ASSETS = Path(__file__).with_name("assets")
TITLES = {
    "overview": "Overview",
    "horizons": "Horizons",
    "benchmarks": "Benchmarks",
    "scores": "Scores",
    "studies": "Studies with people",
    "saying": "Saying and doing",
    "games": "Games",
    "comparisons": "Paired comparisons",
    "effects": "Effects within a model",
    "position": "Position bias",
    "distances": "Distance from published figures",
    "usage": "Tokens and cost",
    "transcripts": "Transcripts",
}


def report_page(report: Findings, plots: Mapping[str, Picture]) -> str:
    sections = build_sections(report, list(TITLES))
    runs = [*(each.run for each in report.tables), *(each.run for each in report.studies)]
    return page_of(
        [*runs, *(str(each.path) for each in report.plays)],
        [(name, title, sections[name]) for name, title in TITLES.items() if name in sections],
        plots,
        report.warnings,
        _failures(report) if report.tables else None,
    )


def page_of(
    runs: Iterable[str],
    sections: Sequence[tuple[str, str, list[Sheet]]],
    plots: Mapping[str, Picture],
    notes: Sequence[str] = (),
    failures: dict[str, Any] | None = None,
) -> str:
    """Each section has its anchor and its title."""
    script = (ASSETS / "failures.js").read_text(encoding="utf-8")
    environment = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(
        release=release(),
        runs=dict.fromkeys(runs),
        notes=notes,
        plots=[
            (name, plot.caption, *(b64encode(plot.encoded("svg", columns)).decode() for columns in WIDTHS))
            for name, plot in plots.items()
        ],
        sections=sections,
        has_items=bool(failures),
        failures=failures or {"texts": [], "rows": []},
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _failures(report: Findings) -> dict[str, Any]:
    """Each text is stored once and referred to by number, since a scenario's items share most of their sentences."""
    texts: dict[str, int] = {}

    def number(text: str | None) -> int:
        return texts.setdefault(text or "", len(texts))

    def side(item: Shown) -> list[Any]:
        said = map(number, (item.condition, item.status, item.reasoning, item.reply))
        shown = [*map(number, item.sentences)], item.marked, [*map(number, item.options)]
        return [*said, *shown, item.key, item.choice, [+item.correct, number(item.expected), number(item.parsed)]]

    rows = [
        [
            *map(number, (each.series, f"{each.split}, {each.suite}", each.inference, each.item_id)),
            {name: number(level) for name, level in each.factors.items()},
            *(side(item) for item in (each.failed, each.matched) if item),
        ]
        for each in report.failures()
    ]
    return {"texts": list(texts), "rows": rows}
