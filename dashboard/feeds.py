"""Takes vendors' own messages, over HTTP and websocket."""

import asyncio
import logging
import re
import time
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response, WebSocket

from hearout.dashboard.access import Grant, admit
from hearout.dashboard.bodies import Accepted, Error
from hearout.dashboard.courier import Courier
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.inbox import submit
from hearout.dashboard.limits import MAX_BATCH, MAX_SMALL_BODY, check_json, read_body
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of
from hearout.models.errors import InputError, UnavailableError
from hearout.stream.events import encode
from hearout.stream.feeds import chatwoot, signatures, vendors
from hearout.stream.feeds.backlog import Webhook
from hearout.stream.feeds.intake import Source
from hearout.stream.feeds.patience import RETRY_SECONDS, patiently
from hearout.stream.feeds.readings import Reading
from hearout.stream.messages import load_json

_PATH = "/api/feeds/{vendor}"
_LINE = re.compile(rb"\S[^\r\n]*")

_log = logging.getLogger(__name__)
router = APIRouter()


@dataclass(frozen=True)
class _Address:
    vendor: str
    conversation: Annotated[str | None, Query(description="Needed by deepgram, aws and assemblyai.")] = None
    stream: Annotated[str | None, Query(description="A new name for each connection to a recogniser.")] = None
    customer: Annotated[str | None, Query(description="The customer's label. Makes a helpdesk chat.")] = None

    def source(self, grant: Grant) -> Source:
        if self.vendor not in vendors.VENDORS:
            raise Refused(404, f"There is no feed {self.vendor!r}. Choose from {', '.join(vendors.VENDORS)}.")
        relayed = vendors.VENDORS[self.vendor].RELAYED
        if relayed and not self.conversation:
            raise InputError(
                f"{self.vendor} never names the conversation. Add ?conversation=ID to the address."
            )
        if self.stream and not relayed:
            raise InputError(f"{self.vendor}'s clock never restarts. Leave `stream` out of the address.")
        return Source(grant.team, relayed, self.conversation, self.customer)

    def readings(self, body: bytes | str) -> list[Reading]:
        data = body.encode() if isinstance(body, str) else body
        readings = [vendors.read(self.vendor, fields) for fields in _values(data)]
        return [replace(each, stream=self.stream) for each in readings] if self.stream else readings


@router.post(_PATH, **described(Accepted, takes=["application/json", "application/x-ndjson"]))
async def post_feed(request: Request, address: Annotated[_Address, Depends()]) -> Response:
    """Takes one of a vendor's messages, a list, or one a line. `accepted` counts the messages they made."""
    if signatures.HEADERS.get(address.vendor, "") in request.headers and _signs(request, address.vendor):
        body = await read_body(request, MAX_SMALL_BODY)  # from a sender who is not yet known
        check_json(body, MAX_SMALL_BODY)
        grant = await _signed(request, address, body)
    else:
        grant = await admit(request, "send")
        body = await read_body(request)
    site, source = site_of(request), address.source(grant)
    readings = await asyncio.to_thread(address.readings, body)
    if address.vendor == "chatwoot":
        courier: Courier = request.app.state.courier
        delivery = request.headers.get(chatwoot.DELIVERY_HEADER, "")
        readings = [chatwoot.delivered(each, delivery) for each in readings]
        return await courier.answer(Webhook(grant.name, source, readings), len(body))
    return Json(Accepted(await site.intake.take(source, readings, partial(submit, site, grant))))


@router.websocket(_PATH)
async def follow_feed(
    socket: WebSocket, address: Annotated[_Address, Depends()], acknowledge: bool = False
) -> None:
    """It sends nothing unasked, because a sender that never reads would in time be stalled.

    A bad first frame means a wrong address, and closes the socket. A later one must not cost the meeting.
    """
    grant = await admit(socket, "send")
    site, source, begun = site_of(socket), address.source(grant), False
    await socket.accept()
    while (frame := await socket.receive())["type"] != "websocket.disconnect":
        answer: Accepted | Error
        try:
            readings = await asyncio.to_thread(
                address.readings, frame.get("text") or frame.get("bytes") or ""
            )
            take = partial(site.intake.take, source, readings, partial(submit, site, grant))
            answer, begun = Accepted(await patiently(take, UnavailableError, RETRY_SECONDS)), True
        except InputError as error:
            if not begun:
                raise
            answer = Error(str(error))
            _log.warning("A feed's frame was left out.", extra={"token": grant.name, "reason": answer.error})
        if acknowledge:
            await socket.send_text(encode(answer).decode())


def _values(body: bytes) -> list[Any]:
    check_json(body)
    try:
        value = load_json(body)
        values = value if isinstance(value, list) else [value]
    except InputError:
        lines = [line[0] for line in islice(_LINE.finditer(body), MAX_BATCH + 1)]
        if len(lines) < 2:
            raise
        values = [load_json(line) for line in lines]
    if len(values) > MAX_BATCH:
        raise Refused(413, f"A body holds at most {MAX_BATCH:,} messages. Split it.")
    return values


def _signs(request: Request, vendor: str) -> bool:
    """With no secret for the vendor, a token may still vouch for its webhook."""
    vouched = "token" in request.query_params or "authorization" in request.headers
    return not vouched or any(each.vendor == vendor for each in site_of(request).setup.feed_secrets)


async def _signed(request: Request, address: _Address, body: bytes) -> Grant:
    secrets = site_of(request).setup.feed_secrets
    try:
        secret = await asyncio.to_thread(
            signatures.signer, address.vendor, request.headers, body, secrets, time.time()
        )
    except signatures.SignatureError as error:
        raise Refused(401, str(error)) from error
    if address.conversation or address.customer:
        raise InputError("A signature does not cover the address. Leave `conversation` and `customer` out.")
    return Grant(f"{secret.vendor} feed of {secret.team or 'no team'}", "send", secret.team)
