"""AWS Transcribe's streaming events, as JSON, under the API's field names or the Python SDK's."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct, convert

from hearout.stream.feeds.readings import Reading, Segment, Word, by_speaker

RELAYED = True


class _Item(Struct, rename="pascal"):
    content: str
    start_time: float
    end_time: float
    type: str = "pronunciation"
    speaker: str | None = None


class _Alternative(Struct, rename="pascal"):
    transcript: str
    items: list[_Item] | None = None


class _Result(Struct, rename="pascal"):
    result_id: str
    is_partial: bool
    start_time: float
    end_time: float
    alternatives: list[_Alternative] = []
    channel_id: str | None = None


class _Transcript(Struct, rename="pascal"):
    results: list[_Result]


class _Event(Struct, rename="pascal"):
    transcript: _Transcript


def recognises(fields: Mapping[str, Any]) -> bool:
    transcript = fields.get("Transcript", fields.get("transcript"))
    return "TranscriptEvent" in fields or (
        isinstance(transcript, dict) and ("Results" in transcript or "results" in transcript)
    )


def read(fields: Mapping[str, Any]) -> Reading:
    reading = Reading()
    for result in convert(_api_names(fields.get("TranscriptEvent", fields)), _Event).transcript.results:
        best, lane = (result.alternatives or [_Alternative("")])[0], result.channel_id or ""
        whole = Segment(
            result.result_id, best.transcript, lane or None, result.start_time, result.end_time, lane=lane
        )
        parts = by_speaker(whole, _words(best.items or []))
        reading.drafts[lane] = parts if result.is_partial else []
        reading.finals.extend([] if result.is_partial else parts)
    return reading


def _words(items: list[_Item]) -> Iterator[Word]:
    """Punctuation has no speaker of its own."""
    speaker = next((item.speaker for item in items if item.speaker), None)
    for item in items:
        spoken = item.type != "punctuation"
        speaker = (spoken and item.speaker) or speaker
        yield Word(" " * spoken + item.content, speaker, item.start_time, item.end_time)


def _api_names(value: Any) -> Any:
    if isinstance(value, dict):
        return {_api_name(name): _api_names(each) for name, each in value.items()}
    return [_api_names(each) for each in value] if isinstance(value, list) else value


def _api_name(name: str) -> str:
    return "Type" if name == "item_type" else name.title().replace("_", "") if name.islower() else name
