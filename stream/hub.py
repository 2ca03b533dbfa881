"""What the server needs of either shape: a way in, the store, and word of each change."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Protocol

from hearout.stream.conversation.state import Summary
from hearout.stream.messages import Message
from hearout.stream.stores.base import Store


@dataclass(frozen=True)
class Notice:
    """One commit. Its events, as JSON, are numbered consecutively up to `summary.number`."""

    summary: Summary
    events: list[bytes]


@dataclass(frozen=True)
class Health:
    problems: list[str] = field(default_factory=list)
    """Why the hub is not ready. Empty when it is."""
    lag: int = 0
    """Messages in the inbox that no engine has handled yet."""


Listener = Callable[[Notice | None], None]
"""Called on the event loop. None says that notices may have been missed, so the store must be read."""


class Hub(Protocol):
    store: Store

    def running(self, listener: Listener) -> AbstractAsyncContextManager[None]: ...

    async def send(self, messages: Sequence[Message]) -> None:
        """Returns once the messages would survive a crash, in their order.

        Raises `UnavailableError` when a dependency is down or the inbox is full, and the sender should retry.
        """

    async def health(self) -> Health: ...
