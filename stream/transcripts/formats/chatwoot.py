"""A Chatwoot conversation's messages, as its API lists them."""

from typing import Any

from msgspec import Struct

from hearout.models.labels import Role
from hearout.stream.transcripts import stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import Label, first, label, shaped

# Type 2, an activity such as "Assigned to Ada", is nobody's message. A template is the inbox's own reply.
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("0", "incoming"), "customer"),
    **dict.fromkeys(("1", "outgoing", "3", "template"), "helpdesk"),
}


class _Sender(Struct):
    name: str | None = None


class _Message(Struct):
    message_type: int | str
    id: Label = None
    content: str | None = None
    private: bool | None = False
    created_at: float | str | None = None
    sender: _Sender | None = None

    @property
    def role(self) -> Role | None:
        return _ROLES.get(str(self.message_type))


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    name = next(
        (name for name in ("payload", "messages") if {"message_type", "content"} <= set(first(record, name))),
        None,
    )
    if name is None:
        return None
    messages = shaped(record[name], list[_Message], "Chatwoot")
    messages = [each for each in messages if each.content and not each.private and each.role]
    cues = [
        Cue(
            each.content or "",
            each.sender.name if each.sender else None,
            id=label(each.id),
            role=each.role,
        )
        for each in messages
    ]
    stamps.place(cues, [(str(each.created_at or ""), "") for each in messages], source.options)
    return [Transcript(cues)]
