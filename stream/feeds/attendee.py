"""Attendee's webhooks."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, convert

from hearout.stream.feeds.readings import Reading, Segment

RELAYED = False


class _Transcription(Struct):
    transcript: str | None = None


class _Update(Struct):
    timestamp_ms: int
    duration_ms: int = 0
    speaker_uuid: str | None = None
    speaker_name: str | None = None
    transcription: _Transcription | None = None


class _Webhook(Struct):
    trigger: str
    data: dict[str, Any]
    bot_id: str | None = None
    idempotency_key: str | None = None


def recognises(fields: Mapping[str, Any]) -> bool:
    return "trigger" in fields and "bot_id" in fields


def read(fields: Mapping[str, Any]) -> Reading:
    webhook = convert(fields, _Webhook)
    conversation = webhook.bot_id and f"attendee-{webhook.bot_id}"
    if webhook.trigger == "bot.state_change" and webhook.data.get("new_state") in ("ended", "fatal_error"):
        return Reading(conversation=conversation, closes=0)
    if webhook.trigger != "transcript.update":
        return Reading()
    update = convert(webhook.data, _Update)
    if not (text := update.transcription and update.transcription.transcript):
        return Reading()
    start, end = update.timestamp_ms / 1000, (update.timestamp_ms + update.duration_ms) / 1000
    id_ = f"{update.speaker_uuid or update.speaker_name}@{update.timestamp_ms}"
    # A caption grows as it is updated, so a retry of an older update is the shorter one.
    segment = Segment(id_, text, update.speaker_name, start, end, edition=update.duration_ms)
    return Reading([segment], conversation=conversation, stamp=webhook.idempotency_key)
