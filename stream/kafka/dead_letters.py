"""A dead letter is a record as it came, with headers that say where it was and why it was set aside."""

from hearout.stream.kafka.brokers import Brokers
from hearout.stream.kafka.producer import MAX_RECORD, Record

REASON, SOURCE = "reason", "source"
"""The headers. A source is TOPIC/PARTITION/OFFSET, or the events topic's name for an event too big for it."""
_MAX_KEY, _MAX_REASON = 4096, 1000


def dead_letter(brokers: Brokers, source: str, key: bytes | None, value: bytes, reason: str) -> Record:
    reason = reason[:_MAX_REASON]
    if len(value) > MAX_RECORD:
        reason += f" Only the first {MAX_RECORD:,} of its {len(value):,} bytes are kept here."
    headers = [(REASON, reason.encode(errors="replace")), (SOURCE, source.encode())]
    return Record(brokers.dead_letters, key and key[:_MAX_KEY], value[:MAX_RECORD], headers)
