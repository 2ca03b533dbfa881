"""A dead letter is a record as it came, with headers that say where it was and why it was set aside.

Once one has been sent again, a receipt follows it on the topic, so that it is not sent twice.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaTimeoutError

from hearout.models.errors import InputError
from hearout.stream import messages
from hearout.stream.kafka import topics
from hearout.stream.kafka.brokers import TIMEOUT, Brokers
from hearout.stream.kafka.producer import MAX_RECORD, Producer, Record

REASON, SOURCE = "reason", "source"
"""The headers. A source is TOPIC/PARTITION/OFFSET, or the events topic's name for an event too big for it."""
RESENT = "resent"
"""A receipt's header, which holds its letter's id."""
_MAX_KEY, _MAX_REASON = 4096, 1000


@dataclass(frozen=True)
class Letter:
    at: float
    source: str
    reason: str
    value: bytes

    @property
    def id(self) -> str:
        """The same for each copy that a repeated batch leaves."""
        return blake2b(self.source.encode() + self.value, digest_size=6).hexdigest()

    def message(self) -> messages.Message:
        """Raises `InputError` if the workers could only set it aside again."""
        if "/" not in self.source:
            raise InputError("It is an event, and the inbox takes only messages.")
        return messages.decode(self.value)


def dead_letter(brokers: Brokers, source: str, key: bytes | None, value: bytes, reason: str) -> Record:
    reason = reason[:_MAX_REASON]
    if len(value) > MAX_RECORD:
        reason += f" Only the first {MAX_RECORD:,} of its {len(value):,} bytes are kept here."
    headers = [(REASON, reason.encode(errors="replace")), (SOURCE, source.encode())]
    return Record(brokers.dead_letters, key and key[:_MAX_KEY], value[:MAX_RECORD], headers)


def waiting(brokers: Brokers) -> Iterator[Letter]:
    """Those that have no receipt, oldest first."""
    with topics.administering(brokers) as admin:
        if brokers.dead_letters not in admin.list_topics():
            raise InputError(f"There is no topic {brokers.dead_letters}. Check --kafka and --kafka-prefix.")
    settings = brokers.client_settings() | {"enable_auto_commit": False, "fetch_max_wait_ms": 50}
    with brokers.explained(), closing(KafkaConsumer(**settings)) as consumer:
        numbers = consumer.partitions_for_topic(brokers.dead_letters)
        ends = consumer.end_offsets([TopicPartition(brokers.dead_letters, number) for number in numbers])
        passed = {_headers(record).get(RESENT) for record in _records(consumer, ends)}
        for record in _records(consumer, ends):
            if SOURCE in (headers := _headers(record)):
                at, reason = record.timestamp / 1000, headers.get(REASON, "")
                letter = Letter(at, headers[SOURCE], reason, record.value or b"")
                if letter.id not in passed:
                    passed.add(letter.id)
                    yield letter


def resend(producer: Producer, letters: Sequence[Letter]) -> None:
    """A failure between the two steps leaves letters sent and still waiting, never lost."""
    producer.send(letter.message() for letter in letters)
    topic = producer.brokers.dead_letters
    producer.write(Record(topic, None, b"", [(RESENT, letter.id.encode())]) for letter in letters)


def _headers(record: Any) -> dict[str, str]:
    return {name: (value or b"").decode(errors="replace") for name, value in record.headers}


def _records(consumer: KafkaConsumer, ends: dict[TopicPartition, int]) -> Iterator[Any]:
    for partition, end in ends.items():
        consumer.assign([partition])
        consumer.seek_to_beginning()
        heard = time.monotonic()
        while consumer.position(partition) < end:
            if records := consumer.poll(500).get(partition):
                yield from (record for record in records if record.offset < end)
                heard = time.monotonic()
            elif time.monotonic() - heard > TIMEOUT:
                raise KafkaTimeoutError
