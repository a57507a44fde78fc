"""What the rewards share: how TRL hands over a completion, and how data is divided."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import Any

from bigtom_gen.core.errors import InputError

Text = str | Sequence[Mapping[str, Any]]
# Below any reply that can be read. None would drop out of TRL's sum instead.
MALFORMED = -0.25
TEST_SHARE = 0.2


def contents(text: Text) -> list[str]:
    return [text] if isinstance(text, str) else [str(message.get("content") or "") for message in text]


def replies(completions: Sequence[Text], prefill: Sequence[str] | None) -> list[str]:
    """`prefill` has the words, if any, that each prompt put in the model's mouth."""
    starts = prefill or [""] * len(completions)
    return [start + "".join(contents(each)[-1:]) for start, each in zip(starts, completions, strict=True)]


def held_out(scenario_ids: Iterable[str], share: float) -> set[str]:
    """The last scenarios, so that every suite of a split holds out the same ones."""
    ids = list(dict.fromkeys(scenario_ids))
    if not 0 < (count := ceil(round(share * len(ids), 6))) < len(ids):
        raise InputError(f"holding out {share:.0%} of {len(ids)} scenarios leaves none to train or to test on.")
    return set(ids[-count:])


def divided(rows: Sequence[dict[str, Any]], test: set[str]) -> Any:
    from datasets import Dataset, DatasetDict

    parts = {name: [r for r in rows if (r["scenario_id"] in test) == (name == "test")] for name in ("train", "test")}
    if empty := [name for name, part in parts.items() if not part]:
        raise InputError(f"the {empty[0]} scenarios give nothing that can be rewarded. Use more, or another suite.")
    columns = dict.fromkeys(name for row in rows for name in row)
    return DatasetDict({name: Dataset.from_list([columns | row for row in part]) for name, part in parts.items()})
