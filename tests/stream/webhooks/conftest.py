import threading
from contextlib import closing

import pytest

from hearout.stream.stores.sqlite import SqliteStore
from hearout.stream.webhooks.receivers import receiver
from tests.stream.webhooks.receiving import SECRET, Listener, dispatching


@pytest.fixture
def listener():
    with Listener() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def store(tmp_path):
    with closing(SqliteStore(tmp_path)) as store:
        yield store


@pytest.fixture
def happen(store, listener):
    with dispatching(store, receiver(listener.url, [SECRET])) as happen:
        yield happen
