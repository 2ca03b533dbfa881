"""Reads conversations: the list, the document, events, exports and "Why?"."""

import asyncio
import re
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from msgspec import Raw

from hearout.dashboard.access import admit, reach, team_filter
from hearout.dashboard.bodies import Listing
from hearout.dashboard.directory import EVERY
from hearout.dashboard.documents import Chat, Meeting
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.paths import CONVERSATION
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of
from hearout.stream import events, exports
from hearout.stream.conversation.state import Summary
from hearout.stream.document import Document
from hearout.stream.explanation import Explanation, explain
from hearout.stream.messages import MAX_NAME
from hearout.stream.stores import base

router = APIRouter()


@router.get("/api/conversations", **described(Listing))
async def list_conversations(
    request: Request,
    kind: events.Kind | None = None,
    ended: bool | None = None,
    team: str | None = None,
    search: Annotated[str | None, Query(max_length=MAX_NAME)] = None,
    offset: Annotated[int, Query(ge=0, le=EVERY)] = 0,
    limit: Annotated[int, Query(ge=0, le=1000)] = 50,
) -> Response:
    """The most recently updated first. `search` finds words in ids, titles, decisions and action items."""
    team = team_filter(await admit(request, "view"), team)
    query = base.Query(team, kind, ended, search, offset=offset, limit=limit)
    return Json(await asyncio.to_thread(site_of(request).store.find, query))


@router.get(CONVERSATION, **described(Meeting | Chat))
async def get_document(request: Request, conversation: str) -> Response:
    """The document that `hearout analyze --json` prints, with people's edits."""
    document = await _document(request, conversation)
    return await site_of(request).aside(lambda: Json(document.as_json()))


@router.get(CONVERSATION + "/summary", **described(Summary))
async def get_summary(request: Request, conversation: str) -> Response:
    """Its row in the list."""
    return Json(await reach(request, await admit(request, "view"), conversation))


@router.get(CONVERSATION + "/events", **described(list[events.Event]))
async def get_events(
    request: Request, conversation: str, after: Annotated[int, Query(ge=0, le=2**53)] = 0
) -> Response:
    """Its events beyond a number, in order."""
    grant = await admit(request, "view")
    if not (await reach(request, grant, conversation)).number and grant.team:
        return Json([])  # its owner is not certain until the engine has begun it
    store = site_of(request).store
    return await asyncio.to_thread(lambda: Json(list(map(Raw, store.events(conversation, after)))))


@router.get(CONVERSATION + "/export/{format}", **described(["*/*"]))
async def export(request: Request, conversation: str, format: str) -> Response:
    """Minutes, tables or training data, as a download."""
    document = await _document(request, conversation)
    made = await site_of(request).aside(lambda: exports.export(document, format))
    return download(made.content, made.media_type, document.about.title or conversation, made.extension)


@router.get(CONVERSATION + "/cards/{card:encoded}/why", **described(Explanation))
async def why(request: Request, conversation: str, card: str) -> Response:
    """How much each word weighed, from -1 (against the card) to 1 (for it)."""
    site, document = site_of(request), await _document(request, conversation)
    if card not in document.cards:
        raise Refused(404, f"There is no card {card!r}. The model may have withdrawn it.")
    return Json(await site.aside(lambda: explain(document, document.cards[card], site.setup.predictor())))


def download(content: bytes, media_type: str, title: str, extension: str) -> Response:
    stem = re.sub(r"\W+", "-", title)[:60].strip("-") or "conversation"
    name = f"{stem}.{extension}"
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


async def _document(request: Request, conversation: str) -> Document:
    site, grant = site_of(request), await admit(request, "view")
    await reach(request, grant, conversation)
    document = await site.aside(lambda: Document(map(events.decode, site.store.events(conversation))))
    if not document.number:
        raise Refused(404, f"Conversation {conversation!r} is still in the inbox. Ask again in a moment.")
    if document.deleted or not grant.reaches(document.about.team):
        raise Refused(404, f"There is no conversation {conversation!r}.")
    return document
