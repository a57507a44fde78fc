"""A Ray cluster on loopback: a head and two nodes, each of which takes one copy of a tiny model."""

import asyncio
import socket
import threading

import pytest
from samples import write_split

import bigtom_gen

torch = pytest.importorskip("torch", reason="the `local` extra is not installed")
transformers = pytest.importorskip("transformers", reason="the `local` extra is not installed")
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    # Despite its name, this binds Ray to loopback on any system.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    pytest.importorskip("ray", reason="the `ray` extra is not installed")


@pytest.fixture
def cluster(monkeypatch):
    from ray.cluster_utils import Cluster

    # That server asks the clouds' metadata addresses where it runs, even with dashboard and statistics off.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    node = {"object_store_memory": 100_000_000, "node_ip_address": "127.0.0.1"}
    # By default it takes half a minute to give a node up.
    patience = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500, "health_check_failure_threshold": 3}
    head = node | {"num_cpus": 0, "include_dashboard": False, "_system_config": patience}
    running = Cluster(initialize_head=True, head_node_args=head)
    running.workers = [running.add_node(num_cpus=1, **node) for _ in range(2)]
    yield running
    running.shutdown()


@pytest.fixture
def model():
    tokenizer = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), initializer_range=0.3, **sizes)
    for part in (tokenizer, transformers.LlamaForCausalLM(config)):
        part.save_pretrained("tiny")
    return "hf/tiny"


def test_two_workers_give_one_machines_scores_though_one_is_killed(bigtom, cluster, model, monkeypatch):
    from bigtom_gen.models.backends.local.ray_cluster import RayBackend

    write_split("split", 12)
    sent, send, killed = [], RayBackend._send, threading.Event()

    async def watched(backend, worker, jobs):
        sent.append((worker, {job.request.scenario for job in jobs}))
        if len({id(worker) for worker, _ in sent}) == 2 and not killed.is_set():
            killed.set()
            cluster.remove_node(cluster.workers[0], allow_graceful=False)
        elif not killed.is_set():
            # The first worker must not finish before the second has started.
            await asyncio.sleep(1)
        await send(backend, worker, jobs)

    monkeypatch.setattr(RayBackend, "_send", watched)
    outcome = bigtom(f"eval split --model {model} -o run --ray {cluster.address}")
    assert (outcome.status, "a Ray worker is lost, and 1 are left" in outcome.err) == (0, True)
    assert {len(scenarios) for _, scenarios in sent} == {1}
    spread, alone = bigtom_gen.load_run("run").results, bigtom_gen.evaluate("split", model, "alone").results
    assert [result.item_id for result in spread] == [result.item_id for result in alone]
    torch.testing.assert_close([r.logprobs for r in spread], [r.logprobs for r in alone], atol=1e-4, rtol=0)


def test_an_address_where_nothing_listens_stops_with_one_line(bigtom, split, model):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = bigtom(f"eval split --model {model} -o run --ray 127.0.0.1:{closed.getsockname()[1]}")
    assert (outcome.status, outcome.err.splitlines()[-1].startswith("cannot join a Ray cluster")) == (2, True)
