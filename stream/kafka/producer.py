"""Writes to Kafka, and returns only once every replica in sync has the records."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from threading import Lock
from typing import NamedTuple, Self

from kafka import KafkaProducer
from kafka.errors import KafkaError

from hearout.models.errors import InputError, UnavailableError
from hearout.stream import messages
from hearout.stream.kafka import topics
from hearout.stream.kafka.brokers import TIMEOUT, Brokers

MAX_RECORD = 1_000_000
"""Bytes in a record's value. With its key and headers, it fits a broker's default limit."""
_UNCONFIRMED = 1000


class Record(NamedTuple):
    topic: str
    key: bytes | None
    value: bytes
    headers: Sequence[tuple[str, bytes]] = ()


class Producer:
    """Any thread may use it. It connects when first needed, and again after a failure."""

    def __init__(self, brokers: Brokers) -> None:
        self.brokers = brokers
        self._client: KafkaProducer | None = None
        self._lock = Lock()

    def __enter__(self) -> Self:
        self.connect()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, sent: Iterable[messages.Message]) -> None:
        """Puts messages in the inbox, in order."""
        inbox = self.brokers.utterances
        records = [Record(inbox, message.conversation.encode(), messages.encode(message)) for message in sent]
        if any(len(record.value) > MAX_RECORD for record in records):
            raise InputError(f"A message is over {MAX_RECORD:,} bytes, which Kafka won't take. Shorten it.")
        self.write(records)

    def write(self, records: Iterable[Record]) -> None:
        """If this raises `UnavailableError`, some of each key's first records may have been written."""
        waiting = iter(records)
        while some := list(islice(waiting, _UNCONFIRMED)):
            client = self.connect()
            try:
                with self.brokers.explained():
                    promises = [
                        client.send(topic, value, key, list(headers)) for topic, key, value, headers in some
                    ]
                    client.flush(TIMEOUT)
                    for promise in promises:
                        promise.get(TIMEOUT)
            except UnavailableError:
                self._abandon(client)
                raise

    def connect(self) -> KafkaProducer:
        """Also creates the topics."""
        if not self._lock.acquire(timeout=TIMEOUT):  # or each sender would wait for every other's attempt
            raise UnavailableError(f"Kafka at {self.brokers.hosts} is not answering. Try again shortly.")
        try:
            if not self._client:
                with topics.administering(self.brokers) as admin:
                    topics.create(admin, self.brokers)
                    self._client = KafkaProducer(
                        **self.brokers.client_settings(),
                        acks="all",
                        enable_idempotence=True,
                        linger_ms=1000,  # never waited for: `flush` sends a whole write as one request
                        max_block_ms=int(TIMEOUT * 1000),
                        allow_auto_create_topics=False,
                        metrics_enabled=False,
                    )
            return self._client
        finally:
            self._lock.release()

    def close(self) -> None:
        if self._client:
            self._abandon(self._client)

    def _abandon(self, client: KafkaProducer) -> None:
        """Drops whatever is unsent, which would otherwise arrive long after its sender was told to retry."""
        if self._client is client:
            self._client = None
        client._sender.force_close()  # `close` gives up before this step when it can't flush
        with suppress(KafkaError):
            client.close(1)
