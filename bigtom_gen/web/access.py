"""Who may use the review: a browser that was given the token, on the review's own pages."""

import secrets
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from bigtom_gen.web.serving import notice

NO_TOKEN = "Open the address that the command printed, whose token is new at each start. Any tab will do."


class TokenGuard:
    def __init__(self, host: str) -> None:
        self.token, self._host = secrets.token_urlsafe(24), host.lower()
        # Browsers share cookies among a host's ports, so two reviews need two names.
        self._cookie = f"bigtom-review-{secrets.token_hex(4)}"

    def __call__(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._is_ours(host):
            return notice(403, "Unknown host", "Open the address that the command printed.")
        embedded = request.headers.get("sec-fetch-mode", "navigate") != "navigate" or request.method != "GET"
        foreign = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if (origin is not None and origin.lower().partition("://")[2] != host) or (foreign and embedded):
            return notice(403, "Other origin", "The review takes requests from its own pages only.")
        if self._matches(request.query_params.get("token")) and request.method == "GET":
            response = RedirectResponse("/", 303)
            response.set_cookie(self._cookie, self.token, httponly=True, samesite="lax")
            return response
        if not self._matches(request.cookies.get(self._cookie)):
            return notice(403, "Token needed", NO_TOKEN)
        return None

    def _matches(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self.token.encode())

    def _is_ours(self, host: str) -> bool:
        """A stranger's name could be pointed at this machine. Bound to every address, we are each of them."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in (self._host, "localhost"):
                return True
            return ip_address(name).is_loopback or ip_address(self._host).is_unspecified
        except ValueError:
            return False
