"""Wraps every websocket: counts it, closes it when its token goes, and turns errors into close codes."""

import asyncio
import logging
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect

from hearout.dashboard.errors import Refused, refused
from hearout.dashboard.keyring import Credential
from hearout.dashboard.site import Site
from hearout.models.errors import HearoutError

_REASON_BYTES = 123
_CLOSE_SECONDS = 5


class Sockets:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._most = app, site.setup.limits.max_sockets
        self._open: dict[asyncio.Timeout, Scope] = {}
        site.keyring.on_revoked = self._revoke

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self._app(scope, receive, send)
        told: set[str] = set()

        async def noting(message: Message) -> None:
            await send(message)
            told.add(message["type"])

        try:
            await self._run(scope, receive, noting)
        except WebSocketDisconnect:
            pass
        except Exception as error:
            if not isinstance(error, HearoutError):
                logging.getLogger(__name__).exception("A websocket failed.")
            if "websocket.close" not in told:
                await _close(send, refused(error), accepted="websocket.accept" in told)
        return None

    async def _run(self, scope: Scope, receive: Receive, send: Send) -> None:
        if len(self._open) >= self._most:
            cause = f"At most {self._most:,} sockets may be open."
            raise Refused(429, f"{cause} Close some, or ask the operator to raise --max-sockets.")
        lease = asyncio.timeout(None)
        try:
            async with lease:
                self._open[lease] = scope
                await self._app(scope, receive, send)
        except TimeoutError as error:
            if lease.expired():
                raise Refused(401, "The token or sign-in was revoked.") from error
            raise
        finally:
            del self._open[lease]

    def _revoke(self, gone: set[Credential]) -> None:
        for lease, scope in self._open.items():
            if scope.get("credential") in gone and not lease.expired():
                lease.reschedule(0)


async def _close(send: Send, refusal: Refused, accepted: bool) -> None:
    """A browser can read a close code, but not why a handshake failed, so the socket is accepted first."""
    reason = str(refusal).encode()[:_REASON_BYTES].decode(errors="ignore")
    with suppress(OSError, RuntimeError):  # the client has gone, or has stopped reading
        async with asyncio.timeout(_CLOSE_SECONDS):
            if not accepted:
                await send({"type": "websocket.accept"})
            await send({"type": "websocket.close", "code": refusal.close_code, "reason": reason})
