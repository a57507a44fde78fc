"""Generate Theory-of-Mind tests for language models, and run them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bigtom_gen.analysis.audit.runner import Audit, audit
    from bigtom_gen.analysis.report import Report, report
    from bigtom_gen.errors import BigtomError, Incomplete, InputError, Waiting
    from bigtom_gen.evaluation.runner import evaluate
    from bigtom_gen.evaluation.runs import Run, load_run
    from bigtom_gen.generation.runner import generate
    from bigtom_gen.models.calls import Settings
    from bigtom_gen.records import Item, Scenario
    from bigtom_gen.splits.bigtom_csv import import_bigtom
    from bigtom_gen.splits.store import Split, expand, load_split

__all__ = [
    "Audit",
    "BigtomError",
    "Incomplete",
    "InputError",
    "Item",
    "Report",
    "Run",
    "Scenario",
    "Settings",
    "Split",
    "Waiting",
    "audit",
    "evaluate",
    "expand",
    "generate",
    "import_bigtom",
    "load_run",
    "load_split",
    "report",
]

# Names load on first use, so that `bigtom --help` pays for none of them.
_HOMES = {
    "analysis.audit.runner": ("Audit", "audit"),
    "analysis.report": ("Report", "report"),
    "errors": ("BigtomError", "Incomplete", "InputError", "Waiting"),
    "evaluation.runner": ("evaluate",),
    "evaluation.runs": ("Run", "load_run"),
    "generation.runner": ("generate",),
    "models.calls": ("Settings",),
    "records": ("Item", "Scenario"),
    "splits.bigtom_csv": ("import_bigtom",),
    "splits.store": ("Split", "expand", "load_split"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
