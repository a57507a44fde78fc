"""How the stories of `builtin` read, and whether their keys can be disputed.

    python benchmarks/stories.py runs                   # the commonest run of five words in each suite
    python benchmarks/stories.py rate RUN MODEL...      # naturalness, with all suites mixed; --also adds a suite
    python benchmarks/stories.py dispute RUN MODEL...   # a reader argues against the keys

A model sees neither suite nor condition. The same command resumes, as `bigtom eval` does.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator

import bigtom_gen
from bigtom_gen import Item
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.core.text import words
from bigtom_gen.evaluation.selection import sampled
from bigtom_gen.stats.means import mean_of

SUITES = ["robust", "second-order", "nested", "dialogue", "desire", "emotion", "intention"]
RATED, SEED = 40, 11
RATE = "How natural is this as a very short story or conversation, in its wording and in what its people do?"
SCALE = ["1: plainly mechanical", "2: stilted", "3: passable", "4: natural, with small flaws", "5: wholly natural"]
DISPUTE = (
    'A test asks "{question}" Its options are: {options} Its key is: {key} Argue as well as you can for another '
    "answer. Is your case fair, so that a careful reader who keeps to the story and its rules could accept it?"
)


def runs() -> None:
    for suite in SUITES:
        scenarios = grouped(bigtom_gen.expand("builtin", suite), lambda item: item.scenario_id).values()
        holders = Counter(run for own in scenarios for run in {r for s in {i.story for i in own} for r in _runs(s)})
        ((run, count),) = holders.most_common(1)
        print(f"{suite}: {count} of {len(scenarios)} scenarios have {run!r}")


def _runs(story: str) -> Iterator[str]:
    tokens = words(story)
    return (" ".join(tokens[start : start + 5]) for start in range(len(tokens) - 4))


def _drawn(suite: str) -> list[Item]:
    """One item of each scenario, as `bigtom eval --per-scenario 1 --seed 11` asks."""
    return sampled(list(bigtom_gen.expand("builtin", suite, seed=SEED)), 1, SEED)


def _about(item: Item, question: str, options: list[str], rules: str = "") -> Item:
    place = {"scenario_id": item.scenario_id, "condition": f"{item.suite}:{item.condition}", "inference": item.suite}
    return Item.of(story=item.story, question=question, options=options, answer=None, rules=rules, **place)


def rate(folder: str, models: list[str], also: list[str]) -> None:
    drawn = (item for suite in ["paper", *SUITES, *also] for item in shuffled(_drawn(suite), SEED)[:RATED])
    for suite, found in _answers([_about(item, RATE, SCALE) for item in drawn], models, folder).items():
        if score := mean_of((scenario, choice + 1.0) for scenario, choice in found):
            print(f"{suite}: {score.value:.2f} [{score.low:.2f}, {score.high:.2f}], {len(found)} ratings")


def dispute(folder: str, models: list[str]) -> None:
    def asked(item: Item) -> Item:
        question = DISPUTE.format(
            question=item.question, options=" / ".join(item.options), key=item.worded(item.answer)
        )
        return _about(item, question, ["No, only the key will do.", "Yes, the case is fair."], item.rules)

    for suite, found in _answers([asked(item) for s in SUITES for item in _drawn(s)], models, folder).items():
        print(f"{suite}: a fair case against {sum(choice for _, choice in found)} of {len(found)} keys")


def _answers(items: list[Item], models: list[str], folder: str) -> dict[str, list[tuple[str, int]]]:
    run = bigtom_gen.evaluate(items, models, folder)
    by_id = {item.id: item for item in items}
    answered = ((by_id[row.item_id], row.rating - 1) for row in run.results if row.rating)
    suites = grouped(answered, lambda pair: pair[0].inference)
    return {suite: [(item.scenario_id, choice) for item, choice in own] for suite, own in suites.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["runs", "rate", "dispute"])
    parser.add_argument("run", nargs="?")
    parser.add_argument("models", nargs="*")
    parser.add_argument("--also", action="append", default=[])
    given = parser.parse_args()
    try:
        if given.measure == "rate":
            rate(given.run, given.models, given.also)
        else:
            dispute(given.run, given.models) if given.measure == "dispute" else runs()
    except bigtom_gen.Waiting as waiting:
        sys.exit(str(waiting))
