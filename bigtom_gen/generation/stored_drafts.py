"""Drafts that were paid for when a template's suites used other slots, as `tom`'s did in format 1."""

import re
from contextlib import suppress

from bigtom_gen.core.text import one_line
from bigtom_gen.generation.forms import draft_form
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.models.client import Model
from bigtom_gen.models.structured import Unreadable, read_form


def draw_in(prompt: str) -> str:
    """The attempt's number and steering, as a request to write has them."""
    found = re.search(r"^This is scenario \d+\..*(\n- .*)*", prompt, re.MULTILINE)
    return found[0] if found else ""


def stored_drafts(generator: Model, recipe: Recipe) -> dict[str, dict[str, str]]:
    """By their draw, those that have every slot which the suites need. Their requests would not be made again."""
    drafts: dict[str, dict[str, str]] = {}
    for call, reply in generator.journalled():
        schema, prompt = call.asked["schema"] or {}, call.asked["messages"][0]["content"]
        if schema.get("title") == "draft" and recipe.template.spec.brief.strip() in prompt:
            with suppress(Unreadable):
                draft = read_form(draft_form(schema["properties"]), reply).model_dump(by_alias=True)
                drafts.setdefault(draw_in(prompt), {}).update({name: one_line(text) for name, text in draft.items()})
    used = set[str]().union(*(suite.slots for suite in recipe.suites))
    needed = {name for name, slot in recipe.written().items() if not slot.optional or name in used}
    return {
        draw: slots for draw, slots in drafts.items() if needed <= slots.keys() and slots.keys() - recipe.slots.keys()
    }
