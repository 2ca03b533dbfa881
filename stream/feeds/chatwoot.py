"""Chatwoot's webhooks."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from msgspec import Struct, convert, json

from hearout.models.labels import Role
from hearout.stream.feeds.memory import digest
from hearout.stream.feeds.readings import Reading, Segment, unix

RELAYED = False
DELIVERY_HEADER = "x-chatwoot-delivery"

_ROLES: dict[str | int, Role] = {
    "incoming": "customer",
    "outgoing": "helpdesk",
    "template": "helpdesk",
    0: "customer",
    1: "helpdesk",
    3: "helpdesk",
}
_CREATED, _UPDATED, _DELETED = range(3)


class _Numbered(Struct):
    id: int


class _Sender(Struct):
    name: str | None = None


class _Message(Struct):
    id: int
    message_type: str | int
    created_at: str | float
    account: _Numbered
    conversation: _Numbered
    content: str | None = None
    content_attributes: dict[str, Any] | None = None
    private: bool = False
    sender: _Sender | None = None


class _Copy(Struct):
    id: int = 0
    account_id: int | None = None


class _Conversation(Struct):
    id: int
    status: str
    account: _Numbered | None = None
    messages: list[_Copy] = []


class _Event(Struct):
    event: str


def recognises(fields: Mapping[str, Any]) -> bool:
    return str(fields.get("event")).startswith(("message_", "conversation_")) and "id" in fields


def read(fields: Mapping[str, Any]) -> Reading:
    match convert(fields, _Event).event:
        case "message_created":
            return _message(convert(fields, _Message), _CREATED)
        case "message_updated":
            # An edit has no time of its own, but the copy of the conversation that comes with it has.
            stamp = digest(json.encode(fields, order="sorted"))
            return replace(_message(convert(fields, _Message), _UPDATED), stamp=stamp)
        case "conversation_status_changed" | "conversation_resolved":
            return _status(convert(fields, _Conversation))
    return Reading()


def delivered(reading: Reading, delivery: str) -> Reading:
    """Chatwoot's id for a delivery tells apart two edits whose bodies are the same."""
    return replace(reading, stamp=reading.stamp and reading.stamp + delivery)


def _message(message: _Message, edition: int) -> Reading:
    role, number = _ROLES.get(message.message_type), message.conversation.id
    if message.private or not role:
        return Reading()
    text, sent = message.content or "", message.created_at
    if (message.content_attributes or {}).get("deleted"):
        text, edition = "", _DELETED
    start = unix(convert(sent.replace(" UTC", "Z"), datetime)) if isinstance(sent, str) else sent
    speaker = message.sender.name if message.sender else None
    return Reading(
        [Segment(str(message.id), text, speaker, start, role=role, edition=edition)],
        conversation=f"chatwoot-{message.account.id}-{number}",
        alias=f"chatwoot-{number}",
        # A template, such as the survey that follows a resolved chat, reopens nothing.
        serial=0 if message.message_type in ("template", 3) else message.id,
    )


def _status(conversation: _Conversation) -> Reading:
    if conversation.status != "resolved":
        return Reading()
    last = conversation.messages[-1] if conversation.messages else _Copy()
    account = conversation.account.id if conversation.account else last.account_id
    name = None if account is None else f"chatwoot-{account}-{conversation.id}"
    return Reading(conversation=name, alias=f"chatwoot-{conversation.id}", closes=last.id)
