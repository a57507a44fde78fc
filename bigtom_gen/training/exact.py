"""The reward that comes from a suite's keys."""

from collections.abc import Sequence
from typing import Any

from bigtom_gen.core.files import StrPath, adapter_of
from bigtom_gen.core.interfaces import Family, Question
from bigtom_gen.core.items import Item, indices
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.ladders import TWIN, VERSION, Levels, level_of
from bigtom_gen.core.open_items import needs_grader
from bigtom_gen.core.reading.replies import read_answer
from bigtom_gen.core.seeds import draw
from bigtom_gen.evaluation.methods.lookup import one_prompt
from bigtom_gen.evaluation.methods.prompting import OnePrompt
from bigtom_gen.families.kinds import KINDS, in_one_turn, read_and_score
from bigtom_gen.families.suites import Suite
from bigtom_gen.store.splits import Split, load_split
from bigtom_gen.training.data import MALFORMED, TEST_SHARE, Text, divided, held_out, replies

# A wrong answer, however near, stays well below a right one.
PARTIAL = 0.5


def exact_data(
    split: StrPath | Split,
    suite: StrPath | None = None,
    *,
    levels: Levels = (),
    method: str = "0shot",
    test_share: float = TEST_SHARE,
    seed: int = 0,
    draws: int = 1,
) -> Any:
    """A `DatasetDict` of the suite's keyed items, prompted as `evaluate` would.

    `test` has the last scenarios, in phrasings that `train` lacks. Each of the `draws` gives a ladder new items.
    """
    split = load_split(split)
    loaded = split.suite(suite, levels=levels)
    chosen, test = trained_method(method, loaded), held_out((scenario.id for scenario in split.scenarios), test_share)
    scenarios, seeds = split.set_apart(test).scenarios, [seed, *(draw(2**32, seed, n) for n in range(1, draws))]
    items = {item.id: item for each in seeds for item in loaded.expand(scenarios, each)}.values()
    keyed = [item for item in items if item.kind != "rating" and not needs_grader(item) and not _is_twin(item)]
    return divided([training_row(item, chosen, loaded.family) for item in in_one_turn(keyed)], test)


def _is_twin(item: Item) -> bool:
    return bool(level_of(item)) and item.factors[VERSION] == TWIN


def trained_method(method: str, suite: Suite) -> OnePrompt:
    return one_prompt(method, suite, "a model is trained on one. Use a method such as 0shot.")


def training_row(item: Item, method: OnePrompt, family: Family) -> dict[str, Any]:
    """An item without options is there whole, as JSON, since its checker needs it."""
    steps = family.reasoning(item) if method.reasons else ""
    return {
        "prompt": method.messages(Question.of(item, KINDS[item.kind])),
        "options": list(item.options),
        "kind": item.kind,
        "key": list(item.keyed),
        "solution": f"{steps}\n{ANSWER} {KINDS[item.kind].key(item)}".lstrip(),
        "item_id": item.id,
        "scenario_id": item.scenario_id,
        "level": level_of(item) or 0,
    } | ({} if item.options else {"item": item.to_json()})


def exact_reward(
    completions: Sequence[Text],
    *,
    options: Sequence[Sequence[str]],
    kind: Sequence[str],
    key: Sequence[Sequence[int]],
    item: Sequence[str | None] | None = None,
    prefill: Sequence[str] | None = None,
    **_: Any,
) -> list[float]:
    """1 for a right answer, 0 for another, and -0.25 for none. Replies are read as `evaluate` reads them.

    On a ladder, a wrong answer earns half the share of its checker's conditions that it meets.
    """
    rows = zip(replies(completions, prefill), options, kind, key, item or [None] * len(kind), strict=True)
    return [_checked(reply, whole) if whole else _chosen(reply, *rest) for reply, *rest, whole in rows]


def _chosen(reply: str, options: Any, kind: Any, key: Any) -> float:
    answer = read_answer(reply, options, kind)
    return MALFORMED if answer is None else float(indices(answer) == tuple(key))


def _checked(reply: str, stored: str) -> float:
    item = adapter_of(Item).validate_json(stored)
    answer, score = read_and_score(item, reply)
    return MALFORMED if answer is None else 1.0 if score == 1 else PARTIAL * KINDS[item.kind].credit(item, answer)
