"""Posting JSON through the aiohttp session that lies under an SDK's client.

The SDK and httpx would work out the same address and headers for each call, which takes longer than sending it.
"""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import Any, NamedTuple

import aiohttp
import httpx2

from bigtom_gen.models.backends.endpoints import CONNECT_S


class Posted(NamedTuple):
    """`body` is the text where that is no JSON."""

    status: int
    headers: Mapping[str, str]
    body: Any


class Poster:
    def __init__(self, http: Any, url: httpx2.URL, headers: Mapping[str, str]) -> None:
        # The transport knows the environment's proxy for this address.
        self._transport, self._url, self._headers = (
            http._transport_for_url(url),
            str(url.copy_with(userinfo=b"")),
            {**headers},
        )
        if url.userinfo:
            self._headers["authorization"] = f"Basic {b64encode(f'{url.username}:{url.password}'.encode()).decode()}"
        proxy = self._transport.proxy
        self._options: dict[str, Any] = {
            "timeout": aiohttp.ClientTimeout(sock_connect=CONNECT_S),
            "proxy": proxy and str(proxy.url),
            "proxy_auth": proxy and proxy.auth and aiohttp.BasicAuth(*proxy.auth),
        }

    async def post(self, body: object) -> Posted:
        session = self._transport.client = self._transport.get_client()
        async with session.post(
            self._url, data=json.dumps(body).encode(), headers=self._headers, **self._options
        ) as reply:
            content = await reply.read()
        try:
            return Posted(reply.status, reply.headers, json.loads(content))
        except ValueError:
            return Posted(reply.status, reply.headers, content.decode(errors="replace"))
