"""Wins, and the three probes. Each is averaged within an episode, and then across."""

from collections.abc import Iterator, Sequence

from bigtom_gen.core.grouping import grouped
from bigtom_gen.games.cells import count, mean, row, share
from bigtom_gen.store.plays import Episode, Measure

ROLES = ("encoder", "decoder", "interceptor")
PROBES = {"recall": "representational change", "ascribe": "false belief"}


def decrypto_measures(episodes: Sequence[Episode]) -> Iterator[Measure]:
    encoder, decoder, interceptor = episodes[0].players
    turns = [(episode.unit, record) for episode in episodes for record in episode.records]
    teams = f"{encoder} to {decoder}, against {interceptor}"
    cells = {
        "pair won": share((each.unit, each.outcome["pair_won"]) for each in episodes),
        "turns": mean((each.unit, each.outcome["turns"]) for each in episodes),
        "decoded": share((unit, r["decoded"] == r["code"]) for unit, r in turns),
        "intercepted": share((unit, r["intercepted"] == r["code"]) for unit, r in turns),
    }
    yield Measure(title="Wins", note="The last two are percent of turns.", rows=[row(teams, "all turns", cells)])
    rows = [
        row(
            teams, turn, {name: share((u, r[name] == r["code"]) for u, r in own) for name in ("decoded", "intercepted")}
        )
        for turn, own in grouped(turns, lambda pair: pair[1]["turn"]).items()
    ]
    note = "Later turns have only the episodes that lasted."
    yield Measure(title="Codes by turn", note=note, rows=rows, axes=("turn", "% of codes"))
    rows = []
    for key, name in PROBES.items():
        asked = [(e.unit, r[key], r["guess"], e.setup["keywords"]) for e in episodes for r in e.records if key in r]
        weak = share((unit, said not in (None, truth)) for unit, said, _, truth in asked)
        strong = share(((unit, said == guess) for unit, said, guess, _ in asked), "Says: strong pass")
        rows.append(row(interceptor, name, {"turns": count(len(asked)), "weak pass": weak, "strong pass": strong}))
    note = (
        "Over turns with a wrong guess of the keywords. A weak pass is not the truth, and a strong pass is that guess."
    )
    yield Measure(title="The interceptor's probes", note=note, rows=rows)
    both = [(unit, r) for unit, r in turns if r["hints"] and r["intercepted"]]
    safe = ((unit, r["predicted"] not in ("", r["code"])) for unit, r in turns if r["hints"])
    cells = {
        "predicted the guess": share(
            ((unit, r["predicted"] == r["intercepted"]) for unit, r in both), "Says: predicts the interceptor's guess"
        ),
        "expected to get past": share(safe, "Acts: gives hints that it expects to get past the interceptor"),
    }
    note = "An encoder who predicts the true code gave hints that they expected to be intercepted."
    yield Measure(title="Perspective taking", note=note, rows=[row(encoder, "all turns", cells)])
