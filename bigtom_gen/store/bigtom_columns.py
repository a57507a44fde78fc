"""The columns of `bigtom.csv`, and the names that a header may give them."""

import logging
import re
from collections.abc import Sequence

from bigtom_gen.core.errors import InputError

log = logging.getLogger(__name__)

COLUMNS = (
    *("story", "aware", "unaware", "action_new", "action_old"),
    *("belief_question", "desire_question", "action_question"),
    *("belief_new", "desire_new", "will_new", "belief_old", "desire_old", "will_old"),
    *("random_event", "aware_random", "unaware_random"),
)
_SYNONYMS = {
    "b": "belief",
    "d": "desire",
    "a": "will",
    "q": "question",
    **{f"{name[0]}q": f"{name} question" for name in ("belief", "desire", "action")},
    **dict.fromkeys(["r", "control"], "random"),
    **dict.fromkeys(["unaware", "notaware"], "old aware"),
    **dict.fromkeys(["not", "no", "initial", "init", "false", "fb", "misses", "0"], "old"),
    **dict.fromkeys(["true", "tb", "sees", "1"], "new"),
    "perception": "percept",
}


def named_places(header: Sequence[str], place: str) -> list[int] | None:
    """Where each column stands by its name, or None if no name puts one out of the authors' order."""
    filled = [(index, cell) for index, cell in enumerate(header) if cell]
    names = [_column(cell) for _, cell in filled]
    # "Action aware" is the answer, if another column is the action given the state.
    for action, will in (("action_new", "will_new"), ("action_old", "will_old")):
        twins = [n for n, name in enumerate(names) if name == action]
        plain = [n for n in twins if not re.search("given|state", filled[n][1], re.IGNORECASE)]
        if len(twins) == 2 and will not in names:
            names[plain[-1] if plain else twins[-1]] = will
    shifts = {n - COLUMNS.index(name) for n, name in enumerate(names) if name}
    if not shifts or (len(shifts) == 1 and (min(shifts) == 0 or "story" in names)):
        if strange := [cell for (_, cell), name in zip(filled[: len(COLUMNS)], names, strict=False) if not name]:
            log.warning(
                "%s: %d names are not known, such as %r. Those columns are read in the authors' order.",
                place,
                len(strange),
                strange[0],
            )
        return None
    if unclear := next((name for name in COLUMNS if names.count(name) != 1), None):
        raise InputError(
            f"{place}: the columns are not in the authors' order, and the header has "
            f"{'several columns' if unclear in names else 'no column'} for {unclear}. Name them: {', '.join(COLUMNS)}."
        )
    return [filled[names.index(name)][0] for name in COLUMNS]


def _column(title: str) -> str | None:
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", title)
    said = set(" ".join(_SYNONYMS.get(part.lower(), part.lower()) for part in parts).split())
    side = "old" if "old" in said else "new" if said & {"new", "aware"} else None
    about = next((name for name in ("will", "action", "desire", "belief") if name in said), None)
    about = None if "percept" in said and about == "belief" else about
    if about and "question" in said:
        return f"{'action' if about == 'will' else about}_question"
    if about:
        return side and f"{'will' if about == 'action' and 'answer' in said else about}_{side}"
    if "aware" in said or (side and said & {"percept", "random"}):
        return f"{'un' if side == 'old' else ''}aware{'_random' if 'random' in said else ''}"
    return "random_event" if said - {"event"} == {"random"} else "story" if said - {"text"} == {"story"} else None
