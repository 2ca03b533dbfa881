"""People's changes. Each goes through the inbox like speech, so a conversation keeps its one writer."""

import logging
import re

from fastapi import APIRouter, Request, Response
from msgspec import Struct, json
from msgspec.structs import asdict, replace

from hearout.dashboard import bodies
from hearout.dashboard.access import Grant, admit, reach
from hearout.dashboard.bodies import Accepted
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.inbox import submit
from hearout.dashboard.paths import CONVERSATION
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of
from hearout.dashboard.tokens import Role
from hearout.models.errors import InputError
from hearout.stream import messages
from hearout.stream.events import Card

MAX_CARD_TEXT = 10_000
_CARD = CONVERSATION + "/cards/{card:encoded}"
_MODELS_ID = re.compile(r"[daq]\d+")

router = APIRouter()


class _Named(Struct, gc=False):
    id: str


class _Mention(Struct, gc=False):
    """Only the ids in an event, which are far quicker to decode than all of it."""

    utterance: _Named | None = None
    card: _Named | None = None


_decode_mention = json.Decoder(_Mention).decode


@router.delete(CONVERSATION, **described(Accepted))
async def delete(request: Request, conversation: str) -> Response:
    """Removes it for good. Its id can't be used again."""
    grant = await _allow(request, "admin", conversation)
    response = await _send(request, grant, messages.Delete(conversation=conversation))
    logging.getLogger(__name__).info("A conversation was deleted.", extra={"token": grant.name})
    return response


@router.post(CONVERSATION + "/end", **described(Accepted))
async def end(request: Request, conversation: str) -> Response:
    """Settles its scores. More speech reopens it."""
    grant = await _allow(request, "send", conversation)
    return await _send(request, grant, messages.End(conversation=conversation))


@router.put(CONVERSATION + "/title", **described(Accepted, takes=bodies.Title))
async def retitle(request: Request, conversation: str) -> Response:
    grant, body = await _allow(request, "edit", conversation), await bodies.read(request, bodies.Title)
    return await _send(request, grant, messages.Retitle(conversation=conversation, title=body.title))


@router.put(CONVERSATION + "/speakers", **described(Accepted, takes=bodies.Speaker))
async def rename(request: Request, conversation: str) -> Response:
    """Shows a speaker's label as a name. Giving two labels one name merges them."""
    grant, body = await _allow(request, "edit", conversation), await bodies.read(request, bodies.Speaker)
    message = messages.Rename(conversation=conversation, speaker=body.speaker, name=body.name)
    return await _send(request, grant, message)


@router.put(_CARD, **described(Accepted, takes=bodies.EditedCard))
async def put_card(request: Request, conversation: str, card: str) -> Response:
    """Confirms, edits, dismisses or makes a card. Unless `locked` is false, the model leaves it alone."""
    grant = await admit(request, "edit")
    if (await reach(request, grant, conversation)).kind != "meeting":
        raise InputError("A helpdesk chat has no cards. They belong to meetings.")
    body = await bodies.read(request, bodies.EditedCard)
    wanted = Card(**asdict(replace(body, id=body.id or card)))
    _check(wanted, card)
    site = site_of(request)
    await site.reads.run(lambda: _check_place(wanted, site.store.events(conversation)))
    return await _send(request, grant, messages.Edit(conversation=conversation, card=wanted))


@router.delete(_CARD, **described(Accepted))
async def discard_card(request: Request, conversation: str, card: str) -> Response:
    """Removes a card that a person made. To be rid of one of the model's, dismiss it."""
    grant = await _allow(request, "edit", conversation)
    if _MODELS_ID.fullmatch(card):
        raise InputError(f"The model would draw {card!r} again. PUT it with the status dismissed.")
    _check_id(card)
    return await _send(request, grant, messages.Discard(conversation=conversation, card=card))


@router.post(CONVERSATION + "/alerts/{alert:encoded}/acknowledge", **described(Accepted))
async def acknowledge(request: Request, conversation: str, alert: str) -> Response:
    grant = await admit(request, "edit")
    if all(each.id != alert for each in (await reach(request, grant, conversation)).alerts):
        raise Refused(404, f"There is no alert {alert!r}. It may have cleared.")
    return await _send(request, grant, messages.Acknowledge(conversation=conversation, alert=alert))


async def _allow(request: Request, role: Role, conversation: str) -> Grant:
    grant = await admit(request, role)
    await reach(request, grant, conversation)
    return grant


async def _send(request: Request, grant: Grant, message: messages.Message) -> Response:
    await submit(site_of(request), grant, [message])
    return Json(Accepted(1))


def _check_id(card: str) -> None:
    if len(card) > messages.MAX_NAME:
        raise InputError(f"A card's `id` has at most {messages.MAX_NAME} characters.")


def _check(card: Card, id_: str) -> None:
    _check_id(id_)
    if card.id != id_:
        raise InputError("The card's `id` differs from the one in the path. Make them the same.")
    if not card.text.strip():
        raise InputError("The card's `text` is empty.")
    if not 0 <= card.confidence <= 1:
        raise InputError("The card's `confidence` must be from 0 to 1.")
    if not 0 <= (card.start or 0) <= 1e11:
        raise InputError("The card's `start` must be seconds from the conversation's start.")
    for field in ("text", "question", "owner", "due"):
        if len(getattr(card, field) or "") > MAX_CARD_TEXT:
            raise InputError(f"The card's `{field}` is over {MAX_CARD_TEXT:,} characters. Shorten it.")


def _check_place(card: Card, stored: list[bytes]) -> None:
    """What the conversation once held is allowed too, since speech goes on while a person edits."""
    history = list(map(_decode_mention, stored))
    issued = (event.card.id for event in history if event.card)
    if _MODELS_ID.fullmatch(card.id) and card.id not in issued:
        raise InputError(f"Ids such as {card.id!r} are the model's. Give a new card another, such as a UUID.")
    said = {event.utterance.id for event in history if event.utterance}
    for field in ("anchor", "issue", "resolution", "agreement", "restated", "utterances"):
        ids = [card.anchor] if field == "anchor" else getattr(card, field)
        if unknown := [id_ for id_ in ids if id_ not in said]:
            raise InputError(f"The card's `{field}` names {unknown[0]!r}, which is no utterance's id.")
