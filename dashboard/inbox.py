"""The way in. What is acknowledged here, the engine will take."""

import asyncio
import time
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from hearout.dashboard import metrics
from hearout.dashboard.access import Grant, admit, require, team_filter
from hearout.dashboard.bodies import Accepted
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.limits import MAX_BATCH, check_json, read_body
from hearout.dashboard.schemas import described
from hearout.dashboard.site import Site, site_of
from hearout.models.errors import InputError, UnavailableError
from hearout.stream.conversation.state import Summary
from hearout.stream.engine import refusal
from hearout.stream.messages import (
    Delete,
    End,
    Message,
    Rename,
    Retitle,
    Retract,
    Utterance,
    load_json,
    parse,
)
from hearout.stream.stores.base import Store

Naming = Retitle | Rename
Posted = Utterance | Retract | End | Naming
_PARSED_IN_PLACE = 32 * 1024
"""Bytes that take less time to parse than to hand to a thread."""
_RESERVED_SECONDS = 3600

router = APIRouter()


@router.post("/api/utterances", **described(Accepted, takes=Posted | list[Posted]))
async def post_utterances(request: Request) -> Response:
    """Takes one message or a list, all or nothing. It answers once they would survive a crash."""
    grant = await admit(request, "send")
    body = await read_body(request)
    small = len(body) <= _PARSED_IN_PLACE
    messages = _parse(body, grant) if small else await asyncio.to_thread(_parse, body, grant)
    await submit(site_of(request), grant, messages)
    return Json(Accepted(len(messages)))


async def submit(site: Site, grant: Grant, messages: Sequence[Message]) -> None:
    """Sends them as the grant's team, or refuses them all. Checking the role is the caller's job."""
    if not messages:
        return
    if grant.team:
        messages = [replace(message, team=team_filter(grant, message.team)) for message in messages]
    allowance = site.allowances[grant.name]
    if debt := allowance.debt():  # a socket or an upload was admitted once, and is slowed here
        await asyncio.sleep(debt)
    known = await site.directory.summaries({message.conversation for message in messages})
    unknown = [message for message in messages if message.conversation not in known]
    if begun := _check(site, unknown, known):
        await asyncio.to_thread(_reserve, site.store, begun)
        known |= site.directory.held(each.id for each in begun)
    # Nothing is awaited between the check and the promise, so two teams can't both begin one id.
    with site.directory.promising(_check(site, messages, known)):
        allowance.spend(len(messages))
        await site.hub.send(messages)
    metrics.MESSAGES.inc(len(messages))


def _check(site: Site, messages: Sequence[Message], known: dict[str, Summary]) -> list[Summary]:
    """Refuses what the engine would. Returns the conversations that the messages begin or delete."""
    promised: dict[str, Summary] = {}
    opened: set[str] = set()
    for message in messages:
        id_ = message.conversation
        summary = promised.get(id_) or known.get(id_)
        if not summary and isinstance(message, End | Retract):
            continue  # another server may have taken its speech, and otherwise there is nothing to do
        if reason := refusal(message, summary):
            raise Refused(409 if summary else 404, reason)
        if not summary:
            now = time.time()
            promised[id_] = Summary(id=id_, team=message.team, started=now, updated=now)
        elif isinstance(message, Delete):
            promised[id_] = replace(summary, deleted=True)
        if isinstance(message, Utterance) and not site.directory.is_open(id_):
            opened.add(id_)
    if opened and len(site.directory) + len(opened) > (most := site.setup.limits.max_open):
        raise Refused(
            429,
            f"At most {most:,} conversations may be open. End some, or ask the operator to raise --max-open.",
        )
    return list(promised.values())


def _reserve(store: Store, begun: list[Summary]) -> None:
    """Other servers can't see who began a conversation until a worker has stored it."""
    for summary in begun:
        if not store.claim(f"owner:{summary.id}", summary.team or "", _RESERVED_SECONDS):
            if summary.team is None:  # it may join a team's conversation, but must not get there first
                raise UnavailableError(f"A team is beginning conversation {summary.id!r}. Try again shortly.")
            taken = f"The conversation id {summary.id!r} is in use outside team {summary.team!r}."
            raise Refused(409, f"{taken} Choose another.")


def _parse(body: bytes, grant: Grant) -> list[Message]:
    check_json(body)
    value = load_json(body)
    if not isinstance(value, list):
        return [_permitted(parse(value), grant)]
    if len(value) > MAX_BATCH:
        raise Refused(413, f"A list holds at most {MAX_BATCH:,} messages, not {len(value):,}. Split it.")
    messages: list[Message] = []
    try:
        for fields in value:
            messages.append(_permitted(parse(fields), grant))
    except InputError as error:
        raise InputError(f"Nothing was taken. Item {len(messages)} (counting from 0): {error}") from error
    return messages


def _permitted(message: Message, grant: Grant) -> Message:
    if isinstance(message, Naming):
        require(grant, "edit")
    return posted(message)


def posted(message: Message) -> Message:
    """Checks a message whose type the client chose."""
    if not isinstance(message, Posted):
        kind = type(message).__name__.lower()
        raise InputError(f"The `type` {kind!r} is not taken here. Use its route under /api/conversations/.")
    return message
