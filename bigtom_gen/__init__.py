"""Generate Theory-of-Mind tests for language models, and run them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bigtom_gen.analysis.audit.runner import audit
    from bigtom_gen.analysis.circularity.crossing import cross_evaluate
    from bigtom_gen.analysis.circularity.runner import circularity
    from bigtom_gen.analysis.hardening.runner import harden
    from bigtom_gen.analysis.reports.report import report
    from bigtom_gen.arena.runner import play
    from bigtom_gen.arena.social.agent import SToM
    from bigtom_gen.errors import BigtomError, Incomplete, InputError, Waiting
    from bigtom_gen.evaluation.recovery import load_run
    from bigtom_gen.evaluation.runner import evaluate
    from bigtom_gen.export.runner import export_split, import_split
    from bigtom_gen.generation.checking import check_template
    from bigtom_gen.generation.retelling import retell
    from bigtom_gen.generation.runner import generate
    from bigtom_gen.models.calls import Settings
    from bigtom_gen.models.dispatch import Dispatch
    from bigtom_gen.splits.store import expand, load_split
    from bigtom_gen.training.runner import train
    from bigtom_gen.web.runner import review, study

__all__ = [
    "BigtomError",
    "Dispatch",
    "Incomplete",
    "InputError",
    "SToM",
    "Settings",
    "Waiting",
    "audit",
    "check_template",
    "circularity",
    "cross_evaluate",
    "evaluate",
    "expand",
    "export_split",
    "generate",
    "harden",
    "import_split",
    "load_run",
    "load_split",
    "play",
    "report",
    "retell",
    "review",
    "study",
    "train",
]

# Names load on first use, so that `bigtom --help` pays for none of them.
_HOMES = {
    "analysis.audit.runner": ("audit",),
    "analysis.circularity.runner": ("circularity",),
    "analysis.circularity.crossing": ("cross_evaluate",),
    "analysis.hardening.runner": ("harden",),
    "analysis.reports.report": ("report",),
    "arena.runner": ("play",),
    "arena.social.agent": ("SToM",),
    "errors": ("BigtomError", "Incomplete", "InputError", "Waiting"),
    "evaluation.runner": ("evaluate",),
    "evaluation.recovery": ("load_run",),
    "export.runner": ("export_split", "import_split"),
    "generation.checking": ("check_template",),
    "generation.retelling": ("retell",),
    "generation.runner": ("generate",),
    "models.calls": ("Settings",),
    "models.dispatch": ("Dispatch",),
    "splits.store": ("expand", "load_split"),
    "training.runner": ("train",),
    "web.runner": ("review", "study"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
