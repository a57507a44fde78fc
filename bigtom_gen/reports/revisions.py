"""Recognising runs that were made before their split was changed in a review."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from bigtom_gen.core.errors import InputError
from bigtom_gen.store.participants import scenario_of
from bigtom_gen.store.runs import Run, SplitUsed
from bigtom_gen.store.splits import load_split, unfilled


def outdated(runs: Sequence[Run]) -> Iterator[str]:
    """A later revision shows in the split's folder, if that is still where it was, or in another of these runs."""
    scenarios = [set(map(scenario_of, run.items)) for run in runs]
    for run, own in zip(runs, scenarios, strict=True):
        alike = (other for other, theirs in zip(runs, scenarios, strict=True) if own & theirs)
        seen = [] if run.manifest.mixed_with else [o.manifest.split for o in alike if not o.manifest.mixed_with]
        for used in (run.manifest.split, *(run.manifest.mixed_with or ())):
            known = [(used.name, _stored(run, used, own)), *((other.name, other.revision) for other in seen)]
            name, latest = max(known, key=lambda pair: pair[1])
            if latest > used.revision:
                yield (
                    f"! {run.path} is of an OLDER SPLIT: it was made from revision {used.revision} of {used.name}, "
                    f"and a review has since taken {name} to revision {latest}. Its figures are of the items as they "
                    "were."
                )


def _stored(run: Run, used: SplitUsed, scenarios: set[str]) -> int:
    with suppress(InputError):
        if used.folder and (revision := unfilled(run.path / used.folder).manifest.revision or 0) > used.revision:
            return revision if any(s.id in scenarios for s in load_split(run.path / used.folder).scenarios) else 0
    return 0
