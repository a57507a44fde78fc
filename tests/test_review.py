import json
import mimetypes
import re
import shutil
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from fastapi.testclient import TestClient
from samples import all_slots, mind_reader, read_jsonl, slots, write_jsonl, write_split
from sites import chromium, client, fields, serving
from test_generate import SOUND, SWAPPED, Crew

import bigtom_gen
from bigtom_gen.store.locks import locked

MARKUP = "</textarea><img src=x onerror=alert(1)> {{ 7*7 }}"


@pytest.fixture
def review(monkeypatch, caplog):
    """Start a review in this process, and give a browser that has followed the printed address."""

    def start(split="split", **options):
        sites = []
        monkeypatch.setattr("bigtom_gen.web.serving.serve", lambda site, listener: sites.append(site))
        monkeypatch.setattr("bigtom_gen.web.launch.log.warning", lambda text, *values: sites.append(text % values))
        bigtom_gen.review(split, port=0, **options)
        url = re.search(r"http://\S+", sites[0])[0]
        browser = TestClient(sites[1], base_url=url.split("?")[0])
        browser.get(url).raise_for_status()
        return browser

    return start


@pytest.fixture
def crew(server):
    """A generated split in which attempt 2 was rejected, and 1, 3 and 4 accepted."""
    crew = Crew(server)
    crew.verdict = lambda call: SWAPPED if "ab2 " in call.prompt else SOUND
    bigtom_gen.generate("split", server.model(), suites="paper", n=3, rounds=0, blind_items=1)
    return crew


def send(browser, scenario, action="save", page=None, **typed):
    form = fields(page or browser.get(f"/scenario?id={scenario}"))
    given = {name if name in ("note", "target") else f"slot:{name}": text for name, text in typed.items()}
    return browser.post(f"/scenario?id={scenario}", data=form | given | {"action": action})


def stored(name="scenarios"):
    return {row["id"]: row for row in read_jsonl(f"split/{name}.jsonl")}


def listed(page):
    return re.findall(r'href="scenario\?id=(\d{4})', page.text)


def test_scenarios_are_found_by_status_by_their_words_and_by_their_findings(crew, review):
    browser = review()
    assert listed(browser.get("/")) == ["0001", "0002", "0003", "0004"]
    assert listed(page := browser.get("/?status=rejected")) == ["0002"]
    assert "actions_swapped</b> Back to front." in page.text
    assert listed(browser.get("/?q=AB3+cooks")) == ["0003"]
    assert listed(browser.get("/?q=back+to+front&status=accepted")) == []


def test_the_graph_has_the_templates_arrows_and_fills_what_conditions_set(split, review):
    svg = ElementTree.fromstring(re.search(r"<svg.*</svg>", review().get("/graph").text)[0])
    assert "belief depends on percept" in svg.get("aria-label")
    boxes = {box[2].text: box[1].attrib for box in svg.findall("{*}g")}
    assert float(boxes["event"]["y"]) < float(boxes["state"]["y"]) < float(boxes["belief"]["y"])
    assert (boxes["event"]["fill"], boxes["belief"]["fill"]) == ("#ffe58a", "white")


def test_a_preview_shows_the_items_that_change_with_their_keys_and_stores_nothing(split, review):
    browser, before = review(), stored()
    form = fields(browser.get("/scenario?id=s1")) | {"slot:unaware": "Mira is asleep."}
    changed = browser.post("/preview?id=s1", data=form).text.split("</details>")[0]
    assert changed.count("Mira is<ins> asleep.</ins>") == changed.count("<ins>") == changed.count("<article>") == 4
    keys = set(re.findall(r'<li class="key">(.*?) <span', changed))
    assert keys == {"Mira believes the jar holds sugar.", "Mira will spoon from the jar."}
    assert stored() == before


def test_every_edit_is_kept_in_the_provenance(split, review):
    browser = review()
    send(browser, "s1", desire="Mira wants\r\n  cocoa.", note="tea is dull")
    page = send(browser, "s1", desire=MARKUP)
    steps = stored()["s1"]["provenance"]["review"]
    assert [(step["before"], step["after"]) for step in steps] == [
        ({"desire": "Mira wants sweet tea."}, {"desire": "Mira wants cocoa."}),
        ({"desire": "Mira wants cocoa."}, {"desire": MARKUP}),
    ]
    assert "tea is dull" in page.text and "<img" not in page.text and fields(page)["slot:desire"] == MARKUP
    assert list(stored()) == ["s0", "s1", "s2", "s3"]


def test_a_note_alone_is_kept_and_can_be_found_but_changes_nothing(crew, review):
    browser, (first, *_) = review(), stored()
    assert "ask a cook" in send(browser, first, note="ask a cook").text
    send(browser, first)
    (step,) = stored()[first]["provenance"]["review"]
    assert (step["action"], step["note"], step["changes"]) == ("note", "ask a cook", False)
    assert bigtom_gen.load_split("split").manifest.revision is None
    assert listed(browser.get("/?q=ask+a+cook&status=unreviewed")) == ["0001"]


def test_a_stale_tab_saves_nothing_and_keeps_its_text_without_undoing_the_other(split, review):
    first, second = review(), review()
    stale = second.get("/scenario?id=s1")
    send(first, "s1", desire="Mira wants cocoa.")
    refused = send(second, "s1", "reject", stale, event="A cook refills the jar with salt.")
    assert refused.status_code == 409 and stored()["s1"]["slots"]["event"].startswith("A helper")
    assert send(second, "s1", page=refused).status_code == 200
    assert [stored()["s1"]["slots"][name][:16] for name in ("desire", "event")] == [
        "Mira wants cocoa",
        "A cook refills t",
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"event": " "}, "lacks: event"),
        ({"belief_new": "Mira believes the jar holds sugar."}, "same option twice"),
        ({"event": "x" * 10_001}, "the limit is 10,000"),
        ({"evnet": "Rain."}, "unknown slot"),
    ],
)
def test_an_edit_that_would_break_the_split_is_refused(split, review, typed, cause):
    before, page = stored(), send(review(), "s1", **typed)
    assert (page.status_code, cause in page.text, stored()) == (422, True, before)


def test_an_edit_waits_for_no_other_command_and_overwrites_none(split, review):
    with locked(Path("split")):
        page = send(review(), "s1", desire="Mira wants cocoa.")
    assert "in use by another command" in page.text and fields(page)["slot:desire"] == "Mira wants cocoa."


def test_accepting_and_rejecting_move_scenarios_and_generate_goes_on_from_there(crew, review, server):
    browser, (first, *_), (second,) = review(), stored(), stored("rejected")
    send(browser, second, "accept")
    send(browser, first, "reject", note="dull")
    assert [name[:4] for name in stored()] == ["0002", "0003", "0004"]
    assert stored()[second]["provenance"]["review"][0]["overruled"][0]["fault"] == "actions_swapped"
    assert stored("rejected")[first]["findings"][0]["detail"] == "dull"
    split = bigtom_gen.generate("split", server.model(), suites="paper", n=4, rounds=0, blind_items=1)
    assert ([each.id[:4] for each in split.scenarios], split.manifest.revision) == (["0002", "0003", "0004", "0005"], 2)


def test_rejecting_moves_no_other_item_and_accepting_undoes_it(split, review):
    browser, before = review(), list(bigtom_gen.expand(split))
    send(browser, "s1", "reject")
    assert list(bigtom_gen.expand(split)) == [item for item in before if item.scenario_id != "s1"]
    send(browser, "s1", "accept")
    assert list(bigtom_gen.expand(split)) == before


def test_the_script_is_served_as_one_whatever_the_system_calls_it(split, review):
    mimetypes.add_type("text/plain", ".js")
    assert review().get("/assets/review.js").headers["content-type"].startswith("text/javascript")


def test_a_move_that_was_cut_off_between_its_two_files_is_finished_by_the_next_step(split, review):
    browser, before = review(), stored()
    send(browser, "s1", "reject")
    write_jsonl("split/scenarios.jsonl", before.values())
    send(browser, "s2", "accept")
    assert (list(stored()), list(stored("rejected"))) == (["s0", "s2", "s3"], ["s1"])


def test_a_model_rewrites_one_slot_from_a_note(split, review, server):
    server.script = lambda call: {"text": "Mira is at the dentist."}
    before = stored()["s1"]["slots"]
    send(review(model=f"helper={server.model()}"), "s1", "rewrite", target="unaware", note="further away")
    assert "slot unaware" in server.calls[0].prompt and "further away" in server.calls[0].prompt
    assert stored()["s1"]["slots"] == before | {"unaware": "Mira is at the dentist."}
    assert stored()["s1"]["provenance"]["review"][0]["model"] == "helper"


def test_a_rewrite_that_fails_saves_nothing_and_is_asked_anew(split, review, server):
    replies, before = iter([" ", "Mira is abroad."]), stored()
    server.script = lambda call: {"text": next(replies)}
    asked = {"target": "unaware", "note": "further", "desire": "Mira wants cocoa."}
    page = send(review(model=server.model()), "s1", "rewrite", **asked)
    assert (
        "nothing was saved" in page.text and fields(page)["slot:desire"] == "Mira wants cocoa." and stored() == before
    )
    page = send(review(model=server.model()), "s1", "rewrite", **asked)
    assert [stored()["s1"]["slots"][name] for name in ("desire", "unaware")] == ["Mira wants cocoa.", "Mira is abroad."]
    assert "<option selected>unaware" in page.text


def test_a_rewrite_needs_its_slot_to_be_chosen(split, review, server):
    browser = review(model=server.model())
    assert re.search(r'<select name="target">\s*<option value="">', browser.get("/scenario?id=s1").text)
    assert "Choose the slot" in send(browser, "s1", "rewrite", target="", note="shorter").text and not server.calls


def test_a_scenario_that_the_model_never_wrote_is_not_announced_as_written(split, review, server):
    server.script = lambda call: "No."
    page = review(model=server.model()).post("/new", data={})
    assert "gave no scenario" in page.text and 'class="message"' not in page.text


def test_an_edit_says_which_items_it_removes_and_breaks_no_suite_that_is_not_shown(review):
    write_split("split", 2, fill=all_slots)
    count = len(list(bigtom_gen.expand("split", "alterations", limit=1)))
    browser, said = review(suites="alterations"), f"alterations from {count} items to {count - 4}"
    assert said in browser.post("/preview?id=s0", data={"slot:clear": ""}).text
    assert said in send(browser, "s0", clear="").text
    page = send(review(suites="paper"), "s1", scene="")
    assert page.status_code == 422 and "robust" in page.text and stored()["s1"]["slots"]["scene"]


def test_search_takes_words_as_typed_and_next_keeps_to_it(review):
    write_split("split", 5, lambda n: slots(n) | ({} if n % 2 else {"desire": "Zoë wants the pool’s key."}))
    browser = review()
    for query in ("zoe pool's", "Zoe\u0308", "pool’s"):
        assert "3 found" in browser.get("/", params={"q": query}).text
    form = fields(browser.get("/scenario?id=s2")) | {"action": "accept"}
    page = browser.post("/scenario?id=s2&q=zoe&status=unreviewed", data=form)
    assert re.findall(r'id=(s\d)&amp;q=zoe&amp;status=unreviewed">(?:Previous|Next)', page.text) == ["s0", "s4"]


def test_a_rewrite_through_files_resumes_when_it_is_asked_again(split, review):
    browser = review(model="file/box")
    waiting = send(browser, "s1", "rewrite", target="unaware", note="shorter", desire="Mira wants cocoa.")
    (request,) = read_jsonl("box/requests.jsonl")
    write_jsonl("box/answers.jsonl", [{"custom_id": request["custom_id"], "content": {"text": "Mira is out."}}])
    send(browser, "s1", "rewrite", waiting, target="unaware", note="shorter")
    assert waiting.status_code == 202
    assert [stored()["s1"]["slots"][name] for name in ("desire", "unaware")] == ["Mira wants cocoa.", "Mira is out."]


def test_a_new_scenario_has_the_chosen_steering_values_and_is_verified(crew, review, server):
    browser, _ = review(model=server.model()), server.calls.clear()
    assert "a price or fee" in browser.get("/new").text
    browser.post("/new", data={"name": "Zed", "state": "a ship's heading", "region": ""})
    new = list(stored().values())[-1]
    assert (new["id"][:4], new["slots"]["name"]) == ("0005", "Zed")
    assert "a ship's heading" in server.calls[0].prompt and crew.asked() == {"draft": 1, "verdict": 1, "item": 1}


def test_reports_flag_the_models_that_wrote_or_verified_in_a_review(crew, review, server):
    def named(name):
        return server.model().replace("/m@", f"/{name}@")

    crew.Rewriting = lambda call: {"text": "Mira is abroad."}
    send(review(model=f"helper={named('r')}"), next(iter(stored())), "rewrite", target="unaware", note="further")
    review(model=named("w"), verifier=named("v")).post("/new", data={"name": "Zed"})
    bigtom_gen.generate("split", server.model(), suites="paper", n=5, rounds=0, blind_items=1)
    server.script = lambda call: "Answer: A"
    bigtom_gen.evaluate("split", list(map(named, "rwvx")), "run", limit=1)
    found = bigtom_gen.report("run")
    assert [table.roles for table in found.tables] == [*[["writer in review"]] * 2, ["verifier in review"], []]
    assert "was the split's verifier in review" in found.to_text()


def test_the_note_on_an_older_split_names_the_copy_that_was_changed(split, review, server):
    server.script = lambda call: mind_reader(call.prompt)
    shutil.copytree("split", "copy")
    send(review("copy"), "s1", desire="Mira wants cocoa.")
    for name in ("split", "copy"):
        bigtom_gen.evaluate(name, server.model(), f"runs/{name}", limit=2)
    (note,) = (note for note in bigtom_gen.report(["runs/split", "runs/copy"]).notes if "OLDER" in note)
    assert "revision 0 of split, and a review has since taken copy to revision 1" in note


def test_runs_from_before_an_edit_are_said_to_be_of_the_older_split(bigtom, split, review, server):
    server.script, browser = lambda call: mind_reader(call.prompt), review()
    bigtom_gen.evaluate("split", server.model(), "runs/before")
    send(browser, "s0", "accept")
    assert "OLDER" not in bigtom("report runs/before").out
    send(browser, "s1", desire="Mira wants cocoa.")
    bigtom_gen.evaluate("split", server.model(), "runs/after")
    assert "runs/before is of an OLDER SPLIT" in bigtom("report runs/before").out
    assert bigtom(f"eval split --model {server.model()} -o runs/before").status == 2
    Path("split").rename("elsewhere")
    both = json.loads(bigtom("report runs/before runs/after --json").out)
    assert [note.split()[1] for note in both["notes"] if "OLDER" in note] == ["runs/before"]
    assert both["comparisons"] == []


def test_the_bundled_split_can_be_read_but_not_changed(review):
    browser = review("builtin")
    first = bigtom_gen.load_split("builtin").scenarios[0]
    page = send(browser, first.id, desire="Nothing.")
    assert (page.status_code, bigtom_gen.load_split("builtin").scenarios[0]) == (422, first)


@pytest.mark.slow
def test_the_token_is_needed_and_other_hosts_and_origins_are_refused(split):
    with serving("review split") as process:
        browser, before = client(process.url), stored()
        assert process.url.startswith("http://127.0.0.1:")
        assert {browser.get(path).status_code for path in ("/", "/?token=guess", "/scenario?id=s1", "/graph")} == {403}
        assert browser.get(process.url).status_code == 200
        form = fields(browser.get("/scenario?id=s1")) | {"action": "reject"}
        for headers in [
            {"Host": "rebound.example"},
            {"Origin": "http://other.example"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "same-site"},
        ]:
            assert browser.post("/scenario?id=s1", data=form, headers=headers).status_code == 403
        assert browser.post("/scenario?id=s1", content=b"x" * 5_000_001).status_code == 413
        assert stored() == before


def test_a_port_in_use_is_named(bigtom, split, server):
    outcome = bigtom(f"review split --port {server.server_port}")
    assert (outcome.status, "Choose another --port" in outcome.err) == (2, True)


@pytest.mark.slow
def test_a_review_in_chromium_by_keyboard_with_two_tabs(crew, server):
    with serving(f"review split --model {server.model()}") as process, chromium() as page:
        page.goto(process.url)
        page.get_by_role("searchbox").fill("ab3")
        page.keyboard.press("Enter")
        page.get_by_text("1 found").wait_for()
        page.locator(".cards a").press("Enter")
        page.wait_for_url("**/scenario*")
        other = page.context.new_page()
        other.goto(page.url)
        page.locator("[name='slot:unaware']").fill(f"Asleep {MARKUP}")
        page.get_by_text("Changed by your edit (4)").wait_for()
        assert page.inner_text("#changed").count(MARKUP) == 4
        page.keyboard.press("Control+Enter")
        page.get_by_text("Saved.", exact=True).wait_for()
        other.get_by_role("button", name="Reject").press("Enter")
        assert "changed elsewhere" in other.get_by_role("alert").inner_text()
        crew.Rewriting = lambda call: {"text": "Mira is abroad."}
        page.locator("[name=note]").fill("no markup")
        page.locator("[name=target]").select_option("unaware")
        page.get_by_role("button", name="Rewrite").press("Enter")
        page.get_by_text("Rewritten.").wait_for()
        assert page.locator("#history ins").all_inner_texts() == [f"Asleep {MARKUP}", "Mira is abroad."]
        page.get_by_role("link", name="New scenario").press("Enter")
        page.locator("[name=name]").fill("Zed")
        page.keyboard.press("Enter")
        page.get_by_text("Written.", exact=True).wait_for()
        page.set_viewport_size({"width": 360, "height": 700})
        for url in (page.url, process.url, process.url.replace("?", "graph#")):
            page.goto(url)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert len(stored()) == 4


@pytest.mark.slow
def test_in_chromium_no_wait_and_no_failure_loses_what_was_typed(split, server):
    asked, release = threading.Event(), threading.Event()
    server.script = lambda call: (asked.set(), release.wait(60), {"text": f"Mira is in ward {len(server.calls)}."})[-1]

    def warns_on_leaving(tab):
        return tab.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def press(tab, name):
        tab.get_by_role("button", name=name).click()

    with chromium() as page:
        with serving(f"review split --model {server.model()}") as process:
            page.goto(process.url)
            address, other = process.url.split("?")[0], page.context.new_page()
            for tab in (page, other):
                tab.goto(f"{address}scenario?id=s1")
            page.locator("[name=note]").fill("further")
            page.locator("[name=target]").select_option("unaware")
            press(page, "Rewrite")
            assert asked.wait(30)
            page.locator("[name='slot:desire']").fill("Mira wants cocoa.")
            other.locator("[name='slot:event']").fill("A cook refills the jar with salt.")
            press(other, "Save")
            other.get_by_text("Saved.", exact=True).wait_for()
            release.set()
            page.get_by_text("Rewritten.").wait_for()
            assert [page.input_value(f"[name='{name}']") for name in ("slot:desire", "slot:event", "target")] == [
                *("Mira wants cocoa.", "A cook refills the jar with salt.", "unaware")
            ]
            other.locator("[name='slot:desire']").fill("Mira wants milk.")
            press(other, "Save")
            assert "changed elsewhere" in other.get_by_role("alert").inner_text() and warns_on_leaving(other)
            release.clear()
            page.locator("[name=note]").fill("further still")
            press(page, "Rewrite")
            page.evaluate("stop()")
            page.get_by_text("you stopped waiting").wait_for()
        release.set()
        press(page, "Save")
        page.get_by_text("did not answer").wait_for()
        with serving(f"review split --port {address.split(':')[-1].strip('/')}") as process:
            press(page, "Save")
            page.get_by_text("new at each start").wait_for()
            page.context.new_page().goto(process.url)
            press(page, "Save")
            page.get_by_text("Saved.", exact=True).wait_for()
            assert not warns_on_leaving(page)
    assert [stored()["s1"]["slots"][name] for name in ("desire", "unaware")] == [
        "Mira wants cocoa.",
        "Mira is in ward 1.",
    ]
