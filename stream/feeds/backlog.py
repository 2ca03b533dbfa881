"""Webhooks that were acknowledged while the inbox could not take them. They wait in the store."""

import time
from dataclasses import dataclass, field
from uuid import uuid4

import msgspec

from hearout.models.errors import UnavailableError
from hearout.stream.feeds.intake import Source
from hearout.stream.feeds.readings import Reading
from hearout.stream.stores.base import Store

TABLE = "feed backlog"
MAX_BYTES = 64 * 2**20

Chat = tuple[str | None, str | None]


@dataclass(frozen=True)
class Webhook:
    sender: str
    """The name of its token, or of the secret that signed it."""
    source: Source
    readings: list[Reading]
    key: str = field(default_factory=lambda: f"{time.time_ns():020}-{uuid4().hex}")
    """Sorts by arrival."""

    def chats(self) -> set[Chat]:
        names = (self.source.conversation or each.alias for each in self.readings)
        return {(self.source.team, name) for name in names if name}


class Backlog:
    """Shared by a cluster's servers. Its methods block, and raise `UnavailableError` as the store does."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._bytes = 0
        self.chats: set[Chat] = set()
        """Those with a webhook waiting, at the last reading or by this server's hand since."""

    def add(self, webhook: Webhook) -> None:
        record = msgspec.json.encode(webhook)
        if self._bytes + len(record) > MAX_BYTES:
            raise UnavailableError("Too many webhooks are waiting for the inbox. GET /api/status says why.")
        self._store.put(TABLE, webhook.key, record)
        self._bytes += len(record)
        self.chats |= webhook.chats()

    def waiting(self) -> list[Webhook]:
        """Oldest first."""
        records = self._store.records(TABLE)
        webhooks = [msgspec.json.decode(records[key], type=Webhook) for key in sorted(records)]
        self._bytes = sum(map(len, records.values()))
        self.chats = {chat for webhook in webhooks for chat in webhook.chats()}
        return webhooks

    def remove(self, webhook: Webhook) -> None:
        self._store.put(TABLE, webhook.key, None)
