"""Faults under load. After each, everything is as it would have been with none."""

from random import Random

import pytest

from tests.faults import harms
from tests.faults.verifier import verify_cluster


def test_three_killed_workers_lose_nothing(cluster, traffic, predictor, seed):
    random = Random(seed)
    for _ in range(3):
        harms.kill_worker(cluster, traffic, random)
    traffic.finish()
    verify_cluster(cluster, traffic, (predictor, traffic.acknowledged))
    assert not traffic.refusals


@pytest.mark.parametrize("harm", harms.QUICK)
def test_fault_loses_nothing(harm, cluster, traffic, predictor, seed):
    harm(cluster, traffic, Random(seed))
    assert all(worker.alive for worker in cluster.workers)
    cluster.restore()
    traffic.flows()
    traffic.finish()
    verify_cluster(cluster, traffic, (predictor, traffic.acknowledged))
