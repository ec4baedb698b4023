"""One HTTP exchange with a limit on its whole time and size. httpx's own time-outs restart at every byte."""

import asyncio
from collections.abc import Mapping
from typing import Any, NamedTuple

import httpx

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_LARGEST_BYTES = 8_000_000


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes  # cut short if it is too large


def exchange(method: str, url: str, timeout_seconds: float, **options: Any) -> Response:
    """Raises `TimeoutError` or `httpx.HTTPError`."""
    return asyncio.run(asyncio.wait_for(_exchange(method, url, options), timeout_seconds))


async def _exchange(method: str, url: str, options: dict[str, Any]) -> Response:
    # A model on this machine is chosen for privacy, so it is never reached through a proxy.
    client = httpx.AsyncClient(timeout=None, trust_env=httpx.URL(url).host not in _LOOPBACK)
    async with client, client.stream(method, url, **options) as response:
        content = bytearray()
        async for chunk in response.aiter_bytes():
            content += chunk
            if len(content) > _LARGEST_BYTES:
                break
        return Response(response.status_code, response.headers, bytes(content))
