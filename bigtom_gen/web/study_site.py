"""The pages of `bigtom study`. They have one address, and a cookie says who asks, so none can name another's page."""

import logging
import secrets
from contextlib import suppress

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import slug
from bigtom_gen.store.participants import Participant
from bigtom_gen.store.study_design import materials
from bigtom_gen.studies.identities import PERSON, PLATFORM_IDS
from bigtom_gen.studies.running import OpenStudy, Page
from bigtom_gen.web.serving import new_site, notice, page, read_form

log = logging.getLogger(__name__)

MAX_FORM_BYTES, MAX_ID, TICKET_BYTES = 10_000, 200, 24
COOKIE_S = 60 * 24 * 3600


class StudySite:
    """No handler waits between reading the study and writing to it, so requests cannot interleave there."""

    def __init__(self, study: OpenStudy) -> None:
        self._study = study
        self._cookie = f"bigtom-study-{slug(str((study.run.manifest.study or {}).get('name')))}"
        self._ticket = f"{self._cookie}-new"

    def build(self) -> FastAPI:
        site = new_site(_from_elsewhere, MAX_FORM_BYTES)
        site.get("/")(self.show)
        site.post("/")(self.take)
        site.exception_handler(OSError)(_not_stored)
        return site

    async def show(self, request: Request) -> Response:
        study = self._study
        if not (person := self._person(request)):
            return self._consent(request)
        if not person.shown:
            return page("instructions", instructions=study.texts.instructions, total=study.steps, who=person.pseudonym)
        if shown := study.page(person):
            return self._step(shown)
        return page("done", code=study.texts.code, redirect=study.texts.redirect, who=person.pseudonym)

    async def take(self, request: Request) -> Response:
        form, person = await read_form(request), self._person(request)
        onward = RedirectResponse(f"./?{request.url.query}".removesuffix("?"), 303)
        if not person:
            return self._join(request, form, onward)
        # A page that is sent again, from another tab or by a second click, is passed over.
        if (shown := self._study.page(person) if "step" in form else None) and form["step"] == str(shown.step):
            with suppress(ValueError):
                self._study.answer(person, *_read(shown, form))
                return onward
            problem = "Please give an answer to each question" + ("." if shown.options else ", as it asks for it.")
            problem = 'Please tick all that apply, or else only "None of these".' if shown.several else problem
            return self._step(shown, problem, str(form.get("typed", "")))
        return onward

    def _join(self, request: Request, form: FormData, onward: Response) -> Response:
        if form.get("consent") == "no":
            return notice(200, "Thank you", "You are not taking part, and nothing was stored. You can close this page.")
        ticket = request.cookies.get(self._ticket, "")
        if form.get("consent") != "yes" or len(ticket) < TICKET_BYTES:
            return notice(403, "Cookies are needed", "Allow cookies for this site, then open your link again.")
        if form.get("text") != self._study.texts.consent_hash:
            return self._consent(request, "This text has changed since you opened the page. Please read it again.")
        # A second tap has the same ticket, and so finds the participant that the first one made.
        secret = digest(ticket, _platform(request))
        try:
            self._study.join(_platform(request), secret)
        except InputError as error:
            return notice(409, "Begun already", str(error))
        onward.delete_cookie(self._ticket)
        return _with_cookie(request, onward, self._cookie, secret)

    def _consent(self, request: Request, problem: str = "") -> Response:
        """The ticket is stored nowhere. It shows that the browser keeps cookies, before anybody is recorded."""
        texts = {"consent": self._study.texts.consent, "text": self._study.texts.consent_hash, "problem": problem}
        shown = page("consent", 409 if problem else 200, **texts)
        return _with_cookie(request, shown, self._ticket, secrets.token_urlsafe(TICKET_BYTES))

    def _person(self, request: Request) -> Participant | None:
        """On a shared computer, another person's link does not lead into the last one's pages."""
        known, linked = self._study.identities.by_secret(request.cookies.get(self._cookie, "")), _platform(request)
        if not known or (PERSON in linked and linked[PERSON] != known.platform.get(PERSON)):
            return None
        return self._study.people.get(known.participant)

    def _step(self, shown: Page, problem: str = "", typed: str = "") -> Response:
        values = {"total": self._study.steps, "scale": materials().scale, "problem": problem, "typed": typed}
        return page("step", 422 if problem else 200, **vars(shown), **values)


def _with_cookie(request: Request, response: Response, name: str, value: str) -> Response:
    response.set_cookie(name, value, COOKIE_S, secure=request.url.scheme == "https", httponly=True, samesite="lax")
    return response


def _platform(request: Request) -> dict[str, str]:
    """A placeholder that the platform has not filled, such as {{%PROLIFIC_PID%}}, names nobody."""
    given = {name.upper(): value.strip()[:MAX_ID] for name, value in request.query_params.items()}
    return {name: given[name] for name in PLATFORM_IDS if given.get(name) and not given[name].startswith("{{")}


def _read(shown: Page, form: FormData) -> tuple[list[int], dict[str, int], str]:
    """Raises ValueError for an answer that the page does not offer."""

    def place(value: object, count: int) -> int:
        return list(map(str, range(count))).index(str(value))

    if shown.statements:
        return [], {name: 1 + place(form.get(name), len(materials().scale)) for name in shown.statements}, ""
    if not shown.options:
        return [], {}, str(form.get("typed", "")).strip()
    chosen = form.getlist("choice")
    if shown.several and chosen == ["none"]:
        return [], {}, ""
    if not chosen or (len(chosen) > 1 and not shown.several):
        raise ValueError
    return [place(value, len(shown.options)) for value in chosen], {}, ""


def _from_elsewhere(request: Request) -> Response | None:
    if request.method != "GET" and request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        return notice(403, "Other origin", "The study takes answers from its own pages only.")
    return None


def _not_stored(request: Request, error: Exception) -> Response:
    log.error("A participant's step could not be stored: %s.", error)
    return notice(503, "Not saved", "That could not be saved. Please reload this page in a minute.")
