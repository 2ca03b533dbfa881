"""A Zendesk ticket's comments."""

from typing import Any

from msgspec import Struct

from hearout.stream.transcripts import markup, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import Label, first, label, shaped


class _Comment(Struct):
    id: Label = None
    author_id: Label = None
    public: bool = True
    body: str | None = None
    plain_body: str | None = None
    html_body: str | None = None
    created_at: str = ""

    def text(self) -> str:
        if self.html_body and not self.body:
            return markup.from_html(self.html_body)
        return markup.unescaped(self.body or self.plain_body or "")


class _User(Struct):
    id: Label
    name: str | None = None
    role: str | None = None


class _Ticket(Struct):
    comments: list[_Comment]
    users: list[_User] = []
    requester_id: Label = None


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    if {"author_id", "public"} <= set(first(record, "messages")):  # the list alone
        record = {"comments": record["messages"]}
    if "author_id" not in first(record, "comments"):
        return None
    about = record.get("ticket")
    ticket = shaped({**about, **record} if isinstance(about, dict) else record, _Ticket, "Zendesk")
    comments = [comment for comment in ticket.comments if comment.public]
    names = {user.id: user.name for user in ticket.users}
    cues = [
        Cue(each.text(), names.get(each.author_id) or label(each.author_id), id=label(each.id))
        for each in comments
    ]
    stamps.place(cues, [(comment.created_at, "") for comment in comments], source.options)
    # A comment doesn't say which side wrote it. Failing all else, the customer is who wrote first.
    opener = min(zip(cues, comments, strict=True), key=lambda pair: pair[0].start or 0, default=None)
    customers = {user.id for user in ticket.users if user.role == "end-user"} or {
        ticket.requester_id or (opener and opener[1].author_id)
    }
    for cue, comment in zip(cues, comments, strict=True):
        cue.role = "customer" if comment.author_id in customers else "helpdesk"
    return [Transcript(cues)]
