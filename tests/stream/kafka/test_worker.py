"""`hearout worker`, as its operator and other people's producers meet it."""

import asyncio
import json

import pytest
from aiokafka import AIOKafkaProducer

from hearout.stream.kafka import topics
from hearout.stream.messages import Utterance
from tests.faults.verifier import stored
from tests.services import Worker, eventually, free_port, status


@pytest.fixture
def worker(tmp_path, kafka, brokers, producer, redis):
    with Worker(tmp_path, kafka.hosts, redis.url, "--kafka-prefix", brokers.prefix) as running:
        yield running


def texts(store):
    return [event["utterance"]["text"] for event in stored(store, "c")["c"] if event["type"] == "utterance"]


def lag(brokers):
    with topics.administering(brokers) as admin:
        return topics.lag(admin, brokers)


def test_worker_reports_what_it_does_and_logs_no_speech(worker, producer, store):
    producer.send([Utterance(conversation="c", text="Swordfish.")] * 3)
    producer.write([(producer.brokers.utterances, b"c", b'{"text": "Swordfish."}', ())])
    eventually(lambda: worker.metric("hearout_dead_letters_total") == 1, "the dead letter")
    eventually(lambda: worker.metric("hearout_messages_total") == 3, "the messages")
    eventually(lambda: worker.metric("hearout_lag") == 0, "no lag")
    counts = [
        "hearout_latency_seconds_count",
        "hearout_batch_size_sum",
        "hearout_ready",
        "hearout_reread_total",
    ]
    assert list(map(worker.metric, counts)) == [3, 3, 1, 0]
    assert [status(worker.url + path) for path in ("/healthz", "/livez", "/other")] == [200, 200, 404]
    assert worker.stop() == 0
    lines = list(map(json.loads, worker.log.read_text().splitlines()))
    assert [(line["level"], line["message"]) for line in lines if "hearout" in line["logger"]] == [
        ("info", "Worker started"),
        ("warning", "Records were set aside"),
        ("info", "Worker stopped"),
    ]
    assert "Swordfish" not in str(lines)


def test_sigterm_in_a_backlog_acknowledges_exactly_what_was_stored(worker, producer, brokers, store):
    count = 20_000
    worker.pause()
    producer.send(Utterance(conversation="c", text="Yes.") for _ in range(count))
    worker.resume()
    eventually(lambda: store.summaries(["c"]), "the first batch")
    assert worker.stop() == 0
    assert 0 < lag(brokers) == count - store.summaries(["c"])["c"].utterances


def test_any_compression_is_read_and_an_aborted_transaction_is_not(worker, kafka, brokers, store, redis):
    def record(text):
        return brokers.utterances, json.dumps({"conversation": "c", "text": text}).encode(), b"c"

    async def produce():
        for codec in codecs:
            async with AIOKafkaProducer(bootstrap_servers=kafka.hosts, compression_type=codec) as client:
                await client.send_and_wait(*record(codec * 50))
        async with AIOKafkaProducer(bootstrap_servers=kafka.hosts, transactional_id=brokers.prefix) as client:
            for text, end in [
                ("Aborted.", client.abort_transaction),
                ("Committed.", client.commit_transaction),
            ]:
                await client.begin_transaction()
                await client.send_and_wait(*record(text))
                await end()

    codecs = ["gzip", "snappy", "lz4", "zstd"]
    asyncio.run(produce())
    expected = [*(codec * 50 for codec in codecs), "Committed."]
    eventually(lambda: texts(store) == expected, "every record")
    eventually(lambda: lag(brokers) == 0, "no lag")
    assert worker.metric("hearout_reread_total") == 0
    redis.client.flushall()
    eventually(lambda: texts(store) == expected, "an emptied Redis to be filled again")


def test_added_partition_is_read(worker, kafka, brokers, store):
    async def produce():
        async with AIOKafkaProducer(bootstrap_servers=kafka.hosts) as client:
            await client.send_and_wait(
                brokers.utterances, b'{"conversation": "c", "text": "Hi."}', partition=1
            )

    with topics.administering(brokers) as admin:
        admin.create_partitions({brokers.utterances: 2})
        eventually(lambda: len(admin.describe_topics([brokers.utterances])[0]["partitions"]) == 2)
    asyncio.run(produce())
    eventually(lambda: texts(store) == ["Hi."], "the record")


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("--kafka", "kafka://127.0.0.1"), "not a list of brokers"), (("--kafka-user", "mina"), "go together")],
)
def test_bad_option_is_named(tmp_path, options, cause):
    worker = Worker(tmp_path, f"127.0.0.1:{free_port()}", f"redis://127.0.0.1:{free_port()}", *options)
    assert worker.start(wait=False).process.wait(120) == 1
    assert cause in worker.log.read_text()
