"""Faults of the embedded shape, under load."""

import resource
import time
from contextlib import closing
from random import Random

import pytest

from hearout.stream.stores.sqlite import SqliteStore
from tests.faults.cluster import Dashboard
from tests.faults.traffic import Traffic
from tests.faults.verifier import uninterrupted, verify
from tests.services import eventually, status


@pytest.fixture
def dashboard(tmp_path):
    with Dashboard(tmp_path, "--data", tmp_path / "data") as running:
        yield running


@pytest.fixture
def check(dashboard, tmp_path, predictor):
    def finish(traffic):
        traffic.flows()
        traffic.finish()
        assert dashboard.stop() == 0
        with closing(SqliteStore(tmp_path / "data")) as store:
            verify(traffic, uninterrupted((predictor, traffic.acknowledged)), store)

    return finish


def test_killed_server_loses_nothing(dashboard, check, seed):
    random = Random(seed)
    with Traffic(dashboard, seed) as traffic:
        for end in (dashboard.kill, dashboard.stop, dashboard.kill):
            traffic.flows()
            time.sleep(random.random() / 4)
            end()
            dashboard.start()
        check(traffic)


@pytest.mark.skipif(
    not hasattr(resource, "prlimit"), reason="Run this on Linux, which can limit a live process"
)
def test_full_disk_turns_senders_away_until_there_is_room(dashboard, check, seed):
    def limit_files_to(size):
        resource.prlimit(dashboard.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Traffic(dashboard, seed) as traffic:
        traffic.flows()
        limit_files_to(1)
        traffic.is_turned_away()
        assert "its disk has room" in traffic.refusals[-1]
        assert (status(f"{dashboard.url}/healthz"), status(f"{dashboard.url}/livez")) == (503, 200)
        limit_files_to(resource.RLIM_INFINITY)
        eventually(dashboard.ready, "the server to be ready again")
        check(traffic)
