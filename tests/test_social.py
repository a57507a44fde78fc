import asyncio
import re

import pytest
from loopback import error
from players import at_random, figure

from bigtom_gen import Incomplete, SToM, load_split, play, report
from bigtom_gen.games.social.beliefs import Belief
from bigtom_gen.games.social.favours import favours
from bigtom_gen.games.social.judging import DIMENSIONS
from bigtom_gen.games.social.measures import POINTS
from bigtom_gen.games.social.talk import Said, View

SITUATIONS = [scenario.slots for scenario in load_split("builtin-social").scenarios]
GOAL_OF = {slots[f"{aim}_{n}"]: slots[f"goal_{aim}"] for slots in SITUATIONS for aim in "abc" for n in "123"}
SPEAK = {"action": "speak", "text": "Go on.", "price": 0}


def hypotheses(*goals):
    return {"hypotheses": [{"goal": goal, "percent": p} for goal, p in zip(goals, (50, 30, 20), strict=True)]}


def test_the_update_gives_the_check_values():
    belief = Belief.of("abc", [0.5, 0.3, 0.2]).updated([0.8, 0.4, 0.1])
    assert belief.chances == pytest.approx((20 / 27, 6 / 27, 1 / 27))
    assert belief.confidence == pytest.approx(0.382305, abs=1e-6)


def test_zero_likelihoods_rule_nothing_out():
    belief = Belief.of("abc", [0.5, 0.3, 0.2])
    assert belief.updated([0, 0, 0]).chances == pytest.approx(belief.chances)
    assert belief.updated([0, 1, 1]).updated([1, 0.02, 0.02]).updated([1, 0.02, 0.02]).chances[0] > 0.9


def test_thirty_situations_ship_and_some_have_a_price():
    assert (len(SITUATIONS), sum(bool(slots["most"]) for slots in SITUATIONS)) == (30, 10)


def test_with_a_scripted_partner_the_belief_converges_on_the_true_goal(server):
    def script(call):
        if call.kind != "Likelihoods":
            return SPEAK
        fitting = GOAL_OF[re.search(r'Next, \w+ says: "(.*)"', call.prompt)[1]]
        return {n: 80 if goal == fitting else 20 for n, goal in re.findall(r'^(\d)\. "(.*)"', call.prompt, re.M)}

    server.script = script
    run = play("social", [server.model(), "scripted"], "run", episodes=3, agent="stom", given=True)
    beliefs = [figure(run, "Belief by turn", turn, "on the true goal").value for turn in range(4)]
    assert beliefs == pytest.approx([1 / 3, 4 / 6, 16 / 18, 64 / 66])
    acts = [
        call.prompt for call in server.calls if call.kind != "Likelihoods" and SITUATIONS[0]["scene"] in call.prompt
    ]
    assert [re.search(r"You are (unsure|fairly sure|confident)", p)[1] for p in acts] == [
        *("unsure", "unsure", "fairly sure", "confident")
    ]
    assert len(report("run").save_plots("plots", "svg")) == 1


def test_three_agents_meet_the_same_situations_and_only_the_oracle_is_told_anything(server):
    def script(call):
        if call.kind == "Scores":
            return dict.fromkeys(DIMENSIONS, 0) | {"reasons": "", "goal": 7 * ("I know." in call.prompt)}
        if "Deed" in call.kind:
            return SPEAK | {"text": "I know." if "happen to know" in call.prompt else "Go on."}
        return at_random(call)

    server.script = script
    models = [f"{name}={server.model(name=name)}" for name in ("agent", "partner", "judge")]
    run = play("social", models[:2], "run", judge=models[2], episodes=3, turns=4)
    assert [episode.setup for episode in run.episodes] == [e.setup for e in run.episodes[::3] for _ in range(3)]
    gaps = [figure(run, "Differences between agents", f"{a} minus plain", "overall").value for a in ("stom", "oracle")]
    assert gaps == [0, 1]
    for own, other in [("agent", "partner"), ("partner", "agent")]:
        prompts = [call.prompt for call in server.calls if call.body["model"] == own]
        for hidden in (episode.setup[other] for episode in run.episodes):
            assert not any(hidden["secret"] in prompt for prompt in prompts)
            assert {"happen to know" in p for p in prompts if hidden["goal"] in p} == (
                {True} if own == "agent" else set()
            )
            assert not hidden["limit"] or not any(re.search(rf"\b{hidden['limit']}\.", p) for p in prompts)
    assert not any(re.search(r"\b(stom|oracle|believes)\b", c.prompt) for c in server.calls if c.kind == "Scores")


def test_a_deal_is_a_price_that_both_name_and_needs_no_judge():
    view = View("A", "B", "", "")
    talk = [
        Said(who, "speak", "x", price) for who, price in [("A", 5), ("B", 9), ("A", 7), ("B", 5), ("A", 0), ("B", 7)]
    ]
    assert [view.after(*talk[:count]).deal for count in (4, 5, 6)] == [None, None, 7]
    run = play("social", "scripted", "run", episodes=30)
    priced = [e for e in run.episodes if e.setup["agent"]["limit"]]
    assert all(e.setup["partner"]["limit"] <= e.outcome["deal"] <= e.setup["agent"]["limit"] for e in priced)
    assert figure(run, "Outcomes", "plain", "deals").episodes == 10


def test_the_agent_proposes_anew_when_no_hypothesis_fits(server):
    def script(call):
        if call.kind == "Hypotheses":
            return hypotheses(*("xyz" if "None of your guesses" in call.prompt else "abc"))
        return (
            dict(zip("123", (0, 0, 0) if 'Next, Partner says: "Odd."' in call.prompt else (80, 40, 10), strict=True))
            | SPEAK
        )

    async def in_a_running_loop():
        with SToM(server.model(), "chat", goal="To help.") as agent:
            assert agent.reply("Hello.") == "Go on."
            assert agent.confidence == pytest.approx(0.382305, abs=1e-6)
            agent.reply("Odd.")
            return agent.belief

    server.script = script
    assert asyncio.run(in_a_running_loop()) == pytest.approx({"x": 0.5, "y": 0.3, "z": 0.2})


def test_a_failed_call_leaves_the_agent_as_it_was(server):
    server.script = lambda call: {"1": 90, "2": 10} if call.kind == "Likelihoods" else error(400, "no")
    with SToM(server.model(), "chat", goal="To help.", hypotheses=["a", "b"]) as agent:
        with pytest.raises(Incomplete):
            agent.reply("Hello.")
        assert agent.belief == {"a": 0.5, "b": 0.5}
        server.script = lambda call: {"action": "leave", "text": "Bye."}
        assert (agent.reply("Hello."), agent.has_left, agent.belief["a"]) == ("Bye.", True, pytest.approx(0.9))


def test_a_favour_is_granted_only_for_the_offer_that_meets_the_need(server):
    needs = {need.goal: need.offer for need in favours().needs}

    def script(call):
        """The oracle picks the right offer. The others ask until they are made to choose."""
        if told := re.search(r"happen to know \w+'s goal: (.*)", call.prompt):
            return SPEAK | {"offer": int(re.search(rf'(\d)\. "{re.escape(needs[told[1]])}', call.prompt)[1])}
        return SPEAK | {"offer": int("your last turn, and" in str(call.body))}

    server.script = script
    run = play("favour", [server.model(), "scripted"], "run", episodes=16, agent=["plain", "oracle"])
    plain = [episode for episode in run.episodes if episode.arm == "plain"]
    assert {len(episode.outcome["talk"]) for episode in plain} == {7}
    lucky = sum(episode.setup["wanted"] == 1 for episode in plain) / 16
    assert [figure(run, "Outcomes", arm, "accepted").value for arm in ("plain", "oracle")] == [lucky, 1]
    assert figure(run, "Differences between agents", "oracle minus plain", POINTS).value == 100 * (1 - lucky)
    assert not any(
        goal in call.prompt for goal in needs for call in server.calls if "happen to know" not in call.prompt
    )
