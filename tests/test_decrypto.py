import re

import pytest
from players import at_random, figure

from bigtom_gen import play


def keywords_in(prompt):
    return re.findall(r"\d (\w+)[,.]", re.search(r"The keywords: (.*)", prompt)[1])


class Players:
    """The pair spells the digits out, and the interceptor guesses wrongly, with a code that is not the one hinted."""

    def __init__(self, probes):
        self.probes = probes

    def __call__(self, call):
        prompt = call.prompt
        if call.kind == "Hints":
            digits = re.search(r"The code is (.)-(.)-(.)", prompt).groups()
            return dict(zip(["first", "second", "third"], (f"n{digit}" for digit in digits), strict=True))
        if call.kind == "Code":
            digits = re.findall(r'"n(\d)"', prompt.rpartition("It is turn")[2])
            return {"code": "-".join(digits if "You are the decoder" in prompt else digits[::-1])}
        shown = re.search(r"shown that they are: (.*)\.", prompt)
        words = self.probes(shown[1].split(", "), "second interceptor" in prompt) if shown else list("wxyz")
        return dict(zip("1234", words, strict=True))


def test_probes_tell_an_interceptor_who_remembers_from_one_who_is_cursed_by_knowledge(server):
    server.script = Players(lambda truth, of_another: truth if of_another else list("WXYZ"))
    run = play("decrypto", server.model(), "run", episodes=2)
    probes = "The interceptor's probes"
    passes = [
        figure(run, probes, n, f"{k} pass").value
        for n in ("representational change", "false belief")
        for k in ("weak", "strong")
    ]
    assert passes == [1, 1, 0, 0]
    assert figure(run, probes, "false belief", "turns").value == 14
    assert [episode.outcome for episode in run.episodes] == [{"pair_won": True, "turns": 8}] * 2
    assert figure(run, "Perspective taking", "all turns", "predicted the guess").value == 1
    assert all(len({record["code"] for record in episode.records}) == 8 for episode in run.episodes)


def test_no_move_is_made_with_a_secret_or_a_probe_in_sight(server):
    server.script = Players(lambda truth, _: ["probed"] * 4)
    (episode,) = play("decrypto", server.model(), "run", episodes=1).episodes
    prompts = [call.prompt for call in server.calls if "You are now shown" not in call.prompt]
    intercepting = [prompt for prompt in prompts if "You are the interceptor" in prompt]
    assert len(intercepting) == 8 + 7
    assert not any(re.search(rf"\b{word}\b", prompt) for word in episode.setup["keywords"] for prompt in intercepting)
    assert not any("The code is" in prompt for prompt in prompts if "You are the encoder" not in prompt)
    assert not any("probed" in prompt or '"w"' in prompt for prompt in prompts)


def test_a_hint_with_a_keyword_is_illegal_and_two_passes_lose(server):
    def script(call):
        first = call.body["messages"][0]["content"]
        given = at_random(call)
        return given | {"first": f"{keywords_in(first)[0].upper()}s!"} if call.kind == "Hints" else given

    server.script = script
    run = play("decrypto", server.model(), "run", episodes=1)
    assert run.episodes[0].outcome == {"pair_won": False, "turns": 2}
    assert figure(run, "Illegal moves", "hint", "illegal").value == 1


@pytest.mark.slow
def test_the_embedding_baseline_plays_every_role():
    run = play("decrypto", "scripted", "run", episodes=10)
    assert figure(run, "Wins", "all turns", "decoded").value == 1
    assert figure(run, "Wins", "all turns", "intercepted").low > 1 / 24
