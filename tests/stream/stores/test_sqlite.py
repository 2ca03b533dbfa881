import sqlite3
import stat
from contextlib import closing

import pytest

from hearout.models.errors import InputError, UnavailableError
from hearout.stream.stores import sqlite_file
from hearout.stream.stores.sqlite import FILE, SqliteStore
from tests.stream.stores.changes import carded, change, delete, numbers, said, write


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def confide(store):
    for _ in range(100):
        write(store, "secret", said("The password is swordfish."), carded("d1", "Keep swordfish"))
        write(store, "other", said("Good morning, everybody."))


def test_only_the_owner_can_read_the_files(tmp_path):
    with closing(SqliteStore(tmp_path / "data")) as store:
        write(store, "c", said("One."))
        assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "data").iterdir()} == {0o600}


def test_deleted_text_leaves_the_disk_at_once(tmp_path):
    with closing(SqliteStore(tmp_path)) as store:
        confide(store)
        assert b"swordfish" in on_disk(tmp_path)
        delete(store, "secret")
        assert b"swordfish" not in on_disk(tmp_path)
        assert len(numbers(store, "other")) == 100


def test_large_file_is_wiped_by_the_time_it_is_closed(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_file, "SMALL", 0)
    with closing(SqliteStore(tmp_path)) as store:
        confide(store)
        delete(store, "secret")
    assert b"swordfish" not in on_disk(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        assert db.execute("SELECT * FROM unwiped").fetchall() == []


def test_damaged_file_is_named_and_left_alone(tmp_path):
    (tmp_path / FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(UnavailableError, match=f"{FILE} is damaged"):
        SqliteStore(tmp_path)
    assert on_disk(tmp_path) == b"not a database" * 100


def test_unusable_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Choose another --data"):
        SqliteStore(tmp_path / "file")


def test_full_disk_takes_nothing_of_a_batch(tmp_path):
    with closing(SqliteStore(tmp_path)) as store:
        batch = [change(store, "a", said("One.")), change(store, "b", said("Long. " * 10_000))]
        store._writer.run("PRAGMA max_page_count = 1")
        with pytest.raises(UnavailableError, match="disk is full"):
            store.commit(batch)
        assert store.summaries(["a", "b"]) == {}
        store._writer.run("PRAGMA max_page_count = 1000")
        assert store.commit(batch) == set()
