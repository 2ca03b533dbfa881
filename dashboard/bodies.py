"""The JSON that routes take and give. The OpenAPI document is generated from these types."""

from typing import TypeVar

import msgspec
from msgspec import Struct
from starlette.requests import Request

from hearout.dashboard.limits import MAX_SMALL_BODY, check_json, read_body
from hearout.models.errors import InputError
from hearout.stream.conversation.state import Summary
from hearout.stream.events import Card
from hearout.stream.messages import Name, load_json

T = TypeVar("T")


class Error(Struct):
    error: str
    """The cause and the way out."""


class SignIn(Struct):
    token: str


class Title(Struct):
    title: Name


class Speaker(Struct):
    speaker: Name
    name: Name


class EditedCard(Card, frozen=True, kw_only=True):
    """A card as a person wants it. Its `id` is the one in the path."""

    id: str = ""
    confidence: float = 1.0
    locked: bool = True


class Accepted(Struct):
    """The messages would now survive a crash."""

    accepted: int


class Listing(Struct):
    conversations: list[Summary]
    total: int


class Uploaded(Struct):
    id: str
    utterances: int


class Upload(Struct):
    conversations: list[Uploaded]


class Readiness(Struct):
    ready: bool


class Status(Readiness):
    problems: list[str]
    lag: int
    now: float
    model: str
    shape: str


async def read(request: Request, kind: type[T], limit: int = MAX_SMALL_BODY) -> T:
    body = await read_body(request, limit)
    check_json(body, limit)
    fields = load_json(body)
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("$.", "")) from error
