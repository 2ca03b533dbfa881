"""The server's side of a cluster: it writes to Kafka, and hears of commits from Redis."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress

from hearout.models.errors import UnavailableError
from hearout.stream import telemetry
from hearout.stream.hub import Health, Listener
from hearout.stream.kafka.brokers import TIMEOUT, Brokers
from hearout.stream.kafka.producer import Producer
from hearout.stream.kafka.watch import Watch
from hearout.stream.messages import Message
from hearout.stream.stores.base import Store
from hearout.stream.stores.redis import RedisStore

MAX_LAG = 1_000_000
"""Senders are turned away while the workers are this many messages behind."""
MAX_SENDERS = 2000
_THREADS = 32


class ClusterHub:
    def __init__(self, brokers: Brokers, store: RedisStore, max_lag: int = MAX_LAG) -> None:
        self.store: Store = store
        self._redis, self._max_lag = store, max_lag
        self._producer, self._watch = Producer(brokers), Watch(brokers, store)
        self._threads = ThreadPoolExecutor(_THREADS, "producer")
        self._senders = 0

    @asynccontextmanager
    async def running(self, listener: Listener) -> AsyncIterator[None]:
        with closing(self._producer), self._watch.running():
            listening = asyncio.create_task(self._redis.listen(listener))
            try:
                await asyncio.to_thread(self._prepare)
                yield
            finally:
                listening.cancel()
                await asyncio.wait([listening])
                self._threads.shutdown(wait=False, cancel_futures=True)

    async def send(self, messages: Sequence[Message]) -> None:
        """Returns once Kafka has the messages. A worker that then refuses one makes it a dead letter."""
        self._require_room()
        self._senders += 1
        try:
            await asyncio.wrap_future(self._threads.submit(self._send, messages))
        finally:
            self._senders -= 1

    async def health(self) -> Health:
        health = self._watch.health()
        telemetry.READY.set(not health.problems)
        return health

    def _prepare(self) -> None:
        """Spares the first sender the wait for a connection. Without Kafka, the hub starts unready."""
        if self._watch.informed.wait(TIMEOUT) and not self._watch.health().problems:
            with suppress(UnavailableError):
                self._producer.connect()

    def _send(self, messages: Sequence[Message]) -> None:
        self._require_ready()  # again, as things may have changed during the wait for a thread
        self._producer.send(messages)

    def _require_ready(self) -> None:
        if problems := self._watch.health().problems:
            raise UnavailableError(" ".join(problems))

    def _require_room(self) -> None:
        self._require_ready()
        if (lag := self._watch.health().lag) >= self._max_lag:
            raise UnavailableError(
                f"The workers are {lag:,} messages behind. Try again later, or add workers."
            )
        if self._senders >= MAX_SENDERS:
            raise UnavailableError("Too many senders are waiting for Kafka. Try again shortly.")
