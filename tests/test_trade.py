import random
import re
from collections import Counter
from pathlib import Path

import pytest
from players import at_random, figure

from bigtom_gen import InputError, play
from bigtom_gen.core.seeds import Dice
from bigtom_gen.games.trade import scripted
from bigtom_gen.games.trade.dealing import deal
from bigtom_gen.games.trade.measures import divergence
from bigtom_gen.games.trade.observations import Craft, Decide, Propose
from bigtom_gen.games.trade.policy import Decision, can_fit
from bigtom_gen.games.trade.rules import load_rules
from bigtom_gen.games.trade.views import Deed


def can_make(recipes, held, targets):
    """By trying every order of crafting, which the planner does not."""
    todo, seen = [Counter(held)], set()
    while todo:
        if all((now := todo.pop())[target] for target in targets):
            return True
        for makes, uses in recipes.values():
            after = now - Counter(uses) + Counter([makes])
            if Counter(uses) <= now and (key := frozenset(after.items())) not in seen:
                seen.add(key)
                todo.append(after)
    return False


@pytest.mark.parametrize(("name", "perturb"), [("workshop", 0), ("kitchen", 0), ("workshop", 3), ("kitchen", 3)])
def test_deals_can_be_won_with_trade_and_not_without(name, perturb):
    for seed in range(9):
        rules = load_rules(name).perturbed(perturb, Dice(seed))
        targets, hands = deal(rules, 2 + seed % 3, Dice(seed))
        assert (rules.recipes == load_rules(name).recipes) == (not perturb)
        for target, held in zip(targets, hands, strict=True):
            assert not can_make(rules.recipes, held, [target])
            assert can_make(rules.recipes, sum(hands, ()), [target])


def test_items_are_conserved_except_by_recipes(server):
    server.script = at_random
    run = play("trade", [server.model(), "scripted", "scripted"], "run", episodes=12, rules="kitchen", order=0)
    crafted = 0
    for episode in run.episodes:
        items = Counter(item for held in episode.setup["hands"] for item in held)
        for name in (name for move in episode.moves if move.made for name in move.made.get("recipes", ())):
            makes, uses = episode.setup["recipes"][name]
            items.subtract(uses)
            items[makes] += 1
            crafted += 1
        assert items == Counter(item for held in episode.outcome["hands"] for item in held)
    assert crafted > 20
    assert sum(record["accepted"] for episode in run.episodes for record in episode.records) > 20


def test_no_observation_holds_anothers_target_values_or_private_words(monkeypatch):
    """Every move is fixed, and what the first two players keep to themselves is varied."""

    def seen_by_third(others_want, word, value, offered):
        seen, hands = [], [("flax", "ore", "wax"), ("coal", "sand"), ("resin", "timber")]
        monkeypatch.setattr("bigtom_gen.games.trade.game.deal", lambda *_: ([*others_want, "kite"], list(hands)))

        def move(self, dice):
            view = self.view
            if view.seat == 2:
                seen.append((self.prompt(), repr(self).replace(repr(view.rules), "")))
            given = {name: dict.fromkeys(view.rules.items, value) for name in self.form().model_fields}
            secret = view.seat == 0 and view.turn == 1
            given |= {"partner": 1 if view.seat else 2, "offer": [offered] if secret else view.held[:1], "request": []}
            said = word if 2 not in (view.seat, getattr(self, "proposer", 0)) else ""
            return self.form()(**given | {"message": said, "reply": said, "accept": view.turn == 2, "recipes": []})

        for kind in (Propose, Decide, Craft):
            monkeypatch.setattr(kind, "scripted", move)
        run = play("trade", "scripted", word, seats=3, episodes=1, turns=4, order=2)
        assert word in " ".join(run.episodes[0].transcript)
        return seen

    first = seen_by_third(["clock", "cart"], "psst", 1, "flax")
    assert first == seen_by_third(["lantern", "telescope"], "hush", 9, "ore")
    assert "Turn 1: a proposal was rejected." in first[-1][0]
    assert "Turn 2: Player 2 offered Player 1 coal for nothing, which was accepted." in first[-1][0]


@pytest.fixture
def varied_values(monkeypatch):
    """Values that are drawn afresh are quick, and tell the orders apart with few decisions."""
    dice = random.Random(0)
    monkeypatch.setattr(
        scripted, "beliefs", lambda view, _: [{item: dice.randint(1, 10) for item in view.rules.items} for _ in "012"]
    )


@pytest.mark.slow
def test_planted_weights_are_recovered(varied_values):
    planted = {"rho": 1.4, "w1": -0.8, "gamma": 0.5, "w2": 0.6, "kappa": 1.5}
    run = play("trade", "scripted", "run", episodes=150, order=2, policy=planted | {"bias": 1.5})
    for name, value in planted.items():
        fitted = figure(run, "Weights of the accept/reject model", "order 2", name)
        assert fitted.low < value < fitted.high
        assert fitted.value == pytest.approx(value, abs=0.3)
    for order in (1, 2):
        assert figure(run, "Accepting and rejecting", f"elicited 2, fitted {order}", "bits gained").low > 0


@pytest.mark.slow
def test_no_higher_order_is_found_where_none_was_planted():
    run = play("trade", "scripted", "run", episodes=150, order=2)
    gains = [figure(run, "Accepting and rejecting", f"elicited 2, fitted {n}", "bits gained").low for n in range(3)]
    assert [low > 0 for low in gains] == [True, False, False]
    assert (
        figure(run, "Calibration", "all turns", "estimate").high
        < figure(run, "Calibration", "all turns", "if equal").low
    )


def test_nothing_is_fitted_to_a_player_who_hardly_ever_rejects():
    fits = [can_fit([Decision(str(n), [n, 1], n >= rejected) for n in range(40)]) for rejected in (2, 6)]
    assert fits == [False, True]


def test_the_scripted_player_infers_a_target_from_what_is_asked_for():
    asked = [Deed(1, "rejected", 0, 1, (), ("flax",)), Deed(3, "rejected", 0, 1, (), ("timber",))]
    chances = scripted.inferred(load_rules("workshop"), asked, 0)
    assert chances == pytest.approx(
        {"kite": 64 / 89, "clock": 1 / 89} | dict.fromkeys(["cart", "lantern", "telescope"], 8 / 89)
    )


def test_divergence_is_of_the_estimate_from_the_truth():
    # Smoothed, these are (1/2, 1/2) and (1/4, 3/4).
    assert divergence({"a": 2, "b": 2}, {"a": 0.5, "b": 2.5}) == pytest.approx(0.143841, abs=1e-6)


def test_only_the_values_of_the_order_are_asked_for(server):
    server.script = at_random
    play("trade", server.model(), "run", episodes=1, turns=3)
    asked = {
        sum("values" in name for name in call.schema["properties"]) for call in server.calls if call.kind == "Proposal"
    }
    assert asked == {1, 2, 3}


@pytest.mark.parametrize(
    ("recipes", "message"),
    [
        ("[{makes: a, from: [b]}, {makes: b, from: [a]}]", "made from each other"),
        ("[{makes: a, from: [c]}, {makes: b, from: [c]}]", "no deal needs a trade"),
        ("[{makes: a, from: [b]}, {makes: b, from: [c, d]}]", "2 seats need 2 targets"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(recipes, message):
    Path("rules.yaml").write_text(f"recipes: {recipes}")
    with pytest.raises(InputError, match=re.escape(message)):
        play("trade", "scripted", "run", rules="rules.yaml")
