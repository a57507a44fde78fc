"""A small sentence encoder."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import torch
import transformers
from huggingface_hub import cached_assets_path

from bigtom_gen.core.files import write_bytes
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import STOP_WORDS
from bigtom_gen.models.backends.local.weights import quieten_loading

NAME = "sentence-transformers/all-MiniLM-L6-v2"
BATCH, COMMON_WORDS = 64, 12_000


@cache
def _loaded() -> tuple[Any, Any]:
    quieten_loading()
    return transformers.AutoTokenizer.from_pretrained(NAME), transformers.AutoModel.from_pretrained(NAME).eval()


def common_words() -> dict[str, Any]:
    """The first whole words of its vocabulary, which is in order of frequency, with their vectors.

    Encoding them takes half a minute, so they are kept in Hugging Face's cache.
    """
    vocabulary = _loaded()[0].get_vocab()
    whole = (word for word in sorted(vocabulary, key=vocabulary.get) if re.fullmatch("[a-z]{3,}", word))
    words = [word for word in whole if word not in STOP_WORDS][:COMMON_WORDS]
    if not (path := cached_assets_path("bigtom-gen") / digest(NAME, words)).exists():
        write_bytes(path, (vector.tobytes() for vector in map(encode(words).__getitem__, words)))
    return dict(zip(words, np.fromfile(path, np.float32).reshape(len(words), -1), strict=True))


def encode(texts: Iterable[str]) -> dict[str, Any]:
    """Give each distinct text its mean-pooled vector of length one."""
    tokenizer, model = _loaded()
    ordered = sorted(set(texts), key=lambda text: (len(text), text))
    vectors: dict[str, Any] = {}
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            sums = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(dim=1)
        vectors.update(zip(batch, torch.nn.functional.normalize(sums).numpy(), strict=True))
    return vectors
