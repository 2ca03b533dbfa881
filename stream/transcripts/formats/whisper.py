"""Whisper, WhisperX, whisper.cpp and the Transformers pipeline."""

from typing import Any

from msgspec import Struct

from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import Label, first, label, shaped


class _Segment(Struct):
    text: str | None = None
    speaker: Label = None
    start: float | None = None
    end: float | None = None
    timestamp: tuple[float | None, float | None] | None = None
    offsets: dict[str, float] | None = None
    """whisper.cpp's `from` and `to`, in milliseconds."""

    def times(self) -> tuple[float | None, float | None]:
        if self.offsets:
            return self.offsets.get("from", 0) / 1000, self.offsets.get("to", 0) / 1000
        return self.timestamp or (self.start, self.end)


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    if "segments" in record and record.keys().isdisjoint(("text", "language", "word_segments")):
        return None  # other programs write segments too, with their own fields and units
    for name, time in (("segments", "start"), ("transcription", "offsets"), ("chunks", "timestamp")):
        segment = first(record, name)
        if "text" in segment and isinstance(segment.get(time), int | float | dict | list):
            segments = shaped(record[name], list[_Segment], "Whisper")
            return [
                Transcript([Cue(each.text or "", label(each.speaker), *each.times()) for each in segments])
            ]
    return None
