"""Deepgram's response for a recording."""

from typing import Any

from msgspec import Struct

from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import first, joined, label, shaped


class _Speech(Struct):
    """A word or an utterance."""

    start: float | None = None
    end: float | None = None
    speaker: int | None = None
    channel: int = 0
    transcript: str = ""
    punctuated_word: str = ""
    word: str = ""

    def cue(self, channel: int | None) -> Cue:
        """Each channel numbers its speakers from 0."""
        speaker = label(self.speaker)
        if channel is not None:
            speaker = f"ch_{channel}" + (f" {speaker}" if self.speaker else "")
        return Cue(self.transcript or self.punctuated_word or self.word, speaker, self.start, self.end)


class _Alternative(Struct):
    transcript: str = ""
    words: list[_Speech] = []


class _Channel(Struct):
    alternatives: list[_Alternative] = []


class _Results(Struct):
    channels: list[_Channel] = []
    utterances: list[_Speech] | None = None


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    found = record.get("results")
    if not isinstance(found, dict) or not ("channels" in found or "transcript" in first(found, "utterances")):
        return None
    results = shaped(found, _Results, "Deepgram")
    if results.utterances:
        several = len({each.channel for each in results.utterances}) > 1
        return [Transcript([each.cue(each.channel if several else None) for each in results.utterances])]
    cues = []
    for number, channel in enumerate(results.channels):
        for best in channel.alternatives[:1]:
            words = (word.cue(number if len(results.channels) > 1 else None) for word in best.words)
            cues += joined(words) or [Cue(best.transcript)]
    return [Transcript(cues)]
