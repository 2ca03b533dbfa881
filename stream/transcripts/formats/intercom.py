"""An Intercom conversation, with its parts."""

from typing import Any

from msgspec import Struct, field

from hearout.stream.transcripts import markup, roles, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import Label, label, shaped


class _Author(Struct):
    type: str = ""
    id: Label = None
    name: str | None = None


class _Part(Struct):
    id: Label = None
    part_type: str = "comment"
    body: str | None = None
    author: _Author | None = None
    created_at: float | None = None

    def cue(self, opened: float | None) -> Cue:
        author = self.author or _Author()
        return Cue(
            markup.from_html(self.body or ""),
            author.name or author.type,
            self.created_at or opened,
            id=label(self.id),
            role=roles.role_named(author.type),
        )


class _Parts(Struct):
    conversation_parts: list[_Part] = []


class _Conversation(Struct):
    created_at: float | None = None
    source: _Part | None = None
    conversation_message: _Part | None = None
    """What versions before 2.0 called the source."""
    conversation_parts: _Parts = field(default_factory=_Parts)


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    if "conversation_parts" not in record and not (
        record.get("type") == "conversation" and "source" in record
    ):
        return None
    whole = shaped(record, _Conversation, "Intercom")
    parts = [whole.source or whole.conversation_message, *whole.conversation_parts.conversation_parts]
    cues = [part.cue(whole.created_at) for part in parts if part and "note" not in part.part_type.split("_")]
    cues = [cue for cue in cues if cue.text.strip()]
    stamps.count_from_first(cues)
    return [Transcript(cues)]
