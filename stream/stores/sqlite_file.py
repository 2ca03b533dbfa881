"""Connections to the SQLite file, and wiping what was deleted from it."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock, RLock, Timer
from typing import Any

from hearout.models.errors import UnavailableError

SMALL = 32_000_000
"""Bytes in a file that can be rewritten without a noticeable pause."""
WIPE_AFTER = 3600.0

_log = logging.getLogger(__name__)


class Connection:
    """One thread at a time, one transaction at a time."""

    def __init__(self, path: Path, begin: str) -> None:
        self._path, self._begin, self._lock = path, begin, Lock()
        with self._explained():
            self._db = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)

    def run(self, statement: str) -> list[Any]:
        """Runs a statement by itself."""
        with self._lock, self._explained():
            return self._db.execute(statement).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._db:
            self._db.execute(self._begin)
            yield self._db

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise UnavailableError(
                f"The store can't be used: {error}. Check that its disk has room, then try again."
            ) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # its subclasses are mistakes in a statement
                raise
            raise UnavailableError(f"{self._path} is damaged: {error}. Restore a backup.") from error


class Wiper:
    """Rewrites the file after a deletion.

    `secure_delete` zeroes the rows themselves, but not the copies that SQLite leaves behind as it moves rows
    between pages. A rewrite holds up commits, so a big file gets one for each hour's deletions.
    """

    def __init__(self, writer: Connection, path: Path) -> None:
        self._writer, self._path = writer, path
        self._timer: Timer | None = None
        self._lock = RLock()

    def attend(self) -> None:
        """Wipes now or later, if the table `unwiped` says that it is owed."""
        if self._writer.run("SELECT 1 FROM unwiped LIMIT 1"):
            self._try(rewrite=self._path.stat().st_size < SMALL)

    def close(self) -> None:
        with self._lock:
            if self._timer:
                self._try(rewrite=True)
            if self._timer:
                self._timer.cancel()
                self._timer = None

    def _try(self, rewrite: bool) -> None:
        with self._lock:
            if rewrite and self._timer:
                self._timer.cancel()
                self._timer = None
            try:
                owed = self._writer.run("SELECT key FROM unwiped") if rewrite else []
                if owed:
                    self._writer.run("VACUUM")
                [(busy, _, _)] = self._writer.run("PRAGMA wal_checkpoint(TRUNCATE)")
                if rewrite and not busy:
                    with self._writer.transaction() as db:
                        db.executemany("DELETE FROM unwiped WHERE key = ?", owed)
                    return
            except UnavailableError as error:
                _log.warning("Deleted text is not yet wiped from the file", extra={"reason": str(error)})
            if not self._timer:
                self._timer = Timer(WIPE_AFTER, self._try, [True])
                self._timer.daemon = True
                self._timer.start()
