"""Meets every request: checks Host and Origin, sets the security headers, and records the outcome."""

import logging
import time
from fnmatch import fnmatchcase
from functools import lru_cache
from http import HTTPMethod
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hearout.dashboard import metrics, paths
from hearout.dashboard.errors import Refused, refused

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
]
_PROBES = ("/healthz", "/livez")

_log = logging.getLogger(__name__)


class Guard:
    def __init__(self, app: ASGIApp, hosts: list[str]) -> None:
        self._app, self._hosts = app, tuple(host.lower() for host in hosts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        paths.prepare(scope)
        headers = Headers(scope=scope)
        objection = _objection(headers.get("host", ""), headers.get("origin"), self._hosts)
        if scope["type"] == "http":
            app = objection.response() if objection and scope["path"] not in _PROBES else self._app
            await _answer(app, scope, receive, send)
        elif objection:
            await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)


async def _answer(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    began, status = time.perf_counter(), 0
    caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"

    async def heading(message: Message) -> None:
        nonlocal status
        if message["type"] == "http.response.start":
            status = message["status"]
            message["headers"] = [*message["headers"], *_HEADERS, (b"cache-control", caching)]
        await send(message)

    try:
        await app(scope, receive, heading)
    except Exception as error:
        _log.exception("A request failed.")
        if not status:
            await refused(error).response()(scope, receive, heading)
    # The route's pattern stands for the address, which may hold a token, an id or a search.
    route = getattr(scope.get("route"), "path_format", "other")
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    metrics.REQUESTS.labels(method, route, status).observe(time.perf_counter() - began)
    if status >= 400:
        facts = {"method": method, "route": route, "status": status, "token": scope.get("token")}
        _log.info("A request was refused.", extra=facts)


@lru_cache(maxsize=256)
def _objection(host: str, origin: str | None, hosts: tuple[str, ...]) -> Refused | None:
    try:
        name, source = urlsplit(f"//{host}").hostname or "", urlsplit(origin or "").netloc.lower()
    except ValueError:
        return Refused(400, "The Host or Origin header is malformed.")
    if not (name == "localhost" or _is_address(name) or any(fnmatchcase(name, each) for each in hosts)):
        return Refused(400, f"This server does not answer to {name!r}. Start it with --allowed-host NAME.")
    if origin is not None and source != host.lower():
        return Refused(403, "Pages from another origin may not call this server. A proxy must pass Host on.")
    return None


def _is_address(name: str) -> bool:
    """DNS rebinding needs a name, so a bare address is safe. Probes and scrapers use them."""
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
