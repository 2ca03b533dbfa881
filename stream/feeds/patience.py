"""Waits out a passing fault, for a sender that will not send again."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

RETRY_SECONDS = 600


async def patiently(attempt: Callable[[], Awaitable[T]], fault: type[Exception], seconds: float) -> T:
    """Tries until `fault` is not raised or the time is up. Pauses grow from 20 ms to a second."""
    deadline, pause = time.monotonic() + seconds, 0.02
    while time.monotonic() < deadline:
        with suppress(fault):
            return await attempt()
        await asyncio.sleep(pause)
        pause = min(2 * pause, 1)
    return await attempt()
