"""Starting the two sites."""

import logging
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.extras import missing_extra
from bigtom_gen.core.files import StrPath, as_list
from bigtom_gen.core.ladders import Levels
from bigtom_gen.core.requests import Settings
from bigtom_gen.generation.assistant import Assistant
from bigtom_gen.generation.editing import Editor
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.spec import ModelLike, ModelSpec
from bigtom_gen.store.splits import Split
from bigtom_gen.store.study_design import Design
from bigtom_gen.studies.identities import PAYMENTS
from bigtom_gen.studies.opening import open_study
from bigtom_gen.studies.texts import Texts

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"


def review(
    split: StrPath | Split,
    *,
    model: ModelLike | None = None,
    verifier: ModelLike | None = None,
    suites: StrPath | Sequence[StrPath] = (),
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
    host: str = LOOPBACK,
    port: int = 8420,
) -> None:
    """Serve the pages that browse and edit a split, until interrupted. The address, with its token, is printed.

    `model` rewrites slots and writes new scenarios, which `verifier` checks. It defaults to `model`.
    """
    _require_extra("review")
    from bigtom_gen.web.access import TokenGuard
    from bigtom_gen.web.review_site import READ_ONLY, ReviewSite
    from bigtom_gen.web.serving import listen, serve

    editor, assistant, gate = Editor(split, as_list(suites)), None, TokenGuard(host)
    if verifier and not model:
        raise InputError("--verifier goes with --model, which writes what it checks.")
    if dispatch and dispatch.batch:
        raise InputError("a page cannot wait for a batch. Leave --batch out.")
    if model and editor.is_read_only:
        raise InputError(READ_ONLY)
    if model:
        specs = ModelSpec.of(model), ModelSpec.of(verifier or model)
        assistant = Assistant(editor, *specs, settings or Settings(), dispatch or Dispatch())
    listener, address = listen(host, port)
    with listener:
        # A warning, since a script or notebook that has not set up logging shows nothing less.
        log.warning("Review %s at %s?token=%s (Ctrl-C stops).", editor.split.name, address, gate.token)
        serve(ReviewSite(editor, assistant).build(gate), listener)


def study(
    splits: StrPath | Split | Sequence[StrPath | Split],
    run: StrPath,
    *,
    mode: str = "answer",
    suite: StrPath | None = None,
    levels: Levels = (),
    conditions: str | Sequence[str] = (),
    limit: int | None = None,
    items: int = 20,
    per_item: int = 3,
    checks: int = 2,
    consent: StrPath | None = None,
    instructions: StrPath | None = None,
    code: str | None = None,
    redirect: str | None = None,
    seed: int = 0,
    host: str = LOOPBACK,
    port: int = 8421,
) -> Path:
    """Serve a study until interrupted, and store each answer in the folder `run`. The same call resumes it.

    In the `mode` answer, each person answers `items` items of one split, among which are put `checks` attention checks.
    In rate, they rate the items of one or more. Each item gets `per_item` people before more are begun. `consent` and
    `instructions` are text files. At the end, people get the completion `code`, and a link to the URL `redirect`.
    """
    _require_extra("study")
    from bigtom_gen.web.serving import listen, serve
    from bigtom_gen.web.study_site import StudySite

    design = Design.of(mode, as_list(conditions), limit, items, per_item, checks, as_list(levels))
    texts = Texts.of(consent, instructions, code, redirect)
    listener, address = listen(host, port)
    with listener, open_study(as_list(splits), Path(run), suite, design, seed, texts) as opened:
        told = "The study is at %s (Ctrl-C stops). Its completion code is %s. Whom to pay will be listed in %s."
        log.warning(told, address, opened.texts.code, Path(run, PAYMENTS))
        serve(StudySite(opened).build(), listener)
    return Path(run)


def _require_extra(command: str) -> None:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra(f"bigtom {command}", "web")
