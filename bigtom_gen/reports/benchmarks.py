"""Models against several benchmarks, and how far the benchmarks agree on their order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from bigtom_gen.core.grouping import grouped
from bigtom_gen.reports import scores
from bigtom_gen.reports.series import Series, settings_of, system_of
from bigtom_gen.reports.sheets import Sheet, percent
from bigtom_gen.stats.estimates import Estimate

# The other settings follow from the kind of item, or only bound a reply's length.
_DEFINING = ("temperature", "top_p", "reasoning_effort", "extra")
ACCURACY = (
    "Accuracy with its 95% interval, and rank. Paired tests within each benchmark are in the section comparisons."
)
TAU = (
    "Kendall's tau-b over the models that both benchmarks have: 1 is the same order, and -1 the reverse. Its 95% "
    "interval is from resampling scenarios, so it holds for these models only."
)


@dataclass(frozen=True)
class Benchmark:
    """One set of items, with each model's accuracy."""

    name: str
    split: str
    suite: str
    item_set: str
    accuracies: dict[str, Estimate]
    incomplete: list[str]


@dataclass(frozen=True)
class RankAgreement:
    """`tau` is None where a benchmark ties all the models."""

    first: str
    second: str
    models: int
    tau: Estimate | None


@dataclass(frozen=True)
class Benchmarks:
    sets: list[Benchmark]
    agreement: list[RankAgreement]


def compare_benchmarks(series: Sequence[Series], seed: int) -> Benchmarks | None:
    """None unless some model has answered several sets of items."""
    from bigtom_gen.stats.ranks import rank_agreement

    outcomes = {each: own for each in series if (own := scores.outcomes(each.answers))}
    names = _names(list(outcomes))
    # Of several tables of one model, the one with the most answers counts.
    fullest = [
        {name: max(rivals, key=lambda each: each.fullness) for name, rivals in grouped(own, names.__getitem__).items()}
        for own in grouped(outcomes, lambda each: each.item_set).values()
    ]
    if not any(first.keys() & second.keys() for first, second in combinations(fullest, 2)):
        return None
    titles = [_title(next(iter(own.values()))) for own in fullest]
    sets = [_benchmark(own, title, titles.count(title) > 1) for own, title in zip(fullest, titles, strict=True)]
    agreement = []
    for (first, ours), (second, theirs) in combinations(zip(sets, fullest, strict=True), 2):
        if len(shared := [name for name in ours if name in theirs]) > 1:
            tau = rank_agreement([outcomes[ours[n]] for n in shared], [outcomes[theirs[n]] for n in shared], seed)
            agreement.append(RankAgreement(first.name, second.name, len(shared), tau))
    return Benchmarks(sets, agreement)


def _names(series: Sequence[Series]) -> dict[Series, str]:
    """A model is the same on two benchmarks if its label, method, system message and sampling are."""

    def traits(each: Series) -> tuple[str, ...]:
        settings = settings_of({name: value for name, value in each.way.settings.items() if name in _DEFINING})
        return " ".join(settings) or "default settings", system_of(each.way.system)

    names, has_methods = dict[Series, str](), len({each.way.method for each in series}) > 1
    for (model, method), own in grouped(series, lambda each: (each.way.model, each.way.method)).items():
        differing = [n for n, values in enumerate(zip(*map(traits, own), strict=True)) if len(set(values)) > 1]
        names |= {s: ", ".join([model, *[method] * has_methods, *(traits(s)[n] for n in differing)]) for s in own}
    return names


def _title(series: Series) -> str:
    split = series.run.manifest.split.name
    return split if split.replace("\\", "/").rpartition("/")[2] == series.suite else f"{split}, {series.suite}"


def _benchmark(models: dict[str, Series], title: str, is_repeated: bool) -> Benchmark:
    first = next(iter(models.values()))
    return Benchmark(
        *(f"{title}, set {first.item_set}" if is_repeated else title, first.run.manifest.split.name),
        *(first.suite, first.item_set),
        {name: found for name, each in models.items() if (found := scores.accuracy(each.answers))},
        [name for name, each in models.items() if scores.statuses(each.answers)["error"]],
    )


def benchmark_sheets(found: Benchmarks | None) -> Iterator[Sheet]:
    def cell(benchmark: Benchmark, model: str) -> str:
        if not (own := benchmark.accuracies.get(model)):
            return ""
        rank = 1 + sum(other.value > own.value + 1e-9 for other in benchmark.accuracies.values())
        return f"{percent(own)} ({rank}){' INCOMPLETE' * (model in benchmark.incomplete)}"

    if not found:
        return
    models = dict.fromkeys(model for each in found.sets for model in each.accuracies)
    grid = [
        ["model", *(each.name for each in found.sets)],
        *([m, *(cell(each, m) for each in found.sets)] for m in models),
    ]
    yield Sheet("Models by benchmarks", [ACCURACY], grid)
    grid = [["benchmarks", "models", "tau"]]
    for each in found.agreement:
        tau = f"{each.tau.value:+.2f} [{each.tau.low:+.2f}, {each.tau.high:+.2f}]" if each.tau else "all tied"
        grid.append([f"{each.first} and {each.second}", str(each.models), tau])
    yield from [Sheet("Rank agreement", [TAU], grid)] if found.agreement else []
