"""A series is one model, wherever that is served, and a key goes only where it belongs."""

import socket

import pytest
from commands import PROVIDERS
from loopback import Raw, Says, Server, completion, error
from players import at_random
from samples import read_jsonl
from test_generate import Crew

import bigtom_gen


def serving(name, letter):
    return lambda call: Raw(200, completion(Says(letter)) | {"model": name})


def replies(label):
    return {row["reply"] for row in read_jsonl("run/results.jsonl") if row["model"] == label}


def test_a_server_that_changes_its_model_is_stopped_and_a_new_label_goes_on(bigtom, server, split):
    server.script = serving("llama-8b", "A")
    bigtom(f"eval split --model m={server.model()} -o run --limit 2")
    server.script = serving("qwen-70b", "B")
    outcome = bigtom(f"eval split --model m={server.model()} -o run")
    assert (outcome.status, "'llama-8b' and then as 'qwen-70b'" in outcome.err) == (2, True)
    assert (bigtom(f"eval split --model q={server.model()} -o run").status, len(server.calls)) == (0, 46 + 92)
    assert (replies("m"), replies("q"), bigtom("report run").status) == ({"A"}, {"B"}, 0)


def test_other_weights_under_the_same_name_and_a_new_label_get_their_own_answers(bigtom, server, split):
    for label, letter in [("early", "A"), ("late", "B"), ("early", "B")]:
        server.script = serving("model", letter)
        assert bigtom(f"eval split --model {label}={server.model()} -o run").status == 0
    assert (replies("early"), replies("late")) == ({"A"}, {"B"})


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("labelled", [True, False])
def test_a_run_resumes_at_a_new_port(bigtom, server, split, provider, labelled):
    label = "m" if labelled else server.model(provider)
    bigtom(f"eval split --model {'m=' * labelled}{server.model(provider)} -o run --limit 3")
    with Server() as moved:
        assert bigtom(f"eval split --model {label}={moved.model(provider)} -o run").status == 0
    assert (len(moved.calls), [table.statuses["answered"] for table in bigtom_gen.report("run").tables]) == (23, [100])


def test_generation_and_games_resume_at_a_new_port(bigtom, server):
    Crew(server)
    bigtom(f"generate split --suite paper --model m={server.model()} -n 1")
    server.script = at_random
    bigtom(f"play reference --player m={server.model()} -o game --episodes 1")
    with Server() as moved:
        crew = Crew(moved)
        assert bigtom(f"generate split --suite paper --model m={moved.model()} -n 2").status == 0
        assert (
            crew.asked()["draft"],
            bigtom(f"generate split --suite paper --model m={moved.model(name='n')}").status,
        ) == (1, 2)
        moved.script = at_random
        assert len(bigtom_gen.play("reference", f"m={moved.model()}", "game", episodes=2).episodes) == 2


@pytest.fixture
def secrets(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
        for provider in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{provider}_{name}", f"secret-{name}")
            monkeypatch.setenv(f"{provider}_CUSTOM_HEADERS", "X-Token: secret-token\nauthorization: secret-own")


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("own", [False, True])
def test_a_stranger_gets_nothing_of_the_providers(bigtom, server, split, secrets, provider, own, monkeypatch):
    monkeypatch.setenv("MINE", "mine")
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", f"{server.url}/elsewhere")
    assert bigtom(f"eval split --model m={server.model(provider)} -o run --limit 1 {'--key m=MINE' * own}").status == 0
    assert "secret" not in str([call.headers for call in server.calls])
    assert ("Bearer mine" in server.calls[0].headers.values()) == own


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("with_url", [False, True])
def test_the_sdks_own_base_url_gets_the_providers_key(bigtom, server, split, provider, with_url, monkeypatch):
    name, _, url = server.model(provider).partition("@")
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "secret")
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", f"{url}/")
    assert bigtom(f"eval split --model {server.model(provider) if with_url else name} -o run --limit 1").status == 0
    assert "Bearer secret" in server.calls[0].headers.values()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (
            "",
            "is not sent to an @URL, so name the variable that holds this server's key: --key m=VARIABLE",
        ),
        ("--key m=UNSET", "m: no API key. Set UNSET."),
        ("--key n=OPENAI_API_KEY", "a key is given for an unknown model 'n'"),
        ("--key m=sk-secret-123", "never a key itself"),
        ("--key sk-secret-123", "as in m=MY_KEY"),
    ],
)
def test_a_key_that_is_missing_or_misgiven_is_explained_and_never_shown(bigtom, server, split, secrets, flags, message):
    server.script = lambda call: error(401, "no")
    outcome = bigtom(f"eval split --model m={server.model()} -o run {flags}")
    assert (outcome.status, message in outcome.err, "secret" in outcome.err) == (2, True, False)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_connections_are_kept_alive_while_a_model_thinks(bigtom, server, split, provider, monkeypatch):
    found, connect = [], socket.socket.connect

    def spied(self, address):
        found.append(bool(self.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)))
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", spied)
    bigtom(f"eval split --model {server.model(provider)} -o run --limit 1")
    assert set(found) == {True}
