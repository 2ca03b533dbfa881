"""Amazon Transcribe's batch output, and Call Analytics."""

from bisect import bisect_right
from typing import Any

from msgspec import Struct

from hearout.stream.transcripts import roles
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import first, joined, shaped


class _Alternative(Struct):
    content: str


class _Item(Struct):
    alternatives: list[_Alternative] = []
    type: str = "pronunciation"
    start_time: float | None = None
    end_time: float | None = None
    speaker_label: str | None = None


class _Segment(Struct):
    start_time: float
    end_time: float | None = None
    speaker_label: str | None = None
    transcript: str = ""
    items: list[_Item | int] = []


class _Speakers(Struct):
    segments: list[_Segment] = []


class _Channel(Struct):
    channel_label: str
    items: list[_Item] = []


class _Channels(Struct):
    channels: list[_Channel] = []


class _Results(Struct):
    items: list[_Item] = []
    speaker_labels: _Speakers | list[_Speakers] | None = None
    channel_labels: _Channels | None = None
    audio_segments: list[_Segment] = []
    transcripts: list[dict[str, str]] = []


class _Turn(Struct, rename="pascal"):
    content: str
    participant_role: str | None = None
    participant_id: str | None = None
    begin_offset_millis: float = 0
    end_offset_millis: float = 0

    def cue(self) -> Cue:
        speaker = self.participant_role or self.participant_id
        start, end = self.begin_offset_millis / 1000, self.end_offset_millis / 1000
        return Cue(self.content, speaker, start, end or None, role=roles.role_named(speaker or ""))


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    if "BeginOffsetMillis" in first(record, "Transcript"):
        return [
            Transcript([turn.cue() for turn in shaped(record["Transcript"], list[_Turn], "Call Analytics")])
        ]
    found = record.get("results")
    if not isinstance(found, dict) or not ("items" in found or "transcripts" in found):
        return None
    return [Transcript(_cues(shaped(found, _Results, "Amazon Transcribe")))]


def _cues(results: _Results) -> list[Cue]:
    if results.channel_labels and results.channel_labels.channels:
        channels = results.channel_labels.channels
        return [cue for channel in channels for cue in joined(_words(channel.items, channel.channel_label))]
    labels = results.speaker_labels
    segments = [
        each for part in (labels if isinstance(labels, list) else [labels]) if part for each in part.segments
    ]
    if segments and results.items:
        return _by_segment(_words(results.items), segments)
    whole = [
        Cue(each.transcript, each.speaker_label, each.start_time, each.end_time)
        for each in results.audio_segments
    ]
    return (
        whole
        or joined(_words(results.items))
        or [Cue(each.get("transcript", "")) for each in results.transcripts]
    )


def _words(items: list[_Item], channel: str | None = None) -> list[Cue]:
    words: list[Cue] = []
    for item in items:
        text = item.alternatives[0].content if item.alternatives else ""
        if item.type == "punctuation" and words:
            words[-1].text += text
        else:
            words.append(Cue(text, channel or item.speaker_label, item.start_time, item.end_time))
    return words


def _by_segment(words: list[Cue], segments: list[_Segment]) -> list[Cue]:
    """A word that no segment lists goes to the latest that had begun, so none is lost."""
    spoken = [each for each in segments if each.speaker_label or each.items] or segments
    segments = sorted(spoken, key=lambda each: each.start_time)
    starts = [segment.start_time for segment in segments]
    listed = {
        item.start_time: at
        for at, segment in enumerate(segments)
        for item in segment.items
        if isinstance(item, _Item)
    }
    texts: list[list[str]] = [[] for _ in segments]
    at = 0
    for word in words:
        if word.start is not None:
            at = listed.get(word.start, max(bisect_right(starts, word.start) - 1, 0))
        texts[at].append(word.text)
    return [
        Cue(" ".join(text), segment.speaker_label, segment.start_time, segment.end_time)
        for text, segment in zip(texts, segments, strict=True)
    ]
