"""A model's private reasoning, in the tags of the chat templates."""

import re

_NAME = r"(?:\w+:)?(?:think(?:ing)?|thoughts?)(?::\w+)?"
# No template has these, so where one is left open it is only a heading.
_BY_HABIT = re.compile(r"<(reasoning|analysis|scratchpad)>.*?</\1>", re.IGNORECASE | re.DOTALL)
OPENER = re.compile(
    rf"[<◁]\|?{_NAME}\|?[>▷]|\[THINK\]|<\|(?:(?:begin|start)_(?:of_)?(?:thought|think(?:ing)?)|inner_prefix)\|>"
    r"|<\|channel>thought|<\|channel\|>analysis|<\|content_thinking\|>|to=self<\|message\|>",
    re.IGNORECASE,
)
CLOSER = re.compile(
    rf"[<◁\[]\|?/{_NAME}\|?[>▷\]]|<\|(?:end_(?:of_)?(?:thought|think(?:ing)?)|inner_suffix)\|>"
    r"|<channel\|>|<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>|assistantfinal|<\|content(?:_text)?\|>"
    r"|to=user<\|message\|>|\[BEGIN FINAL RESPONSE\]|Here is my response:",
    re.IGNORECASE,
)


def without_thinking(reply: str) -> str:
    """Drop each thought, also where the template opened it or the reply never closed it."""
    *closed, last = CLOSER.split(_BY_HABIT.sub("\n", reply).strip() or reply)
    said = ""
    for part in closed:
        before, *thought = OPENER.split(part, maxsplit=1)
        said = f"{said}{before}\n" if thought else ""
    return (said if said.strip() else "") + OPENER.split(last, maxsplit=1)[0]


def open_thought(text: str) -> str | None:
    """The tag of a thought in which the text ends."""
    found = OPENER.search(CLOSER.split(text)[-1])
    return found[0] if found else None
