import pytest
from players import at_random, figure

from bigtom_gen import play
from bigtom_gen.games.reference import crsa

# Hands as numbers: AA, AB, BA and BB, or 11, 12, 21 and 22.
HANDS, FIRST = [3, 2, 1, 0], 0


def test_crsa_gives_the_check_values():
    first, second = crsa.turn(2, (), 1), crsa.turn(2, (FIRST,), 1)
    assert first.speaker[HANDS, FIRST] == pytest.approx([0.5, 1, 0, 0.5])
    assert first.listener[FIRST, 2] == pytest.approx([0.25, 0.75, 0])
    assert second.speaker[HANDS, FIRST] == pytest.approx([0.760468, 1, 0, 0.295997], abs=1e-6)
    assert second.listener[FIRST, 2] == pytest.approx([0.143935, 0.856065, 0], abs=1e-6)


def test_scripted_players_find_the_target_as_often_as_published():
    run = play("reference", "scripted", "run", episodes=120)
    found = [figure(run, "Finding the target", turn, "reported").value for turn in range(1, 7)]
    assert found == pytest.approx([0.62, 0.80, 0.94, 0.99, 1, 1], abs=0.07)
    assert figure(run, "Beliefs and utterances", "all turns", "distance").value == pytest.approx(0, abs=1e-9)


def test_a_player_sees_their_own_hand_alone_and_is_scored_against_the_exact_belief(server):
    server.script = lambda call: at_random(call) if call.kind != "Belief" else {"none": 30, "card 1": 0, "card 2": 0}
    run = play("reference", ["scripted", server.model()], "run", episodes=1, cards=2, turns=4, seed=1)
    (episode,) = run.episodes
    hand = "card 1 is {}, card 2 is {}.".format(*episode.setup["hands"][1])
    for prompt in (call.body["messages"][0]["content"] for call in server.calls):
        assert hand in prompt
        assert not any(f"card {n} is {letter}" in prompt for n in "12" for letter in "AB")
    distance = figure(run, "Beliefs by turn", 1, "distance").value
    assert 0 < distance == pytest.approx(1 - episode.records[0]["exact_belief"][0])
