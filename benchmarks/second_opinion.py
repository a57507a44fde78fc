"""Have another model score the held-out replies of `bigtom train --reward`: second_opinion.py DIR MODEL"""

import json
import sys
from pathlib import Path

from bigtom_gen import BigtomError
from bigtom_gen.games.cells import mean
from bigtom_gen.reports.games import shown
from bigtom_gen.rewards import MentalReward

folder, model = Path(sys.argv[1]), sys.argv[2]
rows = list(map(json.loads, (folder / "checks.jsonl").read_text(encoding="utf-8").splitlines()))
columns = {name: 2 * [row[name] for row in rows] for name in ("prompt", "situation", "dialogue")}
try:
    reward = MentalReward(model, folder / "second-opinion")
    scores = reward(columns.pop("prompt"), [row[when] for when in ("before", "after") for row in rows], **columns)
except BigtomError as error:
    print(error, file=sys.stderr)
    sys.exit(error.exit_status)
units, before, after = [row["scenario_id"] for row in rows], scores[: len(rows)], scores[len(rows) :]
for name, own in [("before", before), ("after", after)]:
    readable = [(unit, score) for unit, score in zip(units, own, strict=True) if score >= 0]
    print(f"{name}: {shown(mean(zip(units, own, strict=True)))}")
    print(f"  the {len(readable)} of {len(own)} that can be read: {shown(mean(readable))}")
print("change:", shown(mean((unit, new - old) for unit, old, new in zip(units, before, after, strict=True))))
