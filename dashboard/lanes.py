"""Threads for long work. Each kind has its own, so it holds up neither the loop nor the other kinds."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from hearout.models.errors import UnavailableError

T = TypeVar("T")


class Lane:
    def __init__(self, name: str, threads: int, most: int) -> None:
        self._name, self._room = name, asyncio.Semaphore(most)
        self._threads = ThreadPoolExecutor(threads, name)

    async def run(self, work: Callable[[], T]) -> T:
        """Refuses at once when `most` pieces of work are already running or waiting."""
        if self._room.locked():
            raise UnavailableError(f"Too many {self._name} are waiting. Try again shortly.")
        async with self._room:
            return await asyncio.wrap_future(self._threads.submit(work))
