"""Where a provider's SDK connects, and with which key."""

import os
import socket
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import aiohttp
import httpx2

from bigtom_gen.core.errors import InputError
from bigtom_gen.models.spec import ModelSpec

CONNECT_S = 10
_HOSTS = {"openai": "api.openai.com", "anthropic": "api.anthropic.com"}
# The SDKs add others from the environment, such as the organisation.
_FOR_STRANGERS = ("host", "accept", "content-", "connection", "user-agent", "authorization", "anthropic-version")
# A router drops a connection that is silent for minutes, as one is while a model thinks.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 30, "TCP_KEEPCNT": 5}


@dataclass(frozen=True)
class Endpoint:
    """`own_variable` is the one that --key names for this model."""

    spec: ModelSpec
    own_variable: str | None = None

    @property
    def providers_variable(self) -> str:
        return f"{self.spec.provider.upper()}_API_KEY"

    @property
    def is_stranger(self) -> bool:
        """Whether it is neither the provider nor the base URL that the user has set for the provider's SDK."""
        if not self.spec.url or self.is_provider(self.spec.url):
            return False
        return base_url(self.spec.url) != base_url(os.environ.get(f"{self.spec.provider.upper()}_BASE_URL", ""))

    @property
    def variable(self) -> str | None:
        return self.own_variable or (None if self.is_stranger else self.providers_variable)

    @property
    def key(self) -> str:
        return os.environ.get(self.variable, "").strip() if self.variable else ""

    def is_provider(self, url: str) -> bool:
        parts = httpx2.URL(url)
        return (parts.scheme, parts.host) == ("https", _HOSTS[self.spec.provider])

    def gets(self, header: str) -> bool:
        return not self.is_stranger or header.startswith(_FOR_STRANGERS)

    def require_key(self, *, found_otherwise: bool = False) -> None:
        if not self.key and (self.own_variable or not (self.spec.url or found_otherwise)):
            raise InputError(f"{self.spec.label}: no API key. Set {self.variable}.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError(f"{self.spec.label}: {self.variable} holds characters that no key has. Set it again.")

    def client_options(self, sdk: Any, timeout: float) -> dict[str, Any]:
        """All that either SDK's client takes, but for its `api_key`."""
        http = sdk.DefaultAioHttpClient(
            verify=_certificates(), event_hooks={"request": [_withhold] if self.is_stranger else []}
        )
        # These transports take no socket options from their client.
        for transport in filter(None, (http._transport, *http._mounts.values())):
            transport.client = partial(_session, transport)
        is_own = self.is_stranger or self.own_variable
        return {
            "base_url": self.spec.url,
            "max_retries": 0,
            "timeout": sdk.Timeout(timeout, connect=CONNECT_S),
            "http_client": http,
            # This takes the place of any that the SDK finds among the environment's custom headers.
            "default_headers": {"Authorization": f"Bearer {self.key or 'none'}"} if is_own else None,
        }


def base_url(url: object) -> str:
    """As the SDKs spell it, without any password or query."""
    parts = httpx2.URL(str(url)).copy_with(userinfo=b"", query=None)
    return str(parts.copy_with(path=f"{parts.path.rstrip('/')}/"))


# Loading them takes longer than a call to a local server.
_certificates = cache(httpx2.create_ssl_context)


async def _withhold(request: httpx2.Request) -> None:
    for name in [name for name in request.headers if not name.startswith(_FOR_STRANGERS)]:
        del request.headers[name]


def _session(transport: Any) -> aiohttp.ClientSession:
    limits = transport.limits
    connector = aiohttp.TCPConnector(
        ssl=transport.ssl_context,
        limit=limits.max_connections,
        keepalive_timeout=limits.keepalive_expiry,
        socket_factory=_kept_alive,
    )
    return aiohttp.ClientSession(connector=connector)


def _kept_alive(address: aiohttp.AddrInfoType) -> socket.socket:
    made = socket.socket(*address[:3])
    made.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for name, seconds in _KEEP_ALIVE.items():
        if hasattr(socket, name):
            made.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), seconds)
    return made
