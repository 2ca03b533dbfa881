"""The faust app: it keeps the worker in its group, and hands over each fetch as one batch.

An agent would acknowledge records that it failed on, and its cost for each record would rival the model's.
So the app's consumer calls the handler itself, and commits an offset only after the handler has returned.
This leans on the inside of faust 0.15, to which the project is pinned.
"""

import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

import faust
from aiokafka import AIOKafkaConsumer, ConsumerRecord
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

from hearout.stream.kafka.bookmarks import Offsets, Span
from hearout.stream.kafka.brokers import Brokers

BATCH = 256
_PARTITION_BYTES = 32 * 1024
"""Of one partition in one fetch, so that a backlog in one can't starve the rest."""
SESSION_TIMEOUT = 7.0
"""Seconds for which a dead worker's conversations stand still, before the group gives them to the others."""

Handle = Callable[[list[ConsumerRecord], Span], Awaitable[Offsets | None]]
"""See `Handler.handle`."""

_FAUST_LOG = logging.getLogger("faust")  # a subclass would otherwise chatter under our name


class _Thread(driver.AIOKafkaConsumerThread):
    logger = _FAUST_LOG
    _assignment: Any = None
    _next: Offsets
    span: Span
    """Of the last fetch."""

    def _create_worker_consumer(self, transport: driver.Transport) -> AIOKafkaConsumer:
        consumer = super()._create_worker_consumer(transport)
        # A partition with a backlog is left out of the next fetch, and then waits for that fetch to end.
        consumer._fetch_max_wait_ms = 100
        consumer._isolation_level = "read_committed"  # a producer's aborted transaction was never said
        return consumer

    async def _fetch_records(self, consumer: AIOKafkaConsumer, *args: Any, **kwargs: Any) -> Any:
        fetched = await super()._fetch_records(consumer, *args, **kwargs)
        assignment = consumer._subscription.subscription.assignment
        if assignment is not self._assignment:  # each partition has gone back to the group's offset
            self._assignment, self._next = assignment, {}
        states = {tp.partition: assignment.state_value(tp) for tp in assignment.tps}
        until = {partition: state.position for partition, state in states.items() if state.has_valid_position}
        first = {tp.partition: records[0].offset for tp, records in fetched.items()}
        self.span = Span(until | first | self._next, until)
        self._next = self._next | until
        return fetched

    async def rewind(self, offsets: Offsets) -> None:
        if self._assignment.active:
            for tp in self._assignment.tps:
                if tp.partition in offsets:
                    self._ensure_consumer().seek(tp, offsets[tp.partition])
            self._next = offsets

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        """A failed commit only means that records come again, which is no reason to crash."""
        with suppress(KafkaError):
            mine = {driver.ensure_aiokafka_TP(tp): offsets[tp] for tp in offsets.keys() & self.assignment()}
            if mine:
                await self._ensure_consumer().commit(mine)
            return True
        return False


class _Consumer(driver.Consumer):
    app: "App"
    _thread: _Thread
    logger = _FAUST_LOG

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._handled: dict[TP, int] = {}

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: Any) -> None:
        """Whatever is fetched is handled, even across a rebalance, so no offset is ever passed over."""
        while not (self.should_stop or fetcher.should_stop):
            self._thread.span = Span({}, {})
            fetched = (await self._wait_next_records(timeout=1.0))[0] or {}
            batch, span = [record for records in fetched.values() for record in records], self._thread.span
            if again := await self.app.handle(batch, span):
                await self._thread.call_thread(self._thread.rewind, again)
            else:
                self._handled |= {TP(self.app.inbox, partition): at for partition, at in span.moved.items()}

    async def perform_seek(self) -> None:
        """aiokafka starts at the group's offsets by itself. A second seek could undo a rewind."""

    async def force_commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        """Faust calls this on a timer, before it gives up partitions, and when it stops."""
        offsets, self._handled = self._handled, {}
        if offsets and not await self._commit(offsets):
            self._handled = offsets | self._handled
            return False
        return bool(offsets)

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust would warn that no agent is reading."""


class _Transport(driver.Transport):
    Consumer = _Consumer


class App(faust.App):
    logger = _FAUST_LOG

    class BootStrategy(faust.App.BootStrategy):  # type: ignore[misc,valid-type]
        enable_kafka_producer = enable_web = enable_sensors = False

    def __init__(self, brokers: Brokers, handle: Handle) -> None:
        login = brokers.login
        super().__init__(
            brokers.group,
            env_prefix="HEAROUT_FAUST_",  # or a stray BROKER_URL would override --kafka
            broker=[f"kafka://{server}" for server in brokers.servers],
            ssl_context=brokers.tls,
            broker_credentials=login
            and faust.SASLCredentials(
                username=login.user,
                password=login.password,
                mechanism=login.mechanism,
                ssl_context=brokers.tls,
            ),
            broker_session_timeout=SESSION_TIMEOUT,
            broker_heartbeat_interval=1.0,
            broker_rebalance_timeout=20.0,
            broker_request_timeout=30.0,
            broker_commit_interval=1.0,
            broker_max_poll_records=BATCH,
            consumer_max_fetch_size=_PARTITION_BYTES,
            consumer_auto_offset_reset="earliest",
            consumer_metadata_max_age_ms=5000,  # or a partition that it had not heard of waits five minutes
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.handle, self.inbox = handle, brokers.utterances
        self.topics.add(self.topic(self.inbox, value_serializer="raw"))

    @property
    def joined(self) -> bool:
        """Whether it has its share of the partitions, and is reading them."""
        return self._fetcher.started and not self.rebalancing

    def _new_transport(self) -> _Transport:
        return _Transport(self.conf.broker_consumer, self)

    def _create_directories(self) -> None:
        """With no tables, there is nothing to keep on disk."""
