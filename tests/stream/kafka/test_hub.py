"""The server's side of a cluster."""

import asyncio
import threading
from pathlib import Path

import pytest

from hearout.models.errors import InputError, UnavailableError
from hearout.stream import messages
from hearout.stream.events import Card
from hearout.stream.kafka import hub as cluster_hub
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.kafka.hub import ClusterHub
from hearout.stream.kafka.producer import Producer
from hearout.stream.messages import Edit, Utterance
from tests.services import free_port

SPEECH = [Utterance(conversation="c", text=f"Line {number}.") for number in range(5)]


def run(hub, scenario):
    async def main():
        async with hub.running(lambda _: None):
            while (await hub.health()).problems:
                await asyncio.sleep(0.1)
            await scenario()

    asyncio.run(asyncio.wait_for(main(), 120))


def test_senders_are_turned_away_while_the_workers_are_far_behind(kafka, brokers, store):
    async def scenario():
        await hub.send(SPEECH)
        while (await hub.health()).lag < len(SPEECH):
            await asyncio.sleep(0.1)
        with pytest.raises(UnavailableError, match="5 messages behind"):
            await hub.send(SPEECH)

    run(hub := ClusterHub(brokers, store, max_lag=len(SPEECH)), scenario)
    assert [messages.decode(record.value) for record in kafka.records(brokers.utterances)] == SPEECH


def test_senders_do_not_queue_without_bound(kafka, brokers, store, monkeypatch):
    async def scenario():
        errors = await asyncio.gather(*(hub.send([each]) for each in SPEECH), return_exceptions=True)
        assert list(map(type, errors)) == [type(None)] * 2 + [UnavailableError] * 3

    monkeypatch.setattr(cluster_hub, "MAX_SENDERS", 2)
    run(hub := ClusterHub(brokers, store), scenario)
    assert len(kafka.records(brokers.utterances)) == 2


def test_longest_utterance_fits_a_record_and_a_larger_message_is_refused(kafka, brokers, producer):
    longest = Utterance(conversation="c", text="\1" * messages.MAX_TEXT)  # six bytes each, in JSON
    card = Card(id="d", kind="decision", status="decided", text="x" * 10**6, confidence=1, anchor="u")
    producer.send([longest])
    with pytest.raises(InputError, match="over 1,000,000 bytes"):
        producer.send([*SPEECH, Edit(conversation="c", card=card)])
    assert [messages.decode(record.value) for record in kafka.records(brokers.utterances)] == [longest]


def test_one_live_broker_in_the_list_is_enough(kafka, brokers):
    with Producer(Brokers(f"127.0.0.1:{free_port()}, {kafka.hosts}", brokers.prefix, 1)) as producer:
        producer.send(SPEECH)
    assert len(kafka.records(brokers.utterances)) == len(SPEECH)


def test_failed_connections_leave_no_thread_or_file_behind(monkeypatch):
    monkeypatch.setattr("hearout.stream.kafka.brokers.TIMEOUT", 0.05)
    producer = Producer(Brokers(f"127.0.0.1:{free_port()}"))
    threads, files = threading.active_count(), len(list(Path("/dev/fd").iterdir()))
    for _ in range(5):
        with pytest.raises(UnavailableError, match="Check that it is running"):
            producer.send(SPEECH)
    assert threading.active_count() <= threads
    assert len(list(Path("/dev/fd").iterdir())) <= files
