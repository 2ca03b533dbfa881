from contextlib import ExitStack, closing

import pytest

from hearout.stream.stores.memory import MemoryLedger
from hearout.stream.stores.redis import RedisStore
from hearout.stream.stores.sqlite import SqliteStore
from tests.services import Redis


@pytest.fixture(scope="module")
def _redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("stores"), "--appendfsync", "no") as server:
        yield server


@pytest.fixture
def redis(_redis):
    _redis.client.flushall()
    return _redis


@pytest.fixture(params=["sqlite", "redis"])
def opener(request, tmp_path):
    """Each call opens the same store again."""
    kind, place = SqliteStore, tmp_path
    if request.param == "redis":
        kind, place = RedisStore, request.getfixturevalue("redis").url
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(kind(place)))


@pytest.fixture
def store(opener):
    return opener()


@pytest.fixture(params=["memory", "sqlite", "redis"])
def ledger(request, tmp_path):
    if request.param == "memory":
        yield MemoryLedger()
        return
    on_file = request.param == "sqlite"
    with closing(
        SqliteStore(tmp_path) if on_file else RedisStore(request.getfixturevalue("redis").url)
    ) as store:
        yield store
