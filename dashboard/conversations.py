"""Reads conversations: the list, the document, events, exports and "Why?"."""

import re
from collections.abc import Callable
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from msgspec import Raw

from hearout.dashboard.access import admit, reach, team_filter
from hearout.dashboard.bodies import Listing
from hearout.dashboard.directory import EVERY
from hearout.dashboard.documents import Chat, Meeting
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.lanes import Lane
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
    site, team = site_of(request), team_filter(await admit(request, "view"), team)
    query = base.Query(team, kind, ended, search, offset=offset, limit=limit)
    return await site.reads.run(lambda: Json(site.store.find(query)))


@router.get(CONVERSATION, **described(Meeting | Chat))
async def get_document(request: Request, conversation: str) -> Response:
    """The document that `hearout analyze --json` prints, with people's edits."""
    return await _answer(request, conversation, site_of(request).reads, lambda found: Json(found.as_json()))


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
    site = site_of(request)
    return await site.reads.run(lambda: Json(list(map(Raw, site.store.events(conversation, after)))))


@router.get(CONVERSATION + "/export/{format}", **described(["*/*"]))
async def export(request: Request, conversation: str, format: str) -> Response:
    """Minutes, tables or training data, as a download."""

    def write(document: Document) -> Response:
        made = exports.export(document, format)
        headers = attachment(document.about.title or conversation, made.extension)
        return Response(made.content, media_type=made.media_type, headers=headers)

    return await _answer(request, conversation, site_of(request).reads, write)


@router.get(CONVERSATION + "/cards/{card:encoded}/why", **described(Explanation))
async def why(request: Request, conversation: str, card: str) -> Response:
    """How much each word weighed, from -1 (against the card) to 1 (for it)."""
    site = site_of(request)

    def weigh(document: Document) -> Response:
        if card not in document.cards:
            raise Refused(404, f"There is no card {card!r}. The model may have withdrawn it.")
        return Json(explain(document, document.cards[card], site.setup.predictor()))

    return await _answer(request, conversation, site.explanations, weigh)


def attachment(title: str, extension: str) -> dict[str, str]:
    stem = re.sub(r"\W+", "-", title)[:60].strip("-") or "conversation"
    name = f"{stem}.{extension}"
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    return {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"}


async def _answer(
    request: Request, conversation: str, lane: Lane, show: Callable[[Document], Response]
) -> Response:
    """Reads and shows in one piece of work, so that a request holds no document while it waits."""
    store, grant = site_of(request).store, await admit(request, "view")
    await reach(request, grant, conversation)

    def work() -> Response:
        document = Document(map(events.decode, store.events(conversation)))
        if not document.number:
            raise Refused(404, f"Conversation {conversation!r} is still in the inbox. Ask again in a moment.")
        if document.deleted or not grant.reaches(document.about.team):
            raise Refused(404, f"There is no conversation {conversation!r}.")
        return show(document)

    return await lane.run(work)
