"""What the engine and the server need of a store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from hearout.stream.conversation.state import Summary
from hearout.stream.events import Event, Kind


@dataclass(frozen=True)
class Loaded:
    version: int = 0
    """How many commits the conversation has had."""
    state: bytes | None = None
    marks: set[bytes] = field(default_factory=set)
    """Those of the marks asked about that it has."""


@dataclass(frozen=True)
class Change:
    """All that one batch did to one conversation. If `summary.deleted`, it replaces all that was kept.

    Until a conversation has its first event, it does not exist for anything but `load`.
    """

    version: int
    """The version that was loaded. If the store's differs, another writer got there first."""
    state: bytes
    summary: Summary
    marks: list[bytes]
    """Short digests that record which messages and utterance ids have been seen."""
    events: list[Event]


class Ledger(Protocol):
    """Each method raises `UnavailableError` when the store is out of reach or full."""

    def load(self, marks: Mapping[str, Sequence[bytes]]) -> dict[str, Loaded]:
        """Each named conversation, and which of the given marks it has."""

    def commit(self, changes: Sequence[Change]) -> set[str]:
        """Stores each change whole and durably, or not at all. Returns the conversations that were stale."""

    def events(self, conversation: str, after: int = 0) -> list[bytes]:
        """Its events beyond a number, in order, as JSON."""


@dataclass(frozen=True)
class Query:
    """Picks conversations that are not deleted. A field left at None picks them all."""

    team: str | None = None
    kind: Kind | None = None
    ended: bool | None = None
    search: str | None = None
    """Plain words, each of which begins a word of the id, the title, a decision or an action item."""
    since: float | None = None
    until: float | None = None
    """Bounds on `updated`."""
    offset: int = 0
    limit: int = 50


@dataclass(frozen=True)
class Page:
    conversations: list[Summary]
    """The most recently updated first."""
    total: int


@dataclass(frozen=True)
class Kept:
    """All that is stored of one conversation, read at one instant."""

    state: bytes
    marks: list[bytes]
    events: list[bytes]
    behind: dict[str, int]
    """The last event handled by each follower that is behind."""


def table_of(conversation: str) -> str:
    """The table of records that is deleted with a conversation."""
    return f"conversation:{conversation}"


class Store(Ledger, Protocol):
    """A ledger that a server can also list and follow. Its methods block, and any thread may call them."""

    def summaries(self, conversations: Sequence[str]) -> dict[str, Summary]:
        """Those of the named conversations that exist, deleted ones included."""

    def find(self, query: Query) -> Page: ...

    def everything(self) -> Iterator[Kept]:
        """Each conversation once, deleted ones included."""

    def followers(self) -> list[str]: ...

    def follow(self, follower: str) -> None:
        """From now on, and across restarts, each commit leaves this follower behind until it advances."""

    def behind(self, follower: str, limit: int) -> dict[str, int]:
        """Conversations with events that the follower has yet to handle, and the last number that it has."""

    def advance(self, follower: str, handled: Mapping[str, int]) -> None:
        """Records the last event of each conversation that the follower has handled."""

    def tables(self) -> list[str]:
        """The names of the tables that have records."""

    def records(self, table: str) -> dict[str, bytes]:
        """A small table kept beside the conversations, such as the access tokens."""

    def put(self, table: str, key: str, value: bytes | None) -> None:
        """Sets a record durably, or with None removes it."""

    def claim(self, name: str, holder: str, seconds: float) -> bool:
        """Takes or renews a lease, or with 0 seconds gives it up. False while another server holds it."""

    def close(self) -> None: ...
