"""Keeping other sites, and other people, out."""

import secrets
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hf_discourse.app.web.refusals import refusal

OWN_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    host: str
    token: str | None

    @classmethod
    def on(cls, host: str) -> "Access":
        return cls(host, None if host in OWN_NAMES else secrets.token_urlsafe(24))

    def is_own(self, host_header: str) -> bool:
        """Another site can point a name of its own at this machine, but not a bare address."""
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
            if name in OWN_NAMES or not self.token:
                return name in OWN_NAMES
            machine = socket.gethostname().lower()
            known = (self.host.lower(), machine, f"{machine}.local")
            return name in known or bool(ip_address(name))
        except ValueError:
            return False

    def is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), str(self.token).encode())


@dataclass
class Guard:
    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope)
        answer = self._from_elsewhere(request) or self._without_token(request) or self.app
        await answer(scope, receive, send_with_headers)

    def _from_elsewhere(self, request: Request) -> Response | None:
        header = request.headers.get
        if not self.access.is_own(host := header("host", "")):
            return refusal(403, "the Host header names another site; use the app's own address")
        # An image or a script on another site's page is asked for with no Origin.
        is_foreign = header("sec-fetch-site") in ("cross-site", "same-site")
        is_embedded = is_foreign and header("sec-fetch-dest") != "document"
        if is_embedded or header("origin") not in (None, f"http://{host}"):
            return refusal(403, "the request comes from another site's page")
        return None

    def _without_token(self, request: Request) -> Response | None:
        if not self.access.token:
            return None
        cookie = f"hf-discourse-{request.scope['server'][1]}"  # cookies are shared between ports
        bearer = request.headers.get("authorization", "").partition(" ")[2]
        if request.url.path == "/" and self.access.is_token(request.query_params.get("token")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self.access.token, httponly=True)
            return welcome
        if self.access.is_token(bearer or request.cookies.get(cookie)):
            return None
        fix = "open the address that the app printed, or send `Authorization: Bearer TOKEN`"
        return refusal(401, f"the token is missing or wrong; {fix}", {"WWW-Authenticate": "Bearer"})
