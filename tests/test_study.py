import csv
import json
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
from fastapi.testclient import TestClient
from loopback import Raw
from samples import read_jsonl, realist, slots, write_jsonl, write_split
from sites import Visitor, careful, chromium, client, fields, serving

import bigtom_gen
from bigtom_gen.store.study_design import Design
from bigtom_gen.studies.opening import open_study
from bigtom_gen.studies.texts import Texts
from bigtom_gen.web.study_site import StudySite

PAIR = ["1_forward_belief_*_belief"]


def link(number):
    return f"?PROLIFIC_PID=pid{number:021d}&STUDY_ID=study7&SESSION_ID=submission{number}"


@pytest.fixture
def study():
    """Start a study of eight scenarios in this process, or start it again. It gives a maker of visitors."""
    write_split("split", 8)
    with ExitStack() as running:

        def start(
            *splits, mode="answer", conditions=PAIR, items=4, per_item=3, checks=1, run="run", texts=None, suite="paper"
        ):
            running.close()
            design = Design.of(mode, conditions, None, items, per_item, checks)
            opened = open_study(splits or ["split"], Path(run), suite, design, 0, texts or Texts(code="C0DE"))
            site = StudySite(running.enter_context(opened)).build()
            return lambda query="": Visitor(TestClient(site), query)

        yield start


def items():
    return {item["id"]: item for item in read_jsonl("run/items.jsonl")}


def reported(*more):
    return json.loads(bigtom_gen.report(["run", *more]).to_json())


def naive(story, question, options):
    """Attentive, but takes everyone to know of the change."""
    return careful("watches the helper", question, options)


def test_nobody_sees_a_scenario_twice_and_the_code_comes_at_the_end(study):
    visitor = study(conditions=[], items=20)()
    last = visitor.take_part()
    assert sorted(items()[row["item_id"]]["scenario_id"] for row in read_jsonl("run/results.jsonl")) == [
        f"s{number}" for number in range(8)
    ]
    assert "C0DE" in last.text and not any("C0DE" in page for page in visitor.seen)


def test_a_choice_is_stored_by_the_items_own_options_whatever_order_was_shown(study):
    visitor = study(items=8)
    visitors = [visitor() for _ in range(3)]
    assert all("C0DE" in each.take_part().text for each in visitors)
    rows, known = read_jsonl("run/results.jsonl"), items()
    given = [(known[row["item_id"]]["story"], known[row["item_id"]]["options"][row["choice"]]) for row in rows]
    assert given == [pair for each in visitors for pair in each.saved]
    assert all(row["correct"] for row in rows) and {tuple(row["order"]) for row in rows} == {(0, 1), (1, 0)}


def test_conditions_fill_evenly_though_people_drop_out_or_fail_checks(study, monkeypatch):
    visitor, now = study(conditions=["1_forward_*"], items=3, checks=1), time.time()
    for number in range(24):
        now += 3600
        monkeypatch.setattr("time.time", lambda now=now: now)
        inattentive = {"choose": lambda *shown: (careful(*shown) + 1) % 2} if number % 8 == 1 else {}
        visitor().take_part(pages=number % 3 + 1 if number % 4 == 0 else 4, **inattentive)
    (sample,) = bigtom_gen.report("run").samples
    counts = Counter(sample.answers["condition"])
    assert sample.participants == {"counted": 15, "unfinished": 6, "failed_check": 3, "excluded_by_researcher": 0}
    assert sorted(counts.values()) == [5, 5, 5, 6, 6, 6, 6, 6]


def test_a_reload_a_second_click_and_a_restart_all_go_on_from_the_same_page(study):
    visitor = study(checks=0)()
    first = visitor.begin()
    second = visitor.answer(first)
    assert visitor.answer(first, naive).text == visitor.reload().text == second.text
    with Path("run/results.jsonl").open("a") as file:
        file.write('{"item_id": "cut off by a loss of pow')
    again = study(checks=0)()
    again.browser.cookies = visitor.browser.cookies
    assert again.reload().text == second.text
    again.answer(second)
    assert len(read_jsonl("run/results.jsonl")) == 2


@pytest.mark.parametrize("given", [{}, {"choice": "2"}, {"choice": "-1"}, {"choice": ["0", "1"]}, {"choice": "x"}])
def test_an_answer_that_the_page_does_not_offer_is_asked_for_again(study, given):
    visitor = study(checks=0)()
    page = visitor.browser.post("/", data=fields(visitor.begin()) | given)
    assert (page.status_code, "Page 1 of 4" in page.text, read_jsonl("run/results.jsonl")) == (422, True, [])


def test_without_consent_nothing_is_shown_or_stored(study):
    visitor = study()(link(1))
    assert "nothing was stored" in visitor.browser.post(visitor.link, data={"consent": "no"}).text
    assert visitor.browser.post(visitor.link, data={"step": "0"}).status_code == 403
    assert read_jsonl("run/events.jsonl") == [] and not Path("run/private.jsonl").exists()


def test_agreement_is_to_the_text_that_was_shown(study):
    visitor = study(texts=Texts(["First words."]))()
    old, again = visitor.reload(), study(texts=Texts(["Second words."]))()
    again.reload()
    shown = again.browser.post("/", data=fields(old) | {"consent": "yes"})
    assert "has changed" in shown.text and "Second words." in shown.text and read_jsonl("run/events.jsonl") == []
    assert "Instructions" in again.browser.post("/", data=fields(shown) | {"consent": "yes"}).text


def test_agreeing_makes_one_participant_with_cookies_and_none_without(study):
    visitor = study()()
    form, ticket = fields(visitor.reload()) | {"consent": "yes"}, dict(visitor.browser.cookies)
    visitor.browser.cookies.clear()
    assert "Cookies are needed" in visitor.browser.post("/", data=form).text and read_jsonl("run/events.jsonl") == []
    for _ in range(2):
        visitor.browser.cookies = ticket
        assert visitor.browser.post("/", data=form, follow_redirects=False).status_code == 303
    assert [event["event"] for event in read_jsonl("run/events.jsonl")] == ["joined"]


def test_the_researcher_is_told_whom_to_pay(study):
    visitor = study()
    visitor("?PROLIFIC_PID==cmd()").take_part()
    visitor(link(2)).take_part(choose=lambda *shown: (careful(*shown) + 1) % 2)
    visitor(link(3)).take_part(pages=1)
    visitor().take_part()
    rows = csv.DictReader(Path("run/private-payments.csv").read_text().splitlines())
    assert [(row["status"], row["PROLIFIC_PID"][-7:], row["SESSION_ID"]) for row in rows] == [
        ("failed", "0000002", "submission2"),
        ("finished", "'=cmd()", ""),
        ("unfinished", "0000003", "submission3"),
    ]


def test_a_rating_study_refuses_another_split_and_is_broken_down_by_a_factor(study):
    for name in ("rival", "third"):
        write_split(name, 8, lambda number, name=name: slots(number, name.title()))
    visitor = study("split", "rival", mode="rate", items=8, checks=0)
    for _ in range(4):
        visitor().take_part(rate=lambda story: (5, 5, 5) if "watches" in story else (1, 1, 1))
    with pytest.raises(bigtom_gen.InputError, match="holds a study of split, rival"):
        study("split", "third", mode="rate", items=8, checks=0)
    quality = bigtom_gen.report("run", by="belief").studies[0].quality
    assert {name: means["key"].value for name, means in quality.items()} == {
        f"{split}, belief {level}": mean for split in ("split", "rival") for level, mean in [("true", 5), ("false", 1)]
    }


@pytest.mark.slow
def test_in_chromium_a_double_tap_chooses_nothing_and_no_tick_is_no_answer():
    write_split("split", 4)
    line = "study split -o run --suite dialogue --condition *_list* --items 3 --checks 0"
    with serving(line) as process, chromium(viewport={"width": 360, "height": 6000}, has_touch=True) as page:
        page.goto(process.url)
        page.get_by_role("button", name="I agree").tap()
        page.get_by_role("button", name="Start").tap()
        page.get_by_role("button", name="Next").tap()
        assert "Please tick" in page.get_by_role("alert").inner_text() and read_jsonl("run/results.jsonl") == []
        page.get_by_text("None of these", exact=True).tap()
        with page.expect_navigation():
            page.get_by_role("button", name="Next").tap()
        # However slow the machine, this is a tap in the page's first moment.
        page.evaluate("document.getAnimations().forEach(each => { each.pause(); each.currentTime = 300; })")
        box = page.locator(".choice").first.bounding_box()
        page.touchscreen.tap(box["x"] + 50, box["y"] + 10)
        assert page.title() == "Page 2 of 3" and page.locator(":checked").count() == 0
    assert [row["choice"] for row in read_jsonl("run/results.jsonl")] == [[]]


def test_participants_reach_no_key_no_condition_and_nobody_elses_pages(study):
    visitor = study()
    first = visitor(link(1))
    first.take_part(pages=2)
    for page in first.seen:
        assert not re.search(r"forward_|true_belief|false_belief|\bs\d/|key|marked|correct", page)
    paths = (
        "/items.jsonl",
        "/private.jsonl",
        "/docs",
        "/openapi.json",
        "/assets/../pages/step.html",
        "/assets/%2e%2e/access.py",
    )
    assert {first.browser.get(path).status_code for path in paths} == {404}
    guesser = visitor(link(1).split("&")[0])
    assert guesser.agree().status_code == 409
    assert "Before you begin" in first.browser.get(f"/{link(2)}").text
    assert "Page 3 of 5" in visitor(link(1)).begin().text


@pytest.mark.parametrize("other", ["", "&SESSION_ID=guess", "&SESSION_ID={{%SESSION_ID%}}"])
def test_an_id_alone_does_not_take_over_someone_who_has_yet_to_answer(study, other):
    visitor = study()
    first = visitor(link(1)).begin()
    guesser = visitor(link(1).split("&")[0] + other)
    assert guesser.agree().status_code == 409
    assert visitor(link(1)).begin().text == first.text


def test_a_link_without_a_session_can_be_opened_again_until_the_first_answer(study):
    visitor, short = study(), link(1).split("&")[0]
    visitor(short).begin()
    assert "Page 2 of 5" in visitor(short).take_part(pages=1).text
    assert visitor(short).agree().status_code == 409


def test_platform_ids_stand_in_the_private_files_alone(bigtom, study):
    visitor = study()
    for number in range(3):
        visitor(link(number)).take_part()
    assert bigtom("report run --html r.html --csv r.csv --markdown r.md --latex r.tex --json").status == 0
    holders = {
        p.name for p in Path().rglob("*") if p.is_file() and re.search(b"pid0|study7|submission", p.read_bytes())
    }
    assert holders == {"private.jsonl", "private-payments.csv"}
    assert {Path("run", name).stat().st_mode & 0o777 for name in holders} == {0o600}
    Path("run/private.jsonl").unlink()
    assert reported()["studies"][0]["participants"]["counted"] == 3


def test_a_study_is_the_human_baseline_of_models_on_its_split(bigtom, study, server):
    visitor = study(items=8, per_item=2)
    for choose in (careful, careful, naive, naive):
        visitor().take_part(choose=choose)
    server.script = lambda call: realist(call.prompt)
    bigtom_gen.evaluate("split", server.model(), "model", conditions=PAIR)
    # By hand, from the stored rows: each scenario's two rates, and their product.
    rates = {}
    for row in read_jsonl("run/results.jsonl"):
        rates.setdefault(items()[row["item_id"]]["scenario_id"], {}).setdefault(row["item_id"], []).append(
            row["correct"]
        )
    joint = [(sum(a) / len(a)) * (sum(b) / len(b)) for a, b in (own.values() for own in rates.values())]
    figures = reported("model")
    humans = figures["tables"][0]["rows"][0]["humans"]
    assert [humans[name]["accuracy"] for name in ("true belief", "false belief")] == pytest.approx([1, 0.5], abs=0.13)
    assert humans["joint"]["accuracy"] == pytest.approx(sum(joint) / 8)
    assert figures["studies"][0]["rows"][0]["cells"] == humans
    assert {each["instead"] for each in figures["studies"][0]["disputes"]} == {"Mira believes the jar holds salt."}
    text = " ".join(bigtom("report run model").out.split())
    assert "joint (estimate)" in text and "* Humans are from the study run" in text
    assert "4 of 4 participants count" in text and "Agreement between raters" in text


def beside(server, *studies, conditions=PAIR, **options):
    """A model's table in a report with the studies, and the report's notes."""
    server.script = lambda call: realist(call.prompt)
    bigtom_gen.evaluate("split", server.model(), "model", conditions=conditions)
    found = bigtom_gen.report(["model", *studies], **options)
    return found.tables[0], " ".join(found.notes)


def rates_of(row):
    return {name: (cell.accuracy, cell.scenarios) for name, cell in row.humans.items()}


def answer_all(study, choose=careful, conditions=PAIR, people=2, **options):
    visitor = study(conditions=conditions, items=8, per_item=1, checks=0, **options)
    for _ in range(people):
        visitor().take_part(choose=choose)


def edit(count):
    """Change the story of the first scenarios, as a review would."""
    write_split("split", 8, lambda number: slots(number, "Omar" if number < count else "Mira"), revision=1)


def test_answers_to_items_that_were_edited_since_are_not_beside_the_model(study, server):
    def misled(story, question, options):
        return (careful(story, question, options) + bool(re.search(r"ab[012] ", story))) % 2

    answer_all(study, misled, conditions=["1_forward_belief_true_belief"], people=1)
    edit(3)
    table, notes = beside(server, "run")
    assert rates_of(table.rows[0]) == {"true belief": (1, 5)} and "5 of the 8 answers in run" in notes


def test_options_in_another_order_are_the_same_item(study, server):
    answer_all(study, conditions=["1_forward_belief_true_belief"], people=1)
    rest = read_jsonl("split/scenarios.jsonl")[1:]
    write_jsonl("split/scenarios.jsonl", [each | {"turn": {"number": n}} for n, each in enumerate(rest)])
    table, _ = beside(server, "run")
    assert items().keys().isdisjoint(item["id"] for item in read_jsonl("model/items.jsonl"))
    assert rates_of(table.rows[0]) == {"true belief": (1, 7)}


@pytest.mark.parametrize("name", ["Excluded.txt", "excluded.txt.txt", "EXCLUDED", "excluded.csv"])
def test_exclusions_count_under_the_names_that_editors_give(study, name):
    answer_all(study, people=2)
    Path("run", name).write_text(read_jsonl("run/results.jsonl")[0]["participant"])
    assert bigtom_gen.report("run").studies[0].participants["excluded_by_researcher"] == 1
    Path("run", name).rename("run/Excluded.docx")
    with pytest.raises(bigtom_gen.InputError, match=r"Excluded\.docx is not read"):
        bigtom_gen.report("run")


def test_a_study_with_no_item_left_as_it_was_is_no_baseline(study, server):
    answer_all(study)
    edit(8)
    table, notes = beside(server, "run")
    assert table.study is None and "run is not the human baseline of model" in notes


def test_a_study_of_the_same_revision_comes_before_a_larger_one_and_the_other_is_named(study, server):
    answer_all(study, people=4)
    edit(1)
    answer_all(study, people=1, run="later")
    table, notes = beside(server, "run", "later")
    assert table.study == "later" and "run is not the human baseline of model: later is" in notes


def test_humans_stand_only_beside_a_cell_of_the_same_conditions(study, server):
    answer_all(study, conditions=[*PAIR, "1_forward_belief_true_control"], people=6)
    table, notes = beside(server, "run", conditions=["1_forward_belief_*"], by="initial_belief")
    assert set(table.rows[0].cells) == {"true belief", "false belief", "all", "joint"}
    assert set(table.rows[0].humans) == {"true belief"} and "have no humans" in notes


def test_conditions_that_the_model_was_not_asked_are_left_out_of_the_humans_beside_it(study, server):
    answer_all(study, naive, people=4)
    table, _ = beside(server, "run", conditions=["1_forward_belief_false_belief"], by="initial_belief")
    assert {name: cell.accuracy for name, cell in table.rows[0].humans.items()} == {"false belief": 0, "all": 0}


@pytest.mark.parametrize("files", [["results"], ["results", "events", "private"]])
def test_a_study_goes_on_after_the_rows_of_one_who_withdrew_are_deleted(study, files):
    def start():
        return study(conditions=["1_forward_belief_true_belief"], items=8, checks=0)

    visitor = start()
    gone = visitor()
    pseudonym = re.search(r"quote (\w+)", gone.take_part().text)[1]
    visitor().take_part()
    for path in (f"run/{name}.jsonl" for name in files):
        write_jsonl(path, [row for row in read_jsonl(path) if row["participant"] != pseudonym])
    visitor = start()
    for _ in range(2):
        visitor().take_part()
    (found,) = reported()["studies"]
    assert (found["participants"]["counted"], found["answers"]) == (3, 24)
    back = visitor()
    back.browser.cookies = gone.browser.cookies
    assert 'class="story' not in back.reload().text


def test_a_second_pseudonym_in_a_line_is_refused_unless_it_is_in_a_comment(study):
    visitor = study()
    first, second = (re.search(r"quote (\w+)", visitor().take_part().text)[1] for _ in range(2))
    Path("run/excluded.txt").write_text(f"{first} # came back as {second}")
    assert reported()["studies"][0]["participants"]["excluded_by_researcher"] == 1
    for line in (f"{first}, {second}", f"{first} came back (as {second})."):
        Path("run/excluded.txt").write_text(line)
        with pytest.raises(bigtom_gen.InputError, match=f"line 1: {second} follows {first}"):
            reported()


def test_another_mode_before_anyone_joins_resets_the_instructions_alone(study):
    study(texts=Texts(["Our consent."], ["Our instructions."], "C0DE", "https://platform.example/done"))
    visitor = study(mode="rate", texts=Texts())()
    assert "Our consent." in visitor.reload().text
    assert "Our instructions." not in visitor.agree().text
    last = visitor.take_part().text
    assert "C0DE" in last and "https://platform.example/done" in last


@pytest.mark.slow
def test_an_interrupt_inside_a_running_loop_is_quiet_and_closes_the_connections(split):
    code = """
import asyncio, bigtom_gen
async def cell():
    bigtom_gen.study("split", "run", items=2, consent="consent.txt", port=0)
asyncio.new_event_loop().run_until_complete(cell())
print("stopped", flush=True)
input()
"""
    Path("consent.txt").write_text("Ours.")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], text=True, **pipes) as process:
        browser = client(re.search(r"http://\S+", process.stderr.readline())[0])
        browser.get("/").raise_for_status()
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == "stopped\n"
        with pytest.raises(httpx2.ConnectError):
            browser.get("/", timeout=5)
        assert (process.communicate("\n")[1], process.returncode) == ("", 0)


@pytest.mark.parametrize("line", ["{}", "\ufeff# my own trial\r\n\r\n {} , withdrew \r\n"])
def test_the_researcher_can_exclude_a_participant(study, line):
    visitor = study()
    pseudonym = re.search(r"quote (\w+)", visitor().take_part().text)[1]
    visitor().take_part()
    Path("run/excluded.txt").write_text(line.format(pseudonym.upper()))
    (found,) = reported()["studies"]
    assert (found["participants"]["excluded_by_researcher"], found["answers"]) == (1, 4)
    Path("run/excluded.txt").write_text("pid0001")
    with pytest.raises(bigtom_gen.InputError, match="line 1: unknown pseudonym"):
        reported()


def test_rating_mixes_splits_blind_and_reports_each(study):
    write_split("rival", 8, lambda number: slots(number + 20, "Omar"))
    visitor = study("split", "rival", mode="rate", items=8)
    visitors = [visitor() for _ in range(4)]
    for each in visitors:
        each.take_part(rate=lambda story: (5, 4, 5) if "Mira" in story else (3, 4, 1))
        assert not re.search("split|rival", "".join(each.seen))
    (found,) = reported()["studies"]
    means = {split: [round(each["mean"], 2) for each in own.values()] for split, own in found["quality"].items()}
    assert means == {"split": [5, 4, 5, 4.67], "rival": [3, 4, 1, 2.67]}
    assert (found["agreement"]["key"]["alpha"], found["agreement"]["question"]["alpha"]) == (1, None)
    assert {each["split"] for each in found["disputes"]} == {"rival"} and found["accuracy"] is None
    page = next(page for page in visitors[0].seen if "Mira is out in the yard" in page)
    assert re.search(r'class="key">(.*?) <span', page)[1] == "Mira believes the jar holds sugar."


def test_a_study_keeps_its_design_and_its_items_once_somebody_has_joined(study):
    study(items=3)
    study()().take_part()
    before = items()
    with pytest.raises(bigtom_gen.InputError, match="with items 4, not 5"):
        study(items=5)
    write_split("split", 8, lambda number: slots(number, "Omar"))
    study()
    assert items() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("study split builtin -o run", "one split"),
        ("study split -o run --mode rating", "Did you mean 'rate'"),
        ("study split -o run --redirect javascript:alert(1)", "https://"),
        ("study split -o run --code=", "--code is empty"),
        ("study split -o run --consent none.txt", "none.txt"),
        ("study split -o split", "not a run"),
        ("study split -o model", "a run of `bigtom eval`"),
    ],
)
def test_bad_usage_is_named(bigtom, split, server, line, cause):
    bigtom_gen.evaluate("split", server.model(), "model", limit=1)
    outcome = bigtom(f"{line} --port 0")
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_models_are_not_added_to_a_study_and_an_empty_study_can_be_reported(bigtom, study, server):
    study()
    assert "a run of `bigtom study`" in bigtom(f"eval split --model {server.model()} -o run").err
    assert "0 of 0 participants" in bigtom("report run --html r.html --markdown -").out


@pytest.mark.slow
def test_fifty_at_once_lose_no_answer_when_the_server_is_killed():
    write_split("split", 30)

    def take_part(visitor):
        while True:
            try:
                page = visitor.reload()
                page = page if "<h1 class" in page.text or "completion code" in page.text else visitor.begin()
                while "completion code" not in page.text:
                    page = visitor.answer(page)
                return
            except httpx2.TransportError:
                time.sleep(0.2)

    with ThreadPoolExecutor(50) as threads:
        with serving("study split -o run --items 12") as process:
            visitors = [Visitor(client(process.url), link(number)) for number in range(50)]
            finished = threads.map(take_part, visitors, timeout=120)
            while sum(len(each.saved) for each in visitors) < 200:
                time.sleep(0.01)
        assert process.returncode == -9 and 200 <= len(at_kill := read_jsonl("run/results.jsonl")) < 600
        with serving(f"study split -o run --items 12 --port {process.url.split(':')[-1].strip('/')}"):
            list(finished)
    rows, known = read_jsonl("run/results.jsonl"), items()
    pseudonyms = {row["platform"]["SESSION_ID"]: row["participant"] for row in read_jsonl("run/private.jsonl")}
    for number, visitor in enumerate(visitors):
        own = [
            (known[r["item_id"]], r["choice"]) for r in rows if r["participant"] == pseudonyms[f"submission{number}"]
        ]
        assert len(own) == len({item["scenario_id"] for item, _ in own}) == 12
        assert set(visitor.saved) <= {(item["story"], item["options"][choice]) for item, choice in own}
    counts = Counter(known[row["item_id"]]["condition"] for row in rows).values()
    assert rows[: len(at_kill)] == at_kill and max(counts) - min(counts) <= 2
    assert reported()["studies"][0]["participants"]["counted"] == 50


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["answer", "rate"])
def test_a_study_in_chromium_by_keyboard_on_a_phone(mode, server):
    write_split("split", 4, lambda number: slots(number) | {"desire": "Mira wants <img src=x onerror=alert(1)> tea."})
    Path("consent.txt").write_bytes("\ufeffOur <b>own</b> words.\r\n\r\nSecond paragraph.\r\n".encode())
    line = f"study split -o run --mode {mode} --items 2 --checks 1 --consent consent.txt --redirect {server.url}/?cc=X"
    server.respond = lambda *request: Raw(200, "Back at the platform", "text/plain")
    with serving(line) as process, chromium(viewport={"width": 360, "height": 700}) as page:

        def press(*keys):
            for key in keys[:-1]:
                page.keyboard.press(key)
            with page.expect_navigation():
                page.keyboard.press(keys[-1])

        page.goto(process.url + link(1))
        assert page.locator("main > p").all_inner_texts() == ["Our <b>own</b> words.", "Second paragraph."]
        press("Tab", "Enter")
        press("Tab", "Enter")
        for step in (1, 2, 3):
            page.reload()
            assert page.title() == f"Page {step} of 3" and page.evaluate("document.documentElement.scrollWidth") == 360
            if page.locator(".scale").count():
                press(*["Tab", "ArrowDown"] * 3, "Tab", "Enter")
            else:
                shown = page.inner_text(".story"), page.inner_text("legend"), page.locator(".choice").all_inner_texts()
                press("Tab", "Space", *["ArrowDown"] * careful(*shown), "Tab", "Enter")
        assert re.search(r"quote p\w{8}", page.inner_text("main")) and not page.locator("meta[http-equiv]").count()
        press("Tab", "Enter")
        page.wait_for_url(f"{server.url}/?cc=X")
    (found,) = reported()["studies"]
    assert (found["participants"]["counted"], found["answers"]) == (1, 2)
    assert found["accuracy"]["accuracy"] == 1 if mode == "answer" else found["quality"]["split"]["key"]["mean"] == 2


def test_open_questions_are_typed_and_only_short_keys_are_scored(study):
    keys = ["red_box", "red_box", "wherever she saw it last of all"]
    write_jsonl(
        "q.jsonl", [{"story": f"Story {n}.", "question": "Where?", "answer": key} for n, key in enumerate(keys)]
    )
    bigtom_gen.import_split("q.jsonl", "set")
    visitor = study("set", conditions=[], items=3, checks=0, suite=None)()
    page = visitor.begin()
    assert "red_box" not in page.text
    assert visitor.browser.post("/", data=fields(page) | {"typed": " ? "}).status_code == 422
    for _ in keys:
        page = visitor.browser.post(
            "/", data=fields(page) | {"typed": "<b>bag" if "Story 1" in page.text else "The red box"}
        )
    assert Counter(row["correct"] for row in read_jsonl("run/results.jsonl")) == {True: 1, False: 1, None: 1}
    (found,) = reported()["studies"]
    assert (found["accuracy"]["accuracy"], found["disputes"][0]["key"]) == (0.5, "red_box")


def test_people_can_answer_a_ladder_and_are_told_if_a_plan_cannot_be_read():
    design = Design.of("answer", ["plan*minds"], None, 2, 1, 0, [1])
    with open_study([write_split("split", 4)], Path("run"), "mail", design, 0, Texts()) as opened:
        visitor = Visitor(TestClient(StudySite(opened).build()))
        page = visitor.begin()
        again = visitor.browser.post("/", data=fields(page) | {"typed": "I would <phone> them"})
        assert again.status_code == 422 and "I would &lt;phone&gt; them" in again.text
        solution = items()[next(iter(opened.people.values())).shown[-1].item_id]["answer"]["solution"]
        visitor.browser.post("/", data=fields(page) | {"typed": solution.lower()})
    assert [row["correct"] for row in read_jsonl("run/results.jsonl")] == [True]
