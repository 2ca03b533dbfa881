"""A backup's file: gzipped JSON lines. A header comes first, and gzip's checksum guards the whole."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from hearout.models.errors import InputError
from hearout.stream.stores.format import require_readable


class Place(Struct, frozen=True):
    """Where a cluster's workers were. The backup holds all that came before."""

    topic: str
    """Kafka's id for the inbox. One created again has another, and its offsets mean other records."""
    offsets: dict[int, int]


class _Versioned(Struct, frozen=True, tag="hearout backup"):
    format: int
    """The store's format, which also covers this file's."""


class Header(_Versioned, frozen=True):
    made: float
    followers: list[str]
    inbox: Place | None


class Conversation(Struct, frozen=True, tag="conversation"):
    state: bytes
    marks: list[bytes]
    events: list[Raw]
    behind: dict[str, int]


class Table(Struct, frozen=True, tag="table"):
    name: str
    records: dict[str, bytes]


Entry = Conversation | Table

_encode = msgspec.json.Encoder().encode
_entries: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)


def write(path: Path, header: Header, entries: Iterable[Entry]) -> None:
    """The file appears only once it is whole and on disk, and only its owner can read it."""
    try:
        if path.exists():
            raise InputError(f"{path} exists already. Name a new file.")
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600)
            with draft.open("wb") as file:
                with gzip.open(file, "wb", compresslevel=1) as packed:
                    packed.write(_encode(header) + b"\n")
                    packed.writelines(_encode(entry) + b"\n" for entry in entries)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}. Choose another place.") from error


def checked(path: Path) -> Header:
    """Reads the whole file, so that damage is found before anything is restored."""
    with _reading(path) as lines:
        first = lines.readline()
        require_readable(msgspec.json.decode(first, type=_Versioned).format, path)
        header = msgspec.json.decode(first, type=Header)
        for line in lines:
            _entries.decode(line)
    return header


def entries(path: Path) -> Iterator[Entry]:
    with _reading(path) as lines:
        lines.readline()
        yield from map(_entries.decode, lines)


@contextmanager
def _reading(path: Path) -> Iterator[gzip.GzipFile]:
    try:
        with gzip.open(path) as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is damaged, or is not a hearout backup ({error}). Use another.") from error
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
