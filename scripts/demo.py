"""A real model beside solvers that only count words, on BigToM's design and on ours."""

import argparse
import sys
from pathlib import Path
from textwrap import fill

import bigtom_gen
from bigtom_gen.reports.sheets import aligned
from bigtom_gen.stats.estimates import Estimate

# Each suite's questions on true and false beliefs. The model gets two of them from each of some scenarios.
ASKED = {"paper": "1_forward_belief_*_belief", "robust": "forward_belief_*"}
SAMPLE = {"limit": 20, "per_scenario": 2}
MEANING = (
    "Chance is 50. The solver knows nothing of minds: it learns from other scenarios which words go with the key. "
    "Whatever it scores above 50 can be had without understanding, by a language model too. `paper` is BigToM's "
    "design, and `robust` crosses its conditions so that words give nothing away."
)


def shown(score: Estimate) -> str:
    return f"{100 * score.value:.0f} [{100 * score.low:.0f}, {100 * score.high:.0f}]"


def main(model: str, folder: Path) -> None:
    runs, solvers = [], []
    for suite, conditions in ASKED.items():
        print(f"Asking {suite}, and trying the solvers on it.", file=sys.stderr)
        chosen = {"suite": suite, "conditions": conditions}
        runs.append(bigtom_gen.evaluate("builtin", model, folder / suite, **SAMPLE, **chosen))
        tried = bigtom_gen.audit("builtin", encoder=False, **chosen).inferences["forward_belief"]
        solvers.append(max((score.accuracy for score in tried.solvers.values()), key=lambda score: score.value))
    report = bigtom_gen.report(runs)
    (folder / "report.html").write_text(report.to_html(), encoding="utf-8")
    tables = [[table for table in report.tables if table.suite == suite][-1] for suite in ASKED]
    rows = [
        ["What does the person believe?", *ASKED],
        ["The best solver that counts words", *map(shown, solvers)],
        [tables[0].model, *(shown(table.accuracy) for table in tables)],
    ]
    print("", *aligned(rows), "", fill(f"Percent right, with 95% intervals. {MEANING}", 100), sep="\n")
    print(f"\nOpen {folder / 'report.html'} for the plots, the human figures and the items that the model failed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="SmolLM2-360M=hf/HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/demo"))
    given = parser.parse_args()
    try:
        main(given.model, given.output)
    except bigtom_gen.BigtomError as error:
        sys.exit(str(error))
