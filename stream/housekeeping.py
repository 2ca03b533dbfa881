"""The clock that the rules lack: it raises waiting alerts, ends silent conversations and deletes old ones."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from hearout.models.errors import UnavailableError
from hearout.stream.conversation.rules import needs_tick
from hearout.stream.conversation.settings import Settings
from hearout.stream.conversation.state import Summary
from hearout.stream.hub import Hub
from hearout.stream.messages import Delete, Tick
from hearout.stream.stores.base import Query

_BATCH = 500
_RESEND_SECONDS = 60
"""While workers are behind, the same message is not added to the inbox more often than this."""

_log = logging.getLogger(__name__)


class Housekeeper:
    """Its messages change nothing when repeated, so several servers may each run one."""

    def __init__(
        self,
        hub: Hub,
        open_: Callable[[], Sequence[Summary]],
        settings: Settings,
        retention_days: float | None = None,
    ) -> None:
        self._hub, self._open, self._settings, self._days = hub, open_, settings, retention_days
        self._sent: dict[tuple[type, str, int], float] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(1)
            with suppress(UnavailableError):  # readiness tells of it, and the next round tries again
                await self.sweep(time.time())

    async def sweep(self, now: float) -> None:
        self._sent = {key: at for key, at in self._sent.items() if now - at < _RESEND_SECONDS}
        summaries = self._open()
        for at in range(0, len(summaries), _BATCH):
            due = [each for each in summaries[at : at + _BATCH] if needs_tick(each, self._settings, now)]
            await self._send(Tick, due, now)
            await asyncio.sleep(0)
        if self._days is not None:
            await self._expire(now - self._days * 86_400, now)

    async def _expire(self, before: float, now: float) -> None:
        page = await asyncio.to_thread(self._hub.store.find, Query(until=before, limit=_BATCH))
        # With a dependency down, speech that would keep a conversation may be waiting in the inbox.
        if not page.conversations or (await self._hub.health()).problems:
            return
        if count := await self._send(Delete, page.conversations, now):
            _log.info("Conversations passed the retention period.", extra={"deleted": count})

    async def _send(self, kind: type[Tick] | type[Delete], summaries: list[Summary], now: float) -> int:
        keys = [key for each in summaries if (key := (kind, each.id, each.number)) not in self._sent]
        if keys:
            await self._hub.send([kind(conversation=id_) for _, id_, _ in keys])
            self._sent.update(dict.fromkeys(keys, now))
        return len(keys)
