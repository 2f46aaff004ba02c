"""How large a request may be, and how many may wait. Both are settled before it is read."""

import asyncio
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hf_discourse.app.web.refusals import refusal

LARGEST_API_BODY, LARGEST_UPLOAD = 2_000_000, 500_000_000
MOST_API_REQUESTS = 32
_SECONDS_OF_SILENCE = 30


@dataclass
class Limits:
    app: ASGIApp
    _admitted: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api = scope["path"].startswith("/api/") and scope["method"] == "POST"
        most = LARGEST_API_BODY if is_api else LARGEST_UPLOAD
        if int(Headers(scope=scope).get("content-length", 0)) > most:
            await refusal(413, _too_large(most))(scope, receive, send)
        elif is_api and self._admitted >= MOST_API_REQUESTS:
            busy = f"{MOST_API_REQUESTS} requests are waiting already; try again shortly"
            await refusal(503, busy, {"Retry-After": "1"})(scope, receive, send)
        else:
            self._admitted += is_api
            try:
                await self.app(scope, _limited(receive, most), send)
            finally:
                self._admitted -= is_api


def _limited(receive: Receive, most: int) -> Receive:
    """For a body that comes in chunks with no stated length, or that stops coming."""
    size, is_whole = 0, False

    async def limited() -> Message:
        nonlocal size, is_whole
        try:
            async with asyncio.timeout(None if is_whole else _SECONDS_OF_SILENCE):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, "the rest of the body never came") from None
        size, is_whole = size + len(message.get("body", b"")), not message.get("more_body")
        if size > most:
            raise HTTPException(413, _too_large(most))
        return message

    return limited


def _too_large(most: int) -> str:
    return f"it is over the limit of {most // 10**6} MB; send it in parts"
