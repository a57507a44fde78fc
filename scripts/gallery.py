"""Print docs/gallery.md: one scenario of `builtin` under every condition of every bundled suite."""

from itertools import groupby

import bigtom_gen

SUITES = ("paper", "robust", "second-order", "alterations")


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
    return "\n".join(lines)


if __name__ == "__main__":
    print(gallery())
