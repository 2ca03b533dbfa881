"""AssemblyAI's transcript, and its lists of sentences and paragraphs. Times are milliseconds."""

from typing import Any

from msgspec import Struct

from hearout.models.errors import InputError
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import Label, joined, label, shaped


class _Speech(Struct):
    text: str
    start: float | None = None
    end: float | None = None
    speaker: Label = None

    def cue(self) -> Cue:
        start, end = (None if at is None else at / 1000 for at in (self.start, self.end))
        return Cue(self.text, label(self.speaker), start, end)


class _Job(Struct):
    status: str = "completed"
    error: str | None = None
    text: str | None = None
    utterances: list[_Speech] | None = None
    sentences: list[_Speech] | None = None
    paragraphs: list[_Speech] | None = None
    words: list[_Speech] | None = None


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    job_like = record.get("status") in ("completed", "queued", "processing", "error")
    listed = "utterances" in record or "words" in record
    if not ("audio_duration" in record or "audio_url" in record or (job_like and listed)):
        return None
    job = shaped(record, _Job, "AssemblyAI")
    if job.status != "completed":
        raise InputError(
            f"The AssemblyAI job is not complete ({job.error or job.status!r:.200}). Fetch it once it is."
        )
    cues = [each.cue() for each in job.utterances or job.sentences or job.paragraphs or []]
    return [Transcript(cues or joined(word.cue() for word in job.words or []) or [Cue(job.text or "")])]
