"""The embedded shape: a bounded inbox, and the engine on a thread of the server."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from hearout.models.errors import HearoutError, InputError, UnavailableError
from hearout.stream import events, isolation, telemetry
from hearout.stream.engine import Engine, Outcome
from hearout.stream.hub import Health, Listener, Notice
from hearout.stream.messages import Delivery, Message, Utterance
from hearout.stream.stores.base import Store

BATCH = 128
"""Messages in a batch, shared evenly among the senders who wait. Live speech waits one batch at most."""
CAPACITY = 64_000_000
"""Roughly the bytes that may wait. Uploads have this much, and live senders as much again."""
_OVERHEAD = 500

_log = logging.getLogger(__name__)


class _Sending:
    """One call of `send`, until its last message is committed."""

    def __init__(self, messages: Sequence[Message]) -> None:
        name, now = uuid4().hex, time.time()
        self.waiting = deque(Delivery(message, f"{name}-{at}", now) for at, message in enumerate(messages))
        self.conversations = {message.conversation for message in messages}
        self.bulk = len(messages) > BATCH
        self.size = sum(
            _OVERHEAD + len(each.text if isinstance(each, Utterance) else "") for each in messages
        )
        self.error: HearoutError | None = None
        self.done = asyncio.Event()


class EmbeddedHub:
    def __init__(self, store: Store, engine: Engine, capacity: int = CAPACITY) -> None:
        self.store, self._engine, self._capacity = store, engine, capacity
        self._inbox: dict[_Sending, None] = {}
        self._held: Counter[bool] = Counter()
        self._arrived = asyncio.Event()
        self._open = False
        self._outage: str | None = None

    @asynccontextmanager
    async def running(self, listener: Listener) -> AsyncIterator[None]:
        self._open, self._arrived = True, asyncio.Event()
        with ThreadPoolExecutor(1, "engine") as thread:
            working = asyncio.create_task(self._work(thread, listener))
            try:
                yield
            finally:
                self._open = False
                self._arrived.set()
                await working

    async def send(self, messages: Sequence[Message]) -> None:
        """Also raises `InputError` if a message was refused. The others have then been committed."""
        sending = _Sending(messages)
        if not self._open:
            raise UnavailableError("The server is not running. Try again shortly.")
        if self._held[sending.bulk] >= self._capacity:
            raise UnavailableError("The inbox is full. Try again shortly.")
        if messages:
            self._inbox[sending] = None
            self._held[sending.bulk] += sending.size
            self._arrived.set()
            await sending.done.wait()
        if sending.error:
            raise sending.error

    async def health(self) -> Health:
        if self._outage:  # an unready server may be sent nothing, so it has to find out for itself
            with suppress(UnavailableError):
                await asyncio.to_thread(self.store.put, "health", "probe", uuid4().bytes)
                self._outage = None
        problem = self._outage if self._open else "The engine is not running."
        health = Health([problem] if problem else [], sum(len(each.waiting) for each in self._inbox))
        telemetry.LAG.set(health.lag)
        telemetry.READY.set(not problem)
        return health

    async def _work(self, thread: ThreadPoolExecutor, listener: Listener) -> None:
        try:
            while self._open:
                if self._inbox:
                    await self._step(thread, listener)
                else:
                    self._arrived.clear()
                    await self._arrived.wait()
        finally:
            self._open = False
            for sending in list(self._inbox):
                sending.error = UnavailableError("The server is stopping. Send this again when it is back.")
                self._finish(sending)

    async def _step(self, thread: ThreadPoolExecutor, listener: Listener) -> None:
        shares, outcome = self._take(), Outcome()
        batch = [delivery for share in shares.values() for delivery in share]
        try:
            await asyncio.wrap_future(thread.submit(isolation.process, self._engine, batch, outcome))
        except UnavailableError as error:
            if not self._outage:
                _log.error("The store is unavailable", extra={"reason": str(error)})
            self._outage = str(error)
            telemetry.RETRIES.inc()
        else:
            self._outage = None
            telemetry.record_batch(batch)
        for change in outcome.changes:
            if change.events:
                listener(Notice(change.summary, [events.encode(event) for event in change.events]))
        refused = {refusal.delivery.key: refusal.reason for refusal in outcome.refusals}
        for sending, share in shares.items():
            if self._outage:
                sending.error = UnavailableError(self._outage)
                sending.waiting.clear()
            elif reason := next((refused[each.key] for each in share if each.key in refused), None):
                sending.error = sending.error or InputError(reason)
            if not sending.waiting:
                self._finish(sending)

    def _take(self) -> dict[_Sending, list[Delivery]]:
        """A share from each sender, but for those behind an earlier one in the same conversation."""
        share = max(BATCH // len(self._inbox), 1)
        shares: dict[_Sending, list[Delivery]] = {}
        unfinished: set[str] = set()
        for sending in self._inbox:
            if unfinished.isdisjoint(sending.conversations):
                shares[sending] = [sending.waiting.popleft() for _ in range(min(share, len(sending.waiting)))]
            if sending.waiting:
                unfinished |= sending.conversations
        return shares

    def _finish(self, sending: _Sending) -> None:
        del self._inbox[sending]
        self._held[sending.bulk] -= sending.size
        sending.done.set()
