"""The new bytes of a growing file or a pipe."""

import os
import queue
import threading
from pathlib import Path

from hearout.models.errors import InputError
from hearout.stream.transcripts import MAX_BYTES

_OVERLAP = 4096


class Replaced(Exception):
    """The file no longer holds what was read. The next read starts from its beginning."""


class FileTail:
    """Opens the file for each read, so that it may be late, rotated or saved over."""

    finished = False

    def __init__(self, path: Path) -> None:
        self._path, self._offset, self._last = path, 0, b""

    def read(self) -> bytes:
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset - len(self._last))
                data = file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise InputError(f"{self._path}: {error.strerror}.") from error
        if not data.startswith(self._last):
            self._offset, self._last = 0, b""
            raise Replaced
        new = data[len(self._last) :]
        self._offset, self._last = self._offset + len(new), data[-_OVERLAP:]
        return new


class PipeTail:
    def __init__(self, descriptor: int) -> None:
        self.finished = False
        self._chunks: queue.Queue[bytes] = queue.Queue(1024)
        threading.Thread(target=self._pump, args=[descriptor], daemon=True).start()

    def read(self) -> bytes:
        chunks = [self._chunks.get() for _ in range(self._chunks.qsize())]
        self.finished = self.finished or b"" in chunks
        return b"".join(chunks)

    def _pump(self, descriptor: int) -> None:
        try:
            while chunk := os.read(descriptor, 65536):
                self._chunks.put(chunk)
        finally:
            self._chunks.put(b"")
