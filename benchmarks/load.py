"""What the benchmarks of running servers share: speech to send, a cluster to send it to, and its costs."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import psutil

from hearout.models import corpora
from hearout.models.labels import WINDOW
from hearout.stream.messages import Utterance
from tests.services import Kafka, Redis, Worker

Conversation = Sequence[tuple[str | None, str]]
"""Each utterance's speaker and text."""

MEETINGS = Path(__file__).parents[1] / "data/train"
PACE = 2.0
"""Seconds between a meeting's utterances."""
FILL = 2 * WINDOW
"""Utterances after which a meeting's state has stopped growing."""


def read(paths: Sequence[Path]) -> list[Conversation]:
    """The meetings in any files that `hearout train` reads."""
    return [[(line.speaker, line.text) for line in each.utterances] for each in corpora.load(paths).meetings]


def recut(conversations: Sequence[Conversation], count: int, length: int) -> list[Conversation]:
    """The same speech in order, cut into equal meetings. It repeats only once it has run out."""
    lines = cycle([line for each in conversations for line in each])
    return [list(islice(lines, length)) for _ in range(count)]


def rounds(conversations: Sequence[Conversation], prefix: str = "meeting") -> Iterator[list[Utterance]]:
    """The first utterance of each conversation, then the second of each, and so on."""
    for at in range(max(map(len, conversations))):
        yield [
            Utterance(
                conversation=f"{prefix}-{number}",
                id=f"u{at}",
                speaker=lines[at][0],
                text=lines[at][1],
                start=at * PACE,
                end=(at + 1) * PACE,
            )
            for number, lines in enumerate(conversations)
            if at < len(lines)
        ]


@dataclass(frozen=True)
class Cluster:
    kafka: Kafka
    redis: Redis
    worker: Worker

    @property
    def options(self) -> list[str]:
        return ["--kafka", self.kafka.hosts, "--redis", self.redis.url]

    @property
    def pids(self) -> dict[str, int]:
        return {name: part.process.pid for name, part in vars(self).items()}


@contextmanager
def cluster() -> Iterator[Cluster]:
    """One broker, one Redis that syncs each write, and one worker, all new."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Kafka(folder) as kafka,
        Redis(folder) as redis,
        Worker(folder, kafka.hosts, redis.url) as worker,
    ):
        yield Cluster(kafka, redis, worker)


def cpu_seconds(pids: dict[str, int]) -> dict[str, float]:
    return {name: sum(psutil.Process(pid).cpu_times()[:2]) for name, pid in pids.items()}


def cpu_ms_each(pids: dict[str, int], before: dict[str, float], utterances: int) -> dict[str, float]:
    """Each process's CPU time since `before`, for one utterance."""
    return {
        name: round(1000 * (now - before[name]) / utterances, 3) for name, now in cpu_seconds(pids).items()
    }


def megabytes(pid: int) -> int:
    """Resident memory."""
    return round(psutil.Process(pid).memory_info().rss / 1e6)
