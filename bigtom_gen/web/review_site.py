"""The pages of `bigtom review`."""

import asyncio
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup

from bigtom_gen.core.errors import BigtomError, InputError, Waiting
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.text import one_line
from bigtom_gen.families.causal.drawing import draw_graph
from bigtom_gen.generation.assistant import Assistant
from bigtom_gen.generation.editing import Editor, Entry, Stale
from bigtom_gen.web.finding import MARKS, Search, marks
from bigtom_gen.web.previews import preview
from bigtom_gen.web.serving import Guard, new_site, notice, page, read_form

PER_PAGE = 50
MAX_FORM_BYTES = 5_000_000
DONE = {"save": "Saved.", "accept": "Accepted.", "reject": "Rejected.", "rewrite": "Rewritten.", "add": "Written."}
UNWRITTEN = "The model gave no scenario that could be read. The attempt is kept as rejected."
UNSOUND = "The model wrote this draft, and the checks rejected it. Their findings follow."
READ_ONLY = "A bundled split cannot be changed. Export it with --to hf and import that, to get a copy of your own."
NO_MODEL = "Start the review with --model to have a model write."


class ReviewSite:
    def __init__(self, editor: Editor, assistant: Assistant | None) -> None:
        self._editor, self._assistant = editor, assistant
        self._writing = asyncio.Lock()

    def build(self, guard: Guard) -> FastAPI:
        site = new_site(guard, MAX_FORM_BYTES)
        site.get("/")(self.browse)
        site.get("/graph")(self.graph)
        site.get("/scenario")(self.show)
        site.post("/scenario")(self.change)
        site.post("/preview")(self.preview)
        site.api_route("/new", methods=["GET", "POST"])(self.new)
        site.exception_handler(InputError)(lambda request, error: notice(400, "That did not work", str(error)))
        return site

    async def browse(self, request: Request) -> Response:
        search, number = Search.of(request.query_params), request.query_params.get("page", "")
        found = search.found(entries := self._editor.entries().values())
        start = PER_PAGE * int(number) if number.isdecimal() and len(number) < 9 else 0
        return self._page(
            "scenarios",
            search=search,
            counts={mark: sum(mark in marks(entry) for entry in entries) for mark in MARKS},
            total=len(found),
            entries=[(entry, marks(entry), self._gist(entry)) for entry in found[start : start + PER_PAGE]],
            links={
                name: search.link(page=first // PER_PAGE)
                for name, first in (("Previous", start - PER_PAGE), ("Next", start + PER_PAGE))
                if 0 <= first < len(found)
            },
        )

    async def graph(self) -> Response:
        template = self._editor.recipe.template
        return self._page("graph", template=template, picture=Markup(draw_graph(template.graph)))

    async def show(self, request: Request) -> Response:
        given = request.query_params
        entry, done = self._editor.entry(given.get("id", "")), given.get("done", "")
        told = {"message": DONE.get(done, ""), "target": given.get("target", "")}
        if done == "add" and not entry.accepted:
            told = {"problem": UNWRITTEN if entry.findings[0].fault == "unreadable" else UNSOUND}
        elif done in DONE and given.get("edited"):
            told["removed"] = preview(self._editor, entry.before_last_edit(), entry.scenario).removed
        return self._scenario(entry, Search.of(given), 200, {}, **told)

    async def preview(self, request: Request) -> Response:
        typed, entry = _typed(await read_form(request)), self._editor.entry(request.query_params.get("id", ""))
        return page("items", preview=preview(self._editor, entry.scenario, entry.edited(typed).scenario))

    async def change(self, request: Request) -> Response:
        """Every button saves what was typed, or else saves nothing, and that comes back in its field."""
        form, scenario_id = await read_form(request), request.query_params.get("id", "")
        action = str(form.get("action", "save"))
        version, target = (str(form.get(name, "")) for name in ("version", "target"))
        note, typed, search = one_line(str(form.get("note", ""))), _typed(form), Search.of(request.query_params)
        try:
            if action == "rewrite":
                entry = self._editor.entry(scenario_id, version)
                async with self._writing:
                    await self._helper().rewrite(entry, typed, target, note)
            else:
                self._decide(scenario_id, version, typed, action, note)
        except (BigtomError, OSError) as error:
            entry = self._editor.entry(scenario_id)
            return self._scenario(entry, search, _status(error), typed, note=note, target=target, problem=str(error))
        outcome = {"done": action, "target": target, "edited": "yes" if typed else ""}
        return RedirectResponse(f"scenario?{search.link(id=scenario_id, **outcome)}", 303)

    async def new(self, request: Request) -> Response:
        dimensions, form = self._helper().steering.dimensions, await read_form(request)
        chosen = {name: value for name in dimensions if (value := one_line(str(form.get(name, ""))))}
        if request.method == "GET":
            return self._page("new", dimensions=dimensions, chosen=chosen, problem="")
        try:
            async with self._writing:
                entry = await self._helper().write(chosen)
        except (BigtomError, OSError) as error:
            return self._page("new", _status(error), dimensions=dimensions, chosen=chosen, problem=str(error))
        return RedirectResponse(f"scenario?{Search('', '').link(id=entry.scenario.id, done='add')}", 303)

    def _decide(self, scenario_id: str, version: str, typed: Mapping[str, str], action: str, note: str) -> None:
        if self._editor.is_read_only:
            raise InputError(READ_ONLY)
        with self._editor.locked():
            stored = self._editor.entry(scenario_id, version)
            entry = stored.edited(typed, note=note if action == "save" else "")
            entry = entry.accepting(note) if action == "accept" else entry
            entry = entry.rejecting(note) if action == "reject" else entry
            if entry is stored and action == "save" and note:
                entry = entry.noting("note", changes=False, note=note)
            if entry is not stored:
                self._editor.store(entry)

    def _helper(self) -> Assistant:
        if not self._assistant:
            raise InputError(READ_ONLY if self._editor.is_read_only else NO_MODEL)
        return self._assistant

    def _scenario(self, entry: Entry, search: Search, status: int, typed: Mapping[str, str], **told: str) -> Response:
        recipe, own = self._editor.recipe, entry.scenario.id
        used = set(entry.scenario.slots).union(*(suite.slots for suite in recipe.suites))
        slots = [(name, slot) for name, slot in recipe.template.spec.slots.items() if name in used]
        # A decision may have taken this scenario out of the search.
        ids = [each.scenario.id for each in search.found(self._editor.entries().values())]
        return self._page(
            "scenario",
            status,
            **dict.fromkeys(("message", "problem", "removed", "note", "target"), "") | told,
            preview=preview(self._editor, entry.scenario, entry.edited(typed).scenario),
            entry=entry,
            search=search,
            marks=marks(entry),
            stages=grouped(slots, lambda pair: pair[1].stage),
            typed=typed,
            neighbours={"Previous": [n for n in ids if n < own][-1:], "Next": [n for n in ids if n > own][:1]},
        )

    def _gist(self, entry: Entry) -> str:
        slots = self._editor.recipe.template.spec.slots
        texts = (entry.scenario.slots.get(name) for name, slot in slots.items() if slot.form == "sentence")
        return next(filter(None, texts), "") or " ".join(entry.scenario.slots.values())[:200]

    def _page(self, name: str, code: int = 200, /, **values: object) -> Response:
        shared = {"split": self._editor.split.name, "read_only": READ_ONLY if self._editor.is_read_only else ""}
        return page(name, code, **shared, model=self._assistant and self._assistant.writer.label, **values)


def _typed(form: Mapping[str, Any]) -> dict[str, str]:
    """The slots that differ from what their page was given, so that a stale page takes no other edit back."""
    texts = {name.removeprefix("slot:"): one_line(text) for name, text in form.items() if name.startswith("slot:")}
    return {name: text for name, text in texts.items() if text != one_line(form.get(f"was:{name}", "\0"))}


def _status(error: Exception) -> int:
    kinds = {Stale: 409, Waiting: 202, InputError: 422}
    return next((status for kind, status in kinds.items() if isinstance(error, kind)), 503)
