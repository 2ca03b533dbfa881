"""How much one request, one token and one server may bring."""

import asyncio
import time
from dataclasses import dataclass

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hearout.dashboard.errors import Refused
from hearout.stream import json_size

MAX_BODY = 16 * 2**20
MAX_SMALL_BODY = 2**20
"""For edits, and for senders who are known only by their signature."""
MAX_SIGN_IN = 8 * 2**10
MAX_HELD = 512 * 2**20
"""Bytes in all the bodies of requests that have yet to be answered."""
MAX_BATCH = 10_000
MAX_UPLOADS = 6
"""Files in progress at once, each of which is held in memory."""
MAX_READS = 1000
MAX_EXPLANATIONS = 32
STALL_SECONDS = 60
_BURST_SECONDS = 10
_CONTAINER_BYTES = 32
_VALUE_BYTES = 8
_SPEECH_BYTES = 64 * 2**10


@dataclass(frozen=True)
class Limits:
    max_open: int
    max_sockets: int
    max_rate: int
    """Requests and messages a second, for each token."""


class Allowance:
    """A token bucket that may go into debt, so that no batch is too large to pass."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._paid_until = 0.0

    def spend(self, cost: int) -> None:
        self._paid_until = max(self._paid_until, time.monotonic()) + cost / self._rate

    def debt(self) -> float:
        """Seconds until more may be spent."""
        return max(self._paid_until - time.monotonic() - _BURST_SECONDS, 0.0)


class Backpressure:
    """Turns large bodies away while too many bytes are held. Live speech is small, so it still passes."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._held = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            if more := len(message.get("body", b"")):
                size, self._held = size + more, self._held + more
                if size > _SPEECH_BYTES and self._held > MAX_HELD:
                    raise Refused(503, "Too many large requests are in progress. Try again shortly.")
            return message

        try:
            await self._app(scope, counting, send)
        finally:
            self._held -= size


def check_json(body: bytes, limit: int = MAX_BODY) -> None:
    """Refuses, before it is decoded, JSON that is far denser than messages are and would fill memory."""
    containers, values = limit // _CONTAINER_BYTES, limit // _VALUE_BYTES
    if json_size.exceeds(body, containers, values):
        most = f"{values:,} JSON values, of which {containers:,} may be lists or objects"
        raise Refused(413, f"The body is over the limit of {most}. Send less at a time.")


async def read_body(request: Request, limit: int = MAX_BODY) -> bytes:
    """Refuses a body that is too large as soon as its header, or what has arrived, shows that."""

    def check(size: int) -> None:
        if size > limit:
            most = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
            raise Refused(413, f"The body is over the limit of {most}. Send less at a time.")

    check(int(request.headers.get("content-length", 0)))
    body, clock = bytearray(), asyncio.get_running_loop().time
    try:
        async with asyncio.timeout(STALL_SECONDS) as patience:  # or a dead sender keeps its place for ever
            async for chunk in request.stream():
                body += chunk
                check(len(body))
                patience.reschedule(clock() + STALL_SECONDS)
    except TimeoutError as error:
        raise Refused(408, f"None of the body arrived for {STALL_SECONDS} seconds. Send it again.") from error
    except ClientDisconnect as error:
        raise Refused(400, "The connection closed before the body had arrived.") from error
    return bytes(body)
