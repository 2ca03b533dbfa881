"""Longer runs, which pytest collects only when this file is named.

SOAK_SEED chooses the traffic and the faults, SOAK_ROUNDS how often each fault comes, and SOAK_UTTERANCES
how many utterances the memory is watched over.
"""

import os
import subprocess
from random import Random

import pytest

from hearout.stream.kafka.producer import Producer
from hearout.stream.messages import End, Utterance
from tests.faults import harms
from tests.faults.cluster import Cluster
from tests.faults.traffic import Traffic
from tests.faults.verifier import verify_cluster

ROUNDS = int(os.environ.get("SOAK_ROUNDS", 5))
UTTERANCES = int(os.environ.get("SOAK_UTTERANCES", 1_000_000))


@pytest.mark.parametrize("round_", range(ROUNDS))
def test_every_fault_in_any_order_loses_nothing(cluster, predictor, seed, round_):
    random = Random(f"{seed}-{round_}")
    with Traffic(cluster.dashboard, random.random()) as traffic:
        for harm in random.sample(harms.ALL, len(harms.ALL)):
            print(harm.__name__, flush=True)
            harm(cluster, traffic, random)
            cluster.restore()
            traffic.flows()
        traffic.finish()
        verify_cluster(cluster, traffic, (predictor, traffic.acknowledged))
        print(f"{len(traffic.acknowledged):,} messages verified")


def test_dead_workers_conversations_move_within_15_seconds(cluster, traffic, seed):
    random = Random(seed)
    waits = [harms.kill_worker(cluster, traffic, random) for _ in range(ROUNDS)]
    print("Seconds until every conversation moved:", *(f"{wait:.1f}" for wait in waits))
    assert max(waits) < 15


def test_loss_of_one_broker_in_three_loses_nothing(tmp_path, predictor, seed):
    with Cluster(tmp_path) as cluster:
        cluster.start(brokers=3)
        cluster.restore()
        with Traffic(cluster.dashboard, seed) as traffic:
            traffic.flows()
            Random(seed).choice(cluster.more_brokers).kill()  # for good
            traffic.flows()
            traffic.finish()
            verify_cluster(cluster, traffic, (predictor, traffic.acknowledged))


def test_memory_stays_flat(cluster):
    """Each text is new, a hundred conversations are open at a time, and one more never ends."""

    def megabytes(process):
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.process.pid)])) // 1024

    def messages(start, stop):
        for at in range(start, stop):
            conversation = f"flat-{at // 10_000}-{at % 100}" if at % 101 else "flat-endless"
            yield Utterance(conversation=conversation, speaker=f"S{at % 3}", text=f"Item {at}.")
            if at % 10_000 >= 9900 and at % 101:
                yield End(conversation=conversation)

    cluster.stop_workers()
    cluster.restore(workers=1)
    sizes, step = [], UTTERANCES // 10
    with Producer(cluster.brokers) as producer:
        for start in range(0, UTTERANCES, step):
            producer.send(messages(start, start + step))
            cluster.drain()
            sizes.append([megabytes(process) for process in (*cluster.workers, cluster.dashboard)])
            print(f"{start + step:,} utterances: MB in the worker and the dashboard", *sizes[-1], flush=True)
    assert all(last < 1.1 * warm for warm, last in zip(sizes[1], sizes[-1], strict=True))
