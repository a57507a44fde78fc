import re
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest
from samples import all_slots, write_jsonl, write_split

import bigtom_gen

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "data/builtin/README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_gallery_is_current():
    gallery = runpy.run_path(str(ROOT / "scripts/gallery.py"))["gallery"]
    assert (ROOT / "docs/gallery.md").read_text(encoding="utf-8") == f"{gallery()}\n"


def test_the_example_template_and_suite_expand(split):
    for name, text in zip(("lamp.yaml", "orders.yaml"), blocks("templates.md", "yaml"), strict=True):
        Path(name).write_text(text)
    write_jsonl(
        "split/scenarios.jsonl", [{"id": "a", "slots": {n: n for n in ("room", "leaves", "returns", "switch")}}]
    )
    keys = [item.options[item.answer] for item in bigtom_gen.expand(split, "orders.yaml", template="lamp.yaml")]
    assert keys == ["In the lamp.", "Not in the lamp.", "Not in the lamp."]


def test_the_example_template_is_checked_and_drawn(bigtom):
    for name, text in zip(("lamp.yaml", "orders.yaml"), blocks("templates.md", "yaml"), strict=True):
        Path(name).write_text(text)
    printed = bigtom("check lamp.yaml --suite orders.yaml --graph lamp.svg").out
    assert "belief <- saw" in printed
    assert "She goes to the shops. Her son borrows" in " ".join(printed.split())
    assert "key - In the lamp." in printed
    assert {"when", "saw", "belief"} <= {node.text for node in ElementTree.parse("lamp.svg").iter()}
    Path("orders.yaml").write_text(Path("orders.yaml").read_text().replace("[LSR, LRS, SLR]", "[LRS, SLR]"))
    assert "has the same option as its key" in bigtom("check lamp.yaml --suite orders.yaml").out


def test_the_example_timelines_expand():
    for text, count in zip(blocks("timelines.md", "yaml"), (4, 2), strict=True):
        Path("mine.yaml").write_text(text.replace("timeline", "Timeline"))
        assert len(list(bigtom_gen.expand(write_split("split", 1, fill=all_slots), "mine.yaml"))) == count


def test_the_example_rules_can_be_played():
    Path("rules.yaml").write_text(*blocks("games.md", "yaml"))
    assert len(bigtom_gen.play("trade", "scripted", "run", rules="rules.yaml", episodes=1).episodes) == 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    broken = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M) if anchor and path.exists() else []
        anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        if not path.exists() or (anchor and anchor not in anchors):
            broken.append(f"{target}#{anchor}")
    assert broken == []
