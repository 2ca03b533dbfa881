"""The embedded shape's store: one SQLite file that only its owner can read."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.conversation.state import Summary
from hearout.stream.stores import search
from hearout.stream.stores.base import Change, Kept, Loaded, Page, Query, table_of
from hearout.stream.stores.format import FORMAT, decode_summary, encode_summary, require_readable
from hearout.stream.stores.sqlite_file import Connection, Wiper

FILE = "hearout.sqlite"

_SCHEMA = (
    """conversations (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL,
        number INTEGER NOT NULL, summary BLOB NOT NULL)""",
    "listed (key INTEGER PRIMARY KEY, id TEXT NOT NULL, updated REAL, team TEXT, kind TEXT, ended INTEGER)",
    "states (key INTEGER PRIMARY KEY, state BLOB NOT NULL)",
    "marks (key INTEGER, mark BLOB, PRIMARY KEY (key, mark)) WITHOUT ROWID",
    "events (key INTEGER, number INTEGER, event BLOB NOT NULL, PRIMARY KEY (key, number)) WITHOUT ROWID",
    "words (key INTEGER, part TEXT, word TEXT, PRIMARY KEY (key, part, word)) WITHOUT ROWID",
    "unwiped (key INTEGER PRIMARY KEY)",
    "followers (name TEXT PRIMARY KEY) WITHOUT ROWID",
    "behind (follower TEXT, id TEXT, handled INTEGER NOT NULL, PRIMARY KEY (follower, id)) WITHOUT ROWID",
    "records (name TEXT, key TEXT, value BLOB NOT NULL, PRIMARY KEY (name, key)) WITHOUT ROWID",
)
_INDEXES = ("by_time ON listed (updated, id, team, kind, ended)", "by_word ON words (word)")
_MARKS_PER_QUERY = 500
_LAST_CHARACTER = "\U0010ffff"


class SqliteStore:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)  # SQLite gives its log the same mode
        except OSError as error:
            raise InputError(
                f"Can't keep data in {folder}: {error.strerror}. Choose another --data."
            ) from error
        self._writer = Connection(self.path, "BEGIN IMMEDIATE")
        self._reader = Connection(self.path, "BEGIN")
        [(found,)] = self._writer.run("PRAGMA user_version")
        require_readable(found, self.path)
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
            self._writer.run(f"PRAGMA {setting}")
        if not found:
            with self._writing() as db:
                for table in _SCHEMA:
                    db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                for index in _INDEXES:
                    db.execute(f"CREATE INDEX IF NOT EXISTS {index}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
        self._wiper = Wiper(self._writer, self.path)
        self._wiper.attend()

    def load(self, marks: Mapping[str, Sequence[bytes]]) -> dict[str, Loaded]:
        with self._writing() as db:  # so that the engine never waits behind a viewer's long read
            return {id_: _load(db, id_, asked) for id_, asked in marks.items()}

    def commit(self, changes: Sequence[Change]) -> set[str]:
        with self._writing() as db:
            stale = {change.summary.id for change in changes if not _commit(db, change)}
        if any(change.summary.deleted for change in changes):
            self._wiper.attend()
        return stale

    def events(self, conversation: str, after: int = 0) -> list[bytes]:
        with self._reading() as db:
            return _events(db, conversation, after)

    def summaries(self, conversations: Sequence[str]) -> dict[str, Summary]:
        statement = "SELECT summary FROM conversations WHERE id = ? AND number > 0"
        with self._reading() as db:
            return {
                id_: decode_summary(summary)
                for id_ in conversations
                for (summary,) in db.execute(statement, (id_,))
            }

    def find(self, query: Query) -> Page:
        given = {
            "team = ?": query.team,
            "kind = ?": query.kind,
            "ended = ?": query.ended,
            "updated >= ?": query.since,
            "updated <= ?": query.until,
        }
        tests = [test for test, value in given.items() if value is not None]
        values: list[object] = [given[test] for test in tests]
        for term in search.terms(query.search):
            tests.append("key IN (SELECT key FROM words WHERE word BETWEEN ? AND ?)")
            values += [term, term + _LAST_CHARACTER]
        picked = f"FROM listed WHERE {' AND '.join(tests) or 1}"
        with self._reading() as db:
            [(total,)] = db.execute(f"SELECT count(*) {picked}", values)
            rows = db.execute(
                f"""SELECT summary FROM (
                    SELECT key, updated, id {picked} ORDER BY updated DESC, id DESC LIMIT ? OFFSET ?
                ) AS page JOIN conversations USING (key) ORDER BY updated DESC, page.id DESC""",
                [*values, _integer(query.limit), _integer(query.offset)],
            )
            return Page([decode_summary(summary) for (summary,) in rows], total)

    def everything(self) -> Iterator[Kept]:
        for key, id_ in self._reader.run("SELECT key, id FROM conversations"):
            with self._reading() as db:
                kept = _kept(db, key, id_)
            yield kept

    def followers(self) -> list[str]:
        return [name for (name,) in self._reader.run("SELECT name FROM followers")]

    def follow(self, follower: str) -> None:
        with self._writing() as db:
            db.execute("INSERT OR IGNORE INTO followers VALUES (?)", (follower,))

    def behind(self, follower: str, limit: int) -> dict[str, int]:
        with self._reading() as db:
            # At random, so that conversations on which a follower is stuck can't hide the others.
            statement = "SELECT id, handled FROM behind WHERE follower = ? ORDER BY random() LIMIT ?"
            return dict(db.execute(statement, (follower, limit)))

    def advance(self, follower: str, handled: Mapping[str, int]) -> None:
        rows = [(follower, id_, number) for id_, number in handled.items()]
        with self._writing() as db:
            db.executemany(
                "UPDATE behind SET handled = max(handled, ?3) WHERE follower = ?1 AND id = ?2",
                rows,
            )
            db.executemany(
                """DELETE FROM behind WHERE follower = ?1 AND id = ?2
                AND ?3 >= (SELECT number FROM conversations WHERE id = ?2)""",
                rows,
            )

    def tables(self) -> list[str]:
        return [name for (name,) in self._reader.run("SELECT DISTINCT name FROM records")]

    def records(self, table: str) -> dict[str, bytes]:
        with self._reading() as db:
            return dict(db.execute("SELECT key, value FROM records WHERE name = ?", (table,)))

    def put(self, table: str, key: str, value: bytes | None) -> None:
        with self._writing() as db:
            if value is None:
                db.execute("DELETE FROM records WHERE name = ? AND key = ?", (table, key))
            else:
                db.execute("REPLACE INTO records VALUES (?, ?, ?)", (table, key, value))

    def claim(self, name: str, holder: str, seconds: float) -> bool:
        return True  # a file has one server

    def close(self) -> None:
        self._wiper.close()
        self._reader.close()
        self._writer.close()

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._reader.transaction()

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._writer.transaction()


def _integer(value: int) -> int:
    """SQLite's integers have 64 bits, and a client can ask for anything."""
    return min(value, 2**62)


def _load(db: sqlite3.Connection, id_: str, asked: Sequence[bytes]) -> Loaded:
    statement = "SELECT key, version, state FROM conversations JOIN states USING (key) WHERE id = ?"
    if not (head := db.execute(statement, (id_,)).fetchone()):
        return Loaded()
    key, version, state = head
    marks: set[bytes] = set()
    for at in range(0, len(asked), _MARKS_PER_QUERY):
        some = asked[at : at + _MARKS_PER_QUERY]
        statement = f"SELECT mark FROM marks WHERE key = ? AND mark IN ({','.join('?' * len(some))})"
        marks.update(mark for (mark,) in db.execute(statement, (key, *some)))
    return Loaded(version, state, marks)


def _events(db: sqlite3.Connection, id_: str, after: int) -> list[bytes]:
    rows = db.execute(
        """SELECT event FROM events WHERE key = (SELECT key FROM conversations WHERE id = ?)
        AND number > ? ORDER BY number""",
        (id_, _integer(after)),
    )
    return [event for (event,) in rows]


def _kept(db: sqlite3.Connection, key: int, id_: str) -> Kept:
    [(state,)] = db.execute("SELECT state FROM states WHERE key = ?", (key,))
    marks = [mark for (mark,) in db.execute("SELECT mark FROM marks WHERE key = ?", (key,))]
    statement = (
        "SELECT follower, handled FROM behind WHERE follower IN (SELECT name FROM followers) AND id = ?"
    )
    return Kept(state, marks, _events(db, id_, 0), dict(db.execute(statement, (id_,))))


def _commit(db: sqlite3.Connection, change: Change) -> bool:
    summary = change.summary
    head = db.execute("SELECT key, version, number FROM conversations WHERE id = ?", (summary.id,)).fetchone()
    key, version, last = head or (None, 0, 0)
    if version != change.version:
        return False
    row = (key, summary.id, version + 1, summary.number, encode_summary(summary))
    key = db.execute("REPLACE INTO conversations VALUES (?, ?, ?, ?, ?)", row).lastrowid
    db.execute("REPLACE INTO states VALUES (?, ?)", (key, change.state))
    if summary.deleted:
        for table in ("listed", "marks", "events", "words"):
            db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        db.execute("DELETE FROM records WHERE name = ?", (table_of(summary.id),))
        db.execute("INSERT OR IGNORE INTO unwiped VALUES (?)", (key,))
    elif summary.number:
        listing = (key, summary.id, summary.updated, summary.team, summary.kind, summary.ended)
        db.execute("REPLACE INTO listed VALUES (?, ?, ?, ?, ?, ?)", listing)
    db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", [(key, mark) for mark in change.marks])
    db.executemany(
        "INSERT INTO events VALUES (?, ?, ?)",
        [(key, event.number, events.encode(event)) for event in change.events],
    )
    for part, words in search.reworded(change).items():
        db.execute("DELETE FROM words WHERE key = ? AND part = ?", (key, part))
        db.executemany("INSERT INTO words VALUES (?, ?, ?)", [(key, part, word) for word in words])
    if change.events:
        db.execute("INSERT OR IGNORE INTO behind SELECT name, ?, ? FROM followers", (summary.id, last))
    return True
