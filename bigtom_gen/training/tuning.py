"""LoRA, with TRL's trainers."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from datasets import Dataset
from trl.trainer.grpo_config import GRPOConfig
from trl.trainer.grpo_trainer import GRPOTrainer
from trl.trainer.sft_config import SFTConfig
from trl.trainer.sft_trainer import SFTTrainer

from bigtom_gen.core.requests import Request
from bigtom_gen.models.backends.local.loading import LocalModel
from bigtom_gen.models.backends.local.prompts import Prompter
from bigtom_gen.training.recipe import Recipe

log = logging.getLogger(__name__)

Reward = Callable[..., Any]
Rows = Sequence[dict[str, Any]]
CHECKPOINTS, SAVE_EVERY = "checkpoints", 10


@dataclass(frozen=True)
class Task:
    """Each reply starts with `prefill`, and has at most so many `tokens` more. Without a reward, it is supervised."""

    train: Rows
    test: Rows
    prefill: str
    tokens: int
    reward: Reward | None


class _Progress(transformers.TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **_: Any) -> None:
        if name := next((name for name in ("reward", "loss") if name in logs), None):
            log.info("step %d/%d: %s %.3f", state.global_step, state.max_steps, name, logs[name])


def tune(local: LocalModel, task: Task, recipe: Recipe, folder: Path, seed: int) -> tuple[list[str], list[str]]:
    """Train, from the last checkpoint if there is one, and save. Return the test's completions before and after."""
    tokenizer, model = local.prompter.tokenizer, local.load()
    tokenizer.pad_token, tokenizer.padding_side = tokenizer.pad_token or tokenizer.eos_token, "left"
    train, test = (list(_as_text(local.prompter, rows, task.prefill)) for rows in (task.train, task.test))
    transformers.set_seed(seed)
    trainer = _trainer(model, tokenizer, train, task, recipe, folder / CHECKPOINTS, seed)
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.add_callback(_Progress())
    trainer.train(resume_from_checkpoint=_last_whole(folder / CHECKPOINTS))
    tuned = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    # Added to weights of 16 bits, much of a short run's change would be rounded away.
    tuned = (tuned.float() if model.device.type == "cpu" else tuned).eval()
    # Both checks are in one type, since rounding alone can change a close choice.
    with tuned.disable_adapter():
        before = list(_completions(tuned, tokenizer, test, task.tokens, recipe.batch * recipe.group))
    merged = tuned.merge_and_unload()
    merged.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return before, list(_completions(merged, tokenizer, test, task.tokens, recipe.batch * recipe.group))


def _last_whole(folder: Path) -> str | None:
    """The state is written last, so a checkpoint without it was cut short."""
    states = folder.glob("checkpoint-*/trainer_state.json")
    return max((str(state.parent) for state in states), key=lambda name: int(name.rpartition("-")[2]), default=None)


def _as_text(prompter: Prompter, rows: Rows, prefill: str) -> Iterator[dict[str, Any]]:
    """The prompts are exactly those that the model gets as `hf/`."""
    tokenizer = prompter.tokenizer
    for row in rows:
        text = prompter.text(Request(row["prompt"], prefill=prefill))
        # TRL has the tokenizer add its opening token, which a chat template may have written already.
        opening = tokenizer.bos_token if tokenizer("")["input_ids"][:1] == [tokenizer.bos_token_id] else ""
        yield row | {"prompt": text.removeprefix(opening), "prefill": prefill}


def _trainer(model: Any, tokenizer: Any, rows: Rows, task: Task, recipe: Recipe, folder: Path, seed: int) -> Any:
    lora = peft.LoraConfig(
        r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules="all-linear", task_type="CAUSAL_LM"
    )
    given = {"model": model, "processing_class": tokenizer, "peft_config": lora}
    config: dict[str, Any] = {
        "output_dir": str(folder),
        "max_steps": recipe.steps,
        "gradient_accumulation_steps": recipe.prompts // recipe.batch,
        "learning_rate": recipe.learning_rate,
        "activation_checkpointing": recipe.activation_checkpointing,
        "use_cpu": model.device.type == "cpu",
        "bf16": model.dtype == torch.bfloat16,
        "fp16": model.dtype == torch.float16,
        "seed": seed,
        "train_sampling_strategy": "sequential",
        "save_steps": SAVE_EVERY,
        "save_total_limit": 2,
        "logging_steps": 1,
        "report_to": "none",
        "disable_tqdm": True,
    }
    if task.reward:
        grpo = GRPOConfig(
            per_device_train_batch_size=recipe.batch * recipe.group,
            num_generations=recipe.group,
            max_completion_length=task.tokens,
            beta=recipe.beta,
            shuffle_dataset=False,
            **config,
        )
        return GRPOTrainer(reward_funcs=task.reward, args=grpo, train_dataset=Dataset.from_list(rows), **given)
    pairs = [{"prompt": row["prompt"], "completion": row["solution"].removeprefix(task.prefill)} for row in rows]
    sft = SFTConfig(per_device_train_batch_size=recipe.batch, completion_only_loss=True, max_length=None, **config)
    return SFTTrainer(args=sft, train_dataset=Dataset.from_list(pairs), **given)


def _completions(model: Any, tokenizer: Any, rows: Rows, tokens: int, batch: int) -> Iterator[str]:
    for start in range(0, len(rows), batch):
        prompts = [row["prompt"] for row in rows[start : start + batch]]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt").to(model.device)
        with torch.no_grad():
            written = model.generate(
                **inputs, max_new_tokens=tokens, do_sample=False, pad_token_id=tokenizer.pad_token_id
            )
        yield from tokenizer.batch_decode(written[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
