"""A model's private reasoning, in the tags of the chat templates."""

import re

_NAME = r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reasoning(?:_content)?|analysis|scratchpad|inner_monologue)(?::\w+)?"
OPENER = re.compile(
    rf"[<◁\[]\|?{_NAME}\|?[>▷\]]|<\|(?:(?:begin|start)_(?:of_)?(?:thought|think(?:ing)?)|inner_prefix)\|>"
    r"|<\|channel>thought|<\|channel\|>analysis|<\|content_thinking\|>|to=self<\|message\|>"
    r"|Here (?:is my thought process|are my reasoning steps):",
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
    *closed, last = CLOSER.split(reply)
    said = ""
    for part in closed:
        before, *thought = OPENER.split(part, maxsplit=1)
        said = f"{said}{before}\n" if thought else ""
    return (said if said.strip() else "") + OPENER.split(last, maxsplit=1)[0]


def open_thought(text: str) -> str | None:
    """The tag of a thought in which the text ends."""
    found = OPENER.search(CLOSER.split(text)[-1])
    return found[0] if found else None
