"""One worker, from Kafka to Redis to the events topic: `python -m benchmarks.worker [DATA...]`."""

import json
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks import load
from benchmarks.load import FILL, Cluster, Conversation
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.kafka.producer import Producer
from hearout.stream.messages import Utterance
from hearout.stream.stores.base import Query
from hearout.stream.stores.redis import RedisStore
from tests.services import eventually, status
from tests.serving import serving

_CHECKPOINTS = 10


def throughput(conversations: Sequence[Conversation]) -> dict[str, Any]:
    """A new worker clears a backlog in which the conversations take turns. Its start-up is not counted."""
    with load.cluster() as cluster:
        cpu, sizes = load.cpu_seconds(cluster.pids), _sizes(cluster)
        return _costs(cluster, cluster.pids, cpu, sizes, _handle(cluster, load.rounds(conversations)))


def memory(
    conversations: Sequence[Conversation], live: int = 1000, utterances: int = 100_000
) -> dict[str, Any]:
    """Fills the windows of `live` conversations, and then goes on to about `utterances` in all.

    With so many, a batch seldom has two utterances of one conversation, which is a worker's dearest load.
    A server with no clients runs beside it, since every server hears of every commit.
    """
    step = max((utterances // live - FILL) // _CHECKPOINTS, 1)
    rounds = load.rounds(load.recut(conversations, live, FILL + step * _CHECKPOINTS))
    with load.cluster() as cluster:
        pid, empty = cluster.pids["worker"], _sizes(cluster)["redis"]
        idle = load.megabytes(pid)
        first = handled = _handle(cluster, islice(rounds, FILL))
        resident = {handled: load.megabytes(pid)}
        with serving(*cluster.options) as server:
            eventually(lambda: status(f"{server.url}/healthz") == 200, "the server")
            pids = {**cluster.pids, "server": server.process.pid}
            cpu, filled = load.cpu_seconds(pids), _sizes(cluster)
            for _ in range(_CHECKPOINTS):
                handled += _handle(cluster, islice(rounds, step))
                resident[handled] = load.megabytes(pid)
            costs = _costs(cluster, pids, cpu, filled, handled - first)
    lines = first * costs["bytes_per_utterance"]["redis"]
    return {
        "live": live,
        "idle_mb": idle,
        "live_mb": max(resident.values()),
        "mb_after_utterances": resident,
        "redis_bytes_per_conversation": round((filled["redis"] - empty - lines) / live),
        **costs,
    }


def _costs(
    cluster: Cluster, pids: dict[str, int], cpu: dict[str, float], sizes: dict[str, int], count: int
) -> dict[str, Any]:
    """What `count` utterances have added to `cpu` and `sizes`."""
    spent = load.cpu_ms_each(pids, cpu, count)
    return {
        "utterances": count,
        "utterances_per_cpu_second": round(1000 / spent["worker"]),
        "cpu_ms_per_utterance": spent,
        "bytes_per_utterance": {
            name: round((now - sizes[name]) / count) for name, now in _sizes(cluster).items()
        },
    }


def _handle(cluster: Cluster, rounds: Iterable[list[Utterance]]) -> int:
    """Sends them, waits until they are stored and published, and returns how many they were."""
    sent, brokers = list(chain.from_iterable(rounds)), Brokers(cluster.kafka.hosts)
    with closing(RedisStore(cluster.redis.url)) as store, Producer(brokers) as producer:
        goal = _stored(store) + len(sent)
        producer.send(sent)
        patience = 120 + len(sent) / 20
        eventually(lambda: sum(store.bookmarks(brokers.utterances).values()) >= goal, "the worker", patience)
        assert _stored(store) == goal, "The store lacks some utterances"
    return len(sent)


def _stored(store: RedisStore) -> int:
    return sum(each.utterances for each in store.find(Query(limit=10**9)).conversations)


def _sizes(cluster: Cluster) -> dict[str, int]:
    info = cluster.redis.client.info()
    return {
        "redis": info["used_memory"] - info["mem_clients_normal"] - info["mem_aof_buffer"],
        "sent_to_redis": info["total_net_input_bytes"],
        "inbox": _topic_bytes(cluster, "utterances"),
        "events": _topic_bytes(cluster, "events"),
    }


def _topic_bytes(cluster: Cluster, name: str) -> int:
    return sum(path.stat().st_size for path in cluster.kafka.folder.glob(f"data/hearout.{name}-*/*.log"))


def main(
    data: Annotated[
        list[Path] | None, typer.Argument(help="Meetings, as `hearout train` reads them.")
    ] = None,
    backlog: Annotated[int, typer.Option(help="Utterances in the backlog.")] = 20_000,
    live: Annotated[int, typer.Option(help="Conversations in the long run.")] = 1000,
    utterances: Annotated[int, typer.Option(help="Utterances in the long run.")] = 100_000,
) -> None:
    conversations = load.read(data or [load.MEETINGS])
    print(json.dumps(throughput(load.recut(conversations, 20, backlog // 20))), flush=True)
    print(json.dumps(memory(conversations, live, utterances)))


if __name__ == "__main__":
    typer.run(main)
