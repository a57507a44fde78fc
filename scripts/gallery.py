"""Print docs/gallery.md: `builtin` under every condition of `paper`, and examples of the other suites."""

from itertools import pairwise

import bigtom_gen
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.seeds import shuffled

SUITES = ("paper", "robust", "second-order", "desire", "emotion", "intention", "alterations", "nested", "dialogue")
# Of each inference of the other suites.
SHOWN = 4
LADDERS = ("mail", "persuasion", "errands", "nested")


def _quoted(text: str) -> list[str]:
    pairs = pairwise([*text.split("\n"), ""])
    return [f"> {line}".rstrip() + "<br>" * bool(line and after) for line, after in pairs]


def gallery() -> str:
    split = bigtom_gen.load_split("builtin")
    split.scenarios = [next(scenario for scenario in split.scenarios if all(scenario.slots.values()))]
    lines = [
        "# Gallery",
        "",
        f"Scenario `{split.scenarios[0].id}` of `builtin` under every condition of `paper` and `alterations`, and",
        "examples of each inference of the other suites. The key is in bold. This page is written by",
        "`python scripts/gallery.py > docs/gallery.md`.",
    ]
    for suite in SUITES:
        items = sorted(bigtom_gen.expand(split, suite), key=lambda item: item.inference)
        lines += ["", f"## `{suite}`", *(["", f"Rules: {items[0].rules}"] if items[0].rules else [])]
        for inference, found in grouped(items, lambda item: item.inference).items():
            lines += ["", f"### {inference.replace('_', ' ').capitalize()}"]
            shown = shuffled(found)[: 1 if suite == "dialogue" else SHOWN] if items[0].rules else found
            for item in shown:
                options = (f"**{text}**" if index in item.keyed else text for index, text in enumerate(item.options))
                lines += [
                    "",
                    f"`{item.condition}`",
                    "",
                    *_quoted(f"{item.story}\n\n{item.question} {' / '.join(options)}"),
                ]
    lines += ["", "## Ladders"]
    for suite in LADDERS:
        for item in bigtom_gen.expand(split, suite, levels=[2]):
            text = f"{item.story}\n\n{item.question}\n\n**{item.answer['solution']}**"
            lines += ["", f"`{suite}`, `{item.condition}`", "", *_quoted(text)]
    return "\n".join(lines)


if __name__ == "__main__":
    print(gallery())
