"""Loading a checkpoint onto its devices, or saying why it cannot be."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil
import torch
import transformers
from huggingface_hub.utils.tqdm import enable_progress_bars

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.text import one_line

# As a device: every GPU, and then the main memory.
SPREAD = "auto"
_SMALLER = "Try --dtype bfloat16, --device auto, or a quantised copy behind a server."


def placement(name: str | None) -> tuple[torch.device, bool]:
    """The first device, and whether a model may spread from it to others."""
    try:
        best = torch.accelerator.current_accelerator(check_available=True)
        device = torch.empty(0, device=(best or "cpu") if name in (None, SPREAD) else name).device
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"the device {name!r} is not available. Use auto, cpu, cuda, cuda:N or mps.") from None
    return device, name == SPREAD or (not name and torch.cuda.device_count() > 1)


def load_weights(label: str, source: str, config: Any, dtype: str, device: torch.device | str) -> Any:
    """Of a model that also sees, such as `mistral3`, only the part for text is run."""
    quieten_loading()
    sees = type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and config.get_text_config() is not config
    loader: Any = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
    is_quantised = bool(getattr(config, "quantization_config", None))
    with loading(label, "It is quantised, which may need a GPU or another library." if is_quantised else None):
        if str(device) == "cpu" and not is_quantised:
            _require_room(label, loader, config, dtype)
        model, report = loader.from_pretrained(
            source, trust_remote_code=False, dtype=dtype, device_map=device, output_loading_info=True
        )
    # transformers would go on with random ones.
    if missing := sorted(report["missing_keys"]):
        raise InputError(f"{label}: the checkpoint lacks {len(missing)} of the model's weights, such as {missing[0]}.")
    return model.eval()


@contextmanager
def loading(label: str, advice: str | None = None) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # noqa: BLE001 - each library that a checkpoint needs has errors of its own.
        if is_out_of_memory(error):
            raise InputError(f"{label}: out of memory while loading. {_SMALLER}") from None
        reason = one_line(str(error).strip().split("\n")[0])[:200].rstrip(".")
        advice = advice or "Check the name; a gated model needs `hf auth login`."
        raise InputError(f"{label}: cannot load this causal language model ({reason}). {advice}") from None


def is_out_of_memory(error: Exception) -> bool:
    """torch has a class for it only on some devices."""
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or bool(
        re.search("out of memory|allocate memory", str(error))
    )


def quieten_loading() -> None:
    """The bar of loading would garble ours. That of downloading stays, since it can take minutes."""
    transformers.utils.logging.disable_progress_bar()
    enable_progress_bars()


def _require_room(label: str, loader: Any, config: Any, dtype: str) -> None:
    """The system would kill the process without a word, and only after the download."""
    with torch.device("meta"):
        needed = loader.from_config(config).num_parameters() * getattr(torch, dtype).itemsize
    if needed > (room := psutil.virtual_memory().total + psutil.swap_memory().total):
        raise InputError(
            f"{label} needs {needed / 1e9:.0f} GB at {dtype}, and this machine has {room / 1e9:.0f}. {_SMALLER}"
        )
