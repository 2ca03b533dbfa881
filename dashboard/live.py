"""The websockets that push a conversation's events, and changes to the list."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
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
    with site_of(socket).broadcast.viewing(conversation, grant) as viewer:
        await socket.accept()
        await _until_closed(socket, _send_events(socket, grant, viewer, conversation, int(after)))


@router.websocket("/api/live")
async def follow_list(socket: WebSocket) -> None:
    grant = await admit(socket, "view")
    with site_of(socket).broadcast.watching(grant.team) as watcher:
        await socket.accept()
        await _until_closed(socket, _send_summaries(socket, watcher))


async def _send_events(socket: WebSocket, grant: Grant, viewer: Viewer, conversation: str, sent: int) -> None:
    """Another team's conversation looks just like one that has yet to begin."""
    site = site_of(socket)

    async def stored() -> Frames:
        metrics.CATCH_UPS.inc()
        return await site.catch_ups.run(partial(_stored, site.store, grant, conversation, sent))

    frames = await stored()
    if frames.last < sent:
        raise Refused(409, "`after` is beyond this conversation's last event. Start again from 0.")
    while True:
        if frames.last > sent:
            for count, text in enumerate(frames.texts[sent - frames.last :], 1):
                await socket.send_text(text)
                if not count % _FRAMES_PER_TURN:
                    await asyncio.sleep(0)
            sent = frames.last
        del frames  # it may be the whole history, and the wait may be long
        fresh = await viewer.take()
        frames = fresh if fresh and fresh.last - len(fresh.texts) <= sent else await stored()


def _stored(store: Store, grant: Grant, conversation: str, after: int) -> Frames:
    summary = store.summaries([conversation]).get(conversation)
    if not summary or not grant.reaches(summary.team):
        return Frames(0, [])
    found = store.events(conversation, after) if summary.number > after else []
    last = events.decode(found[-1]).number if found else summary.number
    return Frames(last, [event.decode() for event in found])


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
