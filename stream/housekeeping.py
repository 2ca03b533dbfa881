"""The clock that the rules lack: it raises waiting alerts, ends silent conversations and deletes old ones."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from hearout.models.errors import HearoutError
from hearout.stream.conversation.rules import needs_tick
from hearout.stream.conversation.settings import Settings
from hearout.stream.conversation.state import Summary
from hearout.stream.hub import Hub
from hearout.stream.messages import Delete, Message, Tick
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
        self._sent: dict[tuple[Message, int], float] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(1)
            with suppress(HearoutError):  # the hub tells of it, and the next round tries again
                await self.sweep(time.time())

    async def sweep(self, now: float) -> None:
        self._sent = {key: at for key, at in self._sent.items() if now - at < _RESEND_SECONDS}
        summaries = self._open()
        for at in range(0, len(summaries), _BATCH):
            due = [each for each in summaries[at : at + _BATCH] if needs_tick(each, self._settings, now)]
            await self._send([(Tick(conversation=each.id), each.number) for each in due], now)
            await asyncio.sleep(0)
        if self._days is not None and (before := now - self._days * 86_400) > 0:
            await self._expire(before, now)

    async def _expire(self, before: float, now: float) -> None:
        page = await asyncio.to_thread(self._hub.store.find, Query(until=before, limit=_BATCH))
        # Speech may be waiting in the inbox, so the engine has the last word on the silence.
        due = [
            (Delete(conversation=each.id, silent_since=each.updated), each.number)
            for each in page.conversations
        ]
        if count := await self._send(due, now):
            _log.info("Conversations passed the retention period.", extra={"count": count})

    async def _send(self, due: Sequence[tuple[Message, int]], now: float) -> int:
        """Each message comes with the number of the event that its conversation had reached."""
        if fresh := [each for each in due if each not in self._sent]:
            await self._hub.send([message for message, _ in fresh])
            self._sent.update(dict.fromkeys(fresh, now))
        return len(fresh)
