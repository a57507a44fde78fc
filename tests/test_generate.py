import json
import re
from collections import Counter
from pathlib import Path

import pytest
from loopback import Call, Raw, Says
from samples import all_slots, mind_reader, read_jsonl, slots, write_jsonl

import bigtom_gen

SOUND = {"reading": "Fine.", "findings": []}
SWAPPED = {"reading": "No.", "findings": [{"slot": "will_old", "detail": "Back to front.", "fault": "actions_swapped"}]}


class Crew:
    """A generator, verifier and reviser that do well, except where a test replaces a part."""

    def __init__(self, server):
        self.server = server
        self.changes = lambda number: {}
        self.verdict = lambda call: SOUND
        self.revision = lambda call: {"changes": []}
        self.item = lambda call: mind_reader(call.prompt)
        server.script = lambda call: getattr(self, call.kind)(call)

    def draft(self, call):
        number = int(re.search(r"This is scenario (\d+)", call.prompt)[1])
        text = all_slots(number, name_in(call), other_in(call)) | self.changes(number)
        return {slot: text[slot].replace("NAME", name_in(call)) for slot in call.schema["properties"]}

    def line(self, provider="openai"):
        return f"generate split --suite paper --model {self.server.model(provider)}"

    def asked(self):
        return Counter(call.kind for call in self.server.calls)


def name_in(call):
    return re.findall(r"- name: (\w+)$", call.prompt, re.MULTILINE)[-1]


def other_in(call):
    return "".join(re.findall(r"- other: (\w+)$", call.prompt, re.MULTILINE)[-1:])


def faults():
    return [[finding["fault"] for finding in row["findings"]] for row in read_jsonl("split/rejected.jsonl")]


@pytest.fixture
def crew(server):
    return Crew(server)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_split_is_generated_through_each_sdk(bigtom, crew, provider):
    assert bigtom(f"{crew.line(provider)} -n 3").status == 0
    assert crew.asked() == {"draft": 3, "verdict": 3, "item": 24}
    assert len(list(bigtom_gen.expand("split"))) == 75
    for call in crew.server.calls:
        for part in [call.schema, *call.schema.get("$defs", {}).values()] if call.schema else []:
            assert (part["additionalProperties"], part["required"]) == (False, list(part["properties"]))


def test_each_role_gets_its_own_requests_and_is_recorded(bigtom, crew, server):
    crew.verdict = lambda call: SOUND if "mended" in call.prompt else SWAPPED
    crew.revision = lambda call: {
        "changes": [{"slot": "will_old", "text": f"{name_in(call)} will use the mended jar."}]
    }
    bigtom(f"{crew.line()} -n 1 --verifier v={server.model(name='v')} --reviser r={server.model(name='r')}")
    roles = {(call.kind, call.body["model"]) for call in server.calls}
    assert roles == {("draft", "m"), ("verdict", "v"), ("item", "v"), ("revision", "r")}
    assert "actions_swapped in will_old: Back to front." in server.calls[2].prompt
    manifest = json.loads(Path("split/split.json").read_text())
    assert [manifest[role]["label"] for role in ("generator", "verifier", "reviser")] == [server.model(), "v", "r"]
    (scenario,) = read_jsonl("split/scenarios.jsonl")
    assert "mended" in scenario["slots"]["will_old"]
    assert "spoon" in scenario["provenance"]["revisions"][0]["before"]["will_old"]


def test_the_slots_of_every_suite_are_filled_and_verified_by_default(bigtom, crew, server):
    crew.item = lambda call: "A"
    crew.changes = lambda number: {"clear": "", "opaque": ""}
    assert bigtom(f"generate split --model {server.model()} -n 1").status == 0
    suites = ("paper", "robust", "second-order", "alterations")
    assert [len(list(bigtom_gen.expand("split", suite))) for suite in suites] == [25, 64, 128, 32]
    draft, verdict = (call.prompt for call in server.calls[:2])
    assert "{actor}, {why_new}, {makes_new}, {openly}." in draft
    assert "the helper, planning a stew, refills the jar with salt, saying so aloud." in verdict
    assert ("- asks_keep:" in draft, "- custom:" in draft, crew.asked()["draft"]) == (True, False, 1)
    assert "- change_leaves_trace:" in verdict
    assert any("They both see" in call.prompt for call in server.calls if call.kind == "item")


def test_a_larger_n_extends_the_split_and_pays_only_for_the_new(bigtom, crew):
    bigtom(f"{crew.line()} -n 2")
    first = read_jsonl("split/scenarios.jsonl")
    bigtom(f"{crew.line()} -n 3")
    bigtom(f"{crew.line()} -n 1")
    extended = read_jsonl("split/scenarios.jsonl")
    assert (extended[:2], len(extended), crew.asked()["draft"]) == (first, 3, 3)
    assert "was made with seed 0, not 1" in bigtom(f"{crew.line()} -n 4 --seed 1").err
    assert "was made with generator" in bigtom(f"{crew.line('anthropic')} -n 4").err


def test_staged_writing_passes_earlier_slots_on(bigtom, crew):
    assert bigtom(f"{crew.line()} -n 1 --staged").status == 0
    drafts = [call for call in crew.server.calls if call.kind == "draft"]
    assert ["- event: A helper refills" in call.prompt for call in drafts] == [False, True, True, True]
    assert read_jsonl("split/scenarios.jsonl")[0]["slots"] == slots(1, name_in(drafts[0]))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"unaware": "NAME does not know why the pump stopped."}, "unaware_presupposes"),
        ({"aware": "NAME sees that it is salt now."}, "aware_reveals_state"),
        ({"event": "While NAME is outside, a helper refills the jar with salt."}, "event_places_agent"),
        ({"will_new": "Zebedee will fetch another jar."}, "name_changes"),
        ({"unaware": "NAME watches the helper."}, "repeated_text"),
        ({"desire": "NAME wants tea. It is hot."}, "malformed"),
        ({"desire": "[Name] wants tea."}, "malformed"),
        ({"desire": ""}, "malformed"),
    ],
)
def test_rules_catch_a_fault_before_the_verifier_is_paid(bigtom, crew, change, fault):
    crew.changes = lambda number: change if number == 1 else {}
    assert bigtom(f"{crew.line()} -n 1").status == 0
    assert (faults(), crew.asked()["verdict"]) == ([[fault]], 1)


def test_the_rubric_names_each_fault_that_needs_a_reader(bigtom, crew):
    bigtom(f"{crew.line()} -n 1")
    rubric = next(call.prompt for call in crew.server.calls if call.kind == "verdict")
    needed = """unaware_presupposes actions_swapped actions_ambiguous state_unchanged random_event_matters
        event_places_agent aware_reveals_state event_unmissable name_changes"""
    assert set(needed.split()) <= set(re.findall(r"^- (\w+):", rubric, re.MULTILINE))


def test_a_blind_miss_only_triggers_a_second_reading(bigtom, crew):
    crew.item = lambda call: "I cannot tell."
    assert bigtom(f"{crew.line()} -n 1").status == 0
    assert (faults(), crew.asked()["verdict"]) == ([], 2)
    assert len(read_jsonl("split/scenarios.jsonl")[0]["provenance"]["blind"]["missed"]) == 8
    assert not any("will_old" in call.prompt for call in crew.server.calls if call.kind == "item")


def test_a_fault_named_on_the_second_reading_rejects(bigtom, crew):
    crew.item = lambda call: "I cannot tell."
    crew.verdict = lambda call: SWAPPED if "The reader's answer" in call.prompt else SOUND
    assert bigtom(f"{crew.line()} -n 1 --max-attempts 1").status == 1
    assert read_jsonl("split/rejected.jsonl")[0]["findings"][0]["check"] == "reread"


def test_revisions_and_attempts_are_bounded(bigtom, crew):
    crew.verdict = lambda call: SWAPPED
    crew.revision = lambda call: {"changes": [{"slot": "desire", "text": f"Tea {len(crew.server.calls)} is wanted."}]}
    outcome = bigtom(f"{crew.line()} -n 1")
    assert (outcome.status, faults()) == (1, [["actions_swapped"]] * 3)
    assert crew.asked() == {"draft": 3, "verdict": 9, "revision": 6}
    assert "0 of 1 scenarios were accepted within 3 attempts" in outcome.err


def test_near_duplicates_are_turned_away_whatever_their_names(bigtom, crew):
    crew.changes = lambda number: {"context": slots(1, "NAME")["context"]} if number < 4 else {}
    bigtom(f"{crew.line()} -n 2")
    assert [row["provenance"]["attempt"] for row in read_jsonl("split/scenarios.jsonl")] == [1, 4]
    assert faults() == [["near_duplicate"]] * 2


def test_an_unreadable_draft_is_asked_again_and_then_rejected(bigtom, crew):
    good = crew.draft
    crew.draft = lambda call: "{}" if "scenario 1." in call.prompt else f"```json\n{json.dumps(good(call))}\n```"
    assert bigtom(f"{crew.line()} -n 1").status == 0
    assert (faults(), crew.asked()["draft"]) == ([["unreadable"]], 3)


@pytest.mark.parametrize("failure", ["Looks fine!", Says("{", "length"), Raw(500, {})])
def test_a_verifiers_failure_neither_accepts_nor_costs_the_draft(bigtom, crew, failure):
    crew.verdict = lambda call: failure
    assert bigtom(f"{crew.line()} -n 1").status == 1
    assert (read_jsonl("split/scenarios.jsonl"), faults()) == ([], [])
    crew.verdict = lambda call: SOUND
    assert (bigtom(f"{crew.line()} -n 1 --max-tokens 999").status, crew.asked()["draft"]) == (0, 1)


def test_a_reply_that_was_cut_off_is_not_paid_for_again_under_the_same_cap(bigtom, crew):
    crew.draft = lambda call: Says("{", "length")
    assert ["higher --max-tokens" in bigtom(f"{crew.line()} -n 1 --max-tokens 9").err for _ in range(2)] == [True] * 2
    assert crew.asked() == {"draft": 1}


def test_a_reviser_that_never_answered_can_be_replaced(bigtom, crew, server):
    assert bigtom(f"{crew.line()} -n 1 --reviser {server.model(name='typo')}").status == 0
    assert bigtom(f"{crew.line()} -n 2").status == 0
    assert "typo" not in Path("split/split.json").read_text() + Path("split/scenarios.jsonl").read_text()


def test_a_mistyped_model_does_not_spoil_the_folder(bigtom, crew, server):
    script, server.script = server.script, lambda call: Raw(404, {})
    assert (bigtom(f"{crew.line().replace('/m@', '/typo@')} -n 5").status, len(server.calls)) == (2, 1)
    server.script = script
    assert bigtom(f"{crew.line()} -n 1").status == 0


def test_generation_goes_through_files_round_by_round(bigtom, crew, server):
    rounds = []
    while bigtom("generate split --suite paper --model file/box -n 2").status == 3:
        calls = {request["custom_id"]: Call(request["body"], {}) for request in read_jsonl("box/requests.jsonl")}
        rounds.append(Counter(call.kind for call in calls.values()))
        write_jsonl(
            "box/answers.jsonl", [{"custom_id": i, "content": server.script(call)} for i, call in calls.items()]
        )
        assert len(rounds) < 5
    assert rounds == [{"draft": 2}, {"verdict": 2}, {"item": 16}]
    assert len(bigtom_gen.load_split("split").scenarios) == 2


def test_users_topics_replace_the_settings(bigtom, crew):
    Path("topics.txt").write_bytes("\ufeffa {{ moon }} base\r\n\r\n".encode())
    bigtom(f"{crew.line()} -n 2 --topics topics.txt --topic beekeeping")
    drafts = "".join(call.prompt for call in crew.server.calls if call.kind == "draft")
    assert sorted(re.findall(r"topic: (.*)", drafts)) == ["a {{ moon }} base", "beekeeping"]


def test_a_users_template_travels_with_its_split(bigtom, server):
    Path("mine.yaml").write_text(
        "name: mine\nslots: {json: {about: A coin falls.}}\nvariables:\n"
        "  side: {values: [h, t], says: {h: $json Heads., t: $json Tails.}, question: 'Which?', options: {h: H, t: T}}"
    )
    Path("coin.yaml").write_text(
        "name: coin\nconditions: [{name: $side, inference: i, show: [side], ask: side, cross: {side: [h, t]}}]"
    )
    server.script = lambda call: {"draft": {"json": "It falls."}, "verdict": SOUND, "item": "A"}[call.kind]
    made = bigtom(f"generate split --model {server.model()} --template mine.yaml --suite coin.yaml -n 1")
    assert (made.status, "has no steering" in made.err) == (0, True)
    Path("mine.yaml").write_text(Path("mine.yaml").read_text().replace("h: H, t: T", "h: T, t: H"))
    refusal = bigtom(f"generate split --model {server.model()} --template mine.yaml --suite coin.yaml -n 2")
    assert "has other variables or slots" in refusal.err
    Path("coin.yaml").unlink()
    assert [item.story for item in bigtom_gen.expand("split")] == ["It falls. Heads.", "It falls. Tails."]
    Path("split/suite.yaml").unlink()
    assert "With --suite, give the path of your own" in bigtom("expand split").err


def test_an_imported_or_the_bundled_split_is_never_written_to(bigtom, crew, split):
    assert "cannot be extended" in bigtom(crew.line()).err
    assert "name of a bundled split" in bigtom(crew.line().replace("split", "builtin")).err
    assert not crew.server.calls


def test_eval_defaults_to_the_suite_that_a_split_was_made_for_unless_the_run_has_another(bigtom, crew, server):
    assert bigtom(f"generate split --suite robust --model {server.model()} -n 1").status == 0
    for line in ("-o new", "-o old --suite paper", "-o old"):
        assert bigtom(f"eval split --model {server.model()} --per-scenario 1 {line}").status == 0
    assert [bigtom_gen.report(run).tables[0].suite for run in ("new", "old")] == ["robust", "paper"]
