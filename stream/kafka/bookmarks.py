"""Notices when Redis has lost writes, so that the worker can read them from Kafka again.

Redis keeps a bookmark in each partition of the inbox. It loses its newest writes first, whether to a crash, a
failover or a restored backup, so everything before a bookmark that survived has survived too.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hearout.models.errors import UnavailableError
from hearout.stream.stores.base import Change, Loaded
from hearout.stream.stores.redis import RedisStore

Offsets = dict[int, int]
"""By partition."""


class Span(NamedTuple):
    """Where a fetch began and ended. Transactions leave gaps in offsets, so its records don't say."""

    since: Offsets
    until: Offsets

    @property
    def moved(self) -> Offsets:
        return {partition: at for partition, at in self.until.items() if at != self.since.get(partition)}


class LostWritesError(UnavailableError):
    """Redis no longer has all that this batch builds on."""


class BookmarkedLedger:
    """Serves one batch, which begins at the offsets `since`."""

    def __init__(self, store: RedisStore, topic: str, since: Offsets) -> None:
        self._store, self._topic, self._since = store, topic, since
        self._versions: dict[str, int] = {}
        self.events = store.events

    def load(self, marks: Mapping[str, Sequence[bytes]]) -> dict[str, Loaded]:
        loaded = self._store.load(marks)
        self._versions |= {id_: max(each.version, self._versions.get(id_, 0)) for id_, each in loaded.items()}
        return loaded

    def commit(self, changes: Sequence[Change]) -> set[str]:
        self.reach({})  # a loss after this check makes the changes stale
        stale = self._store.commit(changes)
        self._versions |= {each.summary.id: each.version + 1 for each in changes}
        return stale

    def reach(self, until: Offsets) -> None:
        """Moves the bookmarks, if Redis still has all that came before the batch, and all that it did."""
        if not self._store.move_bookmarks(self._topic, self._since, until, self._versions):
            raise LostWritesError(f"{self._store.place} lacks messages that were acknowledged.")
