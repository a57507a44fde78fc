"""A report as one HTML page that loads nothing."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bigtom_gen.analysis.reports.charts import encode
from bigtom_gen.analysis.reports.failures import Shown
from bigtom_gen.analysis.reports.report import Report
from bigtom_gen.analysis.reports.sections import build_sections
from bigtom_gen.files import release

ASSETS = Path(__file__).with_name("assets")
TITLES = {
    "overview": "Overview",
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


def as_page(report: Report) -> str:
    sections = build_sections(report, list(TITLES))
    script = (ASSETS / "failures.js").read_text(encoding="utf-8")
    environment = Environment(loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(
        release=release(),
        runs=dict.fromkeys(
            [
                *(each.run for each in report.tables),
                *(each.run for each in report.studies),
                *(str(each.path) for each in report.plays),
            ]
        ),
        notes=report.warnings,
        plots=[(plot.get_label(), b64encode(encode(plot, "svg")).decode()) for plot in report.plots.values()],
        sections=[(name, title, sections[name]) for name, title in TITLES.items() if name in sections],
        has_items=bool(report.tables),
        failures=_failures(report),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _failures(report: Report) -> dict[str, Any]:
    """Each text is stored once and referred to by number, since a scenario's items share most of their sentences."""
    texts: dict[str, int] = {}

    def number(text: str | None) -> int:
        return texts.setdefault(text or "", len(texts))

    def side(item: Shown) -> list[Any]:
        said = map(number, (item.condition, item.status, item.reasoning, item.reply))
        return [*said, [*map(number, item.sentences)], item.marked, [*map(number, item.options)], item.key, item.choice]

    rows = [
        [
            *map(number, (each.series, f"{each.split}, {each.suite}", each.inference, each.item_id)),
            *(side(item) for item in (each.failed, each.matched) if item),
        ]
        for each in report.failures()
    ]
    return {"texts": list(texts), "rows": rows}
