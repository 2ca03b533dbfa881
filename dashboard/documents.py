"""The shape of `Document.as_json`, for the OpenAPI document."""

from typing import Literal

from msgspec import Struct

from hearout.models.labels import Role
from hearout.stream.events import Alert, CardKind, Quality


class Acts(Struct):
    issue: float
    resolution: float
    agreement: float


class _Spoken(Struct):
    id: str
    speaker: str | None
    start: float | None
    end: float | None
    text: str


class MeetingUtterance(_Spoken):
    acts: Acts | None


class ChatUtterance(_Spoken):
    role: Role | None


class _Shown(Struct):
    id: str
    text: str
    confidence: float
    anchor: str
    start: float | None
    locked: bool


class Decision(_Shown):
    issue: list[str]
    resolution: list[str]
    agreement: list[str]
    restated: list[str]
    question: str | None
    proposed_by: str | None
    agreed_by: list[str]


class OpenQuestion(_Shown):
    utterances: list[str]


class ActionItem(OpenQuestion):
    owner: str | None
    due: str | None


class ForReview(_Shown):
    """It also has the fields of its kind."""

    kind: CardKind
    status: Literal["proposed", "doubtful"]


class Turn(Struct):
    role: Role
    utterances: list[str]
    nuggets: dict[str, float] | None
    quality: Quality | None


class _Conversation(Struct, tag_field="kind", kw_only=True):
    id: str
    model: str
    title: str | None
    ended: bool
    notice: str = ""


class Meeting(_Conversation, tag="meeting"):
    utterances: list[MeetingUtterance]
    decisions: list[Decision]
    action_items: list[ActionItem]
    open_questions: list[OpenQuestion]
    for_review: list[ForReview]


class Chat(_Conversation, tag="helpdesk"):
    utterances: list[ChatUtterance]
    turns: list[Turn]
    quality: Quality | None
    alerts: list[Alert]
