"""Deepgram's streaming results, and the turns of its Flux API."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, convert

from hearout.stream.feeds.readings import Reading, Segment, Word, by_speaker

RELAYED = True


class _Word(Struct):
    start: float
    end: float
    word: str = ""
    punctuated_word: str | None = None
    speaker: int | None = None


class _Alternative(Struct):
    transcript: str
    words: list[_Word] = []


class _Channel(Struct):
    alternatives: list[_Alternative]


class _Metadata(Struct):
    request_id: str | None = None


class _Results(Struct):
    channel: _Channel
    start: float
    duration: float = 0
    is_final: bool = False
    channel_index: tuple[int, int] = (0, 1)
    metadata: _Metadata | None = None


class _Turn(Struct):
    event: str
    turn_index: int
    transcript: str
    audio_window_start: float | None = None
    audio_window_end: float | None = None
    request_id: str | None = None


class _Typed(Struct):
    type: str


def recognises(fields: Mapping[str, Any]) -> bool:
    return fields.get("type") in ("Results", "TurnInfo")


def read(fields: Mapping[str, Any]) -> Reading:
    match convert(fields, _Typed).type:
        case "Results":
            return _results(convert(fields, _Results))
        case "TurnInfo":
            return _turn(convert(fields, _Turn))
    return Reading()


def _results(results: _Results) -> Reading:
    (channel, channels), start = results.channel_index, results.start
    lane, best = f"ch_{channel}", (results.channel.alternatives or [_Alternative("")])[0]
    speaker, end = lane if channels > 1 else None, start + results.duration
    whole = Segment(f"{lane}:{start:.3f}", best.transcript, speaker, start, end, lane=lane, edition=0)
    parts = by_speaker(whole, map(_word, best.words))
    return _reading(parts, lane, results.is_final, results.metadata.request_id if results.metadata else None)


def _word(word: _Word) -> Word:
    speaker = None if word.speaker is None else str(word.speaker)
    return Word(f" {word.punctuated_word or word.word}", speaker, word.start, word.end)


def _turn(turn: _Turn) -> Reading:
    start, end = turn.audio_window_start, turn.audio_window_end
    parts = by_speaker(Segment(str(turn.turn_index), turn.transcript, None, start, end, edition=0), [])
    return _reading(parts, "", turn.event == "EndOfTurn", turn.request_id)


def _reading(parts: list[Segment], lane: str, final: bool, stream: str | None) -> Reading:
    return Reading(parts if final else [], {lane: [] if final else parts}, stream=stream)
