"""Print docs/gallery.md: one item of each suite."""

from itertools import pairwise

import bigtom_gen

# The shortest story of so many scenarios is shown.
LOOKED_AT = 20
# Each suite, with the condition that is shown and any level.
SHOWN = [
    ("paper", "1_forward_belief_false_belief", ()),
    ("robust", "forward_belief_old_to_new_in_early_a", ()),
    ("second-order", "", ()),
    ("desire", "", ()),
    ("emotion", "", ()),
    ("intention", "", ()),
    ("alterations", "", ()),
    ("dialogue", "first_order_belief", ()),
    ("nested", "belief", 2),
    ("mail", "belief", 1),
    ("persuasion", "given", 1),
    ("errands", "explain", 1),
]


def _quoted(text: str) -> list[str]:
    pairs = pairwise([*text.split("\n"), ""])
    return [f"> {line}".rstrip() + "<br>" * bool(line and after) for line, after in pairs]


def gallery() -> str:
    split = bigtom_gen.load_split("builtin")
    lines = [
        "# Gallery",
        "",
        "```sh",
        "bigtom expand builtin --suite robust --limit 1    # every item of one scenario",
        "```",
        "",
        "This page has one item of each suite, with the key in bold. `scripts/gallery.py` writes it.",
    ]
    for suite, condition, level in SHOWN:
        items = bigtom_gen.expand(split, suite, levels=level, limit=LOOKED_AT)
        first = next(item for item in bigtom_gen.expand(split, suite, levels=level) if condition in item.condition)
        item = min((each for each in items if each.condition == first.condition), key=lambda each: len(each.story))
        options = (f"**{text}**" if index in item.keyed else text for index, text in enumerate(item.options))
        answer = " / ".join(options) or f"**{item.answer['solution']}**"
        lines += ["", f"## `{suite}`" + (f", level {level}" if level else ""), ""]
        lines += _quoted(f"{item.story}\n\n{item.question} {answer}")
    return "\n".join(lines)


if __name__ == "__main__":
    print(gallery())
