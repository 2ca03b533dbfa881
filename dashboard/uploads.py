"""Takes a transcript file as one or more ended conversations."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import count, islice
from pathlib import PureWindowsPath
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from msgspec.structs import replace

from hearout.dashboard.access import admit, team_filter
from hearout.dashboard.bodies import Upload, Uploaded
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.inbox import Naming, posted, submit
from hearout.dashboard.limits import MAX_UPLOADS, read_body
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of
from hearout.models.errors import InputError
from hearout.stream import transcripts
from hearout.stream.events import Kind
from hearout.stream.messages import MAX_NAME, End, Message, Retitle, Utterance, encode
from hearout.stream.stores.base import Store

_CHUNK = 1000
"""Messages sent at a time. Live speech goes between the chunks."""
_STEM = 200

router = APIRouter()


@router.post("/api/uploads", **described(Upload, takes=["application/octet-stream"]))
async def upload(
    request: Request,
    name: Annotated[str, Query(max_length=1024)],
    team: Annotated[str | None, Query(max_length=MAX_NAME)] = None,
    kind: Kind | None = None,
    customer: str | None = None,
    text_column: str | None = None,
    conversation: Annotated[str | None, Query(max_length=MAX_NAME)] = None,
    time_unit: Literal["s", "ms"] | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
) -> Response:
    """The body is the file. Sending the same file again, as after a failure, adds nothing twice."""
    site, grant = site_of(request), await admit(request, "send")
    team = team_filter(grant, team)
    if site.uploads.locked():
        raise Refused(429, f"{MAX_UPLOADS} uploads are in progress. Send this one again in a moment.")
    options = transcripts.ReadOptions(
        kind, customer, text_column, conversation, time_unit, date_order, flags=False
    )
    name = PureWindowsPath(name).name or "upload"
    async with site.uploads:
        data = await read_body(request, transcripts.MAX_BYTES)
        plans = await site.files.run(
            lambda: list(_plan(transcripts.read(data, name, options), name, team, site.store))
        )
        messages = (message for _, planned in plans for message in planned)
        while chunk := list(islice(messages, _CHUNK)):
            await submit(site, grant, chunk)
    return Json(Upload([uploaded for uploaded, _ in plans]))


def _plan(
    conversations: list[list[Message]], name: str, team: str | None, store: Store
) -> Iterator[tuple[Uploaded, list[Message]]]:
    for read in conversations:
        said = {each.id for each in read if isinstance(each, Utterance) and each.final}
        if not said:
            raise InputError(f"{name}: conversation {read[0].conversation!r} has no utterance.")
        owner = team or read[0].team
        id_, titled = _place(read, owner, store)
        messages: list[Message] = [each for each in map(posted, read) if not isinstance(each, Naming)]
        if not titled:  # a person may have changed the names of an earlier upload
            title = name if len(conversations) == 1 else f"{name}: {read[0].conversation}"
            names = [each for each in read if isinstance(each, Naming)]
            begun = 1 + next(at for at, each in enumerate(messages) if isinstance(each, Utterance))
            messages[begun:begun] = [Retitle(conversation=id_, title=title[:MAX_NAME]), *names]
        messages.append(End(conversation=id_))
        yield Uploaded(id_, len(said)), [replace(each, conversation=id_, team=owner) for each in messages]


def _place(messages: list[Message], team: str | None, store: Store) -> tuple[str, bool]:
    """An id that only this content of this team can have, and whether it already has a title."""
    digest = blake2b(encode([team, messages]), digest_size=5).hexdigest()
    stem = f"{messages[0].conversation[:_STEM]}-{digest}"
    for attempt in count(1):
        id_ = stem if attempt == 1 else f"{stem}-{attempt}"
        summary = store.summaries([id_]).get(id_)
        if not summary or (summary.team == team and not summary.deleted):
            break
    return id_, bool(summary and summary.title)
