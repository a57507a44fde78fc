"""Asking for JSON that fits a schema."""

import logging
import re
from itertools import count
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from bigtom_gen.models.calls import CallFailed, Reply, Request
from bigtom_gen.models.model import Model
from bigtom_gen.text import without_thinking

log = logging.getLogger(__name__)

TRIES = 2


class Form(BaseModel):
    """What a model fills in. The schema forbids other keys, as strict modes demand, but a reply may have them."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


F = TypeVar("F", bound=Form)


class Unreadable(CallFailed):
    """The model finished its replies, but none fitted the schema."""


async def ask_for(form: type[F], model: Model, prompt: str) -> F:
    """Ask until a reply fits. Journalled misfits are passed over, so each command makes fresh tries."""
    schema, tries = form.model_json_schema(), 0
    for sample in count():
        reply = await model.ask(Request([{"role": "user", "content": prompt}], schema=schema, sample=sample))
        try:
            return form.model_validate_json(_json_in(reply))
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}" if first["loc"] else "it is no JSON object"
        if reply.finish == "length":
            raise CallFailed(f"{model.label} was cut off by the token cap, so give a higher --max-tokens")
        if reply.reused:
            continue
        if (tries := tries + 1) == TRIES:
            break
        log.info("%s gave no valid %s (%s), and is asked again.", model.label, schema["title"], problem)
    problem = "it refused" if reply.finish == "refusal" else problem
    raise Unreadable(f"{model.label} gave no valid {schema['title']} ({problem})")


def _json_in(reply: Reply) -> str:
    """Servers that ignore the schema wrap the object in prose or a code fence."""
    found = re.search(r"\{.*\}", without_thinking(reply.text or ""), re.DOTALL)
    return found[0] if found else ""
