import gzip
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from kafka import TopicPartition

from hearout.cli.shape import ShapeOptions
from hearout.dashboard import tokens
from hearout.dashboard.server import claim
from hearout.models.errors import UnavailableError
from hearout.stream.backups import copying
from hearout.stream.engine import Engine
from hearout.stream.kafka import topics
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.kafka.producer import Producer
from hearout.stream.messages import Delete, Delivery, End, Retitle, Utterance
from hearout.stream.stores.base import Query
from hearout.stream.stores.memory import MemoryLedger
from hearout.stream.stores.redis import RedisStore
from hearout.stream.stores.sqlite import SqliteStore
from tests.services import Worker, eventually, fresh_prefix

LINES = ["When do we ship?", "Let's ship on Friday.", "Agreed.", "I'll tell the client today.", "Thanks."]


def meeting(conversation, lines=LINES):
    """No line has an id or a time, so nothing but the store's marks stops one from being doubled."""
    return [
        Utterance(conversation=conversation, speaker="AB"[at % 2], text=text) for at, text in enumerate(lines)
    ]


HISTORY = [
    *meeting("plan * é"),
    Retitle(conversation="plan * é", title="Launch"),
    Utterance(conversation="chat", team="desk", role="customer", text="My order never came."),
    End(conversation="chat"),
    *meeting("secret", ["The password is swordfish."]),
    Delete(conversation="secret"),
]


def deliveries(messages, first=0):
    return [Delivery(message, str(at), 1000.0 + at) for at, message in enumerate(messages, first)]


def contents(store):
    return {
        "conversations": sorted((each.events, each.state, sorted(each.marks)) for each in store.everything()),
        "behind": {name: store.behind(name, 100) for name in store.followers()},
        "tables": {name: store.records(name) for name in store.tables()},
        "found": [
            store.find(each) for each in (Query(), Query(search="launch"), Query(team="desk", ended=True))
        ],
    }


@pytest.fixture
def place(request, tmp_path):
    """Opens an empty store of either shape. Returns it, and the options that name it."""
    opened = []

    def make(shape):
        if shape == "embedded":
            options = {"data": tmp_path / f"data-{len(opened)}"}
            arguments = ["--data", options["data"]]
        else:
            options = {"redis": f"{request.getfixturevalue('redis').url}/{len(opened)}"}
            arguments = [*request.getfixturevalue("at_kafka"), "--redis", options["redis"]]
            with Producer(request.getfixturevalue("brokers")):
                pass
        opened.append(ShapeOptions(**options).store())
        return opened[-1], arguments

    yield make
    for store in opened:
        store.close()


@pytest.fixture
def saved(hearout, place, predictor, tmp_path):
    store, at = place("embedded")
    Engine(predictor, store).process(deliveries(HISTORY))
    assert not hearout("backup", "create", tmp_path / "backup.gz", *at).failed
    return tmp_path / "backup.gz"


@pytest.mark.parametrize("target", ["embedded", "cluster"])
@pytest.mark.parametrize("source", ["embedded", "cluster"])
def test_restored_store_holds_the_same_and_carries_on_alike(
    hearout, place, predictor, tmp_path, source, target
):
    (old, at_old), (new, at_new), file = place(source), place(target), tmp_path / "backup.gz"
    old.follow("webhook")
    Engine(predictor, old).process(deliveries(HISTORY))
    old.advance("webhook", {"plan * é": 3, "chat": 1000})
    tokens.create(old, tokens.Grant("desk", "view", "desk"))

    assert "Saved 2 conversations" in hearout("backup", "create", file, *at_old).said
    assert "Restored 2 conversations" in hearout("backup", "restore", file, *at_new).said
    assert contents(new) == contents(old)
    assert new.behind("webhook", 100) == {"plan * é": 3, "secret": 0}
    assert [page.total for page in contents(new)["found"]] == [2, 1, 1]

    for store in (old, new):  # everything again, and then some more
        Engine(predictor, store).process(deliveries([*HISTORY, *meeting("plan * é"), *meeting("secret")]))
    assert contents(new) == contents(old)
    assert new.summaries(["plan * é"])["plan * é"].utterances == 2 * len(LINES)


def test_backup_is_private_and_holds_nothing_deleted(saved):
    text = gzip.decompress(saved.read_bytes())
    assert saved.stat().st_mode & 0o777 == 0o600
    assert b"ship on Friday" in text and b"swordfish" not in text


@pytest.mark.parametrize("shape", ["embedded", "cluster"])
def test_backup_under_writes_has_each_conversation_at_one_instant(hearout, place, predictor, tmp_path, shape):
    (old, at_old), (new, at_new), file = place(shape), place("embedded"), tmp_path / "backup.gz"
    sent, stop = [], Event()

    def write():
        while not stop.is_set():
            batch = deliveries([meeting(f"m{number}")[0] for number in range(5)], len(sent))
            Engine(predictor, old).process(batch)
            sent.extend(batch)

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(write)
        eventually(lambda: sent)
        try:
            hearout("backup", "create", file, *at_old)
        finally:
            stop.set()
        writing.result()
    hearout("backup", "restore", file, *at_new)
    assert new.find(Query()).total == 5
    Engine(predictor, new).process(sent)
    assert contents(new) == contents(old)


def test_cluster_that_lost_redis_replays_what_came_after_the_backup(
    hearout, at_cluster, brokers, redis, predictor, tmp_path
):
    before, after, file = meeting("plan"), [*meeting("plan", LINES[::-1]), *meeting("new")], tmp_path / "b.gz"
    expected = MemoryLedger()
    Engine(predictor, expected).process(deliveries(before + after))
    with (
        Producer(brokers) as producer,
        Worker(tmp_path, brokers.hosts, redis.url, "--kafka-prefix", brokers.prefix) as worker,
        closing(RedisStore(redis.url)) as store,
    ):

        def handled(count):
            eventually(lambda: sum(store.bookmarks(brokers.utterances).values()) == count, "the worker")

        producer.send(before)
        handled(len(before))
        assert not hearout("backup", "create", file, *at_cluster).failed
        producer.send(after)
        handled(len(before + after))
        assert "Stop them all" in hearout("backup", "restore", file, *at_cluster).said

        worker.stop()
        redis.client.flushall()
        assert "replay 10 later messages" in hearout("backup", "restore", file, *at_cluster).said
        worker.start()
        handled(len(before + after))
        assert worker.metric("hearout_reread_total") == len(after)
        assert all(store.events(id_) == expected.events(id_) for id_ in ("plan", "new"))


def test_restore_tells_of_messages_that_kafka_has_dropped(hearout, place, brokers, tmp_path):
    (_, at_old), (_, at_new), file = place("cluster"), place("cluster"), tmp_path / "backup.gz"
    hearout("backup", "create", file, *at_old)
    with Producer(brokers) as producer, topics.administering(brokers) as admin:
        producer.send(meeting("plan"))
        admin.delete_records({TopicPartition(brokers.utterances, number): -1 for number in range(2)})
    assert "no longer has 5 others" in hearout("backup", "restore", file, *at_new).said


def test_place_in_one_inbox_is_not_applied_to_another(hearout, place, brokers, tmp_path):
    (old, at_old), (new, at_new), file = place("cluster"), place("cluster"), tmp_path / "backup.gz"
    old.move_bookmarks(brokers.utterances, {}, {0: 7}, {})
    hearout("backup", "create", file, *at_old)
    with Producer(other := Brokers(brokers.hosts, fresh_prefix())):
        said = hearout("backup", "restore", file, *at_new, "--kafka-prefix", other.prefix).said
    assert "not made from this inbox" in said and not new.bookmarks(other.utterances)


def test_nothing_is_ever_overwritten(hearout, saved, place, predictor):
    (store, at), whole = place("embedded"), saved.read_bytes()
    Engine(predictor, store).process(deliveries(meeting("chat")))
    held = contents(store)
    assert "exists already" in hearout("backup", "create", saved, *at).said
    assert "never replaces" in hearout("backup", "restore", saved, *at).said
    assert (saved.read_bytes(), contents(store)) == (whole, held)


def test_restore_is_refused_under_a_running_server(hearout, saved, place):
    store, at = place("embedded")
    with claim(store.path.parent):
        assert "Stop it" in hearout("backup", "restore", saved, *at).said


def test_restore_that_was_cut_short_can_be_repeated(hearout, saved, place, monkeypatch):
    (whole, at_whole), (cut, at_cut), commit = place("embedded"), place("embedded"), SqliteStore.commit
    hearout("backup", "restore", saved, *at_whole)

    def commit_then_fail(store, changes):
        commit(store, changes)
        raise UnavailableError("The disk is full.")

    monkeypatch.setattr(copying, "_EVENTS_PER_COMMIT", 1)
    monkeypatch.setattr(SqliteStore, "commit", commit_then_fail)
    assert hearout("backup", "restore", saved, *at_cut).failed and cut.find(Query()).total == 1
    monkeypatch.setattr(SqliteStore, "commit", commit)
    assert not hearout("backup", "restore", saved, *at_cut).failed
    assert contents(cut) == contents(whole)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[:-20], "is damaged"),
        (lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:], "is damaged"),
        (lambda data: b"", "is damaged"),
        (lambda data: b"Minutes of the meeting", "not a hearout backup"),
        (lambda data: gzip.compress(b'{"text": "Hello"}\n'), "not a hearout backup"),
        (lambda data: gzip.compress(b'{"type": "hearout backup", "format": 99}\n'), "Upgrade hearout"),
    ],
)
def test_bad_file_is_refused_before_anything_is_written(hearout, saved, tmp_path, spoil, words):
    saved.write_bytes(spoil(saved.read_bytes()))
    failed, said = hearout("backup", "restore", saved, "--data", tmp_path / "new")
    assert failed and words in said and not (tmp_path / "new").exists()


def test_mistyped_folder_gives_no_empty_backup(hearout, tmp_path):
    failed, said = hearout("backup", "create", tmp_path / "backup.gz", "--data", tmp_path / "typo")
    assert failed and "There is no store" in said and not list(tmp_path.iterdir())
