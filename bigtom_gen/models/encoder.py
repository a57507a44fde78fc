"""A small sentence encoder."""

from collections.abc import Iterable
from typing import Any

import torch
import transformers

from bigtom_gen.models.local_engine import quieten_loading

NAME = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 64


def encode(texts: Iterable[str]) -> dict[str, Any]:
    """Give each distinct text its mean-pooled vector of length one."""
    quieten_loading()
    tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
    model = transformers.AutoModel.from_pretrained(NAME).eval()
    ordered = sorted(set(texts), key=lambda text: (len(text), text))
    vectors: dict[str, Any] = {}
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            sums = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(dim=1)
        vectors.update(zip(batch, torch.nn.functional.normalize(sums).numpy(), strict=True))
    return vectors
