"""What the two sites share: pages, forms, headers and the server."""

import asyncio
import mimetypes
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from bigtom_gen.core.errors import InputError
from bigtom_gen.models.concurrency import run_sync

Guard = Callable[[Request], Response | None]
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("pages")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(name: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_PAGES.get_template(f"{name}.html").render(values), status)


def notice(status: int, title: str, text: str = "") -> HTMLResponse:
    return page("notice", status, title=title, text=text)


async def read_form(request: Request) -> FormData:
    return FormData([*parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)])


def new_site(guard: Guard, max_form_bytes: int) -> FastAPI:
    """`guard` sees each request first, and may answer in the site's place."""
    # Windows' registry may call these plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    site = FastAPI(openapi_url=None, redirect_slashes=False)
    site.mount("/assets", StaticFiles(directory=Path(__file__).with_name("assets")))
    site.add_middleware(RequestBodyLimitMiddleware, max_body_size=max_form_bytes)

    @site.middleware("http")
    async def guarded(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = guard(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    @site.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return notice(error.status_code, error.detail)

    return site


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """Open the port, which is any free one if it is 0, and give its address."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        reason = (getattr(error, "strerror", None) or str(error)).split(" (")[0].rstrip(".")
        raise InputError(f"cannot listen on {host}, port {port}: {reason}. Choose another --port or --host.") from None
    return listener, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"


def serve(site: FastAPI, listener: socket.socket) -> None:
    """Serve until interrupted. Requests are not logged, since their addresses hold the token or platform ids."""
    server = uvicorn.Server(
        uvicorn.Config(site, log_config=None, access_log=False, ws="none", lifespan="off", timeout_graceful_shutdown=5)
    )

    async def run() -> None:
        try:
            await server.serve([listener])
        except asyncio.CancelledError:
            # In a notebook, uvicorn gets no signal. A connection left open would hang its browser's next request.
            if server.started and not server.should_exit:
                await server.shutdown([listener])
            raise

    with suppress(KeyboardInterrupt):
        run_sync(run())
