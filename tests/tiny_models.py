"""A tiny random model of any architecture, built from its own config, and a tokenizer with any chat template."""

import json
import threading
from types import SimpleNamespace

import tokenizers
import torch
import transformers

from bigtom_gen.core.requests import Request, Settings
from bigtom_gen.models.backends.local.network import Network
from bigtom_gen.models.backends.local.rows import Reader
from bigtom_gen.models.backends.local.writing import Writer

WINDOW = 40
TURNS = "{% for m in messages %}<{{ m.role }}>{{ BEFORE if m.role == 'assistant' }}{{ m.content }}{% endfor %}"
NUMBERS = SimpleNamespace(eos_token_id=0, decode=json.dumps)
# A config takes those of these that it has.
SIZES = {
    **dict.fromkeys(["vocab_size", "vocab_size_per_layer_input"], 64),
    **dict.fromkeys(["hidden_size", "n_embd", "d_model", "intermediate_size", "intermediate_size_mlp", "ffn_dim"], 32),
    **dict.fromkeys(["moe_intermediate_size", "shared_expert_intermediate_size", "shared_intermediate_size"], 16),
    **dict.fromkeys(["moe_shared_expert_intermediate_size", "kv_lora_rank", "q_lora_rank", "lru_width"], 32),
    **dict.fromkeys(["num_hidden_layers", "n_layer", "num_layers"], 4),
    **dict.fromkeys(["num_attention_heads", "n_head", "num_key_value_heads"], 4),
    **dict.fromkeys(["linear_num_key_heads", "linear_num_value_heads", "mamba_n_heads", "mamba_num_heads"], 4),
    **dict.fromkeys(["head_dim", "global_head_dim", "qk_rope_head_dim", "qk_nope_head_dim", "v_head_dim"], 8),
    **dict.fromkeys(["linear_key_head_dim", "linear_value_head_dim", "hidden_size_per_layer_input"], 8),
    **dict.fromkeys(["mamba_d_state", "ssm_state_size", "state_size", "mamba_chunk_size", "chunk_size"], 16),
    **dict.fromkeys(["mamba_head_dim", "mamba_d_head"], 16),
    **dict.fromkeys(["num_experts", "num_local_experts", "n_routed_experts"], 4),
    **dict.fromkeys(["n_group", "n_groups", "topk_group"], 1),
    **dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], 0),
    **dict.fromkeys(["sliding_window", "attention_chunk_size", "window_size", "attention_window_size"], WINDOW),
    "mamba_d_ssm": 64,
    "num_experts_per_tok": 2,
    "num_kv_shared_layers": 0,
    "initializer_range": 0.2,
}


def tiny_config(architecture, **options):
    usual = transformers.AutoConfig.for_model(architecture).to_dict()
    sizes = {name: size for name, size in SIZES.items() if name in usual}
    return transformers.AutoConfig.for_model(architecture, **sizes | options)


def tiny_model(architecture, **options):
    torch.manual_seed(0)
    return transformers.AutoModelForCausalLM.from_config(tiny_config(architecture, **options)).eval()


def template(opening="", before=""):
    return TURNS.replace("BEFORE", repr(before)) + "{% if add_generation_prompt %}<assistant>" + opening + "{% endif %}"


def tokenizer_with(chat_template):
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    merges = [("Ġ", letter) for letter in "ABC"]
    vocabulary = {token: number for number, token in enumerate([*alphabet, *map("".join, merges)])}
    core = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, merges))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<eos>", chat_template=chat_template)


def saved(chat_template, model=None):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=260, eos_token_id=259, initializer_range=0.5, **sizes)
    (model or transformers.LlamaForCausalLM(config)).save_pretrained("tiny")
    tokenizer_with(chat_template).save_pretrained("tiny")
    return "hf/tiny"


def written(model, prompts, tokenizer=NUMBERS, schemas=None, script=(), **settings):
    """The replies to these tokens. `script` has the tokens that the model likes best, one after another."""
    network = Network(model)
    writer = Writer(network, Reader(network), tokenizer, Settings(**settings), threading.Event())
    liked = (1000.0 * torch.nn.functional.one_hot(torch.tensor([[token]]), 260) for token in script)
    pairs = zip(prompts, schemas or [None] * len(prompts), strict=True)
    requests = [
        Request([{"role": "user", "content": str(prompt)}], schema=schema, id=str(prompt)) for prompt, schema in pairs
    ]
    with model.get_output_embeddings().register_forward_hook(lambda *_: next(liked, None)):
        replies = {index: reply for part in writer.write(prompts, requests, 2000) for index, reply in part.items()}
    return [replies[index] for index in range(len(prompts))]
