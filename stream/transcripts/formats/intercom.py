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

    def cue(self) -> Cue:
        author = self.author or _Author()
        role = roles.role_named(author.type) or "helpdesk"
        return Cue(
            markup.from_html(self.body or ""), author.name or author.type, id=label(self.id), role=role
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
    public = (part for part in parts if part and "note" not in part.part_type.split("_"))
    said = [(cue, part.created_at or whole.created_at) for part in public if (cue := part.cue()).text.strip()]
    cues = [cue for cue, _ in said]
    stamps.place(cues, [(str(at or ""), "") for _, at in said], source.options)
    return [Transcript(cues)]
