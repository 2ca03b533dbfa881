"""How much one request, one token and one server may bring."""

import time
from dataclasses import dataclass

from starlette.requests import ClientDisconnect, Request

from hearout.dashboard.errors import Refused

MAX_BODY = 16 * 2**20
MAX_SMALL_BODY = 2**20
"""For edits and sign-in."""
MAX_BATCH = 10_000
MAX_UPLOADS = 6
"""Files in progress at once, each of which is held in memory."""
_BURST_SECONDS = 10


@dataclass(frozen=True)
class Limits:
    max_open: int
    max_sockets: int
    max_rate: float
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


async def read_body(request: Request, limit: int = MAX_BODY) -> bytes:
    """Refuses a body that is too large as soon as its header, or what has arrived, shows that."""

    def check(size: int) -> None:
        if size > limit:
            raise Refused(413, f"The body is over the limit of {limit // 2**20} MB. Send it in parts.")

    check(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            check(len(body))
    except ClientDisconnect as error:
        raise Refused(400, "The connection closed before the body had arrived.") from error
    return bytes(body)
