"""Every meeting that a person has corrected, as one file for `hearout train`."""

from collections.abc import AsyncIterator
from functools import partial

from fastapi import APIRouter, Request, Response
from starlette.responses import StreamingResponse

from hearout.dashboard.access import admit, team_filter
from hearout.dashboard.conversations import attachment
from hearout.dashboard.directory import EVERY
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of
from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.exports import training
from hearout.stream.stores.base import Query, Store

_JSON_LINES = "application/x-ndjson"

router = APIRouter()


@router.get("/api/corrections", **described([_JSON_LINES]))
async def corrections(request: Request, team: str | None = None) -> Response:
    """A line for each meeting in which a person confirmed, edited, dismissed or made a card."""
    site = site_of(request)
    query = Query(team_filter(await admit(request, "view"), team), "meeting", limit=EVERY)
    meetings = await site.reads.run(lambda: [each.id for each in site.store.find(query).conversations])

    async def lines() -> AsyncIterator[bytes]:
        for id_ in meetings:
            if line := await site.reads.run(partial(_line, site.store, id_)):
                yield line

    return StreamingResponse(lines(), media_type=_JSON_LINES, headers=attachment("corrections", "jsonl"))


def _line(store: Store, conversation: str) -> bytes | None:
    document = Document(map(events.decode, store.events(conversation)))
    corrected = document.about.kind == "meeting" and any(card.locked for card in document.cards.values())
    return training.write(document) if corrected else None
