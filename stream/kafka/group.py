"""The workers' consumer group, seen from outside."""

import time
from contextlib import suppress

from kafka import KafkaAdminClient, errors

from hearout.stream.kafka.brokers import TIMEOUT, Brokers

SETTLING = (
    errors.CoordinatorNotAvailableError,
    errors.CoordinatorLoadInProgressError,
    errors.NotCoordinatorError,
)
"""A new broker says these about the group for a moment, while it already takes records."""


def size(admin: KafkaAdminClient, brokers: Brokers) -> int:
    """How many workers are running."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        with suppress(*SETTLING):
            return len(admin.describe_groups([brokers.group])[brokers.group]["members"])
        time.sleep(0.2)
    raise errors.KafkaTimeoutError
