"""The messages of Vexa's websocket."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct, convert

from hearout.stream.feeds.readings import UNIX_TIMES, Reading, Segment, unix

RELAYED = False


class _Segment(Struct):
    text: str
    segment_id: str | None = None
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    absolute_start_time: datetime | None = None
    completed: bool = True


class _Meeting(Struct):
    id: int | str | None = None


class _Payload(Struct):
    status: str | None = None
    segments: list[_Segment] = []


class _Message(Struct):
    meeting: _Meeting | None = None
    speaker: str | None = None
    confirmed: list[_Segment] = []
    pending: list[_Segment] = []
    segment_ids: list[str] = []
    payload: _Payload | None = None
    ts: Any = None


class _Typed(Struct):
    type: str


def recognises(fields: Mapping[str, Any]) -> bool:
    return fields.get("type") in ("transcript", "transcript.mutable", "transcript_retract", "meeting.status")


def read(fields: Mapping[str, Any]) -> Reading:
    kind = convert(fields, _Typed).type
    if not recognises(fields):
        return Reading()
    message = convert(fields, _Message)
    meeting, payload = message.meeting or _Meeting(), message.payload or _Payload()
    conversation = None if meeting.id is None else f"vexa-{meeting.id}"
    if kind == "meeting.status":
        return Reading(
            conversation=conversation, closes=0 if payload.status in ("completed", "failed") else None
        )
    stamp = None if message.ts is None else str(message.ts)
    if kind == "transcript_retract":
        retracted = [Segment(id_, "") for id_ in message.segment_ids]
        return Reading(retracted, conversation=conversation, stamp=stamp)
    given = message.confirmed + payload.segments  # older releases send one list
    drafts = message.pending + [each for each in given if not each.completed]
    return Reading(
        [_segment(each) for each in given if each.completed],
        {message.speaker or "": [_segment(each) for each in drafts]},
        conversation=conversation,
        stamp=stamp,
        zero=next(filter(None, map(_zero, given)), None),
    )


def _segment(segment: _Segment) -> Segment:
    start, end = segment.start, segment.end
    if start is None and segment.absolute_start_time:
        start, end = unix(segment.absolute_start_time), None
    speaker = None if segment.speaker == "Speaker" else segment.speaker
    id_ = segment.segment_id or str(segment.absolute_start_time or start)
    return Segment(id_, segment.text, speaker, start, end)


def _zero(segment: _Segment) -> float | None:
    if segment.absolute_start_time and segment.start is not None and segment.start < UNIX_TIMES:
        return unix(segment.absolute_start_time) - segment.start
    return None
