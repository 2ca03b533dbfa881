"""Copies a store into a backup while it is in use, and a backup into an empty store."""

import time
from collections.abc import Iterator
from pathlib import Path

from msgspec import Raw

from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.backups import archive
from hearout.stream.backups.archive import Conversation, Entry, Header, Place, Table
from hearout.stream.conversation import state
from hearout.stream.stores.base import Change, Query, Store
from hearout.stream.stores.format import FORMAT

_EVENTS_PER_COMMIT = 5000
_UNFINISHED = "unfinished restore"


def save(store: Store, path: Path, inbox: Place | None) -> None:
    archive.write(path, Header(FORMAT, time.time(), store.followers(), inbox), _entries(store))


def restore(store: Store, path: Path, header: Header) -> None:
    """If it is cut short, repeat it. It passes over the conversations that it has already restored."""
    name = repr(header.made)
    if name not in store.records(_UNFINISHED) and store.find(Query(limit=1)).total:
        raise InputError(
            "This store has conversations, and a restore never replaces any. "
            "Name an empty --data folder, or an empty Redis database."
        )
    store.put(_UNFINISHED, name, b"begun")
    for follower in header.followers:
        store.follow(follower)
    batch: list[Conversation] = []
    size = 0
    for entry in archive.entries(path):
        if isinstance(entry, Table):
            for key, value in entry.records.items():
                store.put(entry.name, key, value)
            continue
        batch.append(entry)
        if (size := size + len(entry.events)) >= _EVENTS_PER_COMMIT:
            _commit(store, batch, header.followers)
            batch, size = [], 0
    _commit(store, batch, header.followers)
    store.put(_UNFINISHED, name, None)


def _entries(store: Store) -> Iterator[Entry]:
    for kept in store.everything():
        yield Conversation(kept.state, kept.marks, list(map(Raw, kept.events)), kept.behind)
    for name in store.tables():
        yield Table(name, store.records(name))


def _commit(store: Store, batch: list[Conversation], followers: list[str]) -> None:
    """A commit leaves every follower at the start, so each is then moved to where it was."""
    changes = [
        Change(
            0, each.state, state.decode(each.state).summary, each.marks, list(map(events.decode, each.events))
        )
        for each in batch
    ]
    store.commit(changes)
    for follower in followers:
        reached = {
            change.summary.id: each.behind.get(follower, change.summary.number)
            for each, change in zip(batch, changes, strict=True)
        }
        store.advance(follower, reached)
