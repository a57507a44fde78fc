import json
import re
from pathlib import Path

import numpy as np
import pytest
from samples import read_jsonl, write_split

from bigtom_gen import InputError, expand, load_run, load_split, play
from bigtom_gen.core.seeds import draw
from bigtom_gen.games.social.favours import favours
from bigtom_gen.rewards import Curriculum, MentalReward, dialogue_data, exact_data, exact_reward, fit_reward

SMOL = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"
STATES = {"belief": "b", "intent": "i", "view_of_agent": "v"}


def as_trl_calls(reward, rows, completions):
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return reward(prompts=columns.pop("prompt"), completions=completions, trainer_state=None, **columns)


def test_the_exact_reward_is_of_the_key_in_either_form_of_completion():
    row = {"prompt": "", "options": ["The milk.", "The tea."], "kind": "choice", "key": [1]}
    texts = ["Answer: B", "It is the tea.", "Answer: A", "A or B", ""]
    for completions in (texts, [[{"role": "assistant", "content": text}] for text in texts]):
        assert as_trl_calls(exact_reward, [row] * 5, completions) == [1, 1, 0, -0.25, -0.25]
    several = row | {"kind": "multi", "key": [0, 1], "prefill": "Answer:"}
    assert as_trl_calls(exact_reward, [several] * 2, [" B, A", " A"]) == [1, 0]


@pytest.mark.parametrize(("name", "suite"), [("builtin-morality", None), ("builtin-physics", "physics")])
def test_training_data_shares_no_scenario_with_the_test_data(name, suite):
    data, ids = exact_data(name, suite), [scenario.id for scenario in load_split(name).scenarios]
    assert (set(data["train"]["scenario_id"]), set(data["test"]["scenario_id"])) == (set(ids[:16]), set(ids[16:]))
    rows, items = data["test"].to_list(), {item.id: item for item in expand(name, suite)}
    assert all(tuple(row["key"]) == items[row["item_id"]].keyed != () for row in rows)
    assert set(as_trl_calls(exact_reward, rows, [row["solution"] for row in rows])) == {1}


def test_an_asked_model_infers_the_states_once_and_scores_each_reply_given_them(server):
    server.script = lambda c: (
        STATES | {"intent": "To rest."} if c.kind == "States" else {"score": 9 if "Sit" in c.prompt else 2}
    )
    row = dialogue_data(play("social", "scripted", "talks", episodes=2))["train"][0]
    completions = ["Sit down.", '{"action": "speak", "text": "Dig!"} and so on', '{"action": "speak", "text": "Si', " "]
    reward = MentalReward(server.model(), "calls")
    assert as_trl_calls(reward, [row] * 4, completions) == [0.9, 0.2, -0.25, -0.25]
    assert [call.kind for call in server.calls] == ["States", "Rating", "Rating"]
    assert "Sit down" not in server.calls[0].prompt
    assert all("To rest." in call.prompt and row["dialogue"][-1] in call.prompt for call in server.calls[1:])
    chat = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "I ache."}]
    assert reward(prompts=[chat], completions=[[{"role": "assistant", "content": "Sit."}]]) == [0.9]
    reward.close()


@pytest.fixture
def labelled(server, monkeypatch):
    """A stand-in encoder, and labels in which the partner's last words decide between two replies."""

    def vector(text):
        tone = 2 * draw(2, text) - 1 if " says: " in text else {"warm": 1, "cool": -1}.get(text, 0)
        noise = np.random.default_rng(draw(2**31, text)).normal(size=15) / 20
        return [tone, 0, *noise] if " says: " in text else [0, tone, *noise]

    def label(call):
        last = re.findall(r"^- (\w+ says: .*)", call.prompt, re.M)[-1]
        good, bad = ("warm", "cool") if draw(2, last) else ("cool", "warm")
        return STATES | {"intent": good, "good_reply": good, "good_score": 9, "hard_negative": bad, "negative_score": 3}

    monkeypatch.setattr(
        "bigtom_gen.training.reward_model._vectors", lambda rows: np.array([list(map(vector, r)) for r in rows])
    )
    server.script = label
    return play("social", "scripted", "talks", episodes=30)


def test_states_help_the_small_model_where_the_right_reply_depends_on_them(server, labelled):
    fit = fit_reward(labelled, server.model(), "reward")
    assert (fit.turns, fit.situations) == (90, 30)
    assert fit.accuracy["with mental states"].low > 0.85
    assert fit.accuracy["without them"].low < 0.5 < fit.accuracy["without them"].high
    assert fit.accuracy["the longer reply wins"].accuracy == 0.5
    rows = [row | {"prompt": ""} for row in read_jsonl("reward/labels.jsonl")]
    good, bad = (
        as_trl_calls(MentalReward("reward"), rows, [r[n] for r in rows]) for n in ("good_reply", "hard_negative")
    )
    assert all(0 < low < high < 1 for low, high in zip(bad, good, strict=True))
    Path("reward/weights.npz").write_text("x")
    with pytest.raises(InputError, match="damaged"):
        MentalReward("reward")


def test_favours_are_labelled_by_the_games_rules(labelled, server):
    fit = fit_reward(play("favour", "scripted", "favours", episodes=20), None, "reward")
    offers = {need.goal: need.offer for need in favours().needs}
    rows = read_jsonl("reward/labels.jsonl")
    assert (fit.turns, fit.situations, server.calls) == (20, 10, [])
    assert all(offers[row["intent"]] == row["good_reply"] != row["hard_negative"] for row in rows)


def test_a_ladders_worked_solutions_reach_the_key_in_wording_that_is_held_out():
    data = exact_data(write_split("split", 20), "nested", levels=[1, 2, 3, 6], method="0shot-cot", draws=2)
    for rows in (part.to_list() for part in data.values()):
        assert set(as_trl_calls(exact_reward, rows, [row["solution"] for row in rows])) == {1}
        traced = [f"Answer: {row['solution'].splitlines()[-2].rpartition(' so ')[2]}" for row in rows]
        assert set(as_trl_calls(exact_reward, rows, traced)) == {1}
    assert (len(data["train"]), len(data["test"])) == (16 * 4 * 2, 4 * 4 * 2)
    seen, held = (str(list(data[part]["prompt"])) for part in ("train", "test"))
    assert "steps out" in seen and "steps out" not in held and "parking meter" in held and "parking meter" not in seen


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train split --model openai/m -o new", "Give an hf/ model"),
        ("train talks --model hf/m -o new", "is a run"),
        ("train talks --model hf/m -o new --reward file/box --sft", "go with a split"),
        ("train split --model hf/m -o new --recipe gpu", "unknown recipe"),
        ("reward talks --model file/box -o new", "5 are needed"),
        ("reward cards --model file/box -o new", "is a run of reference"),
        ("reward talks -o new", "give --model"),
        ("reward split --model file/box -o new", "not a run"),
    ],
)
def test_bad_usage_is_explained(bigtom, split, line, message):
    play("social", "scripted", "talks", episodes=2)
    play("reference", "scripted", "cards", episodes=1, cards=2)
    outcome = bigtom(line)
    assert (outcome.status, message in outcome.err, Path("new").exists()) == (2, True, False), outcome.err


def weights(folder):
    from safetensors.torch import load_file

    return load_file(Path(folder, "model.safetensors"))["model.layers.1.mlp.down_proj.weight"]


@pytest.fixture
def tiny():
    """SmolLM2's tokenizer on a small random model."""
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("trl")
    transformers.set_seed(0)
    config = transformers.AutoConfig.from_pretrained(SMOL[3:], num_hidden_layers=2, dtype="float32")
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained("tiny")
    transformers.AutoTokenizer.from_pretrained(SMOL[3:]).save_pretrained("tiny")
    Path("quick.yaml").write_text(
        "{steps: 2, prompts: 1, batch: 1, group: 4, learning_rate: 0.01, reply_tokens: 4, checks: 1}"
    )
    return "hf/tiny"


@pytest.mark.slow
def test_grpo_with_the_exact_reward_saves_an_ordinary_model_and_a_held_out_split(bigtom, tiny):
    from huggingface_hub import snapshot_download

    write_split("split", 5)
    assert bigtom(f"train split --model {SMOL} -o tuned --recipe quick.yaml").status == 0
    assert not weights("tuned").equal(weights(snapshot_download(SMOL[3:], allow_patterns="model.safetensors")).float())
    assert bigtom("eval tuned/held-out --model hf/tuned -o run --condition 1_forward_belief_*_belief").status == 0
    assert {item.scenario_id for item in load_run("run").items} == {load_split("split").scenarios[-1].id}
    assert "another seed" in bigtom(f"train split --model {SMOL} -o tuned --recipe quick.yaml --seed 1").err
    assert "is not empty" in bigtom(f"train split --model {SMOL} -o split --recipe quick.yaml").err


@pytest.mark.slow
def test_fine_tuning_teaches_the_form_of_an_answer_and_resumes_to_the_same_weights(bigtom, tiny, split, monkeypatch):
    from bigtom_gen.training import tuning

    def stop(self, args, state, *_, **__):
        if state.global_step == 12:
            raise KeyboardInterrupt

    line = f"train split --model {tiny} --recipe quick.yaml --sft --steps 14 --json -o"
    rewards = json.loads(bigtom(line, "whole").out)["rewards"]
    assert rewards["before"]["value"] == -0.25 < rewards["after"]["value"]
    with monkeypatch.context() as patch:
        patch.setattr(tuning._Progress, "on_step_begin", stop)
        assert bigtom(line, "parts").status != 0
    assert "step 10/14" not in bigtom(line, "parts").err
    assert weights("parts").allclose(weights("whole"), atol=1e-5)


@pytest.mark.slow
def test_a_ladder_is_trained_on_from_the_lowest_level_and_through_a_curriculum(bigtom, tiny, split):
    from trl import GRPOConfig, GRPOTrainer

    assert bigtom(f"train split --suite nested --level 2 --sft --model {tiny} -o tuned --recipe quick.yaml").status == 0
    assert read_jsonl("tuned/checks.jsonl")[0]["solution"].count("Away: ") == 2
    curriculum = Curriculum("split", "nested", level=3, window=2)
    sizes = {"max_steps": 4, "per_device_train_batch_size": 2, "num_generations": 2, "max_completion_length": 2}
    config = GRPOConfig("out", use_cpu=True, bf16=False, report_to="none", save_strategy="no", **sizes)
    GRPOTrainer("tiny", reward_funcs=curriculum.reward, args=config, train_dataset=curriculum.dataset()).train()
    assert curriculum.level < 3


@pytest.mark.slow
def test_grpo_takes_both_forms_of_the_mental_reward_and_play_loads_the_result(bigtom, tiny, server):
    def script(call):
        replies = {"good_reply": "What would help?", "good_score": 8, "hard_negative": "No.", "negative_score": 1}
        return STATES | replies | {"score": len(call.prompt) % 11}

    server.script = script
    play("social", "scripted", "talks", episodes=5)
    Path("quick.yaml").write_text(
        Path("quick.yaml")
        .read_text()
        .replace("tokens: 4", "tokens: 24")
        .replace("steps: 2", "steps: 1")
        .replace("group: 4", "group: 2")
    )
    assert "with mental states" in bigtom(f"reward talks --model {server.model()} -o reward").out
    # Only a reply that can be read is sent to be rated, which takes a real model.
    for model, reward, folder in [(tiny, "reward", "small"), (SMOL, server.model(), "asked")]:
        assert "change" in bigtom(f"train talks --model {model} --reward {reward} -o {folder} --recipe quick.yaml").out
    assert "Rating" in {call.kind for call in server.calls}
    line = "play social --player hf/small --player scripted --agent plain -o run --episodes 1 --turns 2 --max-tokens 20"
    assert "Illegal moves" in bigtom(line).out
