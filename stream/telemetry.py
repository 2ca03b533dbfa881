"""Metrics and logs, for the server and the worker alike. Neither holds what was said, or a credential."""

import json
import logging
import time
import traceback
from collections.abc import Sequence
from datetime import UTC, datetime

from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest

from hearout.stream.messages import Delivery

MESSAGES = Counter("hearout_messages", "Messages that the engine has handled.")
DEAD_LETTERS = Counter("hearout_dead_letters", "Records set aside on the dead-letter topic.")
RETRIES = Counter("hearout_retries", "Batches held up because the store or Kafka was unavailable.")
REREAD = Counter("hearout_reread", "Records read from Kafka again because Redis had lost them.")
LAG = Gauge("hearout_lag", "Messages in the inbox that no engine has handled yet.")
READY = Gauge("hearout_ready", "1 while this process and what it depends on are working.")
VIEWERS = Gauge("hearout_viewers", "Open websockets.")
BATCH_SIZE = Histogram("hearout_batch_size", "Messages in a batch.", buckets=[2**n for n in range(11)])
LATENCY = Histogram(
    "hearout_latency_seconds",
    "From a message's entering the inbox to its commit.",
    buckets=[0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300],
)

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


def record_batch(deliveries: Sequence[Delivery]) -> None:
    now = time.time()
    MESSAGES.inc(len(deliveries))
    BATCH_SIZE.observe(len(deliveries))
    for delivery in deliveries:
        LATENCY.observe(max(now - delivery.at, 0))


def metrics() -> tuple[bytes, str]:
    """The body and media type of an answer to Prometheus."""
    return generate_latest(), CONTENT_TYPE_LATEST


class JsonFormatter(logging.Formatter):
    """One JSON object to a line, with a record's `extra` as fields."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own words may quote a transcript, so only its type and its place are kept.
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__name__
            line["trace"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line, default=lambda value: type(value).__name__)


class Unrepeated(logging.Filter):
    """Lets each of a library's messages through once a minute. In an outage they come many times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._next: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place = (record.pathname, record.lineno)
        if not record.name.startswith("hearout") and record.created < self._next.get(place, 0):
            return False
        self._next[place] = record.created + 60
        return True


def start_logging() -> None:
    """Logs to standard error. Libraries speak only of errors, since their chatter can quote records."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    handler.addFilter(Unrepeated())
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("hearout").setLevel(logging.INFO)
