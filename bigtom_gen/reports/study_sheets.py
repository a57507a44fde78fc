"""A study's section of a report."""

from collections.abc import Iterator

from bigtom_gen.reports.grids import HUMAN_FIGURES, grid_of, rating_sheets
from bigtom_gen.reports.sheets import Sheet, percent, scaled
from bigtom_gen.reports.studies import DOUBT, Study
from bigtom_gen.reports.tables import JOINT

SHOWN = 10
STANDINGS = {
    "failed_check": "failed an attention check",
    "unfinished": "did not finish",
    "excluded_by_researcher": "listed in excluded.txt",
}


def study_sheets(study: Study) -> Iterator[Sheet]:
    people = study.participants
    notes = [
        f"Split {study.split}, suite {study.suite}, run {study.run}",
        f"{people['counted']} of {sum(people.values())} participants count, with {study.answers} answers. Excluded: "
        + ", ".join(f"{people[name]} {words}" for name, words in STANDINGS.items()),
    ]
    if study.mode == "answer":
        grid = grid_of(study.rows, study.columns, percent)
        grid[:1] = [[f"{name} (estimate)" if name == JOINT else name for name in header] for header in grid[:1]]
        yield Sheet("Human baseline", [*notes, f"Accuracy {percent(study.accuracy) or '-'}", HUMAN_FIGURES], grid)
    else:
        grid = [
            [split, *map(scaled, means.values()), str(means["overall"].scenarios)]
            for split, means in study.quality.items()
        ]
        header = [["split", *means, "scenarios"] for means in study.quality.values()][:1]
        scale = "Mean agreement from 1 to 5, with 95% intervals over participants and scenarios."
        yield Sheet("Quality ratings", [*notes, scale], header + grid)
    yield from rating_sheets("Humans", study.ratings)
    if study.agreement:
        grid = [["measure", "items", "% the same", "alpha"]]
        for name, each in study.agreement.items():
            grid.append(
                [name, str(each.items), f"{100 * each.same:.1f}", "-" if each.alpha is None else f"{each.alpha:.2f}"]
            )
        yield Sheet("Agreement between raters", ["Of two people on one item. Alpha is Krippendorff's."], grid)
    if study.answers:
        yield _disputes(study)


def _disputes(study: Study) -> Sheet:
    how = "chose otherwise" if study.mode == "answer" else f"rated the key {DOUBT} or less"
    more = f" The first {SHOWN} follow, and --json has all." if len(study.disputes) > SHOWN else ""
    notes = [f"On {len(study.disputes)} items, at least half of the people {how}.{more}"]
    for each in study.disputes[:SHOWN]:
        chosen = f" Chosen: {each.instead}" if each.instead else ""
        notes.append(
            f"{each.against} of {each.people}, {each.split}, {each.item_id}: {each.question} Key: {each.key}{chosen}"
        )
    return Sheet("Items on which people disagree with the key", notes)
