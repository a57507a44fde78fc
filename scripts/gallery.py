"""Print docs/gallery.md: one scenario of `builtin` under every condition of every bundled suite."""

from itertools import groupby, pairwise

import bigtom_gen

SUITES = ("paper", "robust", "second-order", "alterations")
LADDERS = ("mail", "persuasion", "errands", "nested")


def gallery() -> str:
    split = bigtom_gen.load_split("builtin")
    split.scenarios = [next(scenario for scenario in split.scenarios if all(scenario.slots.values()))]
    lines = [
        "# Gallery",
        "",
        f"Scenario `{split.scenarios[0].id}` of `builtin` under every condition. The key is in bold. This page is",
        "written by `python scripts/gallery.py > docs/gallery.md`.",
    ]
    for suite in SUITES:
        lines += ["", f"## `{suite}`"]
        items = sorted(bigtom_gen.expand(split, suite), key=lambda item: item.inference)
        for inference, found in groupby(items, key=lambda item: item.inference):
            lines += ["", f"### {inference.replace('_', ' ').capitalize()}"]
            for item in found:
                options = (f"**{text}**" if index == item.answer else text for index, text in enumerate(item.options))
                lines += [
                    "",
                    f"`{item.condition}`",
                    "",
                    f"> {item.story}",
                    ">",
                    f"> {item.question} {' / '.join(options)}",
                ]
    lines += ["", "## Ladders"]
    for suite in LADDERS:
        for item in bigtom_gen.expand(split, suite, levels=[2]):
            text = f"{item.story}\n\n{item.question}".split("\n")
            quoted = (f"> {line}".rstrip() + "<br>" * bool(line and after) for line, after in pairwise([*text, ""]))
            lines += ["", f"`{suite}`, `{item.condition}`", "", *quoted, ">", f"> **{item.answer['solution']}**"]
    return "\n".join(lines)


if __name__ == "__main__":
    print(gallery())
