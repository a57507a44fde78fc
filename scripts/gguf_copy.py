"""Write a GGUF of a SmolLM or Granite model, so that `llama-server` and `hf/` can be given the same weights.

    python scripts/gguf_copy.py REPO FILE [F32 | Q8_0]

llama.cpp's own converter takes many more models, and is not in its packages.
"""

import json
import sys
from pathlib import Path

import gguf
import safetensors
import torch
from huggingface_hub import snapshot_download
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig

# llama.cpp's name for how each model splits text into words.
SPLITTERS = {"llama": "smollm", "granite": "refact", "smollm3": "smaug-bpe"}


def write(repo: str, path: str, precision: str = "F32") -> None:
    folder = Path(snapshot_download(repo, allow_patterns=["*.json", "*.safetensors", "*.jinja", "*.txt"]))
    config = AutoConfig.from_pretrained(folder)
    file = gguf.GGUFWriter(path, config.model_type, use_temp_file=True)
    _add_shape(file, config)
    _add_vocabulary(file, config, AutoTokenizer.from_pretrained(folder))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[config.model_type.upper()], config.num_hidden_layers)
    for shard in sorted(folder.glob("*.safetensors")):
        with safetensors.safe_open(shard, "pt") as weights:
            for name in weights.keys():  # noqa: SIM118 - it is no dict.
                weight = _interleaved(name, weights.get_tensor(name).float(), config)
                kind = gguf.GGMLQuantizationType[precision if weight.ndim > 1 else "F32"]
                stored = gguf.quantize(weight.numpy(), kind)
                file.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored, raw_dtype=kind)
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


def _interleaved(name: str, weight: torch.Tensor, config: PreTrainedConfig) -> torch.Tensor:
    """transformers rotates a head's two halves against each other, and llama.cpp its neighbouring rows."""
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return weight
    half = config.hidden_size // config.num_attention_heads // 2
    return weight.unflatten(0, (-1, 2, half)).transpose(1, 2).flatten(0, 2)


def _add_shape(file: gguf.GGUFWriter, config: PreTrainedConfig) -> None:
    file.add_context_length(config.max_position_embeddings)
    file.add_embedding_length(config.hidden_size)
    file.add_block_count(config.num_hidden_layers)
    file.add_feed_forward_length(config.intermediate_size)
    file.add_head_count(config.num_attention_heads)
    file.add_head_count_kv(config.num_key_value_heads)
    file.add_layer_norm_rms_eps(config.rms_norm_eps)
    file.add_rope_freq_base(config.rope_parameters["rope_theta"])
    if config.model_type == "granite":
        file.add_attention_scale(config.attention_multiplier)
        file.add_embedding_scale(config.embedding_multiplier)
        file.add_residual_scale(config.residual_multiplier)
        file.add_logit_scale(config.logits_scaling)


def _add_vocabulary(file: gguf.GGUFWriter, config: PreTrainedConfig, tokenizer: AutoTokenizer) -> None:
    added = {
        number: gguf.TokenType.CONTROL if token.special else gguf.TokenType.USER_DEFINED
        for number, token in tokenizer.added_tokens_decoder.items()
    }
    numbers = range(config.vocab_size)
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre(SPLITTERS[config.model_type])
    file.add_token_list(tokenizer.convert_ids_to_tokens(list(numbers)))
    file.add_token_types([added.get(number, gguf.TokenType.NORMAL) for number in numbers])
    file.add_token_merges(list(map(" ".join, json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"])))
    file.add_eos_token_id(tokenizer.eos_token_id)
    file.add_add_bos_token(False)
    file.add_chat_template(tokenizer.chat_template)


if __name__ == "__main__":
    write(*sys.argv[1:])
