"""A worker's life: join the group, handle batches through any outage, and stop cleanly."""

import asyncio
import logging
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from aiokafka import ConsumerRecord
from aiokafka.errors import KafkaError
from faust.contrib.asgi import faust_app_running

from hearout.models.errors import UnavailableError
from hearout.stream import telemetry
from hearout.stream.hub import Health
from hearout.stream.kafka.app import App
from hearout.stream.kafka.batches import Handler
from hearout.stream.kafka.bookmarks import Offsets, Span
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.kafka.watch import Watch

_RETRY_AFTER = 0.5
_GRACE = 8.0
"""Seconds to finish the batch in hand, and as many again to leave the group."""

_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, brokers: Brokers, handler: Handler, watch: Watch) -> None:
        self._brokers, self._handler, self._watch = brokers, handler, watch
        self._thread = ThreadPoolExecutor(1, "engine")
        self._busy = asyncio.Lock()
        self._joined = False
        self._outage: str | None = None

    def health(self) -> Health:
        watched = self._watch.health()
        absent = None if self._joined else "This worker is joining or leaving its group."
        problems = filter(None, [*watched.problems, self._outage, absent])
        return Health(list(dict.fromkeys(problems)), watched.lag)

    async def run(self) -> bool:
        """Works until SIGTERM or SIGINT, and returns True; or until faust crashes, and returns False.

        Either way the process must then end, since a crash leaves threads behind.
        """
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        app = App(self._brokers, self._handle)
        with self._watch.running(), suppress(TimeoutError):
            try:
                async with faust_app_running(app, discover=False, stop_timeout=_GRACE):
                    _log.info("Worker started", extra={"group": self._brokers.group})
                    while not (stop.is_set() or app.crashed):
                        self._joined = app.joined  # faust may not be touched from a probe's thread
                        await asyncio.sleep(0.2)
                    self._joined = False
                    await asyncio.wait_for(self._busy.acquire(), _GRACE)
            except KafkaError:
                _log.exception("Kafka turned this worker away")
        return stop.is_set()

    async def _handle(self, records: list[ConsumerRecord], span: Span) -> Offsets | None:
        """Holds the batch, and so fetches no more, until its store and its topics have taken it."""
        async with self._busy:
            while True:
                try:
                    again = await asyncio.wrap_future(
                        self._thread.submit(self._handler.handle, records, span)
                    )
                except UnavailableError as error:
                    if not self._outage:
                        _log.error("A batch is waiting", extra={"reason": str(error)})
                    self._outage = str(error)
                    telemetry.RETRIES.inc()
                    await asyncio.sleep(_RETRY_AFTER)
                else:
                    self._outage = None
                    return again
