"""The workers' consumer group, seen from outside."""

import time
from contextlib import suppress

from kafka import KafkaAdminClient, errors

from hearout.stream.kafka.brokers import TIMEOUT, Brokers

_SETTLING = (
    errors.CoordinatorNotAvailableError,
    errors.CoordinatorLoadInProgressError,
    errors.NotCoordinatorError,
)


def size(admin: KafkaAdminClient, brokers: Brokers) -> int:
    """How many workers are running. A broker that has just started needs a moment before it can say."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        with suppress(*_SETTLING):
            return len(admin.describe_groups([brokers.group])[brokers.group]["members"])
        time.sleep(0.2)
    raise errors.KafkaTimeoutError
