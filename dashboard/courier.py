"""Brings Chatwoot's webhooks to the inbox. Chatwoot waits 5 s for an answer, and never sends one again."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from starlette.responses import Response

from hearout.dashboard.access import Grant
from hearout.dashboard.bodies import Accepted
from hearout.dashboard.errors import Json, refused
from hearout.dashboard.inbox import submit
from hearout.dashboard.site import Site
from hearout.models.errors import HearoutError, UnavailableError
from hearout.stream.feeds.backlog import Backlog, Chat, Webhook
from hearout.stream.feeds.patience import RETRY_SECONDS, patiently

T = TypeVar("T")

_STEP_SECONDS = 2
_HELD_BYTES = 64 * 2**20
_TASK_BYTES = 32 * 2**10

_log = logging.getLogger(__name__)


class Courier:
    def __init__(self, site: Site) -> None:
        self._site, self._backlog = site, Backlog(site.store)
        self._held: dict[asyncio.Task[Any], int] = {}
        """Work that may outlast its request, and the size of each."""

    async def answer(self, webhook: Webhook, size: int) -> Response:
        """200 once it is in the inbox, or else 202 once it is in the backlog, or else 503."""
        if sum(self._held.values()) > _HELD_BYTES:
            raise UnavailableError("Too many webhooks are waiting for the store. GET /api/status says why.")
        if not webhook.chats() & self._backlog.chats:  # or an edit could overtake an earlier one
            taking = await self._briefly(self._take(webhook), size)
            if taking.done():
                with suppress(UnavailableError):
                    return Json(Accepted(taking.result()))
        add = partial(asyncio.to_thread, self._backlog.add, webhook)
        adding = await self._briefly(patiently(add, UnavailableError, RETRY_SECONDS), size)
        if not adding.done():
            adding.add_done_callback(_report)
            raise UnavailableError("The webhook could not be stored in time. Send it again.")
        adding.result()
        return Json(Accepted(0), 202)

    async def run(self) -> None:
        """Empties the backlog, whichever server filled it. A webhook that two servers take counts once."""
        while True:
            moved = False
            with suppress(UnavailableError):
                moved = not (await self._site.hub.health()).problems and await self._forward()
            await asyncio.sleep(0 if moved else 1)

    async def _forward(self) -> bool:
        """Whether any webhook left the backlog. One that must wait holds up only its own chat."""
        stuck: set[Chat] = set()
        moved = False
        for webhook in await asyncio.to_thread(self._backlog.waiting):
            if webhook.chats() & stuck or not await self._settled(webhook):
                stuck |= webhook.chats()
            else:
                await asyncio.to_thread(self._backlog.remove, webhook)
                moved = True
        return moved

    async def _settled(self, webhook: Webhook) -> bool:
        """True once the inbox has it, or never will."""
        try:
            await self._take(webhook)
        except HearoutError as error:
            if refused(error).status in (429, 503):
                return False
            _log.warning(
                "A waiting webhook was refused.", extra={"token": webhook.sender, "reason": str(error)}
            )
        except Exception:
            _log.exception("A waiting webhook met a fault, and is kept.")
            return False
        return True

    async def _take(self, webhook: Webhook) -> int:
        site, grant = self._site, Grant(webhook.sender, "send", webhook.source.team)
        return await site.intake.take(webhook.source, webhook.readings, partial(submit, site, grant))

    async def _briefly(self, work: Coroutine[Any, Any, T], size: int) -> asyncio.Task[T]:
        """Returns when the work is done, or has taken too long. It then goes on."""
        task = asyncio.create_task(work)
        self._held[task] = size + _TASK_BYTES
        task.add_done_callback(self._release)
        await asyncio.wait([task], timeout=_STEP_SECONDS)
        return task

    def _release(self, task: asyncio.Task[Any]) -> None:
        del self._held[task]
        if not task.cancelled():
            task.exception()  # or asyncio logs a late failure, which the backlog makes good


def _report(task: asyncio.Task[None]) -> None:
    if cause := "The server stopped." if task.cancelled() else task.exception():
        _log.error("A Chatwoot webhook was refused with 503, and could not be stored later. %s", cause)
