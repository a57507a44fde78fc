"""A small sentence encoder."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import torch
import transformers

from bigtom_gen.models.local_engine import quieten_loading
from bigtom_gen.text import STOP_WORDS

NAME = "sentence-transformers/all-MiniLM-L6-v2"
BATCH, COMMON_WORDS = 64, 12_000


@cache
def _loaded() -> tuple[Any, Any]:
    quieten_loading()
    return transformers.AutoTokenizer.from_pretrained(NAME), transformers.AutoModel.from_pretrained(NAME).eval()


def common_words() -> list[str]:
    """The first whole words of its vocabulary, which is in order of frequency."""
    vocabulary = _loaded()[0].get_vocab()
    whole = (word for word in sorted(vocabulary, key=vocabulary.get) if re.fullmatch("[a-z]{3,}", word))
    return [word for word in whole if word not in STOP_WORDS][:COMMON_WORDS]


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
