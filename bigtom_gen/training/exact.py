"""The reward that comes from a suite's keys."""

from collections.abc import Sequence
from typing import Any

from bigtom_gen.core.files import StrPath
from bigtom_gen.core.interfaces import Question
from bigtom_gen.core.items import LETTERS, indices
from bigtom_gen.core.kinds import ANSWER, KINDS
from bigtom_gen.core.reading.replies import read_answer
from bigtom_gen.evaluation.methods.lookup import one_prompt
from bigtom_gen.store.splits import Split, load_split
from bigtom_gen.training.data import MALFORMED, TEST_SHARE, Text, divided, held_out, replies


def exact_data(
    split: StrPath | Split,
    suite: StrPath | None = None,
    *,
    method: str = "0shot",
    test_share: float = TEST_SHARE,
    seed: int = 0,
) -> Any:
    """A `DatasetDict` of the suite's keyed items, prompted as `evaluate` would. `test` has the last scenarios."""
    split = load_split(split)
    loaded = split.suite(suite)
    chosen = one_prompt(method, loaded, "a model is trained on one. Use a method such as 0shot.")
    test = held_out((scenario.id for scenario in split.scenarios), test_share)
    rows = [
        {
            "prompt": chosen.messages(Question.of(item, KINDS[item.kind])),
            "options": list(item.options),
            "kind": item.kind,
            "key": list(item.keyed),
            "solution": f"{ANSWER} {', '.join(LETTERS[index] for index in item.keyed) or 'none'}",
            "item_id": item.id,
            "scenario_id": item.scenario_id,
        }
        for item in loaded.expand(split.scenarios, seed)
        if item.kind in ("choice", "multi")
    ]
    return divided(rows, test)


def exact_reward(
    completions: Sequence[Text],
    *,
    options: Sequence[Sequence[str]],
    kind: Sequence[str],
    key: Sequence[Sequence[int]],
    prefill: Sequence[str] | None = None,
    **_: Any,
) -> list[float]:
    """1 for the key, 0 for another answer, and -0.25 for none. Replies are read as `evaluate` reads them."""
    answers = (read_answer(*each) for each in zip(replies(completions, prefill), options, kind, strict=True))
    return [
        MALFORMED if answer is None else float(indices(answer) == tuple(right))
        for answer, right in zip(answers, key, strict=True)
    ]
