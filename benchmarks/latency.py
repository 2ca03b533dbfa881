"""From a send to its scores' arrival at a websocket client: `python -m benchmarks.latency [DATA...]`.

Each meeting has its own sender and its own viewer. A delay counts from the time for which the send was
scheduled, so a slow reply, or a slow sender, can't hide one.
"""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import typer
from aiokafka import AIOKafkaProducer
from websockets.asyncio.client import ClientConnection, connect

from benchmarks import load
from benchmarks.load import FILL, PACE, Conversation
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.messages import Utterance, encode
from tests.services import eventually, status
from tests.serving import Server, bearer, path_of, serving

Send = Callable[[Utterance], Awaitable[object]]
Sender = Callable[[], AbstractAsyncContextManager[Send]]

_WARM_ROUNDS = 2
_PATIENCE = 300


class _Event(msgspec.Struct):
    acts: dict[str, msgspec.Raw] = {}


def latency(
    conversations: Sequence[Conversation], meetings: int = 500, seconds: float = 60
) -> dict[str, dict[str, Any]]:
    """The figures for each way in. Every meeting's window is full before the clock starts."""
    return {**embedded(conversations, meetings, seconds), **cluster(conversations, meetings, seconds)}


def embedded(
    conversations: Sequence[Conversation], meetings: int, seconds: float
) -> dict[str, dict[str, Any]]:
    rounds = _rounds(conversations, meetings, seconds)
    with serving() as server:
        figures = _measure(server, {}, rounds, partial(_posting, server))
        size = sum(path.stat().st_size for path in server.data.iterdir())
    return {"embedded": figures | {"store_bytes_per_utterance": round(size / (len(rounds) * meetings))}}


def cluster(
    conversations: Sequence[Conversation], meetings: int, seconds: float
) -> dict[str, dict[str, Any]]:
    with load.cluster() as parts, serving(*parts.options) as server:
        senders = {
            "cluster, over HTTP": partial(_posting, server),
            "cluster, from Kafka": partial(_producing, parts.kafka.hosts),
        }
        return {
            name: _measure(server, parts.pids, _rounds(conversations, meetings, seconds, name), sender)
            for name, sender in senders.items()
        }


def _rounds(
    conversations: Sequence[Conversation], meetings: int, seconds: float, prefix: str = "meeting"
) -> list[list[Utterance]]:
    length = FILL + _WARM_ROUNDS + max(round(seconds / PACE), 1)
    return list(load.rounds(load.recut(conversations, meetings, length), prefix))


def _measure(
    server: Server, others: dict[str, int], rounds: list[list[Utterance]], sender: Sender
) -> dict[str, Any]:
    eventually(lambda: status(f"{server.url}/healthz") == 200, "the server")
    for batch in rounds[:FILL]:
        server.client.post("/api/utterances", content=encode(batch)).raise_for_status()
    with server.store() as store:
        ids = [utterance.conversation for utterance in rounds[0]]
        eventually(
            lambda: sum(each.utterances for each in store.summaries(ids).values()) == FILL * len(ids),
            "the windows to fill",
            _PATIENCE * 4,
        )
        after = {id_: summary.number for id_, summary in store.summaries(ids).items()}
    pids = {"server": server.process.pid, **others}
    return asyncio.run(_play(server, pids, rounds[FILL:], after, sender))


async def _play(
    server: Server, pids: dict[str, int], rounds: list[list[Utterance]], after: dict[str, int], sender: Sender
) -> dict[str, Any]:
    chance = random.Random(0)
    # Each utterance comes at a random moment of its two seconds, so that sends bunch as they do in life.
    schedule = sorted(
        (((at + chance.random()) * PACE, each) for at, batch in enumerate(rounds) for each in batch),
        key=lambda pair: pair[0],
    )
    arrived: dict[str, dict[str, float]] = {id_: {} for id_ in after}
    async with AsyncExitStack() as stack:
        send, viewers = await stack.enter_async_context(sender()), []
        for id_, number in after.items():
            address = server.url.replace("http", "ws", 1) + path_of(id_, f"/live?after={number}")
            options = {"proxy": None, "open_timeout": _PATIENCE, "ping_interval": None}
            socket = await connect(address, additional_headers=bearer(server.token), **options)
            stack.push_async_callback(socket.close)
            viewers.append(asyncio.create_task(_watch(socket, arrived[id_], rounds[-1][0].id)))
        began, cpu = time.perf_counter(), load.cpu_seconds(pids)
        for due, utterance in schedule:
            await asyncio.sleep(began + due - time.perf_counter())
            await send(utterance)
        await asyncio.wait_for(asyncio.gather(*viewers), _PATIENCE)
        spent, size = load.cpu_ms_each(pids, cpu, len(schedule)), load.megabytes(pids["server"])
    delays = [
        1000 * (arrived[each.conversation][each.id] - began - due)
        for due, each in schedule
        if due >= _WARM_ROUNDS * PACE
    ]
    p50, p99 = np.percentile(delays, [50, 99]).round(1).tolist()
    return {
        "utterances": len(delays),
        "p50_ms": p50,
        "p99_ms": p99,
        "cpu_ms_per_utterance": spent,
        "server_mb": size,
    }


async def _watch(socket: ClientConnection, arrived: dict[str, float], last: str) -> None:
    while last not in arrived:
        frame = await socket.recv(decode=False)
        for id_ in msgspec.json.decode(frame, type=_Event).acts:
            arrived.setdefault(id_, time.perf_counter())


@asynccontextmanager
async def _posting(server: Server) -> AsyncIterator[Send]:
    """Writes requests by hand: an HTTP client would cost more than the server, and would wait for replies.

    The replies stay unread. A refused utterance never reaches its viewer, which fails the run.
    """
    head = f"POST /api/utterances HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
    writers: dict[str, asyncio.StreamWriter] = {}

    async def send(utterance: Utterance) -> None:
        if utterance.conversation not in writers:
            _, writers[utterance.conversation] = await asyncio.open_connection("127.0.0.1", server.port)
        body = encode(utterance)
        writers[utterance.conversation].write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)

    yield send
    for writer in writers.values():
        writer.close()


@asynccontextmanager
async def _producing(hosts: str) -> AsyncIterator[Send]:
    topic = Brokers(hosts).utterances
    async with AIOKafkaProducer(bootstrap_servers=hosts, acks="all") as producer:
        yield lambda utterance: producer.send(topic, encode(utterance), utterance.conversation.encode())


def main(
    data: Annotated[
        list[Path] | None, typer.Argument(help="Meetings, as `hearout train` reads them.")
    ] = None,
    meetings: Annotated[int, typer.Option(help="How many go on at once.")] = 500,
    seconds: Annotated[float, typer.Option(help="How long each way in is timed.")] = 60,
) -> None:
    for name, figures in latency(load.read(data or [load.MEETINGS]), meetings, seconds).items():
        print(name, json.dumps(figures))


if __name__ == "__main__":
    typer.run(main)
