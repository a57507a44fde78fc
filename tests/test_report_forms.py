import csv
import io
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright
from samples import all_slots, mind_reader, realist, write_split
from sites import program

import bigtom_gen

MARKUP = r"""</script><img src=x onerror=alert(1)> \input{nowhere} $\frac 50% & a_b #1 ^^ ~ | *x* [y](z) {{ 7*7 }}"""
LABEL = r"@SUM(1) <i>$\x$ | _m"


@pytest.fixture
def run(server):
    """Six scenarios with markup in their stories, answered by two models that put markup in their replies."""
    write_split("split", 6, lambda n: all_slots(n) | {"desire": f"Mira wants {MARKUP} tea."})
    server.script = lambda c: f"{MARKUP}\n{(realist if c.body['model'] == 'r' else mind_reader)(c.prompt)}"
    models = [f"{LABEL}={server.model(name='r')}", f"mind={server.model()}"]
    return bigtom_gen.evaluate("split", models, "run", conditions="1_*_belief")


def test_csv_has_one_figure_a_row_and_no_formula(bigtom, run):
    rows = list(csv.DictReader(io.StringIO(bigtom("report run --csv -").out)))
    assert {row["model"] for row in rows} == {f"'{LABEL}", "mind"}
    keys = [tuple(row.values())[:-6] for row in rows]
    assert len(set(keys)) == len(keys)

    def find(**cells):
        (row,) = (row for row in rows if cells.items() <= row.items())
        return row

    wanted = {"inference": "forward_action", "measure": "joint", "model": "mind"}
    assert [find(section="scores", **wanted)[name] for name in ("value", "scenarios")] == ["1.0", "6"]
    assert find(section="comparisons", **wanted)["versus"] == f"'{LABEL}"
    assert find(section="distances", versus="gpt-4", **wanted | {"model": f"'{LABEL}"})["value"] == "-0.895"


def test_markdown_keeps_markup_as_text(run):
    tokens = MarkdownIt().enable("table").parse(bigtom_gen.report(run).to_markdown(["overview", "failures"]))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert LABEL in [child.content for child in inline]
    assert sum(MARKUP in child.content for child in inline) == 18 * 4


@pytest.mark.slow
def test_latex_compiles_and_keeps_markup_as_text(bigtom, run):
    bigtom("report run --latex all.tex")
    bigtom("report run --section failures --condition 1_forward_action* --latex failures.tex")
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{all}\input{failures}\end{document}"
    )
    subprocess.run([program("pdflatex"), "-halt-on-error", "-interaction=batchmode", "paper.tex"], check=True)
    text = "".join(subprocess.check_output([program("pdftotext"), "paper.pdf", "-"], text=True).split())
    for piece in (r"</script><imgsrc=xonerror=alert(1)>\input{nowhere}$\frac50%&", r"@SUM(1)<i>$\x$|", "97.5[94,100]"):
        assert piece in text


def test_plots_are_saved_in_each_format(bigtom, run, server):
    server.script = lambda call: "Answer: A"
    bigtom_gen.evaluate("split", server.model(), "other", methods=["0shot", "1shot"], limit=1)
    assert bigtom("report other --plots out --plot-format PNG --plot-format svg --plot-format pdf").status == 0
    starts = {"png": b"\x89PNG", "svg": b"<?xm", "pdf": b"%PDF"}
    assert {path.name: path.read_bytes()[:4] for path in Path("out").iterdir()} == {
        f"{name}-paper.{form}": start
        for name in ("inferences", "conditions", "methods")
        for form, start in starts.items()
    }
    assert "unknown plot format" in bigtom("report run --plots out --plot-format gif").err


def test_the_three_panels_hold_the_scores_and_the_humans(run):
    panels = bigtom_gen.report(run).plots["inferences-paper"].axes
    assert [axes.get_title().split(",")[0] for axes in panels] == [
        "forward belief",
        "forward action",
        "backward belief",
    ]
    assert [bar.get_width() for bar in panels[1].patches] == [100, 0, 0, 100, 100, 100, 92.5, 77.5]


@pytest.mark.slow
def test_paper_stands_against_robust_with_the_best_solver_as_a_line(run, server, monkeypatch):
    server.script = lambda call: "Answer: A"
    other = bigtom_gen.evaluate("split", f"mind={server.model()}", "robust", suite="robust", conditions="forward_b*")
    (axes,) = bigtom_gen.report([run, other]).plots["suites"].axes
    assert "--" not in [line.get_linestyle() for line in axes.lines]
    monkeypatch.setattr("bigtom_gen.stats.surface.shortcuts.FEWEST_ITEMS", 1)
    (axes,) = bigtom_gen.report([run, other]).plots["suites"].axes
    paper, robust = (line.get_xdata()[0] for line in axes.lines if line.get_linestyle() == "--")
    assert [bar.get_width() for bar in axes.patches] == [50, 100, 50]
    solvers = (
        bigtom_gen.audit("split", "robust", conditions="forward_b*", encoder=False).inferences["forward_belief"].solvers
    )
    assert (paper, robust) == (100, 100 * max(score.accuracy.accuracy for score in solvers.values()))


@pytest.mark.parametrize("flags", ["--csv run/results.jsonl", "--csv a --html a", "--json --csv -", "--section nope"])
def test_outputs_that_would_lose_something_are_refused(bigtom, run, flags):
    outcome = bigtom(f"report run {flags}")
    assert (outcome.status, outcome.out, Path("a").exists()) == (2, "", False)
    assert len(bigtom_gen.load_run("run").results) == 84


@pytest.mark.slow
def test_the_page_works_offline_and_keeps_markup_as_text(bigtom, run):
    assert bigtom("report run --html report.html").status == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page, events = browser.new_context(offline=True).new_page(), []
        for event in ("dialog", "pageerror", "console"):
            page.on(event, lambda happened: events.append(happened))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or events.append(request))
        page.goto(Path("report.html").resolve().as_uri())
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]
        assert LABEL in page.inner_text("#overview")
        assert page.inner_text("#count") == "18 of 18 failures"
        page.get_by_label("Inference", exact=True).select_option(label="forward_action")
        assert page.inner_text("#count") == "6 of 18 failures"
        page.fill("#search", "AB3")
        (card,) = page.locator("article").all()
        assert card.locator("mark").all_inner_texts() == ["Mira is out in the yard.", "Mira watches the helper."]
        assert card.inner_text().count(MARKUP) == 4
        assert (page.locator("main i, article img").count(), events) == (0, [])
