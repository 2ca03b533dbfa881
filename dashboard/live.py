"""The websockets that push a conversation's events, and changes to the list."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from hearout.dashboard import metrics
from hearout.dashboard.access import Grant, admit
from hearout.dashboard.broadcast import Frames, Viewer, Watcher
from hearout.dashboard.errors import Refused
from hearout.dashboard.paths import CONVERSATION
from hearout.dashboard.site import site_of
from hearout.models.errors import InputError, UnavailableError
from hearout.stream import events
from hearout.stream.stores.base import Store

_FRAMES_PER_TURN = 32
"""A send that finds room does not yield, so a long catch-up must."""

router = APIRouter()


@router.websocket(CONVERSATION + "/live")
async def follow_conversation(socket: WebSocket, conversation: str, after: str = "0") -> None:
    grant = await admit(socket, "view")
    if not after.isdecimal() or len(after) > 15:
        raise InputError("`after` must be the number of the last event that you have, or 0.")
    with site_of(socket).broadcast.viewing(conversation) as viewer:
        await socket.accept()
        await _until_closed(socket, _send_events(socket, grant, viewer, conversation, int(after)))


@router.websocket("/api/live")
async def follow_list(socket: WebSocket) -> None:
    grant = await admit(socket, "view")
    with site_of(socket).broadcast.watching(grant.team) as watcher:
        await socket.accept()
        await _until_closed(socket, _send_summaries(socket, watcher))


async def _send_events(socket: WebSocket, grant: Grant, viewer: Viewer, conversation: str, sent: int) -> None:
    while True:
        frames = await viewer.take()
        if frames is None or frames.last - len(frames.texts) > sent:
            metrics.CATCH_UPS.inc()
            frames = await asyncio.to_thread(_stored, site_of(socket).store, conversation, sent)
        if frames is None:
            continue
        if not grant.reaches(frames.team):
            raise Refused(403, "This conversation is out of this token's reach.")
        if frames.last > sent:
            for count, text in enumerate(frames.texts[sent - frames.last :], 1):
                await socket.send_text(text)
                if not count % _FRAMES_PER_TURN:
                    await asyncio.sleep(0)
            sent = frames.last


def _stored(store: Store, conversation: str, after: int) -> Frames | None:
    if not (summary := store.summaries([conversation]).get(conversation)):
        return None
    found = store.events(conversation, after) if summary.number > after else []
    last = events.decode(found[-1]).number if found else after
    return Frames(summary.team, last, [event.decode() for event in found])


async def _send_summaries(socket: WebSocket, watcher: Watcher) -> None:
    while changed := await watcher.take():
        await socket.send_text(changed)
    raise UnavailableError("Changes were missed. Reconnect, and read the list again.")


async def _until_closed(socket: WebSocket, sending: Coroutine[Any, Any, None]) -> None:
    async def listen() -> None:
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass

    tasks = [asyncio.create_task(sending), asyncio.create_task(listen())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        with suppress(WebSocketDisconnect):
            for task in done:
                task.result()
    finally:
        for task in tasks:
            task.cancel()
