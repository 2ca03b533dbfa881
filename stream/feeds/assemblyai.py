"""AssemblyAI's streaming messages, version 3. Only words have times, in milliseconds."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, convert

from hearout.stream.feeds.readings import Reading, Segment

RELAYED = True


class _Word(Struct):
    text: str
    start: float
    end: float


class _Turn(Struct):
    turn_order: int
    transcript: str = ""
    end_of_turn: bool = False
    turn_is_formatted: bool = False
    speaker_label: str | None = None
    words: list[_Word] = []


class _Message(Struct):
    type: str
    id: str | None = None
    revisions: list[_Turn] = []


def recognises(fields: Mapping[str, Any]) -> bool:
    return fields.get("type") in ("Begin", "Turn", "SpeakerRevision")


def read(fields: Mapping[str, Any]) -> Reading:
    message = convert(fields, _Message)
    match message.type:
        case "Begin":
            return Reading(stream=message.id)
        case "Turn":
            turn = convert(fields, _Turn)
            parts = [segment] if (segment := _segment(turn)).text.strip() else []
            return Reading(parts, {"": []}) if turn.end_of_turn else Reading([], {"": parts})
        case "SpeakerRevision":
            return Reading(relabelled=[_segment(turn) for turn in message.revisions])
    return Reading()


def _segment(turn: _Turn) -> Segment:
    text = turn.transcript or " ".join(word.text for word in turn.words)
    start, end = (turn.words[0].start / 1000, turn.words[-1].end / 1000) if turn.words else (None, None)
    speaker = None if turn.speaker_label == "UNKNOWN" else turn.speaker_label
    return Segment(str(turn.turn_order), text, speaker, start, end, edition=int(turn.turn_is_formatted))
