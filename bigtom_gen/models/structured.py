"""Asking for JSON that fits a schema."""

import logging
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from itertools import count
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from bigtom_gen.core.failures import CallFailed
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.core.thinking import without_thinking
from bigtom_gen.models.client import Model

log = logging.getLogger(__name__)

TRIES = 2


class Form(BaseModel):
    """What a model fills in. The schema forbids other keys, as strict modes demand, but a reply may have them."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


F = TypeVar("F", bound=Form)


class Unreadable(CallFailed):
    """The model replied, but not in a way that fits the schema."""


def request_for(form: type[Form], prompt: str) -> Request:
    return Request([{"role": "user", "content": prompt}], schema=form.model_json_schema())


async def ask_for(form: type[F], model: Model, prompt: str) -> F:
    async with aclosing(fitting_replies(form, model, prompt)) as replies:
        return (await anext(replies))[0]


async def fitting_replies(form: type[F], model: Model, prompt: str) -> AsyncGenerator[tuple[F, bool], None]:
    """The replies that fit, each with whether it is new: first those in the journal.

    Tries go in pairs, also across commands, and the next command starts another pair.
    """
    first_try = request_for(form, prompt)
    for sample in count():
        reply = await model.ask(replace(first_try, sample=sample))
        try:
            fitting = read_form(form, reply)
        except Unreadable as error:
            problem = str(error)
        else:
            yield fitting, not reply.reused
            continue
        if reply.finish == "length":
            raise CallFailed(f"{model.label} was cut off by the token cap, so give a higher --max-tokens")
        if reply.reused:
            continue
        if (sample + 1) % TRIES == 0:
            break
        log.info("%s gave no valid %s (%s), and is asked again.", model.label, form.__name__, problem)
    raise Unreadable(f"{model.label} gave no valid {form.__name__} ({problem})")


def read_form(form: type[F], reply: Reply) -> F:
    try:
        return form.model_validate_json(_json_in(reply))
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}" if first["loc"] else "it is no JSON object"
        raise Unreadable({"refusal": "it refused", "length": "it was cut off"}.get(reply.finish, problem)) from None


def _json_in(reply: Reply) -> str:
    """Servers that ignore the schema wrap the object in prose or a code fence."""
    found = re.search(r"\{.*\}", without_thinking(reply.text or ""), re.DOTALL)
    return found[0] if found else ""
