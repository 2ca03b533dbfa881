import os

import pytest

from tests.faults.cluster import Cluster
from tests.faults.traffic import Traffic


@pytest.fixture(scope="package")
def _cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def cluster(_cluster):
    """One for all these tests, with two workers or more."""
    _cluster.restore()
    return _cluster


@pytest.fixture
def seed():
    return int(os.environ.get("SOAK_SEED", 0))


@pytest.fixture
def traffic(cluster, seed):
    with Traffic(cluster.dashboard, seed) as flowing:
        flowing.flows()
        yield flowing
