import csv
import io
import re
import subprocess
from itertools import product
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright
from samples import all_slots, mind_reader, realist, write_split
from sites import program

import bigtom_gen
from bigtom_gen.core.seeds import draw
from bigtom_gen.stats.differences import difference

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
    assert {path.name: path.read_bytes()[:4] for path in Path("out").iterdir() if path.suffix != ".txt"} == {
        f"{name}-paper.{form}": start
        for name in ("inferences", "conditions", "methods")
        for form, start in starts.items()
    }
    assert Path("out/methods-paper.txt").read_text().startswith("Accuracy under each method, on the suite paper")
    assert "Accuracy under" not in Path("out/methods-paper.svg").read_text()
    assert bigtom("report other --plots narrow --plot-format svg --plot-columns 1").status == 0
    assert {re.search(r'width="(.*?)pt', path.read_text())[1] for path in Path("narrow").glob("*.svg")} == {"234"}
    assert "unknown plot format" in bigtom("report run --plots out --plot-format gif").err


def test_the_three_panels_hold_the_scores_and_the_humans(run):
    panels = bigtom_gen.report(run).plots["inferences-paper"].axes
    assert [axes.get_title().split(",")[0] for axes in panels] == [
        "forward belief",
        "forward action",
        "backward belief",
    ]
    assert [bar.get_width() for bar in panels[1].patches] == [100, 0, 0, 100, 100, 100, 92.5, 77.5]
    assert sorted(line.get_xdata()[0] for line in panels[1].lines if line.get_linestyle() == ":") == [25, 50]


def test_a_measure_keeps_its_colour_and_place_in_every_plot(run, server):
    server.script = lambda call: "Answer: A"
    alone = bigtom_gen.evaluate("split", server.model(), "alone", conditions="1_*_false_belief")
    robust = bigtom_gen.evaluate("split", server.model(), "robust", suite="robust", conditions="forward_a*", limit=1)
    plots = bigtom_gen.report([robust, alone, run]).plots
    legends = [plot.legends[0] for name, plot in plots.items() if name.startswith("inferences")]
    colours = [{h.get_label().strip(): h.get_facecolor() for h in each.get_patches()} for each in legends]
    assert [list(own)[:2] for own in colours] == [["true belief", "false belief"]] * 3
    assert len({own["false belief"] for own in colours}) == 1


def test_accuracy_is_plotted_against_a_swept_setting_and_against_cost(split, server):
    server.script = lambda call: (mind_reader if call.body["reasoning_effort"] == "high" else realist)(call.prompt)
    for effort in ("high", "low"):
        settings = bigtom_gen.Settings(reasoning_effort=effort)
        bigtom_gen.evaluate("split", f"m={server.model()}", "run", conditions="1_*ward*_belief", settings=settings)
    plots = bigtom_gen.report("run", prices={"m": (1000, 0)}).plots
    (sweep,), (cost,) = plots["sweep-paper"].axes, plots["cost-paper"].axes
    assert [label.get_text() for label in sweep.get_xticklabels()] == ["low", "high"]
    assert [*sweep.lines[0].get_ydata()] == [50, 100]
    assert [tuple(bars.lines[0].get_xydata()[0].round()) for bars in cost.containers] == [(20, 100), (20, 50)]


def test_a_sample_keeps_the_order_of_the_rows_and_its_whole_lies_between_its_parts(server):
    write_split("split", 14, fill=all_slots)
    server.script = lambda call: f"Answer: {'AB'[draw(2, call.prompt)]}"
    whole = bigtom_gen.report(bigtom_gen.evaluate("split", server.model(), "whole", suite="robust", limit=1))
    for seed in range(3):
        run = bigtom_gen.evaluate("split", server.model(), f"run{seed}", suite="robust", per_scenario=7, seed=seed)
        rows = bigtom_gen.report(run).tables[0].rows
        assert [row.title for row in rows] == [row.title for row in whole.tables[0].rows]
        for cells in (row.cells for row in rows[:3]):
            low, high = sorted(cells[f"{name} belief"].value for name in ("true", "false"))
            assert low - 1e-9 <= cells["all"].value <= high + 1e-9


def test_an_interval_and_its_test_agree():
    signs = set()
    for ahead, behind, level in product(range(2, 14), range(0, 5, 2), (3, 40)):
        gaps = [1] * ahead + [-0.5] * behind + [0] * level
        found = difference({str(n): [gap] for n, gap in enumerate(gaps)}, {str(n): [0] for n in range(99)}, 0)
        assert (found.p < 0.05) == bool(found.sign)
        signs.add(found.sign)
    assert signs == {0, 1}


def test_the_overview_names_the_measure_of_every_column(run):
    header = next(line for line in bigtom_gen.report(run).to_markdown("overview").splitlines() if "|" in line)
    assert header.startswith("| model | forward belief, joint accuracy |") and "| all items, accuracy |" in header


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
        conditions = page.get_by_label("Condition", exact=True).locator("option")
        assert conditions.all_inner_texts() == ["all", "1_forward_action_false_belief"]
        page.get_by_label("belief", exact=True).select_option(label="false")
        assert page.inner_text("#count") == "6 of 18 failures"
        assert page.locator("main section").first.get_attribute("id") == "overview"
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator("#overview td").first.evaluate("cell => cell.getBoundingClientRect().right") < 360
        page.fill("#search", "AB3")
        (card,) = page.locator("article").all()
        assert card.locator("mark").all_inner_texts() == ["Mira is out in the yard.", "Mira watches the helper."]
        assert card.inner_text().count(MARKUP) == 4
        assert (page.locator("main i, article img").count(), events) == (0, [])
