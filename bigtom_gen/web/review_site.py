"""The pages of `bigtom review`."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup

from bigtom_gen.core.errors import BigtomError, InputError, Waiting
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.items import Item
from bigtom_gen.core.text import one_line
from bigtom_gen.families.causal.drawing import draw_graph
from bigtom_gen.generation.assistant import Assistant
from bigtom_gen.generation.editing import Editor, Entry, Stale
from bigtom_gen.generation.rules import check_slots
from bigtom_gen.store.locks import locked
from bigtom_gen.web.serving import Guard, new_site, notice, page, read_form

PER_PAGE = 50
MAX_FORM_BYTES = 5_000_000
DONE = {"save": "Saved.", "accept": "Accepted.", "reject": "Rejected.", "rewrite": "Rewritten.", "add": "Written."}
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
        query, status, number = (request.query_params.get(name, "") for name in ("q", "status", "page"))
        entries = sorted(self._editor.entries().values(), key=lambda entry: entry.scenario.id)
        found = [entry for entry in entries if status in ("", *_marks(entry)) and _has(entry, query)]
        start = PER_PAGE * int(number) if number.isdecimal() and len(number) < 9 else 0
        return self._page(
            "scenarios",
            query=query,
            status=status,
            counts={mark: sum(mark in _marks(entry) for entry in entries) for mark in _MARKS},
            total=len(found),
            entries=[(entry, _marks(entry), self._gist(entry)) for entry in found[start : start + PER_PAGE]],
            links={
                name: urlencode({"q": query, "status": status, "page": first // PER_PAGE})
                for name, first in (("Previous", start - PER_PAGE), ("Next", start + PER_PAGE))
                if 0 <= first < len(found)
            },
        )

    async def graph(self) -> Response:
        template = self._editor.recipe.template
        return self._page("graph", template=template, picture=Markup(draw_graph(template.graph)))

    async def show(self, request: Request) -> Response:
        entry = self._editor.entry(request.query_params.get("id", ""))
        return self._scenario(entry, message=DONE.get(request.query_params.get("done", ""), ""))

    async def preview(self, request: Request) -> Response:
        form = await read_form(request)
        entry = self._editor.entry(request.query_params.get("id", ""))
        return page("items", **self._items(entry, _typed(form)))

    async def change(self, request: Request) -> Response:
        """Every button saves what was typed. What cannot be saved comes back in its field."""
        form, scenario_id = await read_form(request), request.query_params.get("id", "")
        action, note, typed = str(form.get("action", "save")), one_line(str(form.get("note", ""))), _typed(form)
        try:
            async with self._writing:
                entry = self._decide(scenario_id, str(form.get("version")), typed, action, note)
                if action == "rewrite":
                    await self._helper().rewrite(entry, str(form.get("target")), note)
        except (BigtomError, OSError) as error:
            entry = self._editor.entry(scenario_id)
            return self._scenario(entry, _status(error), typed, note, form.get("target"), problem=str(error))
        return RedirectResponse(f"scenario?{urlencode({'id': scenario_id, 'done': action})}", 303)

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
        return RedirectResponse(f"scenario?{urlencode({'id': entry.scenario.id, 'done': 'add'})}", 303)

    def _decide(self, scenario_id: str, version: str, typed: Mapping[str, str], action: str, note: str) -> Entry:
        if self._editor.is_read_only:
            raise InputError(READ_ONLY)
        with locked(self._editor.split.path):
            stored = self._editor.entry(scenario_id, version)
            entry = stored.edited(typed, note=note if action == "save" else "")
            entry = entry.accepting(note) if action == "accept" else entry
            entry = entry.rejecting(note) if action == "reject" else entry
            if entry is stored and action == "save" and note:
                entry = entry.noting("note", changes=False, note=note)
            if entry is not stored:
                self._editor.store(entry)
        return entry

    def _helper(self) -> Assistant:
        if not self._assistant:
            raise InputError(READ_ONLY if self._editor.is_read_only else NO_MODEL)
        return self._assistant

    def _scenario(
        self,
        entry: Entry,
        status: int = 200,
        typed: Mapping[str, str] | None = None,
        note: str = "",
        target: object = None,
        **told: str,
    ) -> Response:
        recipe, ids = self._editor.recipe, sorted(self._editor.entries())
        used = set(entry.scenario.slots).union(*(suite.slots for suite in recipe.suites))
        slots = [(name, slot) for name, slot in recipe.template.spec.slots.items() if name in used]
        place = ids.index(entry.scenario.id)
        return self._page(
            "scenario",
            status,
            **{"message": "", "problem": ""} | told | self._items(entry, typed or {}),
            entry=entry,
            marks=_marks(entry),
            stages=grouped(slots, lambda pair: pair[1].stage),
            typed=typed or {},
            note=note,
            target=target,
            neighbours={"Previous": ids[max(0, place - 1) : place], "Next": ids[place + 1 : place + 2]},
        )

    def _items(self, entry: Entry, typed: Mapping[str, str]) -> dict[str, Any]:
        """The items that follow from the slots as they are typed, with those apart that differ from the stored ones."""
        scenario, stored, items, fault = entry.edited(typed).scenario, set[str](), list[Item](), ""
        with suppress(InputError):
            stored = {item.id for item in self._editor.items(entry.scenario)}
        try:
            items = list(self._editor.items(scenario))
        except InputError as error:
            fault = str(error)
        return {
            "fault": fault,
            "warnings": check_slots(self._editor.recipe, scenario.slots),
            "changed": [item for item in items if item.id not in stored],
            "inferences": grouped(items, lambda item: (item.suite, item.inference)),
        }

    def _gist(self, entry: Entry) -> str:
        slots = self._editor.recipe.template.spec.slots
        texts = (entry.scenario.slots.get(name) for name, slot in slots.items() if slot.form == "sentence")
        return next(filter(None, texts), "") or " ".join(entry.scenario.slots.values())[:200]

    def _page(self, name: str, code: int = 200, /, **values: object) -> Response:
        shared = {"split": self._editor.split.name, "read_only": READ_ONLY if self._editor.is_read_only else ""}
        return page(name, code, **shared, model=self._assistant and self._assistant.writer.label, **values)


_MARKS = ("accepted", "rejected", "edited", "unreviewed")


def _marks(entry: Entry) -> list[str]:
    actions = {step["action"] for step in entry.history}
    holds = (entry.accepted, not entry.accepted, "edit" in actions, not actions - {"add", "note"})
    return [mark for mark, held in zip(_MARKS, holds, strict=True) if held]


def _has(entry: Entry, query: str) -> bool:
    scenario = entry.scenario
    findings = (text for finding in entry.findings for text in (finding.fault, finding.detail))
    steering, notes = scenario.provenance.get("steering", {}).values(), (s.get("note", "") for s in entry.history)
    text = " ".join([scenario.id, *scenario.slots.values(), *findings, *steering, *notes])
    return all(word in text.casefold() for word in query.casefold().split())


def _typed(form: Mapping[str, Any]) -> dict[str, str]:
    """The slots that differ from what their page was given, so that a stale page takes no other edit back."""
    texts = {name.removeprefix("slot:"): one_line(text) for name, text in form.items() if name.startswith("slot:")}
    return {name: text for name, text in texts.items() if text != one_line(form.get(f"was:{name}", "\0"))}


def _status(error: Exception) -> int:
    kinds = {Stale: 409, Waiting: 202, InputError: 422}
    return next((status for kind, status in kinds.items() if isinstance(error, kind)), 503)
